"""Recall: the index proposes, the graph checks, and what is believed has the last word on the order."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from doxa.language import dates
from doxa.language.protocols import Embedder
from doxa.language.terms import keywords, terms
from doxa.model.caller import Caller
from doxa.model.enums import Effort, Kind, Layer, Ranking, Status
from doxa.model.errors import Unavailable
from doxa.model.requests import WEIGHTS, Recall
from doxa.model.results import Hits, Item
from doxa.model.scope import visible_from
from doxa.model.search import CLAIM_FORMS, Form, Match, Where
from doxa.model.time import to_micros, to_utc
from doxa.rules import filters, standing
from doxa.rules.scoring import Scored
from doxa.rules.standing import Candidate, Span
from doxa.services import formulas, hops, recall_log, scan, sight
from doxa.services.finder import Finder
from doxa.services.indexer import Indexer
from doxa.services.thorough import DEPTH, Thorough
from doxa.services.warmth import Warmth
from doxa.store import names, rows, setups
from doxa.store.database import Row
from doxa.store.graph import Graph
from doxa.store.snapshot import Snapshot

SPARE = 2  # candidates beyond the limit, for those that the graph drops or folds
DEEPEST = 2_000  # candidates looked at before a narrow filter gives up
NEIGHBOURS = 20  # of the hits, that the composite ranking also scores
THOUGHTS = 200  # of a session, that are scored
_RELATED = 0.15  # a cosine

_FORMS = {
    Kind.UTTERANCE: (Form.TURN,),
    Kind.EVENT: (Form.EVENT,),
    Kind.PASSAGE: (Form.PASSAGE,),
    Kind.CLAIM: CLAIM_FORMS,
    Kind.FACT: CLAIM_FORMS,
    Kind.BELIEF: (Form.BELIEF, Form.DIGEST),
    Kind.PROPOSED_BELIEF: (Form.PROPOSED_BELIEF, Form.DIGEST, Form.BELIEF),
    Kind.PATTERN: (Form.DIGEST,),
    Kind.COMMITMENT: (Form.COMMITMENT,),
    Kind.ASSERTION: (Form.ASSERTION, Form.DECISION),
    Kind.DECISION: (Form.DECISION,),
    Kind.VARIANT_SET: (Form.VARIANT_SET,),
}
# An extracted claim is shown by the turn that it came from, and a digest by its facts.
_ON_REQUEST = (Form.EXTRACT, Form.DIGEST, Form.PROPOSED_BELIEF, Form.REASONING_CHAIN)
_AS_WRITTEN = tuple(form for form in Form if form not in _ON_REQUEST)
_LISTS = ([Layer.MEMORY], [Layer.KNOWLEDGE, Layer.STAGE], [Layer.WISDOM], [Layer.INTELLIGENCE])


@dataclass(frozen=True)
class Recaller:
    graph: Graph
    indexer: Indexer
    finder: Finder
    embedder: Embedder
    thorough: Thorough
    warmth: Warmth

    def recall(self, caller: Caller, request: Recall) -> Hits:
        if request.ranking != Ranking.TUNED:
            self.warmth.store(caller.project)
        snapshot = self.graph.snapshot(caller.project, request.view.as_of)
        hits = self.hits(snapshot, request)
        self.note(caller, snapshot, request, hits)
        return hits

    def note(self, caller: Caller, snapshot: Snapshot, request: Recall, shown: Sequence[Item]) -> None:
        """Warm what a caller was shown and, if the project says so, log it. The past is never warmed."""
        if request.track_access and not request.view.as_of:
            self.warmth.touch(caller, shown)
        if setups.parse(snapshot.setup).policy.log_recalls:
            recall_log.add(self.graph, caller, snapshot, request, shown)

    def hits(self, snapshot: Snapshot, request: Recall) -> Hits:
        parts = [request]
        if request.ranking == Ranking.LAYERED:
            snapshot.confirm()
            lists = ([layer for layer in layers if layer in (request.layer or Layer)] for layers in _LISTS)
            parts = [request.model_copy(update={"layer": layers}) for layers in lists if layers]
        try:
            found, degraded = [hit for part in parts for hit in self._hits(snapshot, part, self.finder)], []
        except Unavailable:  # if it is the graph that is down, this fails again
            found, degraded = (
                [hit for part in parts for hit in self._hits(snapshot, part, None)],
                [scan.DEGRADED],
            )
        if request.include_contradictions:
            found = formulas.with_opponents(snapshot, found, sight.scopes_of(snapshot, request.view))
        weights = WEIGHTS | request.weights if request.ranking == Ranking.COMPOSITE else None
        return Hits(found, snapshot.revision, weights, degraded)

    def _hits(self, snapshot: Snapshot, request: Recall, finder: Finder | None) -> list[Item]:
        thorough, tuned = finder and request.effort == Effort.THOROUGH, request.ranking == Ranking.TUNED
        wanted = max(request.limit + SPARE, DEPTH if thorough else 0) * (1 if tuned else 3)
        while True:
            search = _Search(snapshot, request, finder, self.embedder if finder else None)
            if finder:
                self.indexer.catch_up(snapshot.project, search.where.revision)
            matches = {match.id: match for match in search.find(request.query, wanted)}
            candidates = search.check(matches)
            if snapshot.revision != search.where.revision:
                continue  # the graph was ahead of what this process knew
            hits = search.rank(candidates, hops.newest_first(request.query, search, candidates, matches))
            if len(hits) == request.limit or len(matches) < wanted or wanted == DEEPEST:
                break
            wanted = min(wanted * 4, DEEPEST)
        if thorough:
            hits = search.rank(
                *self.thorough.rescore(request.query, search, candidates, matches, request.limit)
            )
        if request.view.session:
            hits = list(heapq.merge(hits, search.thoughts(), key=lambda hit: -(hit.score or 0.0)))[
                : request.limit
            ]
        return hits


class _Search:
    """One request at one revision: what to ask the index, and how to check what it proposes.

    With no finder it goes by keywords in the graph.
    """

    def __init__(
        self, snapshot: Snapshot, request: Recall, finder: Finder | None, embedder: Embedder | None
    ) -> None:
        self._snapshot, self._request, self._finder, self._embedder = snapshot, request, finder, embedder
        self._previous: dict[str, str | None] = {}
        scopes, valid_at = sight.scopes_of(snapshot, request.view), request.view.valid_at
        self._valid_at = valid_at or (None if request.history else snapshot.moment)
        self._named = None if valid_at else _named_span(request.query, snapshot.moment)
        self._kinds = filters.kinds(request)
        forms = {form for kind in self._kinds or () for form in _FORMS.get(kind, ())}
        self.where = Where(
            snapshot.project,
            scopes,
            snapshot.revision,
            retired=request.history,
            valid_at=rows.micros(self._valid_at),
            or_during=self._named and (to_micros(self._named[0]), to_micros(self._named[1])),
            forms=_AS_WRITTEN if self._kinds is None else tuple(forms),
        )

    def find(self, query: str, limit: int) -> list[Match]:
        if self._finder:
            return self._finder.matches(query, self.where, limit, now=self._snapshot.moment)
        kinds = [kind for kind in _FORMS if self._kinds is None or kind in self._kinds]
        found = scan.by_words(self._snapshot, query, kinds, self.where.scopes, limit)
        return [Match(id, share, {"keywords": share}) for id, share in found.items()]

    def thoughts(self) -> list[Item]:
        """The chains and hypotheses of the caller's own session, best first."""
        snapshot, request = self._snapshot, self._request
        own = {each for scope in request.view.scope or [{}] for each in visible_from(scope)}
        rooms = [names.room(snapshot.project, scope, request.view.session or "") for scope in own]
        before = (snapshot.revision + 1) * names.SEQ_STEP
        asked, found = set(keywords(request.query)), []
        for row in snapshot.rows("reasoning/room", rooms=rooms, before=before, limit=THOUGHTS):
            item = rows.item_from(row, ())
            if (request.history or not item.retired_at) and filters.passes(
                item, request, self._kinds, snapshot.moment
            ):
                share = len(asked.intersection(terms(item.text))) / (len(asked) or 1)
                score = formulas.similarity(self._embedder, request.query, item) or share
                if share or score >= _RELATED:
                    found.append(item.model_copy(update={"score": score, "factors": {"similarity": score}}))
        return sorted(found, key=lambda item: -(item.score or 0.0))

    def check(self, ids: Iterable[str]) -> list[Candidate]:
        moment = self._named[0] if self._named else self._valid_at or self._snapshot.moment
        view = {"scopes": self.where.scopes, "history": self._request.history, "valid_at": to_micros(moment)}
        found = map(self._candidate, self._snapshot.rows("items/recall", ids=list(ids), **view))
        return [candidate for candidate in found if candidate]

    def previous(self, id: str) -> str | None:
        return self._previous.get(id)

    def rank(self, candidates: list[Candidate], matches: Mapping[str, Match]) -> list[Item]:
        snapshot, request, scopes, limit = (
            self._snapshot,
            self._request,
            self.where.scopes,
            self._request.limit,
        )
        # A rival that prevails comes along even if the question did not find it; for a turn, once it has won.
        beaten = (each for each in candidates if each.item.layer != Layer.MEMORY or each.item.outdated)
        if ahead := [id for each in beaten for id in each.yields_to if id not in matches]:
            candidates = candidates + self.check(list(dict.fromkeys(ahead))[:limit])
        tuned = request.ranking == Ranking.TUNED
        near = (
            formulas.proximity(snapshot, request, scopes, matches)
            if matches and (request.anchors or not tuned)
            else {}
        )
        if request.ranking == Ranking.COMPOSITE:
            known = {*matches, *ahead}
            linked = (
                id for id in sorted(near, key=lambda id: -near[id]) if id not in known and "/" not in id
            )
            candidates = candidates + self.check(list(linked)[:NEIGHBOURS])

        def by_default(candidate: Candidate, match: Match) -> Scored:
            score, factors = standing.tuned(candidate, match, request.view.scope, snapshot.moment)
            pull = {"proximity": 0.5 + 0.5 * near.get(match.id, 0.0)} if request.anchors else {}
            return score * pull.get("proximity", 1), factors | pull

        items = [each.item for each in candidates]
        score = (
            by_default if tuned else formulas.scorer(snapshot, request, scopes, self._embedder, items, near)
        )
        return standing.rank(candidates, matches, score, limit)

    def _candidate(self, row: Row) -> Candidate | None:
        self._previous[row["item"]["id"]] = row["item"].get("previous")
        belief = row["belief"] or {"evidence": (), "says": ()}
        row["conflicts"] += [conflict for said in belief["says"] for conflict in said["conflicts"]]
        item = rows.item_from(row, self.where.scopes)
        in_named_span = self._named is not None and standing.held_during(item, self._named)
        holds = self._valid_at is not None and item.valid(self._valid_at)
        wanted = "shelf" in row["item"] and filters.passes(
            item, self._request, self._kinds, self._snapshot.moment
        )
        if not (wanted and (in_named_span or holds or self._valid_at is None)) or "room" in row["item"]:
            return None
        # Inside its validity, a value that has since ended ranks as current.
        ended = item.status != Status.ACTIVE and (item.retired_at is not None or not (in_named_span or holds))
        stale = list(dict.fromkeys(said["text"] for said in belief["says"] if said["superseded"]))
        stale += filter(None, [row["overruled"]])
        if stale or ended != item.outdated:
            item = item.model_copy(update={"outdated": ended or bool(stale), "outdated_claims": stale})
        off_date = self._named is not None and not in_named_span
        fell = [said["overtaken_at"] or 0 for said in belief["says"] if said["superseded"]]
        current_then = bool(self._named and fell and not ended and min(fell) > to_micros(self._named[1]))
        above = self._above(item, belief["says"])
        return Candidate(item, belief["evidence"], above, off_date, current_then)

    def _above(self, item: Item, says: Sequence[Row]) -> list[str]:
        """What must rank above a hit. A turn yields only for the claim that the question is after."""
        overtaken = [said for said in says if said["above"]]
        if overtaken and item.layer == Layer.MEMORY:
            if then := self._named[1] if self._named else self._request.view.valid_at:
                # The question is about that time, not about what came after.
                overtaken = [said for said in overtaken if (said["overtaken_at"] or 0) <= to_micros(then)]
            asked = set(keywords(self._request.query)).difference(terms(item.speaker or ""))
            turn, alone = set(terms(item.text)), len(says) == 1
            overtaken = [
                s for s in overtaken if standing.asks_about(asked, set(terms(s["text"])), turn, alone=alone)
            ]
        return [id for said in overtaken for id in said["above"]]


def _named_span(question: str, now: datetime) -> Span | None:
    """The time that a question asks about, unless that is the present."""
    period = dates.period(question, now)
    if period is None or period.yearly or (period.first <= now.date() <= period.last and period.days <= 366):
        return None
    return to_utc(period.first), to_utc(datetime.combine(period.last, datetime.max.time()))
