"""Transitions T11 and T12: a reviewer accepts or rejects a proposed belief, or it runs out."""

from collections.abc import Iterator

from doxa.model.audit import Move
from doxa.model.enums import Health, Kind, Outcome, ProposalStatus, Status
from doxa.model.errors import FailedPrecondition
from doxa.model.inquiry import from_inquiry
from doxa.model.ledger_requests import Accept, Reject, Review
from doxa.model.results import Item, new_id
from doxa.model.scope import sees
from doxa.model.time import to_micros
from doxa.rules import wisdom
from doxa.services import adjudication, beliefs, commitments, moves, retraction
from doxa.services.claims import Claims
from doxa.services.writer import Writer, conclude, of_kind, owned
from doxa.store import queue
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.queue import Task


def _reviewed(draft: Draft, request: Review, verdict: ProposalStatus) -> Held:
    """Repeating a verdict changes nothing, and reversing one is refused."""
    held = of_kind(owned(draft, request.id, request.scope), Kind.PROPOSED_BELIEF)
    status = held.item.proposal_status
    if status == ProposalStatus.PENDING and held.item.expires_at and held.item.expires_at <= draft.at:
        status = ProposalStatus.EXPIRED
    if status not in (ProposalStatus.PENDING, verdict):
        advice = "retract its belief" if status == ProposalStatus.ACCEPTED else "wait for its facts to change"
        raise FailedPrecondition(f"{held.id} is {status}, which is final; {advice}.")
    draft.journal.idle = status == verdict
    return held


def accept(claims: Claims, draft: Draft, request: Accept) -> Held:
    proposal = _reviewed(draft, request, ProposalStatus.ACCEPTED)
    item = proposal.item
    if item.became:
        return owned(draft, item.became, {})
    facts = _backing(draft, proposal) if from_inquiry(item) else _facts(draft, proposal)
    own = {"id": new_id("blf"), "kind": Kind.BELIEF, "revision": draft.revision, "recorded_at": draft.at}
    blank: dict[str, object] = {
        "proposal_status": None,
        "expires_at": None,
        "depends_on": [],
        "health": Health.LIVE,
    }
    belief = item.model_copy(update=own | blank | {"rationale": request.reason})
    held = beliefs.establish(claims, draft, belief, proposal.node.get("covers"), facts, proposal)
    draft.link("PROMOTED_FROM", draft.uid(held.id), draft.uid(item.id), accepted_at=to_micros(draft.at))
    retraction.end_proposal(draft, proposal, ProposalStatus.ACCEPTED)
    draft.update(proposal, became=held.id)
    adjudication.supersede(draft, held, proposal, Outcome.AUTHOR_UPDATE)
    return held


def _facts(draft: Draft, proposal: Held) -> list[Item]:
    fallen = commitments.fallen_evidence(draft, proposal)
    facts = [draft.held[id].item for id in proposal.item.evidence if id not in fallen]
    if fallen or proposal.item.health == Health.STALE or any(fact.kind != Kind.FACT for fact in facts):
        raise FailedPrecondition(
            f"A fact of {proposal.id} no longer stands (invariant I2); settle, and review what replaces it."
        )
    return facts


def _backing(draft: Draft, principle: Held) -> list[Item]:
    found = (each.item for each in draft.find("inquiry/backing", id=principle.id))
    facts = [
        each
        for each in found
        if each.status == Status.ACTIVE and not each.quarantined and sees(principle.item.scope, each.scope)
    ]
    if len(facts) < wisdom.LEAST:
        raise FailedPrecondition(
            f"{principle.id} is backed by {len(facts)} facts, and a belief takes {wisdom.LEAST}; link "
            "more to it as `supports`, or adopt it with commit."
        )
    return facts[: wisdom.BEST]


def reject(draft: Draft, request: Reject) -> Held:
    held = _reviewed(draft, request, ProposalStatus.REJECTED)
    if not draft.journal.idle:
        retraction.retire(draft, held, request.reason)
    return held


def expire(writer: Writer, tasks: list[Task]) -> Iterator[Move]:
    with writer.writing(tasks[0].caller.project) as draft:
        queue.finish(draft, tasks)
        draft.load(task.target for task in tasks)
        due = [
            task
            for task in tasks
            if task.target in draft.held and draft.held[task.target].item.status == Status.ACTIVE
        ]
        for task in due:
            draft.advance()
            beliefs.expire(draft, draft.held[task.target], "Nobody reviewed it in time.")
            conclude(draft, draft.held[task.target], {}, verb="Expire", author=task.caller.name)
    for task in due:
        yield moves.move(task, "expired", "Nobody reviewed it in time.", task.target)
