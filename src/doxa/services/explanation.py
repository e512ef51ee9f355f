"""Why an item stands as it does."""

from collections.abc import Iterator

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import Kind, Layer, LinkKind
from doxa.model.requests import Get
from doxa.model.results import Explanation, Link, Testimony
from doxa.model.scope import visible_from
from doxa.rules import reasons
from doxa.services import lookups
from doxa.store import rows
from doxa.store.database import Row
from doxa.store.graph import Graph


def why(graph: Graph, caller: Caller, request: Get) -> Explanation:
    snapshot = graph.snapshot(caller.project, request.view.as_of)
    found = snapshot.rows("items/why", id=request.id, limit=limits.EXPLAINED + 1)
    item = lookups.named(snapshot, request, found)
    scopes = lookups.scopes_for_id(snapshot, request.view)
    if scopes == ():
        scopes = visible_from(item.scope)
    disputes = snapshot.rows("conflicts/of_item", id=item.id, scopes=scopes, limit=limits.EXPLAINED)
    truncated = len(found) > limits.EXPLAINED or len(disputes) == limits.EXPLAINED

    found = [
        row for row in found if "room" not in row["item"] or row["item"]["session"] == request.view.session
    ]
    # Neo4j gives edges in the order of its files, which a restore changes.
    by_id = {row["item"]["id"]: row for row in sorted(found, key=_seq)}
    seqs = {id: _seq(row) for id, row in by_id.items()}
    conflicts = [rows.conflict_from(row) for row in disputes]
    links = sorted(
        (link for id, row in by_id.items() for link in _links(id, row)),
        key=lambda link: (
            -seqs.get(link.origin, 0),
            list(LinkKind).index(link.kind),
            seqs.get(link.target or "", 0),
            link.path or link.reason or "",
        ),
    )
    sides = {id for conflict in conflicts for id in (conflict.a, conflict.b)}.difference(by_id)
    others = sorted([*found, *(snapshot.rows("items/get", ids=list(sides)) if sides else ())], key=_seq)
    sources = [Testimony.model_validate(rows.fields(dict(edge))) for edge in by_id[item.id]["testimony"]]
    explanation = Explanation(
        item=item,
        sources=sorted(
            sources,
            key=lambda each: (each.at, seqs.get(each.evidence_id, 0), each.source, not each.withdrawn),
        ),
        conflicts=conflicts,
        links=[
            link for link in links if link.origin in by_id and (link.target is None or link.target in by_id)
        ],
        items=[rows.item_from(row, scopes) for row in others if row["item"]["id"] != item.id],
        truncated=truncated,
    )
    return explanation.model_copy(update={"reasons": list(reasons.of(explanation))})


def _seq(row: Row) -> int:
    return int(row["item"]["seq"])


def _links(id: str, row: Row) -> Iterator[Link]:
    for edge in row["testimony"]:
        yield Link(kind=LinkKind.DERIVED_FROM, origin=id, target=edge["evidence_id"], reason=edge["source"])
    for older, reason in row["supersedes"]:
        yield Link(kind=LinkKind.SUPERSEDES, origin=id, target=older, reason=reason)
    for type, target, confidence in row["drawn_from"]:
        yield Link(kind=LinkKind(type), origin=id, target=target, strength=confidence)
    for cited in row["cites"]:
        yield Link(kind=LinkKind.CITES, origin=id, target=cited)
    # The edges of a retired item are closed, so its state says which of them count.
    rests_on = {
        (target, path)
        for target, path in row["rests_on"]
        if (path or target) in row["state"].get("depends_on", ())
    }
    for target, path in rests_on:
        if row["item"].get("layer") != Layer.WISDOM or target not in row["state"].get("evidence", ()):
            yield Link(kind=LinkKind.DEPENDS_ON, origin=id, target=target, path=path)
        elif row["item"]["kind"] == Kind.COMMITMENT and not any(
            target == each for _, each, _ in row["drawn_from"]
        ):
            yield Link(kind=LinkKind.SUPPORTS, origin=target, target=id)
