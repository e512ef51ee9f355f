"""Items with their authors and sources: those that stand, and those that wait for a reviewer."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import ConflictStatus, Kind, Status
from doxa.model.results import Page, Testimony, excerpt
from doxa.model.review import STATEMENTS, Case, Docket, GetDocket, Holding, ListHoldings
from doxa.services import scan, sight
from doxa.services.paging import Pager
from doxa.store import names, rows
from doxa.store.graph import Graph
from doxa.store.snapshot import Snapshot

_GROUNDS = 5  # of a proposal are shown with it


class Entry(NamedTuple):
    id: str
    kind: str  # as it is shelved
    seq: int


def by_id(snapshot: Snapshot, ids: Iterable[str], scopes: Collection[str] | None) -> dict[str, Holding]:
    found = {}
    for row in snapshot.rows("review/holdings", ids=list(dict.fromkeys(ids))):
        item = rows.item_from(row, scopes)
        sources = (Testimony.model_validate(rows.fields(dict(edge))) for edge, _ in row["testimony"])
        quotes = {edge["evidence_id"]: excerpt(text) for edge, text in row["testimony"]}
        found[item.id] = Holding(
            item=item,
            author=row["author"],
            token=row["token"],
            shadowed=item.ranked and item.status == Status.ACTIVE and not row["wins"],
            sources=sorted(sources, key=lambda each: (each.at, each.source)),
            quotes={id: text for id, text in quotes.items() if text != excerpt(item.text)}
            | {id: excerpt(text) for id, text in row["grounds"]},
        )
    return found


def newest(
    snapshot: Snapshot,
    kinds: Sequence[Kind],
    scopes: Sequence[str] | None,
    limit: int,
    before: int = 0,
    valid_at: datetime | None = None,
    depth: int = 2**40,
) -> list[Entry]:
    """Those that stand, newest first: up to `limit` of each kind, among the newest `depth`."""
    wanted = scan.newest(snapshot, kinds, scopes, depth) | ({"before": before} if before else {})
    facts_only = Kind.FACT in kinds and Kind.CLAIM not in kinds
    filters = {"limit": limit, "facts_only": facts_only, "valid_at": rows.micros(valid_at)}
    return list(map(Entry._make, snapshot.rows("review/standing", **wanted, **filters)))


def page(graph: Graph, caller: Caller, request: ListHoldings) -> Page[Holding]:
    pager = Pager(graph, caller, request)
    snapshot, size, view = pager.snapshot, pager.size, request.view
    snapshot.confirm()
    scopes = sight.scopes_of(snapshot, view)
    found = newest(snapshot, request.kind or STATEMENTS, scopes, size + 1, pager.seq, view.valid_at)
    token = pager.token(found[size - 1].seq) if len(found) > size else ""
    held = by_id(snapshot, (each.id for each in found[:size]), scopes)
    return Page(list(held.values()), snapshot.revision, token)


def docket(graph: Graph, caller: Caller, request: GetDocket) -> Docket:
    snapshot = graph.snapshot(caller.project, request.view.as_of)
    snapshot.confirm()
    scopes = sight.scopes_of(snapshot, request.view)
    shelves = names.storage(caller.project, ["conflict"], scopes)
    ((total, ranked),) = snapshot.rows("review/docket", scopes=scopes, limit=request.limit, **shelves)
    weights = dict(ranked)
    found = {
        each.id: each for each in map(rows.conflict_from, snapshot.rows("conflicts/get", ids=list(weights)))
    }
    pending = newest(snapshot, [Kind.PROPOSED_BELIEF], scopes, limits.PAGE)
    proposals = by_id(snapshot, (each.id for each in pending[::-1][: request.limit]), scopes)
    named = [id for each in found.values() for id in (each.a, each.b)]
    held = by_id(
        snapshot,
        [*named, *(id for each in proposals.values() for id in each.item.evidence[:_GROUNDS])],
        scopes,
    )
    cases = [
        Case(
            id=id,
            conflict=found[id],
            sides=[held[each] for each in dict.fromkeys((found[id].a, found[id].b))],
            weight=weight,
        )
        for id, weight in weights.items()
        if id in found and found[id].a in held and found[id].b in held  # unless it has just been erased
    ]
    cases += (
        Case(id=id, sides=[each, *(held[fact] for fact in each.item.evidence[:_GROUNDS] if fact in held)])
        for id, each in proposals.items()
    )
    cases.sort(key=lambda case: case.conflict is not None and case.conflict.status != ConflictStatus.ACTIVE)
    return Docket(
        revision=snapshot.revision,
        moment=snapshot.moment,
        total=total + len(pending),
        cases=cases[: request.limit],
    )
