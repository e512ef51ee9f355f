"""Undoing a reviewer's verdict on a conflict or a proposal, as a new change."""

from doxa.model.enums import Choice, ConflictStatus, Duty, EventType, Kind, ProposalStatus, Status
from doxa.model.errors import FailedPrecondition
from doxa.model.ledger_requests import Reinstate
from doxa.model.results import Conflict, Item
from doxa.model.review import Reopen
from doxa.rules import stage
from doxa.services import commitments, conflicts, retraction, undoing
from doxa.services.claims import Claims, unsupersede
from doxa.services.writer import check_own, of_kind, owned
from doxa.store import queue, rows
from doxa.store.draft import Draft
from doxa.store.held import Held

_AS_FOUND = {"detection", "score", "reason", "path", "cause", "effect", "similarity_score"}
_SAID = ("resolution_chosen", "resolution_evidence", "resolution_note", "experiment_protocol")


def reopen(claims: Claims, draft: Draft, request: Reopen) -> Conflict | Held:
    if not request.id.startswith("cfl_"):
        return _proposal(
            claims, draft, of_kind(owned(draft, request.id, request.scope), Kind.PROPOSED_BELIEF), request
        )
    conflict = conflicts.named(draft, request.id, request.scope or None)
    check_own(conflict, request.scope)
    if conflict.resolution_chosen is None:
        raise FailedPrecondition(
            f"No reviewer has ruled on {conflict.id}; to undo what a rule did, use reinstate."
        )
    draft.load([conflict.a, conflict.b])
    return _resume(draft, conflict) if conflict.open else _open_anew(claims, draft, conflict, request)


def _resume(draft: Draft, conflict: Conflict) -> Conflict:
    draft.put_conflict(
        conflict := conflict.model_copy(update={"status": ConflictStatus.ACTIVE, **dict.fromkeys(_SAID)})
    )
    draft.log(
        EventType.CONFLICT_DETECTED,
        conflict,
        layer=conflict.detection,
        a=conflict.a,
        b=conflict.b,
        again=True,
    )
    return conflict


def _open_anew(claims: Claims, draft: Draft, closed: Conflict, request: Reopen) -> Conflict:
    """Under a new id, since a past read must still find the old one closed."""
    a, b, flag = draft.held[closed.a], draft.held[closed.b], conflicts.is_flag(closed)
    (row,) = draft.rows("conflicts/get", ids=[closed.id])
    (then,) = draft.rows("items/get", ids=[b.id], revision=row["conflict"]["closed"] - 1)
    before = rows.item_from(then, None)
    losers = [each for each in (a, b) if each.item.retired_at == closed.resolved_at]
    gone = [each.id for each in ([b] if flag else [a, b]) if each.item.retired_at and each not in losers]
    twins = [each.id for each in draft.open_conflicts(b) if {each.a, each.b} == {a.id, b.id}]
    raised = (
        closed.resolution_chosen == Choice.PROMOTE
        and stage.compete(a.item, b.item)
        and before.arc != b.item.arc
    )
    refusals = {
        "was settled by a synthesis; retract that, and reinstate the sides": closed.resolution_chosen
        == Choice.SYNTHESIZE,
        f"was settled by promoting {b.id}, and an arc never falls; retract it instead": raised,
        f"has lost {' and '.join(gone)} since; reinstate that first": gone,
        f"is open again already, as {''.join(twins)}": twins,
    }
    for refusal in (words for words, applies in refusals.items() if applies):
        raise FailedPrecondition(f"{closed.id} {refusal}.")

    conflict = conflicts.found(draft, a.item, b.item, None, **closed.model_dump(include=_AS_FOUND))
    if flag:
        _unrest(draft, b, a, before)
        draft.journal.seeds.add(draft.uid(b.id))
    for loser in losers:
        undoing.reinstate(claims, draft, Reinstate(id=loser.id, reason=request.reason))
    return draft.conflicts[conflict.id]


def _unrest(draft: Draft, dependent: Held, successor: Held, before: Item) -> None:
    """Lifting a flag had rested the dependent on the successor too."""
    if successor.id in dependent.item.depends_on and successor.id not in before.depends_on:
        draft.unlink("DEPENDS_ON", draft.uid(dependent.id), draft.uid(successor.id))
        draft.update(
            dependent, depends_on=[each for each in dependent.item.depends_on if each != successor.id]
        )


def _proposal(claims: Claims, draft: Draft, held: Held, request: Reopen) -> Held:
    item, cluster = held.item, draft.uid(held.node["covers"])
    covers = [row.get("cover") for row in draft.rows("registry/get", uids=[cluster])]
    assert item.expires_at
    if item.proposal_status not in (ProposalStatus.ACCEPTED, ProposalStatus.REJECTED):
        raise FailedPrecondition(f"{held.id} is {item.proposal_status}; there is no verdict to undo.")
    if (
        covers != [item.became or held.id]
        or item.expires_at <= draft.at
        or commitments.fallen_evidence(draft, held)
    ):
        raise FailedPrecondition(
            f"{held.id} has run out, or its facts have changed; review what replaces it."
        )
    if item.became:
        belief = owned(draft, item.became, {})
        unsupersede(draft, held)
        if not belief.item.retired_at:
            retraction.withdraw(draft, belief, request.reason or f"The acceptance of {held.id} was undone.")
        draft.register("Cluster", cluster, {}, cover=held.id)
    blank = dict.fromkeys(("retired_at", "retracted_because", "became"))
    draft.update(held, status=Status.ACTIVE, proposal_status=ProposalStatus.PENDING, **blank)
    undoing.rest_again(draft, held)
    queue.enqueue(draft, Duty.EXPIRE, held.id, item.scope, due=item.expires_at)
    draft.log(EventType.ITEM_RESTORED, held.item, reason=request.reason)
    retraction.mend(claims, draft)
    return held
