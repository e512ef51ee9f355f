"""Transition T7: an agent declares a stance, a procedure or something about itself."""

from collections.abc import Iterator, Sequence

from doxa.model.audit import Move
from doxa.model.caller import Caller
from doxa.model.enums import BeliefAction, CommitmentKind, Duty, Health, Kind, Layer, Outcome, Status, Tier
from doxa.model.errors import InvalidArgument, PermissionDenied
from doxa.model.ledger_requests import Commit
from doxa.model.requests import Claim
from doxa.model.results import Written, new_id
from doxa.rules import commitments, confidence, invariants, supersession
from doxa.rules.commitments import FIRM, Bearing
from doxa.services import adjudication, cascade, conflicts, dependencies, entities, moves, signals
from doxa.services import claims as claiming
from doxa.services.claims import DRAWN, Claims
from doxa.services.proposal import Proposal
from doxa.services.scout import Findings, Scout, twin
from doxa.services.writer import Step, Writer, active, citable, conclude
from doxa.store import names, queue
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.queue import Task

SELF_MODEL_UPDATED = "self_model_updated"


def commit(claims: Claims, caller: Caller, request: Commit) -> Written:
    findings = prepare(claims.scout, caller, request)

    def begin(draft: Draft) -> Step:
        claims.scout.arrive(draft, findings)
        return lambda _: declare(draft, caller, request, findings)

    return claims.writer.write(caller, [request], begin)[0]


def prepare(scout: Scout, caller: Caller, request: Commit) -> Findings:
    claim = Claim.model_construct(**request.model_dump(include=set(Claim.model_fields)), speaker=caller.name)
    declared = {"agent": caller.name, "commitment_kind": request.kind}
    return scout.ahead(caller.project, [Proposal(caller.project, claim, declared=declared)])


def declare(draft: Draft, caller: Caller, request: Commit, findings: Findings) -> Held:
    (proposal,), journal = findings.proposals, draft.journal
    evidence = citable(draft, request.evidence, request.scope)
    about = request.about or [proposal.request.subject or request.scope.get("user_id") or caller.name]
    figures = {"confidence": request.confidence, "declared_confidence": request.confidence}
    further = {"about": about, "tier": _tier(draft, caller, request.tier), **figures}
    item = proposal.item(draft.revision, draft.at).model_copy(update=further)
    cardinality = findings.loaded.predicates.cardinality(proposal)
    others = findings.pool.around(proposal, findings.vectors[0], cardinality, draft.at)
    held = twin(item, others)
    replaced = [_replaceable(draft, caller, request)] if request.replaces else []
    replaced = [each for each in replaced if each is not held]
    others = {other: score for other, score in others.items() if other not in replaced}
    clashes = findings.comparison.clashes(held.item if held else item, others, cardinality)

    own = [*replaced, *(each.rival for each in clashes if supersession.same_declarer(each.rival.item, item))]
    if own and request.kind == CommitmentKind.SELF_MODEL and request.confidence < FIRM:
        journal.idle = True
        journal.notes.append(f"Not applied: a change to the self-model needs a confidence of {FIRM}.")
        return own[0]

    findings.loaded.predicates.register(draft, caller, proposal)
    if held:
        _reinforce(draft, held, request)
    else:
        held = claiming.add(draft, caller, findings, 0, item, voice=names.voice(draft.project, caller.name))
        _file(draft, held)
        claiming.relate(draft, held, others, clashes)
    _rest_on(draft, held, evidence)
    dependencies.depend(draft, held, request.depends_on)
    adjudication.adjudicate(draft, held, None, clashes)
    for old in (each for each in replaced if not held.item.quarantined):
        adjudication.supersede(draft, held, old, Outcome.AUTHOR_UPDATE)
    signals.reflect(draft, held.item)
    journal.belief_action = _action(draft, held)
    return held


def _tier(draft: Draft, caller: Caller, stated: Tier | None) -> Tier:
    found = draft.rows("registry/get", uids=[names.agent(draft.project, caller.name)])
    allowed = next((Tier(row["tier"]) for row in found if "tier" in row), None)
    return confidence.lower_tier(stated, confidence.lower_tier(allowed, caller.tier))


def _replaceable(draft: Draft, caller: Caller, request: Commit) -> Held:
    old = active(draft, request.replaces or "", request.scope, Kind.COMMITMENT)
    if old.item.agent != caller.name:
        raise PermissionDenied(f"{old.id} was declared by another agent; declare your own, or dispute it.")
    if (old.item.scope, old.item.commitment_kind) != (request.scope, request.kind):
        raise InvalidArgument(f"{old.id} has another kind or scope; give the same ones to replace it.")
    return old


def _file(draft: Draft, held: Held) -> None:
    item = held.item
    invariants.check_declared(item)
    assert item.agent
    draft.tie(
        "DECLARED_BY",
        held,
        draft.register("Agent", names.agent(draft.project, item.agent), {"name": item.agent}),
    )
    for topic in item.about:
        draft.tie("ABOUT", held, entities.note(draft, topic, item.scope))


def _reinforce(draft: Draft, held: Held, request: Commit) -> None:
    """Declared again, it no longer rests on evidence that has fallen."""
    claiming.retag(draft, held, request.tags)
    if request.confidence != held.item.declared_confidence:
        draft.update(held, confidence=request.confidence, declared_confidence=request.confidence)
    if held.item.health == Health.STALE:
        fallen = fallen_evidence(draft, held)
        for id in fallen:
            draft.unlink("DEPENDS_ON", draft.uid(held.id), draft.uid(id))
        kept = {
            name: [id for id in getattr(held.item, name) if id not in fallen]
            for name in ("evidence", "depends_on")
        }
        draft.update(held, **kept)
        cascade.mark(draft, held, Health.LIVE)


def fallen_evidence(draft: Draft, held: Held) -> list[str]:
    draft.load(held.item.evidence)
    items = {id: draft.held[id].item for id in held.item.evidence if id in draft.held}
    return [
        id
        for id in held.item.evidence
        if id not in items or items[id].status != Status.ACTIVE or items[id].quarantined
    ]


def _rest_on(draft: Draft, held: Held, evidence: Sequence[Held]) -> None:
    fresh = [each for each in evidence if each.id not in held.item.evidence]
    draft.update(held, evidence=[*held.item.evidence, *(each.id for each in fresh)])
    for each in fresh:
        if each.item.layer == Layer.MEMORY:
            invariants.check_derivation(held.item, each.item)
            draft.link("DERIVED_FROM", draft.uid(held.id), draft.uid(each.id))
        else:
            draft.unlink("SUPPORTS", draft.uid(each.id), draft.uid(held.id), DRAWN)
            draft.link("SUPPORTS", draft.uid(each.id), draft.uid(held.id), source=DRAWN, strength=1.0)
    dependencies.depend(draft, held, [each.id for each in fresh])


def _action(draft: Draft, held: Held) -> BeliefAction:
    actions = {
        BeliefAction.QUARANTINED: held.item.quarantined,
        BeliefAction.MARKED_UNRESOLVED: conflicts.as_it_stands(draft, held).disputed,
        BeliefAction.SUPERSEDED_BELIEF: bool(draft.journal.superseded),
        BeliefAction.REINFORCED_BELIEF: held.id not in draft.journal.added,
        BeliefAction.PROMOTED_SCOPED_BELIEF: held.item.scoped,
    }
    return next((action for action, applies in actions.items() if applies), BeliefAction.CREATED_BELIEF)


def reflect(writer: Writer, tasks: list[Task]) -> Iterator[Move]:
    """Weigh commitments again by their evidence, their opponents and their outcomes."""
    with writer.writing(tasks[0].caller.project) as draft:
        draft.load(task.target for task in tasks)
        made = [_weigh(draft, task) for task in tasks]
        queue.finish(draft, tasks)  # last, as a change queues its own commitment again
    yield from made


def _weigh(draft: Draft, task: Task) -> Move:
    held = draft.held.get(task.target)
    if held is None or held.item.retired_at or held.item.quarantined:
        return moves.nothing(task, "It no longer stands.")
    item = held.item
    assert item.commitment_kind and item.declared_confidence is not None
    bearings = [Bearing(**row) for row in draft.rows("wisdom/bearing", id=held.id)]
    weighed = commitments.confidence(item.commitment_kind, item.declared_confidence, bearings)
    inputs = {
        "declared": item.declared_confidence,
        "before": item.confidence,
        "after": weighed,
        "bearings": len(bearings),
    }
    if weighed == item.confidence:
        return moves.nothing(task, "Its confidence is as it was.", **inputs)
    if task.duty == Duty.SELF_MODEL and weighed < FIRM:
        return moves.move(
            task, "not_applied", f"A change to the self-model needs a confidence of {FIRM}.", **inputs
        )
    draft.advance()
    if task.duty == Duty.SELF_MODEL:
        held = _new_version(draft, held, weighed)
    else:
        draft.update(held, confidence=weighed)
    conclude(draft, held, {}, verb="Reflect", author=task.caller.name)
    action = SELF_MODEL_UPDATED if task.duty == Duty.SELF_MODEL else "reweighed"
    return moves.move(task, action, "What bears on it has changed.", held.id, **inputs)


def _new_version(draft: Draft, old: Held, weighed: float) -> Held:
    """It starts from the confidence that the old one reached, so that no outcome counts twice."""
    figures = {
        "confidence": weighed,
        "declared_confidence": weighed,
        "evidence": [],
        "depends_on": [],
        "key": None,
    }
    own = {"id": new_id("cmt"), "revision": draft.revision, "recorded_at": draft.at, "at": draft.at}
    item = old.item.model_copy(update=figures | own | {"health": Health.LIVE})
    held = draft.add(item, listed=True, voice=old.node["voice"], **Proposal.of(draft.project, item).lookups())
    _file(draft, held)
    dependencies.depend(draft, held, [each for each in old.item.depends_on if each not in old.item.evidence])
    adjudication.supersede(draft, held, old, Outcome.EVIDENCE_SHIFT)
    return held
