"""Results, laid out for a person."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic import BaseModel
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from doxa.cli import ledger_tables, review_tables, stage_tables
from doxa.cli.layout import clash, described, fields, listed, state_of, table, terminal, text
from doxa.model.enums import BeliefAction, Health, Status
from doxa.model.results import Written

_SHOWN = 10  # ids and conflicts in a write's summary
_LAYOUTS: dict[str, Callable[[Any], Iterable[RenderableType]]] = {
    **stage_tables.LAYOUTS,
    **ledger_tables.LAYOUTS,
    **review_tables.LAYOUTS,
}


def show(verb: str, result: Any) -> None:
    console = terminal()
    parts: Iterable[RenderableType]
    match result:
        case _ if layout := _LAYOUTS.get(verb):
            parts = layout(result)
        case Written():
            parts = _written(result)
        case BaseModel():
            parts = [fields(result)]
        case str():
            parts = [text(result)]
        case int():
            parts = [text(f"Settled at revision {result}.")]
        case _:
            parts = [_rows(verb, list(result))]
    for part in parts:
        console.print(
            part, soft_wrap=isinstance(part, Text) and (verb == "context" or not console.is_terminal)
        )


def _rows(verb: str, rows: list[Any]) -> Table | Text:
    match verb:
        case "items":
            cells: Any = ((item.id, item.kind, state_of(item), described(item)) for item in rows)
            return table(["id", "kind", "state", "text"], cells, "No items.")
        case "conflicts":
            return Text("\n\n").join(map(clash, rows)) if rows else text("No conflicts.")
        case "projects":
            cells = ((each.name, each.revision, each.changed_at) for each in rows)
            return table(["project", "revision", "changed"], cells, "No projects.")
    clashes, superseded = (
        sum(len(getattr(each, name)) for each in rows) for name in ("conflicts", "superseded")
    )
    return text(f"Rows stored: {len(rows)}. Conflicts found: {clashes}. Claims superseded: {superseded}.")


def _written(written: Written) -> Iterable[Text]:
    state = (
        written.health
        if written.status == Status.ACTIVE or written.health == Health.FALSIFIED
        else written.status
    )
    yield text(
        f"{written.id} at revision {written.revision}" + ("" if state == Health.LIVE else f" ({state})")
    )
    for conflict in written.conflicts[:_SHOWN]:
        yield clash(conflict)
    if len(written.conflicts) > _SHOWN:
        yield text(f"and {len(written.conflicts) - _SHOWN} more conflicts")
    lists: dict[str, Sequence[str]] = {
        "Belief": [written.belief_action] * (written.belief_action != BeliefAction.NONE),
        "Superseded": written.superseded,
        "Winner changed": [
            f"{each.path} ({each.before} to {each.after or 'none'})"
            for each in written.winners
            if each.before
        ],
        "Affected": [f"{id} ({health}, depth {depth})" for id, health, depth in written.effects],
        "Decisions to review": written.decisions,
        "Created": written.created,
        "Similar": [f"{each.id} at {each.path} ({each.similarity_score:.2f})" for each in written.warnings],
        "Pending payloads": written.payloads,
        "Still empty": written.empty_paths,
    }
    for label, names in lists.items():
        yield from listed(label, names)
    yield from (
        text(f"{name}: {stage_tables.plain(value)}") for name, value in written.detail.items() if value != {}
    )
    yield from map(text, written.notes)
