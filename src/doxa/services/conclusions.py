"""Transitions T5 and T6: chains that agree make a fact, and a session that ends leaves traces."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from doxa.model import limits
from doxa.model.audit import Move
from doxa.model.caller import Caller
from doxa.model.enums import DecayClass, Kind, Tier
from doxa.model.requests import Agreed, Concluded
from doxa.model.results import Item, Written, excerpt
from doxa.model.scope import scope_digest
from doxa.model.search import Form, Where
from doxa.rules import consensus, decay
from doxa.rules.consensus import Voice
from doxa.services import claims as claiming
from doxa.services import definitions, experiences, lookups, moves
from doxa.services.claims import Claims
from doxa.services.proposal import Proposal
from doxa.services.scout import Findings, Scout
from doxa.services.writer import conclude
from doxa.store import names, queue
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.queue import Overtaken, Task
from doxa.store.snapshot import Reader

TRACE = "reasoning_trace"
_NEAREST = 200
_FLOOR = 0.5  # the cosine of two wordings of one triple
_SAYING = {"text", "subject", "predicate", "object", "negated", "scope"}


def agree(claims: Claims, tasks: list[Task]) -> Iterator[Move]:
    for task in tasks:
        yield from _agree(claims, task)


def _agree(claims: Claims, task: Task) -> list[Move]:
    project, scout = task.caller.project, claims.scout
    reader = scout.graph.reader(project)
    chains = _agreeing(scout, reader, task.target, scout.graph.clock())
    agents = consensus.effective_agents(_voices(reader, chains))
    inputs = {"chains": [chain.id for chain in chains], "effective_agents": agents}
    counted = {id for id, _ in reader.rows("reasoning/agreed", ids=inputs["chains"])}
    reason = f"{len(chains)} chains agree, from {agents:.2f} independent agents."
    if len(chains) < consensus.CHAINS or agents < consensus.AGENTS or task.target in counted:
        with claims.writer.writing(project) as draft:
            queue.finish(draft, [task])
        sequel = (
            "They have made a fact."
            if task.target in counted
            else f"It takes {consensus.CHAINS}, from {consensus.AGENTS:g}."
        )
        return [moves.nothing(task, f"{reason} {sequel}", **inputs)]

    first = chains[0]
    request = Agreed.model_construct(
        **first.model_dump(include=_SAYING),
        source=f"consensus of {first.id}",
        tier=Tier.VALIDATED,
        confidence=consensus.confidence(
            len(chains), agents, max(chain.confidence or 0.0 for chain in chains)
        ),
    )
    findings = scout.ahead(project, [Proposal(project, request)])
    with claims.writer.writing(project) as draft:
        queue.finish(draft, [task])
        scout.arrive(draft, findings)
        draft.load(ids := [chain.id for chain in chains])
        if any(id not in draft.held or draft.held[id].item.retired_at for id in ids):
            raise Overtaken
        draft.advance()
        # A later chain adds its word to the source that the first ones made.
        fact = _claim(draft, task.caller, findings, [draft.held[id] for id in ids])
        for id in (each for each in ids if each not in counted):
            draft.link("PROMOTED_FROM", draft.uid(fact.id), draft.uid(id), rule="consensus")
        written = conclude(draft, fact, {}, verb="Consensus", author=task.caller.name)
    return [moves.move(task, "agreed", reason, fact.id, **inputs), *moves.following(task, written)]


def _agreeing(scout: Scout, reader: Reader, id: str, now: datetime) -> list[Item]:
    """The chains of its scope that reached this one's conclusion, oldest first."""
    chain = lookups.by_id(reader, [id], None).get(id)
    if chain is None or chain.retired_at:
        return []
    indexed = scout.graph.snapshot(reader.project).confirm()
    scout.indexer.catch_up(reader.project, indexed)
    where = Where(reader.project, (scope_digest(chain.scope),), indexed, forms=(Form.REASONING_CHAIN,))
    hits = scout.index.nearest(where, scout.embedder.embed([chain.text])[0], _NEAREST)
    near = {hit.id: hit.score for hit in hits if hit.score >= _FLOOR} | {id: 1.0}

    def agrees(other: Item) -> bool:
        if other.fingerprint == chain.fingerprint:
            return True
        both_triples = other.predicate and chain.predicate
        # "Service A is down" is close to "Service B is down", and does not conflict with it either.
        return (
            not both_triples
            and near[other.id] >= consensus.AGREEING
            and scout.judge.same(other.text, chain.text)
        )

    found = lookups.by_id(reader, near, None).values()
    held = (each for each in found if not each.retired_at and now - each.recorded_at <= decay.THOUGHTS_KEPT)
    # Agents' names are the caller's to choose, so a weak token could outvote anyone.
    trusted = (each for each in held if each.tier not in (Tier.COMMUNITY, Tier.UNKNOWN))
    return sorted(filter(agrees, trusted), key=lambda each: each.revision)


def _voices(reader: Reader, chains: Sequence[Item]) -> Iterator[Voice]:
    families = {
        agent: definitions.ancestry(reader, agent)[-1] for agent in {chain.agent or "" for chain in chains}
    }
    cited = lookups.by_id(reader, {id for chain in chains for id in chain.evidence}, None)
    for chain in chains:
        assert chain.reasoning
        sources = {cited[id].source or id for id in chain.evidence if id in cited}
        yield Voice(families[chain.agent or ""], chain.reasoning.model, sources)


def _claim(draft: Draft, caller: Caller, findings: Findings, chains: Sequence[Held]) -> Held:
    """The chains' traces are its evidence."""
    (proposal,) = findings.proposals
    traces = [_trace(draft, chain) for chain in chains]
    proposal.request = proposal.request.model_copy(
        update={"evidence": [each.id for each in traces if not each.item.retired_at]}
    )
    return claiming.enter(draft, caller, findings, 0)


def _trace(draft: Draft, chain: Held) -> Held:
    item = chain.item
    draft.load(filter(None, [item.became]))
    if item.became in draft.held:
        return draft.held[item.became or ""]
    assert item.reasoning and item.agent
    text = "\n".join([*([excerpt(item.reasoning.query)] if item.reasoning.query else []), item.text])
    given = {"text": text, "event_type": TRACE, "decay_class": DecayClass.STANDARD, "speaker": item.agent}
    given |= item.model_dump(include={"scope", "session", "at"})
    trace = experiences.add(draft, experiences.item(draft, Kind.EVENT, given), item.agent)
    for id in item.evidence:
        draft.link("DERIVED_FROM_EVIDENCE", draft.uid(trace.id), draft.uid(id))
    draft.update(chain, became=trace.id)
    draft.journal.created.append(trace.id)
    return trace


def end_sessions(claims: Claims, tasks: list[Task]) -> Iterator[Move]:
    """Each task names a session, in one scope."""
    revision = claims.scout.graph.reader(tasks[0].caller.project).revision  # a later thought keeps it open
    for task in tasks:
        ended = list(_end(claims, task, revision))
        with claims.writer.writing(task.caller.project) as draft:
            if _open(draft, task, draft.revision):
                raise Overtaken
            queue.finish(draft, [task])
        yield from ended or [moves.nothing(task, "Nothing of the session is open in this scope.")]


def _open(reader: Reader, task: Task, revision: int) -> list[Item]:
    before = (revision + 1) * names.SEQ_STEP
    found = reader.rows("reasoning/room", rooms=[task.target], before=before, limit=limits.HITS)
    return [Held.from_row(row).item for row in found]


def _end(claims: Claims, task: Task, revision: int) -> Iterator[Move]:
    while thoughts := _open(claims.scout.graph.reader(task.caller.project), task, revision):
        for item in thoughts:
            if written := _close(claims, task.caller, item):
                made = [*written.created, *([written.id] if written.id != item.id else [])]
                yield moves.move(
                    task, "traced" if made else "closed", f"The session of {item.id} has ended.", *made
                )
                yield from moves.following(task, written)


def _close(claims: Claims, caller: Caller, item: Item) -> Written | None:
    findings = None
    if item.reasoning and item.reasoning.to_claim and not item.retired_at:
        fields = item.model_dump(include={*_SAYING, "confidence"})
        request = Concluded.model_construct(**fields, source=item.agent, tier=item.tier or Tier.VALIDATED)
        findings = claims.scout.ahead(caller.project, [Proposal(caller.project, request)])
    with claims.writer.writing(caller.project) as draft:
        draft.load([item.id])
        about = held = draft.held.get(item.id)
        if held is None or about is None or held.item.closed:
            return None
        if findings:
            claims.scout.arrive(draft, findings)
        draft.advance()
        draft.update(held, closed=True)
        if findings:
            about = _claim(draft, caller, findings, [held])
            draft.link("CRYSTALLIZED_INTO", draft.uid(held.id), draft.uid(about.id))
        elif held.item.reasoning and not held.item.retired_at:
            _trace(draft, held)
        return conclude(draft, about, {}, verb="Trace", author=caller.name)
