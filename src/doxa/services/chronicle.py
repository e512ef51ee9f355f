"""The timeline of an item and its versions, or of a path."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import Kind
from doxa.model.gates import is_path
from doxa.model.requests import Get
from doxa.model.results import excerpt
from doxa.model.review import GetHistory, History, Moment
from doxa.model.scope import visible_from
from doxa.rules import chronicle
from doxa.services import lookups, sight
from doxa.store import names, rows
from doxa.store.database import Row
from doxa.store.graph import Graph


def history(graph: Graph, caller: Caller, request: GetHistory) -> History:
    snapshot, target, view = graph.snapshot(caller.project, request.view.as_of), request.target, request.view
    wanted: Row = {"id": None, "topic": None, "files": []}
    if is_path(target):
        scopes = sight.scopes_of(snapshot, view)
        wanted["topic"] = names.prefix(caller.project) + target
        wanted["files"] = [
            names.filed(caller.project, drawer, scope, target)
            for drawer in (Kind.DECISION, Kind.VARIANT_SET)
            for scope in scopes or sight.every_scope(snapshot)
        ]
    else:
        item = lookups.named(snapshot, Get(id=target, view=view), snapshot.rows("items/get", ids=[target]))
        wanted["id"], scopes = target, lookups.scopes_for_id(snapshot, view)
        scopes = visible_from(item.scope) if scopes == () else scopes
    found = snapshot.rows("review/history", scopes=scopes, limit=limits.EXPLAINED + 1, **wanted)
    lists = [found, *(row[name] for row in found for name in ("states", "conflicts"))]

    told: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    items = {row["item"]["seq"]: row["item"] for row in found[: limits.EXPLAINED]}
    for row in found[: limits.EXPLAINED]:
        for revision, sentence in _sentences(row, snapshot.revision):
            told[revision, row["item"]["seq"]].append(sentence)
    changes = snapshot.rows("review/authors", revisions=list({revision for revision, _ in told}))
    writes = {change["revision"]: rows.fields(change) for change in changes}
    # What a write made comes before what that did to older items.
    moments = [
        Moment(
            id=items[seq]["id"],
            text=excerpt(items[seq]["text"]),
            changes=told[revision, seq],
            **writes[revision],
        )
        for revision, seq in sorted(told, key=lambda each: (each[0], -each[1]))
    ]
    return History(moments=moments, truncated=any(len(each) > limits.EXPLAINED for each in lists))


def _sentences(row: Row, last: int) -> Iterator[tuple[int, str]]:
    states = [
        (
            since,
            rows.item_from(
                {"item": row["item"], "state": state, "status": state["status"], "conflicts": []}, None
            ),
        )
        for since, state in reversed(row["states"])
    ]
    since, first = states[0]
    if since == first.revision:
        yield from ((since, each) for each in chronicle.recorded(first))
    for (_, before), (since, after) in pairwise(states):
        yield from ((since, each) for each in chronicle.changed(before, after))
    retired = {since for since, item in states if item.retired_at}
    for since, until in row["reigns"]:
        yield since, f"Wins {first.path}."
        if until <= last and until not in retired:
            yield until, f"Outranked at {first.path}."
    for since, conflict, state in reversed(row["conflicts"]):
        bare = {"conflict": conflict, "state": state, "texts": ["", ""], "origins": {}}
        yield since, chronicle.disputed(first.id, rows.conflict_from(bare))
