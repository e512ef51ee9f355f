"""The seven things that a caller can do with an open conflict."""

from doxa.model.caller import Caller
from doxa.model.enums import Arc, Choice, ConflictStatus, EventType, Outcome
from doxa.model.errors import FailedPrecondition, InvalidArgument
from doxa.model.results import Conflict, Written
from doxa.model.stage_requests import ResolveConflict
from doxa.rules import stage
from doxa.services import adjudication, conflicts, dependencies, promotion, retraction, synthesis
from doxa.services.claims import Claims
from doxa.services.synthesis import Merger
from doxa.services.writer import Step, check_own
from doxa.store.draft import Draft
from doxa.store.held import Held

_STILL_OPEN = {
    Choice.CHALLENGE: (ConflictStatus.ACTIVE, EventType.CONFLICT_CHALLENGED),
    Choice.DEFER: (ConflictStatus.DEFERRED, EventType.CONFLICT_DEFERRED),
    Choice.PROPOSE_EXPERIMENT: (ConflictStatus.EXPERIMENT, EventType.EXPERIMENT_PROPOSED),
}
_CLOSED = {
    Choice.ACCEPT: ConflictStatus.OVERRIDE,
    Choice.PROMOTE: ConflictStatus.PROMOTED,
    Choice.SYNTHESIZE: ConflictStatus.SYNTHESIZED,
    Choice.DISMISS: ConflictStatus.DISMISSED,
}


def resolve(claims: Claims, caller: Caller, request: ResolveConflict) -> Written:
    merger = synthesis.prepare(claims.scout, caller, request) if request.text else None

    def begin(draft: Draft) -> Step:
        if merger:
            claims.scout.arrive(draft, merger.findings)
        return lambda _: _resolve(claims, draft, request, merger)

    return claims.writer.write(caller, [request], begin)[0]


def _resolve(claims: Claims, draft: Draft, request: ResolveConflict, merger: Merger | None) -> Conflict:
    conflict = conflicts.named(draft, request.id, request.scope or None)
    check_own(conflict, request.scope)
    if not conflict.open:
        raise FailedPrecondition(
            f"{conflict.id} was closed as {conflict.status}; to reopen it, dispute its sides."
        )
    draft.load([conflict.a, conflict.b])
    a, b, choice = draft.held[conflict.a], draft.held[conflict.b], request.resolution
    conflict = _record(draft, conflict, request)
    if choice == Choice.SYNTHESIZE:
        synthesis.synthesize(draft, conflict, request, merger)
    elif conflict.open:
        return conflict
    elif conflicts.is_flag(conflict):
        dependencies.reaffirm(draft, conflict)
    elif choice == Choice.PROMOTE and stage.compete(a.item, b.item):
        _outrank(draft, conflict, a, b, request)
    elif choice != Choice.DISMISS and not stage.compete(a.item, b.item):
        winner, loser = (a, b) if choice == Choice.ACCEPT else (b, a)
        _defeat(draft, conflict, winner, loser)
    retraction.mend(claims, draft)
    return draft.conflicts[conflict.id]


def _record(draft: Draft, conflict: Conflict, request: ResolveConflict) -> Conflict:
    choice, result, closed_at = request.resolution, request.experiment_result, None
    if choice in _STILL_OPEN:
        status, event = _STILL_OPEN[choice]
    elif conflict.status == ConflictStatus.EXPERIMENT:
        status, event, closed_at = conflict.status, EventType.EXPERIMENT_RESOLVED, draft.at
        if not (result := result or request.evidence or conflict.experiment_result):
            raise FailedPrecondition(
                f"{conflict.id} awaits an experiment; give experiment_result, saying what it showed."
            )
    else:
        status, event, closed_at = _CLOSED[choice], EventType.CONFLICT_RESOLVED, draft.at
    said = {
        "resolution_chosen": choice,
        "resolution_evidence": request.evidence,
        "resolution_note": request.note,
        "steelman_of_opponent": request.steelman_summary,
        "experiment_protocol": request.experiment_protocol,
        "experiment_result": result,
    }
    draft.log(event, conflict, status=status, **said)
    return conflicts.change(draft, conflict, status=status, resolved_at=closed_at, **said)


def _outrank(draft: Draft, conflict: Conflict, a: Held, b: Held, request: ResolveConflict) -> None:
    check_own(b.item, conflict.scope)
    weakest = stage.winning_arc(b.item, a.item)
    if request.arc is None and stage.outranks(b.item, a.item):
        return
    arc = request.arc or weakest
    if arc is None or not stage.outranks(b.item.model_copy(update={"arc": arc}), a.item):
        advice = f"choose {weakest}, or " if weakest else ""
        raise FailedPrecondition(
            f"{b.id} cannot outrank {a.id}{f' as {arc}' if arc else ''}; {advice}retract or falsify {a.id}."
        )
    if arc == Arc.LOCAL and not (request.falsifiable_if or b.item.falsifiable_if):
        raise InvalidArgument(
            f"To outrank {a.id}, {b.id} must become LOCAL, which needs falsifiable_if; give that."
        )
    evidence = [request.evidence or conflict.experiment_result or ""]
    promotion.lift(draft, b, arc, list(filter(None, evidence)), request.falsifiable_if)


def _defeat(draft: Draft, conflict: Conflict, winner: Held, loser: Held) -> None:
    """With no rank between them, the loser cannot stay."""
    check_own(loser.item, conflict.scope)
    both_claims = not (winner.item.path or loser.item.path) and winner.item.scope == loser.item.scope
    if both_claims and not loser.item.proposal_status and winner.item.superseded_by != loser.id:
        adjudication.supersede(draft, winner, loser, Outcome.CONTRADICTION)
    else:
        retraction.withdraw(draft, loser, f"It lost conflict {conflict.id} to {winner.id}.")
