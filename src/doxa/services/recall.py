"""Recall: the index proposes, the graph checks, and what is believed has the last word on the order."""

from collections.abc import Iterable
from dataclasses import dataclass

from doxa.model.caller import Caller
from doxa.model.enums import Kind
from doxa.model.requests import Recall
from doxa.model.results import Item, Page
from doxa.model.search import Form, Where
from doxa.rules import standing
from doxa.services import sight
from doxa.services.finder import Finder
from doxa.services.indexer import Indexer
from doxa.store import rows
from doxa.store.graph import Graph
from doxa.store.snapshot import Snapshot

SPARE = 4  # candidates beyond the limit, for those that the graph drops or folds
DEEPEST = 2_000  # candidates looked at before a narrow filter gives up

_FORMS = {
    Kind.UTTERANCE: (Form.TURN,),
    Kind.CLAIM: (Form.SENTENCE, Form.TRIPLE),
    Kind.FACT: (Form.SENTENCE, Form.TRIPLE),
    Kind.ASSERTION: (Form.ASSERTION,),
}


@dataclass(frozen=True)
class Recaller:
    graph: Graph
    indexer: Indexer
    finder: Finder

    def recall(self, caller: Caller, request: Recall) -> Page[Item]:
        snapshot = self.graph.snapshot(caller.project, request.view.as_of)
        wanted = request.limit + SPARE
        while True:
            where = _where(snapshot, request)
            self.indexer.catch_up(caller.project, where.revision)
            matches = {
                m.id: m for m in self.finder.matches(request.query, where, wanted, now=snapshot.moment)
            }
            candidates = _check(snapshot, request, where, matches)
            if snapshot.revision != where.revision:
                continue  # the graph was ahead of what this process knew
            # A rival that prevails comes along even if the question did not find it.
            if ahead := {id for each in candidates for id in each.yields_to}.difference(matches):
                candidates += _check(snapshot, request, where, sorted(ahead)[: request.limit])
            hits = standing.rank(candidates, matches, request.view.scope, request.limit)
            if len(hits) == request.limit or len(matches) < wanted or wanted == DEEPEST:
                return Page(hits, snapshot.revision)
            wanted = min(wanted * 4, DEEPEST)


def _where(snapshot: Snapshot, request: Recall) -> Where:
    scopes = sight.scopes_of(snapshot, request.view)
    valid_at = request.view.valid_at or (None if request.history else snapshot.moment)
    forms = tuple({form for kind in request.kind for form in _FORMS[kind]}) or None
    return Where(snapshot.project, scopes, snapshot.revision, request.history, rows.micros(valid_at), forms)


def _check(snapshot: Snapshot, request: Recall, where: Where, ids: Iterable[str]) -> list[standing.Candidate]:
    found = snapshot.rows(
        "items/recall", ids=list(ids), scopes=where.scopes, history=request.history, valid_at=where.valid_at
    )
    candidates = []
    for row in found:
        # Inside its validity, a value that has since ended ranks as current.
        ended = row["status"] != "active" and (where.valid_at is None or "retired_at" in row["state"])
        item = rows.item_from(row, where.scopes, outdated=row["outdated"] or ended)
        if _passes(item, request):
            candidates.append(standing.Candidate(item, row["evidence"], row["yields_to"]))
    return candidates


def _passes(item: Item, request: Recall) -> bool:
    kinds = {item.kind, Kind.CLAIM} if item.kind == Kind.FACT else {item.kind}
    return (
        (not request.kind or not kinds.isdisjoint(request.kind))
        and (not request.tags or not set(item.tags).isdisjoint(request.tags))
        and (request.min_confidence is None or (item.confidence or 0.0) >= request.min_confidence)
    )
