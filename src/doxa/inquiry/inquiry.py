"""One inquiry: rounds in which the circuit chooses tool after tool, until they agree or run out."""

import math
import random
from statistics import fmean
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from doxa.inquiry import circuits, convergence, lens, prompts, publishing, tools, wiring
from doxa.inquiry.asking import Spent
from doxa.inquiry.circuit import Brain
from doxa.inquiry.corpus import START, Cursor, Source
from doxa.inquiry.job import Job, World
from doxa.inquiry.lens import Profile
from doxa.inquiry.notebook import Entry, Notebook
from doxa.inquiry.prompts import Prompter
from doxa.inquiry.tools import TOOLS, Desk
from doxa.model import limits
from doxa.model.enums import Depth, RunStatus
from doxa.model.inquiry import Findings, Firing, Insight, Principle
from doxa.model.inquiry_requests import Lens
from doxa.services import lookups
from doxa.store.draft import Draft


class Plan(NamedTuple):
    tools: tuple[str, ...]
    least: int  # rounds, like the next
    most: int
    cap: float  # dollars


_QUICK = ("observe", "recognize_patterns", "abstract", "synthesize")
PLANS = {
    Depth.QUICK: Plan(_QUICK, 1, 1, 0.5),
    Depth.STANDARD: Plan((*_QUICK, "form_patterns", "analogize", "model"), 2, 3, 6.0),
    Depth.DEEP: Plan(wiring.TOOLS, 2, 5, 20.0),
}
READY, CONVERGED = 0.3, 0.5
_FIRINGS, _IDLE, _TIMES = 30, 3, 3  # in a round; in a row; of one tool in a round
_ON_ANOMALY = ("observe", "recognize_patterns", "abstract")
_ASIDES = ("hypothesis", "perspective", "discovery", "derived", "insight", "failure")


class Brief(BaseModel):
    """What was asked. It stays with a finished run, so that it can be run again."""

    goal: str
    source: Source
    data: Profile
    depth: Depth
    seed: int
    similarity: str
    past: list[str]  # the ids of other runs' principles


class Inquiry(Job):
    kind: Literal["inquiry"] = "inquiry"
    brief: Brief
    brain: Brain
    lens: Lens | None = None
    earlier_lenses: list[Lens] = Field(default_factory=list)
    book: Notebook = Field(default_factory=Notebook)
    trace: list[Firing] = Field(default_factory=list)
    findings: Findings = Field(default_factory=Findings)  # of the rounds that have ended
    latest: list[str] = Field(default_factory=list)  # the ids of the last round's principles
    reading: Cursor | None = None  # how far `observe` has got, while it is firing
    read: int = 0  # pieces, in that firing
    closing: bool = False  # the round is over but for its synthesis
    spent: bool = False

    def stage(self, world: World) -> str:
        try:
            if self.lens is None:
                self.lens = lens.bootstrap(
                    world.asker, self._prompter(), self.brief.data, self.earlier_lenses
                )
                return f"Lens: {self.brief.data.domain}, {self.brief.data.items:,} pieces of data."
            if self.closing:
                return self._close(world)
            return self._fire(world) if self.reading else self._choose(world)
        except Spent:
            self.reading, self.spent, self.closing = None, True, True
            self.lens = self.lens or Lens()
            return "The budget is spent."

    def _choose(self, world: World) -> str:
        brain, purse, blind = self.brain, world.asker.purse, "circuit" in self.brain.ablated
        while (idle := self._idle()) < _IDLE and sum(bool(each.tool) for each in self._round()) < _FIRINGS:
            if not blind:
                brain.step(self.book.senses(self.findings.rounds, purse.spent / purse.budget))
            opened = [
                tool for tool in wiring.TOOLS if tool in PLANS[self.brief.depth].tools and self._open(tool)
            ]
            ran = {each.tool for each in self._round()}
            waiting = any(tool not in ran and tool != "synthesize" for tool in opened)
            if brain.has_fired("sufficient") and self.book.of("principle") and not waiting:
                break
            held_back = {"synthesize"} if waiting and idle < 2 else set()
            able = [tool for tool in opened if tool not in held_back and self._may_run(tool)]
            able = able if blind else brain.ranked([tool for tool in able if brain.rate(tool) >= READY])
            winner = able[0] if able else None
            inputs = brain.inputs(winner) if winner and not blind else {}
            self.trace.append(
                Firing(
                    round=self.findings.rounds + 1,
                    tool=winner,
                    rates=brain.shown(),
                    inputs=inputs,
                    runners_up=able[1:4],
                )
            )
            if winner:
                self.reading, self.read = (START, 0) if winner == "observe" else (None, self.read)
                return self._fire(world)
        return self._close(world)

    def _round(self) -> list[Firing]:
        return [each for each in self.trace if each.round > self.findings.rounds]

    def _idle(self) -> int:
        steps = self._round()
        return next((place for place, each in enumerate(reversed(steps)) if each.tool), len(steps))

    def _open(self, tool: str) -> bool:
        if tool != "observe":
            return TOOLS[tool].ready(self.book)
        return not self.book.of("observation") or self.findings.rounds > 0 or self.brain.has_fired("anomaly")

    def _may_run(self, tool: str) -> bool:
        steps = self._round()
        if not (own := [each for each in steps if each.tool == tool]):
            return True
        again = (not own[-1].added and tool != "model") or (
            tool in _ON_ANOMALY and self.brain.has_fired("anomaly")
        )
        return again and len(own) < _TIMES and all(each.tool != tool for each in steps[-2:])

    def _fire(self, world: World) -> str:
        """Run the tool of the last step or, for `observe`, its next few chunks."""
        firing, asker, desk = self.trace[-1], world.asker, self._desk(world)
        tool, before, added = firing.tool or "", asker.purse.spent, 0
        try:
            if self.reading is None:
                added = TOOLS[tool].run(desk)
            else:
                chunks = world.corpus(self.brief.source).chunks(self.reading, asker.room, asker.wave)
                earlier = [each.statement for each in self.findings.principles][:20]
                for chunk, count in zip(chunks, tools.observe(desk, chunks, earlier), strict=True):
                    added, self.reading, self.read = (
                        added + count,
                        chunk.pieces[-1].cursor,
                        self.read + len(chunk.pieces),
                    )
                self._weigh_observations()
                if not chunks or self.read >= self.brief.data.items:
                    self.reading = None
        finally:
            sums = {"added": firing.added + added, "cost": firing.cost + asker.purse.spent - before}
            firing = self.trace[-1] = firing.model_copy(
                update=sums | {"notes": [*firing.notes, *asker.notes][:20]}
            )
        if self.reading:
            return f"Round {firing.round}, observe: {self.read:,} of {self.brief.data.items:,} pieces read."
        if "circuit" not in self.brain.ablated:
            self.brain.reward(tool, succeeded=firing.added > 0)
        self.closing = self.closing or (tool == "synthesize" and firing.added > 0)
        return f"Round {firing.round}, {tool}: {f'{firing.added} new' if firing.added else 'nothing new'}."

    def _close(self, world: World) -> str:
        """A round with principles always has a synthesis."""
        self.closing, syntheses = True, [each for each in self._round() if each.tool == "synthesize"]
        if self.book.of("principle") and not syntheses:
            forced = Firing(
                round=self.findings.rounds + 1,
                tool="synthesize",
                rates=self.brain.shown(),
                notes=["Forced, to close the round."],
            )
            self.trace.append(forced)
            return self._fire(world)
        steps, plan, self.closing = self._round(), PLANS[self.brief.depth], False
        fruitful, whole = bool(self.book.of("principle")), any(each.added for each in syntheses)
        self._gather(world)
        found, said = self.findings, next((note for each in reversed(steps) for note in each.notes), "")
        if self.spent:
            return self.end(
                RunStatus.OUT_OF_BUDGET, "The next call did not fit the budget; this is what there was."
            )
        if not any(each.supported for each in found.principles):
            counts = f"{self.book.made['observation']} observations and {self.book.made['pattern']} patterns"
            return self.end(
                RunStatus.FAILED,
                f"No principle with evidence was found, from {counts}; it takes 4 and 3. {said}".strip(),
            )
        if not whole:
            fault = "had no synthesis" if fruitful else "found no principles"
            return self.end(RunStatus.FAILED, f"Round {found.rounds} {fault}. {said}".strip())
        if found.rounds >= plan.least and (found.convergence or 0) >= CONVERGED:
            return self.end(RunStatus.COMPLETED, f"The rounds converged, at {found.convergence:.2f}.")
        if found.rounds >= plan.most:
            return self.end(
                RunStatus.COMPLETED, f"A {self.brief.depth} inquiry ends after round {plan.most}."
            )
        self._consolidate()
        return f"Round {found.rounds} of at most {plan.most} is over, with {len(self.latest)} principles."

    def _gather(self, world: World) -> None:
        """Add the round to the findings. A principle that an earlier round also reached takes its place."""
        book, before = self.book, self.findings
        new, old, converged = (
            list(map(book.principle, book.of("principle"))),
            before.principles,
            before.convergence,
        )
        if new and old:
            scout, texts = (
                world.claims.scout,
                ([each.statement for each in new], [each.statement for each in old]),
            )
            scores = convergence.similarities(
                self.brief.similarity, *texts, scout.embedder, world.asker, self._prompter()
            )
            scores = {
                (a, b): each for (a, b), each in scores.items() if new[a].supported and old[b].supported
            }
            last = {pair: score for pair, score in scores.items() if old[pair[1]].id in self.latest}
            converged = sum(convergence.paired(last, *texts, scout.judge).values()) / max(
                len(new), len(self.latest)
            )
            pairs = convergence.paired(scores, *texts, scout.judge)
            for a, b in pairs:
                new[a] = _joined(new[a], old[b])
            old = [each for place, each in enumerate(old) if all(place != b for _, b in pairs)]
        self.latest = [each.id for each in new]
        principles = sorted([*new, *old], key=lambda each: (not each.replicated, -each.confidence))
        cited = {id for each in principles for id in each.pattern_ids}
        patterns = [
            *(each for each in before.patterns if each.id in cited),
            *_merged(book.of("pattern"), cited),
        ]
        reached = {quote.id for each in principles for quote in each.evidence}
        kept = {each.id for each in principles}
        found = Findings(
            principles=principles,
            patterns=patterns,
            analogies=[
                *(each for each in before.analogies if kept.intersection(each.based_on)),
                *(each.public() for each in book.of("analogy")),
            ],
            contradictions=list(map(book.contradiction, book.of("contradiction"))),
            others=[*before.others, *(each.public() for each in book.of(*_ASIDES))],
            limitations=[*book.limitations, *self._shortfalls(agent=world.asker.models is None)],
            key_insight=book.key_insight,
            observations=book.quoted,
            coverage=round(len(reached) / max(min(book.quoted, limits.OBSERVATIONS), len(reached), 1), 4),
            coverage_estimate=book.coverage_estimate,
            model_accuracy=book.accuracy,
            convergence=converged,
            rounds=before.rounds + 1,
        )
        self.findings = found.model_copy(update={"score": score(found)})

    def _shortfalls(self, *, agent: bool) -> list[str]:
        invalid = {
            each.tool or "" for each in self.trace if any("invalid twice" in note for note in each.notes)
        }
        items, kept = self.brief.data.items, limits.OBSERVATIONS
        possible = {
            f"The model's answer was not usable in some firings of {', '.join(sorted(invalid))}.": invalid,
            f"The last reading got through {self.read:,} of {items:,} pieces of data.": self.read < items,
            f"Of the observations, {kept:,} at random were kept.": self.book.made["observation"] > kept,
            "One agent answered every round, so the rounds are not independent.": agent
            and self.findings.rounds,
        }
        return [sentence for sentence, applies in possible.items() if applies]

    def _consolidate(self) -> None:
        """Only observations and contradictions are kept, so that abstraction starts afresh."""
        book = self.book
        book.drop(each for each in book.of("observation") if each.confidence <= 0.3 and each.quote)
        book.drop(book.of("pattern", "principle", "analogy", *_ASIDES))
        self._weigh_observations()
        self.brain.sleep()

    def _weigh_observations(self) -> None:
        """What the earlier principles would have predicted counts for less."""
        expected = "\n".join(each.statement for each in self.findings.principles)
        for each in (each for each in self.book.of("observation") if expected and not each.weighed):
            factor = 0.5 if convergence.covers(expected, each.text) else 1.3
            each.confidence, each.weighed = min(each.confidence * factor, 1.0), True

    def _prompter(self) -> Prompter:
        shared = {"goal": self.brief.goal, "hints": self.lens and self.lens.hints}
        return Prompter(
            shared, self.brief.data.domain, self.brain.learned.prompts, self.brief.data.characters
        )

    def _desk(self, world: World) -> Desk:
        assert self.lens
        looking = self.lens.model_copy(
            update={"channels": self.lens.channels or prompts.channels(self.brief.data.domain)}
        )
        chance = random.Random(f"{self.brief.seed} {len(self.trace)} {self.read}")
        past = []
        if self.trace[-1].tool == "analogize":
            found = lookups.by_id(world.claims.scout.graph.reader(world.project), self.brief.past, None)
            past = [each.text for each in found.values() if not each.retired_at]
        return Desk(self.book, world.asker, self._prompter(), looking, self.brief.data, past, chance)

    def shown(self) -> dict[str, Any]:
        findings = None if self.status == RunStatus.RUNNING else self.findings
        return {
            "domain": self.brief.data.domain,
            "depth": self.brief.depth,
            "lens": self.lens,
            "trace": self.trace,
            "findings": findings,
        }

    def conclude(self, world: World, draft: Draft) -> list[str]:
        # A version that was stored meanwhile, such as a rollback, must not be undone.
        newest = circuits.load(draft, self.brief.data.domain).version == self.brain.learned.version
        if self.status == RunStatus.COMPLETED and newest and not self.brain.ablated:
            learned = self.brain.learned.model_dump(include={"weights", "thresholds", "baselines", "success"})
            circuits.change(draft, self.brief.data.domain, world.run_id, **learned, reward=0.0)
        self.findings, ids = publishing.findings(
            world, draft, self.brief.goal, self.brief.source.scope, self.findings, self.trace
        )
        return ids


def score(found: Findings) -> float:
    count, value = (
        len(found.principles),
        found.coverage * fmean([each.confidence for each in found.principles] or [0]),
    )
    factors = {
        1.2: (found.convergence or 0) > 0.5,
        1.1: (found.model_accuracy or 0) > 0.5,
        0.7: count < 2,
        0.8: count > 7,
    }
    return round(value * math.prod(factor for factor, applies in factors.items() if applies), 4)


def _joined(new: Principle, old: Principle) -> Principle:
    quotes = {
        name: list({each.id: each for each in (*getattr(new, name), *getattr(old, name))}.values())
        for name in ("evidence", "counter_evidence")
    }
    patterns = [*new.pattern_ids, *old.pattern_ids]
    return new.model_copy(update=quotes | {"pattern_ids": patterns, "replicated": True})


def _merged(patterns: list[Entry], cited: set[str]) -> list[Insight]:
    """Of patterns in the same words, the most confident, and any that a principle names."""
    ordered = sorted(patterns, key=lambda each: each.confidence)
    chosen = {
        each.id for each in {frozenset(convergence.words(each.text)): each for each in ordered}.values()
    }
    return [each.public() for each in patterns if each.id in chosen | cited]
