"""Opening and closing the one kind of Conflict."""

from typing import Any

from doxa.model.enums import ConflictStatus, Detection
from doxa.model.results import Conflict, Item, excerpt, new_id
from doxa.store.draft import Draft


def found(draft: Draft, a: Item, b: Item, known: Conflict | None, **fields: Any) -> None:
    """Record a clash and put it in the write's reply. One that is already `known` keeps its id."""
    fields |= {"a": a.id, "b": b.id, "a_text": excerpt(a.text), "b_text": excerpt(b.text)}
    if fields.get("outcome"):
        fields |= {"status": ConflictStatus.OVERRIDE, "resolved_at": draft.at}
    if known:
        conflict = known.model_copy(update=fields)
    else:
        scope = a.scope | b.scope
        conflict = Conflict(id=new_id("cfl"), scope=scope, path=b.path, created_at=draft.at, **fields)
    if conflict != known:
        draft.put_conflict(conflict)
    draft.journal.conflicts.append(conflict.id)


def dismiss(draft: Draft, conflict: Conflict) -> None:
    draft.put_conflict(
        conflict.model_copy(update={"status": ConflictStatus.DISMISSED, "resolved_at": draft.at})
    )


def is_flag(conflict: Conflict) -> bool:
    return conflict.detection == Detection.CASCADING
