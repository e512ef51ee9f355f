"""Runs and sets of principles as records in the graph. Erasing anything that one has read deletes it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from doxa.model import limits
from doxa.model.errors import FailedPrecondition, NotFound
from doxa.model.inquiry import Run
from doxa.model.inquiry_requests import ListRuns
from doxa.model.results import Page
from doxa.model.scope import Scope, scope_digest, sees
from doxa.model.time import to_micros
from doxa.services import sight
from doxa.store import names, records
from doxa.store.database import Row
from doxa.store.draft import Draft
from doxa.store.graph import Graph
from doxa.store.snapshot import Reader

FORMAT = 1  # of a checkpoint
_OUTLINE = {
    "id",
    "kind",
    "status",
    "reason",
    "goal",
    "scope",
    "domain",
    "depth",
    "started_at",
    "budget",
    "cost",
}


def as_stored(run: Run) -> Row:
    return {
        "json": run.model_dump_json(exclude_defaults=True, exclude={"step"}),
        "outline": run.model_dump_json(include=_OUTLINE),
    }


def create(graph: Graph, project: str, run: Run, **properties: Any) -> None:
    graph.run(
        project,
        "records/put",
        **_new(project, "Run", run.id, run.scope, run.started_at, as_stored(run) | properties),
    )


def tie(graph: Graph, project: str, run_id: str, ids: Iterable[str]) -> None:
    rest = iter(ids)
    while some := set(islice(rest, limits.PAGE)):
        if graph.run(project, "inquiry/tie", id=run_id, ids=list(some)) != len(some):
            raise FailedPrecondition("Some of the data was erased as the run began; start it again.")


def find(reader: Reader, id: str, scope: Scope) -> tuple[Run, Row]:
    for row in reader.rows("records/get", id=id) if id.startswith("inq_") else ():
        run = Run.model_validate_json(row["json"])
        if not scope or sees(scope, run.scope):
            return run, row
    raise NotFound(
        f"{id} is no run of {reader.project} in this scope, or its data was erased; see `doxa runs`."
    )


def page(reader: Reader, request: ListRuns) -> Page[Run]:
    scopes = sight.scopes_of(reader, request.view) or sight.every_scope(reader)
    shelves, size = [names.shelf(reader.project, each, "Run") for each in scopes], request.page_size
    found = reader.rows(
        "inquiry/list", shelves=shelves, before=records.place_in(request.page_token), limit=size + 1
    )
    token = str(found[size - 1]["seq"]) if len(found) > size else ""
    return Page([Run.model_validate_json(row["outline"]) for row in found[:size]], reader.revision, token)


def set_of(reader: Reader, run_id: str) -> tuple[str, int]:
    """Its JSON, and how often it has been stored."""
    return next(
        ((row["json"], row["turn"]) for row in reader.rows("records/get", id=f"{run_id}/set")), ("{}", 0)
    )


def save_set(draft: Draft, run_id: str, scope: Scope, turn: int, text: str, ids: Sequence[str]) -> bool:
    """Unless it has changed since `turn`."""
    if set_of(draft, run_id)[1] != turn:
        return False
    stored = _new(
        draft.project, "PrincipleSet", f"{run_id}/set", scope, draft.clock(), {"json": text, "turn": turn + 1}
    )
    draft.run("records/put", **stored | {"retrieved": ids})
    return True


def _new(project: str, label: str, id: str, scope: Scope, now: datetime, properties: Row) -> Row:
    own = {
        "project": project,
        "id": id,
        "shelf": names.shelf(project, scope_digest(scope), label),
        "seq": to_micros(now),
    }
    return {
        "uid": names.prefix(project) + id,
        "label": label,
        "properties": own | {"format": FORMAT, "turn": 0} | properties,
        "retrieved": [],
    }
