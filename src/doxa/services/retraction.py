"""Retracting: the item is hidden at once and stays in history. What it had superseded is not revived."""

from doxa.model.caller import Caller
from doxa.model.enums import Health, Kind, Status
from doxa.model.errors import FailedPrecondition, PermissionDenied
from doxa.model.requests import Retract
from doxa.model.results import Written
from doxa.services import assertions, cascade, conflicts, testimony
from doxa.services.claims import Claims
from doxa.services.writer import visible
from doxa.store.draft import Draft
from doxa.store.held import Held


def retract(claims: Claims, caller: Caller, request: Retract) -> Written:
    return claims.writer.write(caller, [request], lambda draft: lambda _: _retract(claims, draft, request))[0]


def _retract(claims: Claims, draft: Draft, request: Retract) -> Held:
    (held,) = visible(draft, [request.id], request.scope or None)
    if request.scope and request.scope != held.item.scope:
        raise PermissionDenied(f"{held.id} belongs to a broader scope; retract it from its own.")
    if held.item.status == Status.RETRACTED:
        raise FailedPrecondition(f"{held.id} is already retracted; there is nothing to do.")

    disputed_in = [each.scope for each in draft.open_conflicts(held) if not conflicts.is_flag(each)]
    _retire(draft, held, request.reason)
    if held.item.path:
        assertions.withdrawn(draft, held.item, held.item.path, disputed_in)
    elif held.item.kind == Kind.UTTERANCE:
        _unsource(draft, held)
    else:
        for utterance in draft.find("claims/sourcing", id=held.id):
            if utterance.item.status != Status.RETRACTED:
                _retire(draft, utterance, request.reason)
        claims.resume_predecessors(draft)
    return held


def _retire(draft: Draft, held: Held, reason: str | None) -> None:
    draft.update(
        held, status=Status.RETRACTED, retired_at=held.item.retired_at or draft.at, retracted_because=reason
    )
    cascade.fall(draft, held, None)


def _unsource(draft: Draft, turn: Held) -> None:
    """The claims drawn from a turn lose its support. One left with no source is orphaned or, if it was
    only ever the extractor's reading of the turn, goes with it."""
    for claim in draft.find("claims/derived", id=turn.id):
        alone = all(word.evidence_id == turn.id for word in claim.testimony)
        if claim.item.extracted and alone and claim.item.status != Status.RETRACTED:
            _retire(draft, claim, turn.item.retracted_because)
        elif claim.item.retired_at is None:
            testimony.withdraw(
                draft, claim, [word for word in claim.testimony if word.evidence_id == turn.id]
            )
            if not claim.testimony and claim.item.status == Status.ACTIVE:
                reason = f"Its last source, {turn.id}, was retracted."
                cascade.flag(draft, [claim], turn.id, turn.item, Health.ORPHANED, reason)
