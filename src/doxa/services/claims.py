"""Claiming: a statement is sourced, merged with its twin if it has one, and settled against its rivals."""

import heapq
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import Duty
from doxa.model.requests import Cited, Claim
from doxa.model.results import Item, Written
from doxa.model.scope import sees
from doxa.rules import supersession
from doxa.services import adjudication, cascade, dependencies, sources
from doxa.services.adjudication import Clash
from doxa.services.proposal import Proposal
from doxa.services.scout import Findings, Scout, judge_later, twin
from doxa.services.writer import Step, Writer
from doxa.store import names, queue
from doxa.store.draft import Draft
from doxa.store.held import Held

RELATED, RELATIVES = 0.6, 5  # the cosine from which new claims are linked, and with how many
DRAWN = "link"  # tells a link that can be drawn again from other edges between the same two items


@dataclass(frozen=True)
class Claims:
    scout: Scout
    writer: Writer

    def claim(
        self, caller: Caller, requests: Sequence[Claim], *, first: Callable[[Draft], None] | None = None
    ) -> list[Written]:
        """`first` is further work for the same transaction."""
        findings = self.scout.ahead(caller.project, [Proposal(caller.project, each) for each in requests])

        def begin(draft: Draft) -> Step:
            if first:
                first(draft)
            self.scout.arrive(draft, findings)
            draft.load({id for request in requests for id in request.evidence})

            def step(place: int) -> Held:
                held = enter(draft, caller, findings, place)
                self.resume_predecessors(draft)
                return held

            return step

        return self.writer.write(caller, requests, begin)

    def resume_predecessors(self, draft: Draft) -> None:
        """A value that is retired before it begins ends nothing, so the one before it goes on."""
        while draft.journal.called_off:
            id = draft.journal.called_off.pop()
            for held in draft.find("claims/awaiting", id=id):
                if supersession.ends(held.item) > draft.at:
                    unsupersede(draft, held)
                    self.settle_again(draft, held)
                    cascade.watch_end(draft, held)

    def settle_again(self, draft: Draft, held: Held) -> None:
        clashes, _ = self.scout.revisit(draft, held)
        adjudication.adjudicate(draft, held, None, clashes)


def unsupersede(draft: Draft, held: Held) -> None:
    """A claim that its successor had ended goes on, to the end that its sources gave it."""
    draft.unlink("SUPERSEDES", draft.uid(held.item.superseded_by or ""), draft.uid(held.id))
    stated = min((word.stated_end for word in held.testimony if word.stated_end), default=None)
    draft.update(held, valid_to=stated, superseded_by=None)


def _same_story(other: Held, request: Claim) -> bool:
    """A turn or a document does not contradict itself: the judge would be reading two halves of one story."""
    return bool(other.testimony) and all(
        word.evidence_id in request.evidence or (isinstance(request, Cited) and word.source == request.source)
        for word in other.testimony
    )


def add(draft: Draft, caller: Caller, findings: Findings, place: int, item: Item, **lookups: str) -> Held:
    """Store the item that a proposal makes, a claim or a commitment."""
    proposal, loaded = findings.proposals[place], findings.loaded
    held = draft.add(item, listed=True, **proposal.lookups(), **lookups)
    if proposal.predicate:
        draft.tie("USES_PREDICATE", held, names.lookup(draft.project, proposal.predicate))
    findings.pool.add(held, findings.vectors[place])
    loaded.broad.update(proposal.scopes[:-1])
    if proposal.scopes[-1] in loaded.broad:
        queue.enqueue(draft, Duty.LINK, held.id, item.scope, caller)
    judge_later(draft, findings, held)
    return held


def relate(draft: Draft, held: Held, others: Mapping[Held, float | None], clashes: Sequence[Clash]) -> None:
    """Link a new item with the nearest of its own scope that it does not clash with."""
    opposed = {clash.rival for clash in clashes}
    near = {
        other.id: min(score, 1.0)
        for other, score in others.items()
        if score and score >= RELATED and other not in opposed and other.item.scope == held.item.scope
    }
    for id in heapq.nlargest(RELATIVES, near, key=near.__getitem__):
        draft.link("RELATES", draft.uid(held.id), draft.uid(id), source=DRAWN, strength=round(near[id], 4))


def retag(draft: Draft, held: Held, tags: Sequence[str]) -> None:
    draft.update(held, tags=list(dict.fromkeys([*held.item.tags, *tags]))[: limits.ENTRIES])


def enter(
    draft: Draft, caller: Caller, findings: Findings, place: int, replacing: Collection[str] = ()
) -> Held:
    """Store one of the proposals. It is not set against the items that it is `replacing`."""
    proposal, predicates = findings.proposals[place], findings.loaded.predicates
    request, item = proposal.request, proposal.item(draft.revision, draft.at)
    cardinality = predicates.register(draft, caller, proposal)
    others = findings.pool.around(proposal, findings.vectors[place], cardinality, draft.at)
    if held := twin(item, others):
        retag(draft, held, request.tags)
    else:
        held = add(draft, caller, findings, place, item)
        draft.update(held, waiting=predicates.pending(proposal))
    word = sources.speak_for(draft, held, request, caller)
    dependencies.depend(draft, held, request.depends_on)

    # New support may decide a dispute that the claim is already in.
    for opponent in adjudication.opponents(draft, held):
        if sees(request.scope, opponent.item.scope):
            others.setdefault(opponent, None)
    others = {
        other: score
        for other, score in others.items()
        if other.id not in replacing and not (held.item.extracted and _same_story(other, request))
    }
    clashes = findings.comparison.clashes(held.item, others, cardinality)
    if held.id == item.id and not findings.blind:
        relate(draft, held, others, clashes)
    # What a document no longer says is settled when all of its new version has been read.
    adjudication.adjudicate(draft, held, None if isinstance(request, Cited) else word, clashes)
    return held
