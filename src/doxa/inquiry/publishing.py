"""Puts what an inquiry found into the graph. Each item's origin is the id of its run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from doxa.inquiry.job import World
from doxa.model import limits
from doxa.model.enums import Kind, Layer, Outcome, ProposalStatus, Status
from doxa.model.inquiry import Findings, Firing, Insight, Principle
from doxa.model.results import Item, Reasoning, Thought, new_id
from doxa.model.scope import Scope, scope_digest
from doxa.services import adjudication, dependencies, retraction
from doxa.services.writer import conclude
from doxa.store import names, rows
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.snapshot import Reader

_VERB = "Inquire"


def standing(
    reader: Reader, run_id: str, kinds: Sequence[Kind] = (Kind.PROPOSED_BELIEF, Kind.BELIEF)
) -> list[Item]:
    """A run's principles as they are now: refined, accepted, or as it left them."""
    copied = {"edition": names.voice(reader.project, run_id), "kinds": kinds, "scopes": None}
    filters: dict[str, Any] = {
        "facts_only": False,
        "statuses": [Status.ACTIVE],
        "session": None,
        "valid_at": None,
    }
    found = reader.rows(
        "items/list", shelves=[], racks=[], copied=copied, after=0, limit=limits.PAGE, **filters
    )
    return [rows.item_from(row, None) for row in found]


def findings(
    world: World, draft: Draft, goal: str, scope: Scope, found: Findings, trace: Sequence[Firing]
) -> tuple[Findings, list[str]]:
    """Returns them with the graph's ids in place of the run's own, and those ids."""
    supported, ids = [each for each in found.principles if each.supported], dict[str, str]()
    if not supported:
        return found, []
    sources = {quote.id: quote.source_id for each in supported for quote in each.evidence}
    patterns = {each.id: each for each in found.patterns}

    def beneath(pattern: Insight) -> Iterable[str]:
        for id in pattern.based_on:
            yield from beneath(patterns[id]) if id in patterns else filter(None, [sources.get(id)])

    for pattern in (
        patterns[id] for id in dict.fromkeys(id for each in supported for id in each.pattern_ids)
    ):
        if grounds := list(beneath(pattern)):
            draft.advance()
            fields = {"pattern_type": pattern.detail.get("type", "formed"), "confidence": pattern.confidence}
            held = _add(
                world,
                draft,
                world.run_id,
                "pat",
                grounds,
                kind=Kind.PATTERN,
                text=pattern.text,
                scope=scope,
                templated=True,
                **fields,
            )
            ids[pattern.id] = end(world, draft, held)
    for each in supported:
        draft.advance()
        held = principle(
            world,
            draft,
            world.run_id,
            scope,
            each.statement,
            each.confidence,
            [quote.source_id for quote in each.evidence],
        )
        for id in filter(None, map(ids.get, each.pattern_ids)):
            draft.link("SYNTHESIZED_FROM", draft.uid(held.id), draft.uid(id))
        ids[each.id] = end(world, draft, held)

    draft.advance()
    steps = [
        Thought(text=f"Round {each.round}: {each.added} new.", operation=each.tool)
        for each in trace
        if each.tool
    ]
    chain = _add(
        world,
        draft,
        world.run_id,
        "rsn",
        [ids[each.id] for each in supported],
        kind=Kind.REASONING_CHAIN,
        text=found.key_insight or supported[0].statement,
        scope=scope,
        confidence=supported[0].confidence,
        session=world.run_id,
        closed=True,
        reasoning=Reasoning(query=goal, steps=steps[: limits.STEPS]),
    )
    end(world, draft, chain)
    return _renamed(found, ids).model_copy(update={"chain_id": chain.id}), [*ids.values(), chain.id]


def principle(
    world: World,
    draft: Draft,
    origin: str,
    scope: Scope,
    statement: str,
    confidence: float,
    grounds: Sequence[str],
    replacing: Held | None = None,
) -> Held:
    """A proposed belief that does not expire. Whatever it clashes with is left for a reviewer."""
    fields = {
        "text": statement,
        "scope": scope,
        "confidence": confidence,
        "proposal_status": ProposalStatus.PENDING,
    }
    held = _add(world, draft, origin, "prp", grounds, kind=Kind.PROPOSED_BELIEF, **fields)
    clashes, _ = world.claims.scout.revisit(draft, held)
    spared = {*grounds, replacing and replacing.id}
    adjudication.adjudicate(
        draft, held, None, [replace(each, certain=False) for each in clashes if each.rival.id not in spared]
    )
    if replacing:
        if replacing.item.proposal_status:
            retraction.end_proposal(draft, replacing, ProposalStatus.EXPIRED)
        adjudication.supersede(draft, held, replacing, Outcome.EVIDENCE_SHIFT)
    return held


def withdraw(world: World, draft: Draft, id: str, reason: str) -> None:
    draft.load([id])
    if (held := draft.held.get(id)) and not held.item.retired_at:
        draft.advance()
        retraction.withdraw(draft, held, reason)
        retraction.mend(world.claims, draft)
        end(world, draft, held)


def end(world: World, draft: Draft, held: Held) -> str:
    return conclude(draft, held, {}, verb=_VERB, author=world.agent).id


def _add(world: World, draft: Draft, origin: str, prefix: str, grounds: Sequence[str], **fields: Any) -> Held:
    draft.load(grounds)
    grounds = [id for id in dict.fromkeys(grounds) if id in draft.held]
    item = Item(
        id=new_id(prefix),
        revision=draft.revision,
        recorded_at=draft.at,
        at=draft.at,
        origin=origin,
        agent=world.agent,
        **fields,
    )
    rests_on = grounds[: limits.LISTED] if item.layer == Layer.WISDOM else []
    room = {"room": names.room(draft.project, scope_digest(item.scope), item.session)} if item.session else {}
    held = draft.add(item.model_copy(update={"evidence": rests_on}), listed=True, **room)
    for id in grounds:
        kind = "DERIVED_FROM" if draft.held[id].item.layer == Layer.MEMORY else "DERIVED_FROM_EVIDENCE"
        draft.link(kind, draft.uid(item.id), draft.uid(id))
    dependencies.depend(draft, held, rests_on)
    return held


def _renamed(value: Any, ids: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_renamed(each, ids) for each in value]
    if isinstance(value, Findings | Insight | Principle):
        named = {"id", "based_on", "pattern_ids", "principles", "patterns", "analogies", "others"}
        return value.model_copy(update={name: _renamed(each, ids) for name, each in value if name in named})
    return ids.get(value, value)
