"""The learning loop: validate principles on new data, evolve them, predict from them, and take outcomes."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, Field

from doxa.inquiry import answers, circuits, publishing, shelf
from doxa.inquiry.answers import Check, Sighting
from doxa.inquiry.asking import Spent
from doxa.inquiry.corpus import START, Chunk, Cursor, Source
from doxa.inquiry.job import Job, World
from doxa.inquiry.prompts import Prompter
from doxa.model.enums import RunStatus
from doxa.model.errors import FailedPrecondition
from doxa.model.inquiry import Lesson, Prediction, Quote
from doxa.store.draft import Draft

_QUOTES = 5  # each way, for one principle
_UNEXPLAINED = 30
_FAILURES = 2  # batches, before a principle can be dropped
_ADDED = 0.5  # the confidence of a new principle
_REWARDS = {"right": 0.3, "partly_right": 0.1, "wrong": -0.2}


class Record(BaseModel):
    """How a principle has fared. The graph has its words and its confidence."""

    tests: int = 0
    passes: int = 0
    rewrite: bool = False  # an outcome has called for one


class PrincipleSet(BaseModel):
    """What is kept from one loop to the next."""

    records: dict[str, Record] = Field(default_factory=dict)
    predictions: list[Prediction] = Field(default_factory=list)
    seen: list[str] = Field(default_factory=list)  # digests of the documents that have been counted

    def rename(self, ids: Mapping[str, str]) -> None:
        """A principle gets a new id when it is stored, refined or accepted."""
        self.records = {ids.get(id, id): each for id, each in self.records.items()}
        self.predictions = [
            each.model_copy(update={"principle_id": ids.get(each.principle_id, each.principle_id)})
            for each in self.predictions
        ]


class Tenet(Record):
    """A principle, while the loop works on it."""

    id: str
    statement: str
    confidence: float
    before: float
    grounds: list[str] = Field(default_factory=list)
    reworded: bool = False
    dropped: bool = False
    changes: list[str] = Field(default_factory=list)
    evidence: list[Quote] = Field(default_factory=list)
    counter_evidence: list[Quote] = Field(default_factory=list)
    accuracies: list[float] = Field(default_factory=list)  # on the chunks of the present batch
    refinement: str = ""

    def shown(self, *more: str) -> dict[str, Any]:
        return self.model_dump(include={"id", "statement", *more}) | {"confidence": round(self.confidence, 2)}


class Batch(BaseModel):
    source: Source
    digests: list[str]


class Learning(Job):
    kind: Literal["learning"] = "learning"
    origin: str  # the inquiry whose principles these are
    goal: str
    domain: str
    scope: dict[str, str]
    today: str
    tenets: dict[str, Tenet]
    kept: PrincipleSet
    turn: int  # of the stored set, when this began
    batches: list[Batch]
    situation: str | None
    outcomes: dict[str, str]
    phases: list[str]  # still to come
    reading: Cursor = START
    unexplained: list[Quote] = Field(default_factory=list)
    unread: bool = False  # some answer about the present batch was invalid
    reward: float = 0.0
    failures: list[str] = Field(default_factory=list)

    def stage(self, world: World) -> str:
        if not self.phases:
            if self.failures:
                return self.end(
                    RunStatus.FAILED, f"The model's answer could not be used in: {', '.join(self.failures)}."
                )
            return self.end(RunStatus.COMPLETED, self.reason or "The loop is done.")
        try:
            message: str = getattr(self, f"_{self.phases[0]}")(world)
        except Spent:
            return self.end(
                RunStatus.OUT_OF_BUDGET, f"The budget ran out in {self.phases[0]}; what came before is kept."
            )
        return message

    def _live(self) -> list[Tenet]:
        return [each for each in self.tenets.values() if not each.dropped]

    def _ask(self, world: World, answer: type[answers.Answer], **data: Any) -> Any:
        """The one question of a phase, which is then over."""
        found = world.asker.one(self._prompter().question(self.phases[0], answer, **data), last=True)
        self.failures += self.phases[:1] * (found is None)
        del self.phases[0]
        return found

    def _prompter(self) -> Prompter:
        return Prompter({"goal": self.goal}, self.domain)

    def _validate(self, world: World) -> str:
        asker, principles = world.asker, [each.shown() for each in self._live()]
        chunks = world.corpus(self.batches[0].source).chunks(self.reading, asker.room, asker.wave)
        questions = [
            self._prompter().question("validate", answers.Checks, principles=principles, items=each.shown())
            for each in chunks
        ]
        for chunk, answer in zip(chunks, asker.each(questions, last=True), strict=True):
            self.reading, self.unread = chunk.pieces[-1].cursor, self.unread or answer is None
            for check in {each.id: each for each in answer.checks}.values() if answer else ():
                self._take_check(chunk, check)
            self.unexplained += _quotes(chunk, answer.unexplained if answer else ())
            del self.unexplained[_UNEXPLAINED:]
        if chunks:
            return f"Validate: {sum(len(each.pieces) for each in chunks):,} pieces read."
        return self._count_batch()

    def _take_check(self, chunk: Chunk, check: Check) -> None:
        tenet, (pro, contra) = (
            self.tenets.get(check.id),
            (_quotes(chunk, each) for each in (check.evidence, check.counter_evidence)),
        )
        if tenet and not tenet.dropped and {"supported": pro, "contradicted": contra}.get(check.verdict):
            tenet.accuracies.append(
                float(check.verdict == "supported") if check.accuracy is None else check.accuracy
            )
            tenet.evidence, tenet.counter_evidence = (
                [*pro, *tenet.evidence][:_QUOTES],
                [*contra, *tenet.counter_evidence][:_QUOTES],
            )
            tenet.refinement = check.refinement or tenet.refinement

    def _count_batch(self) -> str:
        """A batch counts whole or not at all, so that it can be sent again."""
        batch, tested, unread = (
            self.batches.pop(0),
            [each for each in self._live() if each.accuracies],
            self.unread,
        )
        self.reading, self.unread, self.phases = START, False, self.phases[2 if unread else 1 :]
        for each in tested:
            accuracy, each.accuracies = fmean(each.accuracies), []
            if not unread:
                each.confidence = 0.7 * each.confidence + 0.3 * accuracy
                each.tests, each.passes = each.tests + 1, each.passes + (accuracy >= 0.5)
                verdict = "Supported" if accuracy >= 0.5 else "Contradicted"
                each.changes.append(f"{verdict}, with an accuracy of {accuracy:.2f}.")
        self.failures += ["validate"] * unread
        self.kept.seen += () if unread else batch.digests
        return (
            "Validate: the batch was not counted."
            if unread
            else f"Validate: {len(tested)} principles were addressed."
        )

    def _evolve(self, world: World) -> str:
        unexplained = {f"new{place}": each for place, each in enumerate(self.unexplained, 1)}
        principles = [
            each.shown("tests", "passes", "rewrite", "refinement", "changes")
            | {"against": [quote.observation for quote in each.counter_evidence]}
            for each in self._live()
        ]
        answer = self._ask(
            world,
            answers.Evolutions,
            principles=principles,
            unexplained={id: each.observation for id, each in unexplained.items()},
        )
        self.unexplained = []
        for change in answer.changes if answer else ():
            tenet, quotes = (
                self.tenets.get(change.id),
                [unexplained[id] for id in change.based_on if id in unexplained],
            )
            if change.action == "add" and change.statement and quotes:
                id, why = f"added{len(self.tenets)}", [f"Added: {change.reason}"]
                self.tenets[id] = Tenet(
                    id=id,
                    statement=change.statement,
                    confidence=_ADDED,
                    before=0,
                    reworded=True,
                    evidence=quotes,
                    changes=why,
                )
            elif tenet and change.action == "refine" and change.statement not in ("", tenet.statement):
                tenet.statement, tenet.reworded, tenet.rewrite = change.statement, True, False
                tenet.changes.append(f"Refined: {change.reason}")
            elif tenet and change.action == "drop":
                tenet.dropped = tenet.tests - tenet.passes >= _FAILURES
                fate = "Dropped" if tenet.dropped else f"Kept until it fails {_FAILURES} batches"
                tenet.changes.append(f"{fate}: {change.reason}")
        return f"Evolve: {len(self._live())} principles stand."

    def _predict(self, world: World) -> str:
        made = self.kept.predictions
        data = {
            "situation": self.situation,
            "today": self.today,
            "open": [each.statement for each in made if not each.verdict][-20:],
        }
        answer = self._ask(
            world, answers.Forecasts, principles=[each.shown() for each in self._live()], **data
        )
        known = (
            [each for each in answer.predictions if each.principle_id in self.tenets and each.statement]
            if answer
            else []
        )
        for each in known[:5]:
            confidence = round(min(each.confidence, 0.95 * self.tenets[each.principle_id].confidence), 4)
            made.append(
                Prediction(**each.model_dump() | {"id": f"prd{len(made) + 1}", "confidence": confidence})
            )
        return f"Predict: {len(known[:5])} predictions."

    def _feedback(self, world: World) -> str:
        made = self.kept.predictions
        places = {
            each.id: place for place, each in enumerate(made) if each.id in self.outcomes and not each.verdict
        }
        statements = {id: each.statement for id, each in self.tenets.items()}
        shown = [
            made[place].model_dump(include={"id", "statement", "settled_by", "deadline"})
            | {"outcome": self.outcomes[id], "principle": statements.get(made[place].principle_id)}
            for id, place in places.items()
        ]
        answer, count = self._ask(world, answers.Judgments, predictions=shown), len(places)
        for each in answer.judgments if answer else ():
            if each.verdict in _REWARDS and (place := places.pop(each.id, None)) is not None:
                made[place] = made[place].model_copy(
                    update=each.model_dump(include={"verdict", "explanation"})
                )
                self.reward += _REWARDS[each.verdict]
                if tenet := self.tenets.get(made[place].principle_id):
                    tenet.confidence = _after(each.action, tenet.confidence)
                    tenet.rewrite = tenet.rewrite or each.action == "refine"
                    tenet.changes.append(f"{each.id} was {each.verdict.replace('_', ' ')}: {each.action}.")
        return f"Feedback: {count - len(places)} predictions settled."

    def shown(self) -> dict[str, Any]:
        lessons = [
            Lesson.model_validate(each.model_dump(include=set(Lesson.model_fields)))
            for each in self.tenets.values()
        ]
        return {"domain": self.domain, "lessons": lessons, "predictions": self.kept.predictions}

    def conclude(self, world: World, draft: Draft) -> list[str]:
        draft.load(self.tenets)
        renamed = {id: self._store(world, draft, tenet) for id, tenet in self.tenets.items()}
        for id, tenet in self.tenets.items():
            tenet.id = renamed[id]
        kept = self.kept
        kept.records = {
            each.id: Record(**each.model_dump(include=set(Record.model_fields))) for each in self._live()
        }
        kept.rename(renamed)
        ids = [id for id in renamed.values() if id in draft.held]
        if not shelf.save_set(draft, self.origin, self.scope, self.turn, kept.model_dump_json(), ids):
            raise FailedPrecondition(
                f"Another loop has changed the principles of {self.origin}; start this one again."
            )
        if self.reward:
            reward = circuits.load(draft, self.domain).reward + self.reward
            circuits.change(draft, self.domain, world.run_id, reward=min(max(reward, -1.0), 1.0))
        return ids

    def _store(self, world: World, draft: Draft, tenet: Tenet) -> str:
        held, tenet.confidence = draft.held.get(tenet.id), round(tenet.confidence, 4)
        if held and held.item.retired_at:
            tenet.changes.append("It was retired meanwhile, so none of this is stored.")
        elif tenet.dropped:
            publishing.withdraw(world, draft, tenet.id, tenet.changes[-1])
        elif tenet.reworded:
            draft.advance()
            grounds = [
                *(each.source_id for each in (*tenet.evidence, *tenet.counter_evidence)),
                *tenet.grounds,
            ]
            made = publishing.principle(
                world, draft, self.origin, self.scope, tenet.statement, tenet.confidence, grounds, held
            )
            return publishing.end(world, draft, made)
        elif held and held.item.confidence != tenet.confidence:
            draft.advance()
            draft.update(held, confidence=tenet.confidence)
            publishing.end(world, draft, held)
        return tenet.id


def _quotes(chunk: Chunk, sightings: Iterable[Sighting]) -> list[Quote]:
    return list(filter(None, (chunk.quote("new", each.text, each.source, each.quote) for each in sightings)))


def _after(action: str, confidence: float) -> float:
    """A floor never raises one that is already below it."""
    moved = {
        "strengthen": min(confidence + 0.2 * (1 - confidence), 0.99),
        "weaken": min(max(confidence - 0.06, 0.1), confidence),
        "drop": min(max(confidence / 2, 0.05), confidence),
    }
    return moved.get(action, confidence)
