"""Results, laid out for a person. Users' text is shown as text: no markup, and no control characters."""

import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from doxa.model.enums import Health, Kind, Status
from doxa.model.results import Conflict, Explanation, Item, Resolution, Written, excerpt
from doxa.model.scope import pairs_of
from doxa.model.time import spell

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_SHOWN = 10  # ids and conflicts in a write's summary


def show(verb: str, result: Any) -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 200)
    parts: Iterable[Text | Table]
    match result:
        case Written():
            parts = _written(result)
        case Item():
            parts = [_fields(result)]
        case Explanation():
            parts = _explanation(result)
        case Resolution():
            parts = [_resolution(result)]
        case str():
            parts = [_text(result)]
        case int():
            parts = [_text(f"Settled at revision {result}.")]
        case _:
            parts = [_rows(verb, list(result))]
    for part in parts:
        console.print(
            part, soft_wrap=isinstance(part, Text) and (verb == "context" or not console.is_terminal)
        )


def _text(value: object, style: str = "") -> Text:
    if isinstance(value, datetime):
        value = spell(value)
    elif isinstance(value, float):
        value = f"{value:.2f}"
    elif isinstance(value, list):
        value = ", ".join(value)
    elif isinstance(value, dict):
        value = ", ".join(f"{key}={each}" for key, each in value.items())
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], str(value)), style)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> Table | Text:
    columns = (Column(name, no_wrap=name != "text", overflow="fold") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else _text(cell) for cell in row))
    return table if table.row_count else _text(empty)


def _state(item: Item) -> Text:
    marks = [
        item.status != Status.ACTIVE and item.status,
        item.health != Health.LIVE and item.health,
        item.disputed and "disputed",
        item.outdated and item.status == Status.ACTIVE and "outdated",
    ]
    found = [mark for mark in marks if isinstance(mark, str)]
    return _text("\n".join(found), "yellow") if found else _text("active")


def _wording(item: Item) -> str:
    lead = item.path or (item.speaker if item.kind == Kind.UTTERANCE else None)
    return f"{lead}: {excerpt(item.text)}" if lead else excerpt(item.text)


def _described(item: Item) -> Text:
    dates = [
        f"{word} {spell(when)}"
        for word, when in (("from", item.valid_from), ("until", item.valid_to))
        if when
    ]
    notes = " ".join([*dates, *pairs_of(item.scope)])
    return _text(_wording(item)) + _text(notes and f"\n{notes}", "dim")


def _rows(verb: str, rows: list[Any]) -> Table | Text:
    match verb:
        case "recall":
            cells: Any = ((hit.score, hit.id, _state(hit), _described(hit)) for hit in rows)
            return _table(["score", "id", "state", "text"], cells, "Nothing found.")
        case "items":
            cells = ((item.id, item.kind, _state(item), _described(item)) for item in rows)
            return _table(["id", "kind", "state", "text"], cells, "No items.")
        case "conflicts":
            return Text("\n\n").join(map(_clash, rows)) if rows else _text("No conflicts.")
        case "projects":
            cells = ((each.name, each.revision, each.changed_at) for each in rows)
            return _table(["project", "revision", "changed"], cells, "No projects.")
        case "predicates":
            return _table(
                ["predicate", "values"], ((each.name, each.cardinality) for each in rows), "No predicates."
            )
    clashes, superseded = (
        sum(len(getattr(each, name)) for each in rows) for name in ("conflicts", "superseded")
    )
    return _text(f"Rows stored: {len(rows)}. Conflicts found: {clashes}. Claims superseded: {superseded}.")


def _written(written: Written) -> Iterable[Text]:
    state = written.status if written.status != Status.ACTIVE else written.health
    yield _text(
        f"{written.id} at revision {written.revision}" + ("" if state == Health.LIVE else f" ({state})")
    )
    for conflict in written.conflicts[:_SHOWN]:
        yield _clash(conflict)
    if len(written.conflicts) > _SHOWN:
        yield _text(f"and {len(written.conflicts) - _SHOWN} more conflicts")
    lists = {
        "Superseded": written.superseded,
        "Affected": written.affected,
        "Still empty": written.empty_paths,
    }
    for label, names in lists.items():
        if names:
            more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
            yield _text(f"{label}: {', '.join(names[:_SHOWN])}{more}")


def _clash(conflict: Conflict) -> Text:
    state = "open" if conflict.open else conflict.outcome or conflict.status
    heading = f"Conflict {conflict.id} ({state}): {conflict.reason}"
    sides = f"\n  {conflict.a} {conflict.a_text}\n  {conflict.b} {conflict.b_text}"
    return _text(heading, "yellow" if conflict.open else "") + _text(sides)


def _fields(item: Item) -> Table:
    table = Table(Column(style="dim"), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    for name, value in item:
        if (value or isinstance(value, float)) and name != "fingerprint":
            table.add_row(name, _text(value))
    return table


def _explanation(explanation: Explanation) -> Iterable[Text]:
    item = explanation.item
    state = _state(item).plain.replace("\n", ", ")
    yield _text(_wording(item), "bold") + _text(f"  [{item.id}, {state}]", "not bold")
    yield from (_text(f"  - {reason}") for reason in explanation.reasons)


def _resolution(resolution: Resolution) -> Table | Text:
    ranked = [resolution.winner, *resolution.shadowed] if resolution.winner else []
    cells = (
        (
            "winner" if item is resolution.winner else "",
            item.id,
            item.arc,
            item.confidence,
            _state(item),
            item.text,
        )
        for item in ranked
    )
    return _table(
        ["", "id", "arc", "conf.", "state", "text"], cells, f"Nothing is asserted at {resolution.path}."
    )
