"""Transitions T3, T4 and T10: clusters of facts make beliefs, patterns and proposals, and revise them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from doxa.language.phrasing import Phraser
from doxa.language.protocols import Embedder, Extractor
from doxa.model.audit import Move
from doxa.model.enums import BeliefAction, Duty, Health, Kind, Outcome, ProposalStatus
from doxa.model.results import Item, new_id
from doxa.model.time import to_micros
from doxa.rules import invariants, wisdom
from doxa.rules.wisdom import Action, Cluster, Step
from doxa.services import adjudication, cascade, dependencies, entities, moves, retraction
from doxa.services.aliases import Aliases
from doxa.services.claims import Claims
from doxa.services.writer import conclude
from doxa.store import queue
from doxa.store.database import Row
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.queue import Task
from doxa.store.snapshot import Reader

PROPOSAL_LIFE = timedelta(days=7)
_DEPTH = 40  # of a cluster's best, as some may be in dispute or have ended
_PREFIXES = {Kind.BELIEF: "blf", Kind.PROPOSED_BELIEF: "prp", Kind.PATTERN: "pat"}
_WORDED = (Action.BELIEVE, Action.PROPOSE, Action.REVISE)


def _load(reader: Reader, ids: Iterable[str], now: datetime) -> dict[str, Row]:
    sizes = {"least": wisdom.LEAST, "limit": wisdom.BEST, "depth": _DEPTH}
    found = reader.rows("wisdom/clusters", ids=list(ids), time=to_micros(now), moment=None, **sizes)
    return {row["id"]: row for row in found}


def _assess(embedder: Embedder, row: Row) -> tuple[Cluster, Step]:
    facts = [Held.from_row(each) for each in row["facts"]]
    cover = Held.from_row(row["cover"]) if row["cover"] else None
    then = {id: confidence for id, confidence, _, _ in row["basis"]}
    cluster = Cluster(
        [held.item for held in facts],
        cover.item if cover else None,
        {id: then.get(id) or cover.item.confidence or 0.0 for id in cover.item.evidence} if cover else {},
        lost=cover is not None
        and ("lost_evidence" in cover.node or not all(usable for *_, usable in row["basis"])),
        pattern=any(held.node.get("shape") == row["id"] for held in facts),
    )

    def drift() -> float:
        old, new = [text for _, _, text, _ in row["basis"]], [fact.text for fact in cluster.facts]
        if not (old and new):
            return 1.0
        one, other = (embedder.embed(texts).mean(0) for texts in (old, new))
        return float(1 - one @ other / (np.linalg.norm(one) * np.linalg.norm(other)))

    return cluster, wisdom.next_step(cluster, drift)


def signal(draft: Draft, embedder: Embedder, heats: Mapping[str, float]) -> None:
    """Queue whatever these clusters are due for."""
    for id, row in _load(draft, heats, draft.clock()).items() if heats else ():
        _queue(draft, id, *_assess(embedder, row), heats[id])


def _queue(draft: Draft, id: str, cluster: Cluster, step: Step, heat: float) -> None:
    if step.action != Action.NONE:
        weights = {Duty.SYNTHESIZE: len(cluster.facts), Duty.REVISE: step.shift, Duty.PROPOSE: cluster.mean}
        scope = (cluster.cover or cluster.facts[0]).scope
        queue.enqueue(draft, step.duty, id, scope, priority=heat * weights[step.duty])


@dataclass(frozen=True)
class Beliefs:
    claims: Claims
    extractor: Extractor
    phraser: Phraser | None

    def review(self, tasks: list[Task]) -> Iterator[Move]:
        """Each task names a cluster."""
        project, ids = tasks[0].caller.project, [task.target for task in tasks]
        wordings, made = self._word(project, ids), list[Move]()
        with self.claims.writer.writing(project) as draft:
            queue.finish(draft, tasks)
            found = _load(draft, ids, draft.clock())
            for task in tasks:
                if task.target in found:
                    made += self._review(draft, task, found[task.target], wordings)
                else:
                    made.append(moves.nothing(task, f"Under {wisdom.LEAST} facts stand."))
        yield from made

    def _word(self, project: str, ids: list[str]) -> dict[tuple[str, ...], str | None]:
        """A language model's wording for each set of facts, asked for before the lock."""
        if self.phraser is None:
            return {}
        scout = self.claims.scout
        found = _load(scout.graph.reader(project), ids, scout.graph.clock()).values()
        return {
            tuple(fact.id for fact in cluster.facts): self.phraser.belief(
                [fact.text for fact in cluster.facts]
            )
            for cluster, step in (_assess(scout.embedder, row) for row in found)
            if step.action in _WORDED and not cluster.pattern
        }

    def _review(
        self, draft: Draft, task: Task, row: Row, wordings: Mapping[tuple[str, ...], str | None]
    ) -> list[Move]:
        cluster, step = _assess(self.claims.scout.embedder, row)
        facts = [fact.id for fact in cluster.facts]
        inputs = {"facts": facts, "mean_confidence": cluster.mean, "shift": step.shift}
        if step.action != Action.NONE and step.duty != task.duty:
            _queue(draft, task.target, cluster, step, 1.0)
            return [moves.nothing(task, f"{step.reason} That is for the duty {step.duty}.", **inputs)]
        if step.action == Action.NONE:
            return [moves.nothing(task, step.reason, **inputs)]
        if (
            step.action == Action.PROPOSE
            and sum(queue.depth(draft, [Duty.EXPIRE]).values()) >= wisdom.PENDING
        ):
            queue.enqueue(draft, task.duty, task.target, cluster.facts[0].scope, lane=queue.PARKED)
            return [moves.nothing(task, f"{wisdom.PENDING} proposals are waiting already.", **inputs)]

        draft.advance()
        held = draft.take(row["cover"]) if cluster.cover and not cluster.cover.retired_at else None
        if step.action in _WORDED:
            for each in row["facts"]:
                draft.take(each)
            held = self._replace(draft, task.target, cluster, step, held, wordings.get(tuple(facts)))
        elif held and step.action == Action.WITHDRAW:
            expire(draft, held, "Its facts no longer bear it.")
        elif held:
            cascade.mark(draft, held, Health.LIVE if step.action == Action.REVIVE else Health.STALE)
            queue.drop(draft, [task.uid])
        assert held
        written = conclude(draft, held, {}, verb=task.duty.capitalize(), author=task.caller.name)
        return [
            moves.move(task, step.action.value, step.reason, held.id, **inputs),
            *moves.following(task, written),
        ]

    def _replace(
        self, draft: Draft, id: str, cluster: Cluster, step: Step, old: Held | None, wording: str | None
    ) -> Held:
        kind = (
            Kind.PROPOSED_BELIEF
            if step.action == Action.PROPOSE
            else Kind.PATTERN
            if cluster.pattern
            else Kind.BELIEF
        )
        kind = old.item.kind if old and step.action == Action.REVISE else kind
        subject = None if cluster.pattern else self._subject(draft, cluster.facts[0])
        item = Item(
            id=new_id(_PREFIXES[kind]),
            kind=kind,
            text=wording or wisdom.template(cluster, subject),
            templated=wording is None,
            about=[subject] if subject else [],
            pattern_type="shared_object" if cluster.pattern else None,
            scope=cluster.facts[0].scope,
            revision=draft.revision,
            recorded_at=draft.at,
            at=max(fact.at for fact in cluster.facts),
        )
        held = establish(self.claims, draft, item, id, cluster.facts, old)
        if old:
            if old.item.proposal_status:
                retraction.end_proposal(draft, old, ProposalStatus.EXPIRED)
            reason = Outcome.EVIDENCE_ERASED if "lost_evidence" in old.node else Outcome.EVIDENCE_SHIFT
            adjudication.supersede(draft, held, old, reason)
            draft.journal.belief_action = BeliefAction.SUPERSEDED_BELIEF
        return held

    def _subject(self, draft: Draft, fact: Item) -> str | None:
        name = fact.subject or self.extractor.subject_of(fact.text)
        aliased = name and draft.setup.counts.aliases
        return Aliases(draft, (), [(name, fact.scope)]).entity(name, fact.scope) if name and aliased else name


def establish(
    claims: Claims, draft: Draft, item: Item, cluster: str | None, facts: Sequence[Item], old: Held | None
) -> Held:
    """Store a belief, a pattern or a proposal, resting on facts that the draft has in hand.

    A belief that was an inquiry's principle has no cluster, and is never revised.
    """
    invariants.check_synthesis(item, facts)
    fields: dict[str, Any] = {"evidence": [fact.id for fact in facts], "confidence": Cluster(facts).mean}
    if item.kind == Kind.PROPOSED_BELIEF:
        fields |= {"proposal_status": ProposalStatus.PENDING, "expires_at": draft.at + PROPOSAL_LIFE}
        queue.enqueue(draft, Duty.EXPIRE, item.id, item.scope, due=fields["expires_at"])
    held = draft.add(item.model_copy(update=fields), listed=True, **{"covers": cluster} if cluster else {})
    if group := cluster and draft.register(
        "Cluster", draft.uid(cluster), {"scope": held.node["scope"]}, cover=item.id
    ):
        draft.tie("COVERS", held, group)
    for topic in item.about:
        draft.tie("ABOUT", held, entities.note(draft, topic, item.scope))
    for fact in facts:
        edge = "OBSERVED_IN" if item.kind == Kind.PATTERN else "SYNTHESIZED_FROM"
        draft.link(edge, draft.uid(item.id), draft.uid(fact.id), confidence=fact.confidence)
        if group and not (old and fact.id in old.item.evidence):
            draft.tie("MEMBER_OF", draft.held[fact.id], group)
    dependencies.depend(draft, held, held.item.evidence)
    draft.journal.belief_action = BeliefAction.CREATED_BELIEF
    if item.kind == Kind.BELIEF and not item.templated:  # a template says only what its facts do
        clashes, _ = claims.scout.revisit(draft, held)
        spared = {*held.item.evidence, old and old.id}
        adjudication.adjudicate(draft, held, None, [each for each in clashes if each.rival.id not in spared])
    return held


def expire(draft: Draft, proposal: Held, reason: str) -> None:
    retraction.end_proposal(draft, proposal, ProposalStatus.EXPIRED)
    retraction.retire(draft, proposal, reason)
