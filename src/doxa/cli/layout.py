"""What results are laid out with. Users' text is shown as text: no markup, no control characters."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import BaseModel
from rich import box
from rich.console import Console, Group
from rich.table import Column, Table
from rich.text import Text

from doxa.formats.views import words
from doxa.model.enums import ConflictStatus, Layer
from doxa.model.results import Conflict, Item, excerpt
from doxa.model.scope import pairs_of
from doxa.model.time import spell


def terminal() -> Console:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)


def text(value: object, style: str = "") -> Text:
    if isinstance(value, datetime):
        value = spell(value)
    elif isinstance(value, float):
        value = f"{value:.2f}"
    elif isinstance(value, list):
        value = ", ".join(map(str, value))
    elif isinstance(value, dict):
        value = ", ".join(f"{key}={each}" for key, each in value.items())
    return Text(words.visible(str(value)), style)


def line(value: str, style: str = "") -> Text:
    """On one line, so that users' text cannot pass for the next entry."""
    return text(" ".join(filter(None, value.splitlines())), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> Table | Text:
    columns = (
        Column(
            name, no_wrap=name not in ("text", "query", "counts", "error", "aliases", "goal"), overflow="fold"
        )
        for name in headings
    )
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, Text) else text(cell) for cell in row))
    return grid if grid.row_count else text(empty)


def state_of(item: Item) -> Text:
    found = words.marks(item)
    return text("\n".join(found), "yellow") if found else text("active")


def wording(item: Item) -> str:
    lead = item.path or item.agent or (item.speaker or item.origin if item.layer == Layer.MEMORY else None)
    return f"{lead}: {excerpt(item.text)}" if lead else excerpt(item.text)


def described(item: Item) -> Text:
    dates = [
        f"{word} {spell(when)}"
        for word, when in (("from", item.valid_from), ("until", item.valid_to))
        if when
    ]
    notes = " ".join([*dates, *pairs_of(item.scope)])
    return text(wording(item)) + text(notes and f"\n{notes}", "dim")


def listed(label: str, names: Sequence[str], shown: int = 10) -> Iterable[Text]:
    if names:
        more = f" and {len(names) - shown} more" if len(names) > shown else ""
        yield text(f"{label}: {', '.join(names[:shown])}{more}")


def clash(conflict: Conflict) -> Text:
    state: str = conflict.outcome or conflict.status
    if conflict.open:
        state = "open" if state == ConflictStatus.ACTIVE else f"open, {state}"
    heading = f"Conflict {conflict.id} ({state}): {conflict.reason}"
    sides = (
        (conflict.a, conflict.a_text, conflict.a_origin),
        (conflict.b, conflict.b_text, conflict.b_origin),
    )
    lines = (f"\n  {id} {said}{f' ({origin})' if origin else ''}" for id, said, origin in sides)
    return text(heading, "yellow" if conflict.open else "") + text("".join(lines))


def fields(model: BaseModel) -> Table:
    grid = Table(Column(style="dim"), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    for name, value in model:
        if isinstance(value, BaseModel):
            grid.add_row(name, fields(value))
        elif isinstance(value, list) and value and isinstance(value[0], BaseModel):
            grid.add_row(name, Group(*map(fields, value)))
        elif (value or isinstance(value, float)) and name != "fingerprint":
            grid.add_row(name, text(value))
    return grid
