"""The audit's records: passes, erasures and logged recalls. They take no revision."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from doxa.model.audit import Erasure, Pass, QueryContext
from doxa.model.gates import whole_number
from doxa.model.scope import Scope, scope_digest
from doxa.model.search import OPEN
from doxa.model.time import to_micros
from doxa.store import names
from doxa.store.database import Row
from doxa.store.snapshot import Reader

_LABELS: dict[type, str] = {Pass: "Pass", Erasure: "ErasureEvent", QueryContext: "QueryContext"}
BAD_TOKEN = "page_token is not one that a listing returned; start again without it."


def stored(
    project: str,
    record: Pass | Erasure | QueryContext,
    now: datetime,
    scope: Scope | None = None,
    retrieved: Sequence[str] = (),
    **further: Any,
) -> Row:
    """The parameters of `records/put`."""
    label, made = _LABELS[type(record)], record.started_at if isinstance(record, Pass) else record.at
    properties = {
        "project": project,
        "id": record.id,
        "shelf": names.shelf(project, scope_digest(scope or {}), label),
        "seq": to_micros(made),
        "saved_at": to_micros(now),
        "json": record.model_dump_json(exclude_defaults=True),
    }
    uid = names.prefix(project) + record.id
    return {"uid": uid, "label": label, "properties": properties | further, "retrieved": retrieved}


def page(
    reader: Reader, model: type, size: int, token: str | None, scopes: Iterable[str] = (scope_digest({}),)
) -> tuple[list[Row], str]:
    """Rows, newest first, and the next page's token."""
    shelves = [names.shelf(reader.project, scope, _LABELS[model]) for scope in scopes]
    found = reader.rows("records/list", shelves=shelves, before=place_in(token), limit=size + 1)
    return found[:size], str(found[size - 1]["seq"]) if len(found) > size else ""


def place_in(token: str | None) -> int:
    """Where a listing that runs from the newest goes on."""
    return whole_number(token, BAD_TOKEN) if token else OPEN
