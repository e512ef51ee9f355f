"""Puts questions to the model, or to the agent, within a budget.

Work goes in stages, with a checkpoint after each. Every answer is first put in the stage's journal, so a
stage that is run again, after an interruption or once the agent has answered, repeats no call.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import to_json

from doxa.language import backends
from doxa.language.backends import BadAnswer
from doxa.language.llm import TRIES, Priced, Size, counting
from doxa.model.errors import Unavailable
from doxa.model.inquiry import Step

M = TypeVar("M", bound=BaseModel)

WAVE = 8  # questions at once
AGENTS_ROOM = 20_000  # characters of data in a step, as hosts cut long replies
_LONGEST_ANSWER = 6_000  # tokens
_SECONDS = 600
_WRAPPING = 1_500  # tokens that a provider, or a repair, may add to a question
_BYTES = 3  # in a token, where they have to be guessed
_CLOSING = 16_000  # bytes of a synthesis beside its data


class Spent(Exception):
    """The next question does not fit the budget."""


class Waiting(Exception):
    def __init__(self, step: Step) -> None:
        self.step = step


class Interrupted(Exception):
    """The model could not be reached."""


@dataclass(frozen=True)
class Question(Generic[M]):
    tool: str
    instructions: str
    data: Mapping[str, Any]
    answer: type[M]
    size: Size = "medium"


class Purse(BaseModel):
    budget: float
    costs: dict[str, float] = Field(default_factory=dict)
    tokens: int = 0
    questions: int = 0

    @property
    def spent(self) -> float:
        return sum(self.costs.values())


class Reply(BaseModel):
    answer: dict[str, Any] | None = None
    problem: str | None = None
    cost: float = 0.0
    tokens: int = 0


class Journal(BaseModel):
    replies: dict[int, Reply] = Field(default_factory=dict)  # by the number of the question
    lost: float = 0.0  # dollars, on calls that were cut short
    flying: dict[int, float] = Field(default_factory=dict)  # the worst cost of each call that is out
    problem: str | None = None  # with the agent's first answer to the present step

    @property
    def cost(self) -> float:
        return self.unused(0)

    def unused(self, taken: int) -> float:
        """What was paid, or may have been, beyond the replies to the first `taken` questions."""
        waiting = (each.cost for number, each in self.replies.items() if number > taken)
        return self.lost + sum(self.flying.values()) + sum(waiting)


@dataclass
class Asker:
    models: Mapping[Size, Priced] | None  # None when the agent is the model
    room: int  # characters of data in one question
    purse: Purse
    journal: Journal
    save: Callable[[], None]
    offered: tuple[int | None, str] | None = None  # the agent's answer, and to which step
    ceiling: float = float("inf")  # for one inquiry among several
    notes: list[str] = field(default_factory=list)  # what failed or was dropped, for the trace

    @property
    def wave(self) -> int:
        return WAVE if self.models else 1

    def one(self, question: Question[M], *, last: bool = False) -> M | None:
        return next(self.each([question], last=last))

    def each(self, questions: Sequence[Question[M]], *, last: bool = False) -> Iterator[M | None]:
        """The answers in order, and None for one that was invalid twice.

        Unless these are the `last`, enough is kept back for a closing synthesis.
        """
        while questions:
            first, models = self.purse.questions + 1, self._afford(questions[: self.wave], last=last)
            wave = dict(enumerate(zip(questions, models, strict=False), first))
            self._answer(
                {number: each for number, each in wave.items() if number not in self.journal.replies}
            )
            replies = [self.journal.replies[number] for number in wave]
            for question, reply in zip(questions, replies, strict=False):
                self.purse.costs[question.tool] = self.purse.costs.get(question.tool, 0.0) + reply.cost
                self.purse.tokens += reply.tokens
                self.purse.questions += 1
                self.notes += [f"An answer was invalid twice. {reply.problem}"] * (reply.answer is None)
            for question, reply in zip(questions, replies, strict=False):
                yield None if reply.answer is None else question.answer.model_validate(reply.answer)
            questions = questions[len(wave) :]

    def _afford(self, questions: Sequence[Question[M]], *, last: bool) -> Sequence[Priced | None]:
        """A model for each of as many as fit at once. If the first fits no other, all get the small one."""
        if self.models is None:
            return [None]
        small = self.models["small"]
        left = min(self.purse.budget, self.ceiling) - self.purse.spent
        left -= self.journal.unused(self.purse.questions)
        left -= 0 if last else self._worst(small, self.room + _CLOSING)
        sizes = list(map(_size, questions))
        thrifty = self._worst(self.models[questions[0].size], sizes[0]) > left
        models = []
        for number, (question, size) in enumerate(
            zip(questions, sizes, strict=True), self.purse.questions + 1
        ):
            model = small if thrifty else self.models[question.size]
            if number not in self.journal.replies and (left := left - self._worst(model, size)) < 0:
                break
            models.append(model)
        if not models:
            raise Spent
        return models

    @property
    def _longest(self) -> int:
        return min(_LONGEST_ANSWER, self.room // 2)

    def _worst(self, model: Priced, size: int) -> float:
        """No token is shorter than a byte."""
        return TRIES * model.cost(size + _WRAPPING, self._longest)

    def _answer(self, unanswered: Mapping[int, tuple[Question[M], Priced | None]]) -> None:
        if self.models is None:
            for number, (question, _) in unanswered.items():
                self._take_offer(number, question)
            return
        failure, journal = None, self.journal
        if unanswered:
            # If the service dies, or another call takes over, these count at their worst.
            journal.lost += sum(journal.flying.values())
            journal.flying = {
                number: self._worst(model, _size(each))
                for number, (each, model) in unanswered.items()
                if model
            }
            self.save()
        with ThreadPoolExecutor(WAVE) as pool:
            calls = {
                pool.submit(self._call, each, model): number for number, (each, model) in unanswered.items()
            }
            for call in as_completed(calls):
                reply, error = call.result()
                del journal.flying[calls[call]]
                if error:
                    failure, journal.lost = error, journal.lost + reply.cost
                else:
                    journal.replies[calls[call]] = reply
                self.save()
        if failure:
            raise Interrupted(failure)

    def _call(self, question: Question[M], model: Priced | None) -> tuple[Reply, str | None]:
        assert model
        reply, error = Reply(), None
        with counting() as used:
            try:
                limits: dict[str, Any] = {"max_tokens": self._longest, "timeout": _SECONDS}
                reply.answer = model.llm.ask(
                    question.instructions, question.data, question.answer, **limits
                ).model_dump()
            except BadAnswer as bad:
                reply.problem = bad.problem
            except Unavailable as failure:
                error = str(failure)
        if not (used.tokens or error):  # some servers report no usage, and the budget must still bind
            used.add(_size(question) // _BYTES, len(to_json(reply.answer)) // _BYTES)
        unanswered = used.unanswered * self._worst(model, len(to_json(question.data))) / TRIES
        reply.cost, reply.tokens = model.cost(used.input_tokens, used.output_tokens) + unanswered, used.tokens
        return reply, error

    def _take_offer(self, number: int, question: Question[M]) -> None:
        journal, (offer, self.offered) = self.journal, (self.offered, None)
        if offer and offer[0] in (None, number):
            try:
                journal.replies[number] = Reply(answer=backends.read(question.answer, offer[1]).model_dump())
            except BadAnswer as bad:
                if journal.problem:
                    journal.replies[number] = Reply(problem=bad.problem)
                journal.problem = bad.problem
        elif offer:
            self.notes.append(
                f"That answer was to step {offer[0]}, and the run is at {number}; it was not used."
            )
        if number in journal.replies:
            journal.problem = None
            return
        data, schema = json.loads(to_json(question.data)), _schema(question.answer)
        raise Waiting(
            Step(
                number=number,
                tool=question.tool,
                instructions=question.instructions,
                data=data,
                answer_schema=schema,
                problem=journal.problem,
            )
        )


def _size(question: Question[M]) -> int:
    return len(to_json([question.instructions, question.data, _schema(question.answer)]))


@cache
def _schema(answer: type[BaseModel]) -> dict[str, Any]:
    return answer.model_json_schema()
