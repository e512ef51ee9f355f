"""Undoing a reviewer's verdict on a conflict or a proposal, as a new change."""

from typing import Any

from doxa.model.enums import Choice, ConflictStatus, Duty, EventType, Health, Kind, ProposalStatus, Status
from doxa.model.errors import FailedPrecondition
from doxa.model.gates import is_path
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
_RULED = {"status", "resolution_chosen", "resolution_evidence", "resolution_note", "steelman_of_opponent"}
_RULED |= {"experiment_protocol", "experiment_result"}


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
    (row,) = draft.rows("conflicts/get", ids=[conflict.id])
    earlier = row["since"] - 1  # an imported verdict has nothing before it
    was = dict.fromkeys(_RULED) | {"status": ConflictStatus.ACTIVE}
    for each in draft.rows("conflicts/get", ids=[conflict.id], revision=earlier):
        was = rows.conflict_from(each).model_dump(include=_RULED)
    if not conflict.open:
        return _open_anew(claims, draft, conflict, was, earlier, request)
    draft.put_conflict(conflict := conflict.model_copy(update=was))
    draft.log(
        EventType.CONFLICT_DETECTED,
        conflict,
        layer=conflict.detection,
        a=conflict.a,
        b=conflict.b,
        again=True,
    )
    return conflict


def _open_anew(
    claims: Claims, draft: Draft, closed: Conflict, was: dict[str, Any], earlier: int, request: Reopen
) -> Conflict:
    """Under a new id, since a past read must still find the old one closed."""
    a, b, flag = draft.held[closed.a], draft.held[closed.b], conflicts.is_flag(closed)
    before = next(
        (rows.item_from(row, None) for row in draft.rows("items/get", ids=[b.id], revision=earlier)), b.item
    )
    losers = [each for each in (a, b) if each.item.retired_at == closed.resolved_at]
    gone = [each.id for each in ([b] if flag else [a, b]) if each.item.retired_at and each not in losers]
    twins = [
        each.id
        for each in draft.open_conflicts(b)
        if ({each.a, each.b}, each.cause) == ({a.id, b.id}, closed.cause)
    ]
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
        f"was about {closed.cause}, which stands again; there is nothing to flag": flag
        and _recovered(draft, closed),
    }
    for refusal in (words for words, applies in refusals.items() if applies):
        raise FailedPrecondition(f"{closed.id} {refusal}.")

    conflict = conflicts.found(draft, a.item, b.item, None, **closed.model_dump(include=_AS_FOUND), **was)
    if flag:
        _unrest(draft, b, a, before)
        draft.journal.seeds.add(draft.uid(b.id))
    for loser in losers:
        undoing.reinstate(claims, draft, Reinstate(id=loser.id, reason=request.reason))
    if draft.conflicts[conflict.id] != conflict and draft.conflicts[conflict.id].open:
        draft.put_conflict(conflict)  # reinstating a side words the clash anew
    return draft.conflicts[conflict.id]


def _recovered(draft: Draft, flag: Conflict) -> bool:
    """Side `a` of an orphan's flag is what fell."""
    fell = flag.cause if not is_path(flag.cause or "") else flag.a if flag.effect == Health.ORPHANED else None
    draft.load(filter(None, [fell]))
    item = draft.held[fell].item if fell and fell != flag.b and fell in draft.held else None
    return item is not None and item.status == Status.ACTIVE and item.valid(draft.at) and not item.quarantined


def _unrest(draft: Draft, dependent: Held, successor: Held, before: Item) -> None:
    """Lifting a flag had rested the dependent on the successor too."""
    if successor.id in dependent.item.depends_on and successor.id not in before.depends_on:
        draft.unlink("DEPENDS_ON", draft.uid(dependent.id), draft.uid(successor.id))
        draft.update(
            dependent, depends_on=[each for each in dependent.item.depends_on if each != successor.id]
        )


def _proposal(claims: Claims, draft: Draft, held: Held, request: Reopen) -> Held:
    item, cluster = (
        held.item,
        held.node.get("covers") and draft.uid(held.node["covers"]),
    )  # a principle has none
    if item.proposal_status not in (ProposalStatus.ACCEPTED, ProposalStatus.REJECTED):
        raise FailedPrecondition(f"{held.id} is {item.proposal_status}; there is no verdict to undo.")
    covers = [row.get("cover") for row in draft.rows("registry/get", uids=[cluster])] if cluster else None
    late = item.expires_at is not None and item.expires_at <= draft.at
    if covers not in (None, [item.became or held.id]) or late or commitments.fallen_evidence(draft, held):
        raise FailedPrecondition(
            f"{held.id} has run out, or its facts have changed; review what replaces it."
        )
    if item.became:
        belief = owned(draft, item.became, {})
        unsupersede(draft, held)
        if not belief.item.retired_at:
            retraction.withdraw(draft, belief, request.reason or f"The acceptance of {held.id} was undone.")
        if cluster:
            draft.register("Cluster", cluster, {}, cover=held.id)
    blank = dict.fromkeys(("retired_at", "retracted_because", "became"))
    draft.update(held, status=Status.ACTIVE, proposal_status=ProposalStatus.PENDING, **blank)
    undoing.rest_again(draft, held)
    if item.expires_at:
        queue.enqueue(draft, Duty.EXPIRE, held.id, item.scope, due=item.expires_at)
    draft.log(EventType.ITEM_RESTORED, held.item, reason=request.reason)
    retraction.mend(claims, draft)
    return held
