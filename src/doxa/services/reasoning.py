"""The intelligence layer: reasoning chains and hypotheses, and transition T13."""

from datetime import timedelta
from typing import Any

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import Duty, Kind, Tier
from doxa.model.errors import FailedPrecondition, InvalidArgument
from doxa.model.ledger_requests import Commit, Crystallize, Hypothesize, Reason
from doxa.model.requests import Get, View
from doxa.model.results import Item, Reasoning, Written, new_id
from doxa.model.scope import scope_digest
from doxa.rules import decay, identity
from doxa.rules.confidence import lower_tier
from doxa.services import commitments, experiences, lookups
from doxa.services.claims import Claims
from doxa.services.writer import Step, Writer, active, citable, owned
from doxa.store import names, queue
from doxa.store.draft import Draft
from doxa.store.held import Held

IDLE = timedelta(minutes=30)  # after which a session ends


def reason(writer: Writer, caller: Caller, request: Reason) -> Written:
    def store(draft: Draft, _: Reason) -> Held:
        cited = {
            id: number for number, step in reversed(list(enumerate(request.steps, 1))) for id in step.evidence
        }
        citable(draft, list(cited), request.scope)
        held = _add(
            draft,
            caller,
            request,
            id=new_id("rsn"),
            kind=Kind.REASONING_CHAIN,
            text=request.wording,
            fingerprint=identity.proposition(request).fingerprint,
            reasoning=Reasoning(**request.model_dump(include=set(Reasoning.model_fields))),
            evidence=sorted(cited),
            tier=lower_tier(Tier.VALIDATED, caller.tier),
            **request.model_dump(include={"subject", "predicate", "object", "negated", "confidence"}),
        )
        for id, number in cited.items():
            draft.link("DERIVED_FROM_EVIDENCE", draft.uid(held.id), draft.uid(id), step=number)
        queue.enqueue(draft, Duty.CONSENSUS, held.id, request.scope, caller)
        return held

    return writer.one(store, caller, request)


def hypothesize(writer: Writer, caller: Caller, request: Hypothesize) -> Written:
    def store(draft: Draft, _: Hypothesize) -> Held:
        citable(
            draft,
            request.evidence,
            request.scope or (_guess(draft, request).item.scope if request.id else {}),
        )
        if request.id:
            held = _guess(draft, request)
            _keep_open(draft, caller, held)
        else:
            fields = {
                "id": new_id("hyp"),
                "kind": Kind.WORKING_HYPOTHESIS,
                "text": request.text,
                "confidence": 0.5,
            }
            held = _add(draft, caller, request, **fields)
        fresh = [id for id in request.evidence if id not in held.item.evidence]
        if len(held.item.evidence) + len(fresh) > limits.ENTRIES:
            raise InvalidArgument(
                f"{held.id} would have more than {limits.ENTRIES} pieces of evidence; give fewer."
            )
        for id in fresh:
            draft.link("DERIVED_FROM_EVIDENCE", draft.uid(held.id), draft.uid(id))
        confidence = held.item.confidence if request.confidence is None else request.confidence
        draft.update(held, text=request.text, confidence=confidence, evidence=[*held.item.evidence, *fresh])
        return held

    return writer.one(store, caller, request)


def _guess(draft: Draft, request: Hypothesize | Crystallize) -> Held:
    held = active(draft, request.id or "", request.scope, Kind.WORKING_HYPOTHESIS, session=request.session)
    if held.item.became or held.item.closed:
        fate = f"has become {held.item.became}" if held.item.became else "is of a session that has ended"
        raise FailedPrecondition(f"{held.id} {fate}, and can no longer change; write a new one.")
    return held


def _add(draft: Draft, caller: Caller, request: Reason | Hypothesize, **fields: Any) -> Held:
    given = request.model_dump(include={"key", "scope", "session"})
    item = Item(
        revision=draft.revision, recorded_at=draft.at, at=draft.at, agent=caller.name, **given, **fields
    )
    held = draft.add(
        item,
        room=names.room(draft.project, scope_digest(item.scope), request.session),
        voice=names.voice(draft.project, caller.name),
        **experiences.lifetime(draft, decay.THOUGHTS_KEPT),
    )
    _keep_open(draft, caller, held)
    return held


def _keep_open(draft: Draft, caller: Caller, held: Held) -> None:
    queue.enqueue(draft, Duty.TRACE, held.node["room"], held.item.scope, caller, due=draft.at + IDLE)


def crystallize(claims: Claims, caller: Caller, request: Crystallize) -> Written:
    view = View(scope=[request.scope] if request.scope else [], session=request.session)
    guess = lookups.get(claims.scout.graph, caller, Get(id=request.id, view=view))
    confidence = guess.confidence if request.confidence is None else request.confidence
    commit = Commit(
        text=guess.text,
        scope=guess.scope,
        kind=request.kind,
        about=request.about,
        confidence=confidence or 0.0,
    )
    findings = commitments.prepare(claims.scout, caller, commit)

    def firm_up(draft: Draft) -> Held:
        if became := owned(draft, request.id, request.scope, request.session).item.became:
            draft.journal.idle = True
            return owned(draft, became, {})
        held = _guess(draft, request)
        if held.item.text != guess.text:
            raise FailedPrecondition(f"{held.id} was reworded meanwhile; read it, and try again.")
        fallen = commitments.fallen_evidence(draft, held)
        evidence = [id for id in held.item.evidence if id not in fallen]
        made = commitments.declare(draft, caller, commit.model_copy(update={"evidence": evidence}), findings)
        if not draft.journal.idle:
            draft.link("CRYSTALLIZED_FROM", draft.uid(made.id), draft.uid(held.id))
            draft.update(held, became=made.id)
        return made

    def begin(draft: Draft) -> Step:
        claims.scout.arrive(draft, findings)
        return lambda _: firm_up(draft)

    return claims.writer.write(caller, [request], begin)[0]
