"""Claiming: a statement is sourced, merged with its twin if it has one, and settled against its rivals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from doxa.language.protocols import Embedder, Judge, Vectors
from doxa.model import deadline
from doxa.model.caller import Caller
from doxa.model.requests import Claim
from doxa.model.results import Item, Written
from doxa.model.scope import sees
from doxa.rules import identity, supersession
from doxa.services import adjudication, dependencies, rivals, sources
from doxa.services.comparison import Comparison
from doxa.services.indexer import Indexer
from doxa.services.predicates import Predicates
from doxa.services.proposal import Proposal
from doxa.services.writer import Step, Writer
from doxa.store.draft import Draft
from doxa.store.graph import Graph
from doxa.store.held import Held
from doxa.store.index.protocol import Index


@dataclass
class _Batch:
    """What was worked out before the lock."""

    caller: Caller
    proposals: list[Proposal]
    vectors: Vectors
    comparison: Comparison
    revision: int
    loaded: list[Held]
    predicates: Predicates


@dataclass(frozen=True)
class Claims:
    graph: Graph
    writer: Writer
    indexer: Indexer
    index: Index
    embedder: Embedder
    judge: Judge

    def claim(self, caller: Caller, requests: Sequence[Claim]) -> list[Written]:
        if not requests:
            return []
        return self.writer.write(caller, requests, partial(self._begin, self._foresee(caller, requests)))

    def revisit(self, draft: Draft, held: Held) -> None:
        """Settle a stored claim again, now that its validity has grown."""
        stated = (
            "text",
            "subject",
            "predicate",
            "object",
            "negated",
            "scope",
            "at",
            "valid_from",
            "valid_to",
        )
        request = Claim.model_construct(**{name: getattr(held.item, name) for name in stated})
        proposal, (vector,) = Proposal(draft.project, request), self.embedder.embed([held.item.text])
        self.indexer.catch_up(draft.project, draft.base)
        rivals.search(self.index, self.graph.at(draft.project, draft.base, draft.at), proposal, vector)
        loaded, predicates = rivals.load(draft, [proposal], draft.at)
        cardinality = predicates.cardinality(proposal)
        others = rivals.Pool(draft.adopt(loaded)).around(proposal, vector, cardinality, draft.at)
        clashes = Comparison(self.embedder, self.judge).clashes(held.item, others, cardinality)
        if held.testimony:
            adjudication.adjudicate(
                draft, held, max(held.testimony, key=lambda word: word.last_said), clashes
            )

    def _foresee(self, caller: Caller, requests: Sequence[Claim]) -> _Batch:
        """Embed, search and judge with no lock held. Under it, only unforeseen pairs go to the judge."""
        proposals = [Proposal(caller.project, request) for request in requests]
        vectors = self.embedder.embed([request.wording for request in requests])
        snapshot = self.graph.snapshot(caller.project)
        self.indexer.catch_up(caller.project, snapshot.confirm())
        for proposal, vector in zip(proposals, vectors, strict=True):
            rivals.search(self.index, snapshot, proposal, vector)
        loaded, predicates = rivals.load(snapshot, proposals, snapshot.moment)

        comparison, pool = Comparison(self.embedder, self.judge), rivals.Pool(loaded)
        for proposal, vector in zip(proposals, vectors, strict=True):
            deadline.remaining()
            item, cardinality = (
                proposal.item(snapshot.revision, snapshot.moment),
                predicates.cardinality(proposal),
            )
            others = pool.around(proposal, vector, cardinality, snapshot.moment)
            twin = _twin(item, others)
            comparison.clashes((twin.item if twin else item), others, cardinality)
            if twin is None:
                pool.add(Held(item), vector)
        return _Batch(caller, proposals, vectors, comparison, snapshot.revision, loaded, predicates)

    def _begin(self, batch: _Batch, draft: Draft) -> Step:
        overtaken = draft.revision != batch.revision
        if overtaken:
            batch.loaded, batch.predicates = rivals.load(draft, batch.proposals, draft.at)
        pool = rivals.Pool(draft.adopt(batch.loaded))
        if overtaken:
            scopes = {scope for proposal in batch.proposals for scope in proposal.scopes}
            for held in draft.find("claims/late", seen=batch.revision, scopes=list(scopes)):
                pool.add(held, self.embedder.embed([held.item.text])[0])
        draft.load({id for proposal in batch.proposals for id in proposal.request.evidence})
        return partial(_claim, batch, pool, draft)


def _twin(item: Item, others: Iterable[Held]) -> Held | None:
    says = identity.proposition(item)
    same = (held for held in others if says.repeats(identity.proposition(held.item)))
    return next((held for held in same if supersession.absorbs(held.item, item)), None)


def _claim(batch: _Batch, pool: rivals.Pool, draft: Draft, place: int) -> Held:
    proposal, vector = batch.proposals[place], batch.vectors[place]
    request, item = proposal.request, proposal.item(draft.revision, draft.at)
    cardinality = batch.predicates.register(draft, proposal)
    others = pool.around(proposal, vector, cardinality, draft.at)
    held = _twin(item, others)
    if held is None:
        held = draft.add(item, listed=True, **proposal.lookups())
        pool.add(held, vector)
    else:
        draft.update(held, tags=list(dict.fromkeys([*held.item.tags, *request.tags])))
    word = sources.speak_for(draft, held, request, batch.caller)
    dependencies.depend(draft, held, request.depends_on)

    # New support may decide a dispute that the claim is already in.
    for opponent in adjudication.opponents(draft, held):
        if sees(request.scope, opponent.item.scope):
            others.setdefault(opponent, None)
    adjudication.adjudicate(draft, held, word, batch.comparison.clashes(held.item, others, cardinality))
    return held
