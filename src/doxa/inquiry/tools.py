"""The thirteen thinking tools. Each reads the notebook, asks, checks the answer, and counts what is new."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from doxa.inquiry import answers, notebook
from doxa.inquiry.answers import Answer, Found
from doxa.inquiry.asking import Asker
from doxa.inquiry.convergence import covers
from doxa.inquiry.corpus import Chunk
from doxa.inquiry.lens import Profile
from doxa.inquiry.notebook import Entry, Notebook, batches, best
from doxa.inquiry.prompts import Prompter
from doxa.model import limits
from doxa.model.inquiry_requests import Lens

_SEEN = ("observation", "derived")
_IN_ALL = 300  # observations that one reading of the data aims at


@dataclass(frozen=True)
class Desk:
    """What a tool works with."""

    book: Notebook
    asker: Asker
    prompter: Prompter
    lens: Lens
    data: Profile
    past: Sequence[str]  # the principles of other runs, while analogize fires
    chance: random.Random

    def show(self, *kinds: str, share: float = 1.0, most: int | None = None) -> list[dict[str, Any]]:
        return best(self.book.of(*kinds), int(share * self.asker.room), most)

    def entries(
        self, kind: str, found: Iterable[Found], grounds: Sequence[str], least: int = 0
    ) -> list[Entry]:
        """Unknown ids are dropped, and so is an entry that is left with too few."""
        made, unknown, weak = [], 0, 0
        for each in found:
            fields = each.model_dump(exclude={"id"})
            based_on = self.book.known(named := fields.pop("based_on"), *grounds)
            against = self.book.known(fields.pop("against", ()), "observation")
            unknown += len(set(named)) - len(based_on)
            if len(based_on) < least:
                weak += 1
                continue
            text, confidence = fields.pop("text"), fields.pop("confidence")
            made.append(
                Entry(
                    kind=kind,
                    text=text,
                    confidence=confidence,
                    based_on=based_on,
                    against=against,
                    detail=fields,
                )
            )
        self.asker.notes += [f"Unknown ids dropped: {unknown}."] * bool(unknown)
        self.asker.notes += [f"Dropped for naming under {least} of what it is based on: {weak}."] * bool(weak)
        return made


def observe(desk: Desk, chunks: Sequence[Chunk], earlier: Sequence[str]) -> Iterable[int]:
    """For each chunk, how many it added."""
    book, room = desk.book, desk.asker.room
    count = min(max(_IN_ALL * room // max(desk.data.characters, 1), 3), 25)
    lens = desk.lens.model_dump(
        exclude={"hints", "languages", "topics", "content_type"}, exclude_defaults=True
    )

    def noted(chunk: Chunk) -> list[str]:
        ids = {each.item.id for each in chunk.pieces}
        own = [each for each in book.of("observation") if each.quote and each.quote.source_id in ids]
        return [each["text"] for each in best(own, room // 3)]

    shared: dict[str, Any] = {"lens": lens, "earlier_principles": earlier}
    questions = [
        desk.prompter.question(
            "observe",
            answers.Observations,
            **shared,
            count=min(count, 3 * len(each.pieces)),
            already_noted=noted(each),
            items=each.shown(),
        )
        for each in chunks
    ]
    for chunk, answer in zip(chunks, desk.asker.each(questions), strict=True):
        entries, unfounded = [], 0
        for each in answer.observations if answer else ():
            quote = None if each.type == "absence" else chunk.quote("", each.text, each.source, each.quote)
            unfounded += each.type != "absence" and quote is None
            if quote or each.type == "absence":
                detail = {"channel": each.channel} | ({} if each.type == "fact" else {"type": each.type})
                entries.append(
                    Entry(
                        kind="observation",
                        text=each.text,
                        confidence=each.confidence,
                        quote=quote,
                        detail=detail,
                    )
                )
        desk.asker.notes += [
            f"Observations dropped, as their quotes are not in the data: {unfounded}."
        ] * bool(unfounded)
        added = book.add(entries)
        # A fixed number is kept, so that memory does not follow the data. Chance keeps them spread over it.
        kept = book.of("observation")
        book.drop(desk.chance.sample(kept, max(len(kept) - limits.OBSERVATIONS, 0)))
        yield added


def _recognize_patterns(desk: Desk) -> int:
    lists = batches(desk.book.of(*_SEEN), desk.asker.room)
    questions = [
        desk.prompter.question("recognize_patterns", answers.Patterns, observations=each) for each in lists
    ]
    added = 0
    for answer in filter(None, desk.asker.each(questions)):
        added += desk.book.add(desk.entries("pattern", answer.patterns, _SEEN, 1))
        clashes = desk.entries("contradiction", answer.contradictions, ["observation"], 1)
        added += desk.book.add(each for each in clashes if each.against)
    return added


def _abstract(desk: Desk) -> int:
    data = {"patterns": desk.show("pattern", share=0.8, most=20), "failures": desk.show("failure", share=0.2)}
    if (answer := desk.asker.one(desk.prompter.question("abstract", answers.Laws, **data))) is None:
        return 0
    for each in answer.removed:
        for id in desk.book.known([each.id], "pattern"):
            desk.book.entries[id].detail["removed_because"] = each.why
    return desk.book.add(
        _capped(desk, each, None) for each in desk.entries("principle", answer.principles, ["pattern"])
    )


def _capped(desk: Desk, principle: Entry, cap: float | None) -> Entry:
    principle.cap = cap or notebook.UNTESTED
    desk.book.limit(principle)
    return principle


def _model(desk: Desk) -> int:
    book = desk.book
    cited = {each.id for each in book.beneath(each.id for each in book.of("principle"))}
    uncited = [each for each in book.of("observation") if each.quote and each.id not in cited]
    sample = best(desk.chance.sample(uncited, min(15, len(uncited))), desk.asker.room // 2)
    if not (ids := {each["id"] for each in sample}):
        desk.asker.notes.append("Every observation is cited, so none is left to test the principles on.")
        return 0
    principles = [{"id": each["id"], "text": each["text"]} for each in desk.show("principle", share=0.5)]
    if (
        answer := desk.asker.one(
            desk.prompter.question("model", answers.Trials, principles=principles, sample=sample)
        )
    ) is None:
        return 0
    trials = {each.id: each for each in answer.verdicts if book.known([each.id], "principle")}
    for id, trial in trials.items():
        principle, explained = book.entries[id], sorted(ids.intersection(trial.explains))
        verdict = "untested" if trial.verdict == "passed" and not explained else trial.verdict
        principle.detail |= {"test": verdict, "explains": explained}
        _capped(
            desk,
            principle,
            {"passed": notebook.PASSED, "failed": notebook.FAILED}.get(verdict, principle.cap),
        )
    book.accuracy = len({id for each in trials.values() for id in each.explains} & ids) / len(ids)
    failures = (
        Entry(kind="failure", text=each.why, confidence=1, based_on=[each.id])
        for each in answer.failures
        if each.id in ids
    )
    insights = (Entry(kind="insight", text=each, confidence=0.5) for each in answer.insights)
    return len(trials) + book.add([*failures, *insights])


def _synthesize(desk: Desk) -> int:
    book = desk.book
    others = ("analogy", "hypothesis", "perspective", "discovery", "derived", "insight")
    question = desk.prompter.question(
        "synthesize",
        answers.Synthesis,
        principles=desk.show("principle", share=0.15),
        patterns=desk.show("pattern", share=0.25),
        contradictions=desk.show("contradiction", "failure", share=0.1),
        other_findings=desk.show(*others, share=0.15),
        observations=desk.show("observation", share=0.35),
    )
    if (answer := desk.asker.one(question, last=True)) is None:
        return 0
    before, final = {each.id: each for each in book.of("principle")}, dict[str, Entry]()
    worded = {each.text.casefold(): each for each in before.values()}
    for place, (said, entry) in enumerate(
        zip(
            answer.principles,
            desk.entries("principle", answer.principles, ["pattern", "observation"]),
            strict=True,
        )
    ):
        old = before.get(said.id or "") or worded.get(entry.text.casefold())
        # Leaving out the id does not undo a failed test.
        failed = any(
            each.cap == notebook.FAILED and set(each.based_on) == set(entry.based_on)
            for each in before.values()
        )
        cap = old.cap if old else notebook.FAILED if failed else None
        entry.id, entry.based_on = old.id if old else "", entry.based_on or (old.based_on if old else [])
        entry.detail |= old.detail if old else {}
        if entry.text:
            final.setdefault(entry.id or str(place), _capped(desk, entry, cap))
    if not final:
        return 0
    book.drop(before.values())
    book.entries |= {id: entry for id, entry in final.items() if entry.id}
    book.add([entry for entry in final.values() if not entry.id])
    book.key_insight, book.limitations = answer.key_insight or None, answer.limitations
    book.coverage_estimate = answer.coverage_estimate
    return len(book.of("principle"))


def _listing(
    tool: str, answer: type[Answer], kind: str, reads: Mapping[str, Sequence[str]], least: int = 0
) -> Callable[[Desk], int]:
    """A tool that shows some kinds of entry, and takes a list of one kind."""

    def run(desk: Desk) -> int:
        data: dict[str, Any] = {
            name: desk.show(*kinds, share=0.8 / len(reads)) for name, kinds in reads.items()
        }
        spare = desk.asker.room // 20
        if tool == "analogize":
            data["past_principles"] = [each[: spare // 3] for each in desk.past]
        elif tool == "body_think":
            data["samples"] = [each[:spare] for each in desk.data.sample[:4]]
        if (found := desk.asker.one(desk.prompter.question(tool, answer, **data))) is None:
            return 0
        (listed,) = vars(found).values()
        # Another run's principle may be erased without this run, so its words are not kept here.
        listed = [
            each for each in listed if not any(covers(each.model_dump_json(), past) for past in desk.past)
        ]
        return desk.book.add(
            desk.entries(kind, listed, [each for kinds in reads.values() for each in kinds], least)
        )

    return run


@dataclass(frozen=True)
class Tool:
    run: Callable[[Desk], int]
    gate: Mapping[str, int] = field(default_factory=dict)  # how many entries of each kind it needs

    def ready(self, book: Notebook) -> bool:
        return all(len(book.of(kind)) >= least for kind, least in self.gate.items())


_OBSERVATIONS, _PATTERNS, _PRINCIPLES = (
    {"observations": ["observation"]},
    {"patterns": ["pattern"]},
    {"principles": ["principle"]},
)
# `observe` reads the data and not the notebook, so the inquiry runs it itself.
TOOLS = {
    "recognize_patterns": Tool(_recognize_patterns, {"observation": 4}),
    "form_patterns": Tool(_listing("form_patterns", answers.Formed, "pattern", _PATTERNS, 2), {"pattern": 3}),
    "abstract": Tool(_abstract, {"pattern": 3}),
    "analogize": Tool(_listing("analogize", answers.Analogies, "analogy", _PRINCIPLES, 1), {"principle": 1}),
    "model": Tool(_model, {"principle": 1}),
    "imagine": Tool(_listing("imagine", answers.Hypotheses, "hypothesis", _PRINCIPLES), {"principle": 2}),
    "body_think": Tool(
        _listing("body_think", answers.Impressions, "derived", _OBSERVATIONS), {"observation": 5}
    ),
    "empathize": Tool(
        _listing("empathize", answers.Perspectives, "perspective", _PATTERNS | _PRINCIPLES), {"pattern": 3}
    ),
    "shift_dimension": Tool(
        _listing("shift_dimension", answers.Recasts, "derived", _OBSERVATIONS | _PATTERNS),
        {"observation": 5, "pattern": 2},
    ),
    "play": Tool(
        _listing(
            "play",
            answers.Discoveries,
            "discovery",
            _PRINCIPLES | _PATTERNS | {"contradictions": ["contradiction"]},
        ),
        {"principle": 2},
    ),
    "transform": Tool(
        _listing("transform", answers.Recasts, "derived", _PRINCIPLES | _PATTERNS | _OBSERVATIONS),
        {"pattern": 3, "principle": 1},
    ),
    "synthesize": Tool(_synthesize, {"principle": 1}),
}
