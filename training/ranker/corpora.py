"""Reads the benchmark data as projects, each with its items and the questions asked of it."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from doxa.model.search import Form, Lifetime, Searchable
from doxa.model.time import to_micros, to_utc

FOLDS = 5
TODAY = datetime(2026, 1, 1, tzinfo=UTC)

Record = dict[str, Any]


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    fold: int
    now: datetime = TODAY


@dataclass(frozen=True)
class Corpus:
    name: str  # shared by the corpora that are reported together
    items: list[Searchable]
    questions: list[Question]


def load(data: Path) -> Iterator[Corpus]:
    for fold, record in enumerate(_read(data / "recall/locomo.jsonl")):
        chat = Corpus("locomo", _turns(record), _chat_questions(record, fold % FOLDS))
        yield chat
        yield replace(chat, name="locomo, mixed", items=[_some_as_claims(item) for item in chat.items])
        yield replace(chat, name="locomo, bare", items=_bare(chat.items))

    records = _read(data / "recall/longmemeval_evidence.jsonl")
    pooled = Corpus(
        "longmemeval",
        [turn for record in records for turn in _turns(record)],
        [question for n, record in enumerate(records) for question in _chat_questions(record, n % FOLDS)],
    )
    yield pooled
    yield replace(pooled, name="longmemeval, bare", items=_bare(pooled.items))

    for fold, record in enumerate(_read(data / "updates/timeqa.jsonl")):
        facts = {fact["order"]: fact["text"] for fact in record["facts"]}
        yield Corpus("timeqa", _claims(facts), _fact_questions(record["questions"], fold))

    # Replaced facts are left out of the last two: retiring them is not the ranker's job.
    (record,) = _read(data / "updates/factconsolidation.jsonl")
    newest = {(fact["subject"], fact["predicate"]): fact for fact in record["facts"]}
    facts = {fact["order"]: fact["text"] for fact in newest.values()}
    one_hop = [each for each in record["questions"] if each["hops"] == 1 and not each.get("unreachable")]
    short = Corpus("factconsolidation", _claims(facts), _fact_questions(one_hop, 0))
    yield short
    yield replace(short, name="factconsolidation, bare", items=_bare(short.items))

    facts, questions = {}, []
    for n, record in enumerate(_read(data / "updates/dyknow.jsonl")):
        present = next(each for each in record["questions"] if "as_of" not in each)
        facts[n] = record["facts"][present["evidence"][0]]["text"]
        questions.append({**present, "evidence": [n]})
    yield Corpus("dyknow", _claims(facts), _fact_questions(questions, 0))


def chains(data: Path) -> Iterator[Corpus]:
    """Questions of several hops, over text alone."""
    # Every replaced fact is left standing, as if the judge had caught none.
    (record,) = _read(data / "updates/factconsolidation.jsonl")
    facts = {fact["order"]: fact["text"] for fact in record["facts"]}
    for name, several in (("factconsolidation, one hop", False), ("factconsolidation, several hops", True)):
        asked = [q for q in record["questions"] if (q["hops"] > 1) == several and not q.get("unreachable")]
        yield Corpus(name, _claims(facts), _fact_questions(asked, 0))

    # Before their edits the cases agree with each other, so they can share a project.
    places: dict[str, int] = {}
    questions = []
    for case in _read(data / "updates/mquake_hard.jsonl"):
        question = next(each for each in case["questions"] if "as_of" in each)
        before = [fact for fact in case["facts"] if fact["order"] <= question["as_of"]]
        place = {fact["order"]: places.setdefault(fact["text"], len(places)) for fact in before}
        questions.append({**question, "evidence": [place[order] for order in question["evidence"]]})
    yield Corpus(
        "mquake, four hops", _claims({n: text for text, n in places.items()}), _fact_questions(questions, 0)
    )


def _read(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _turns(record: Record) -> list[Searchable]:
    lengths: Counter[str] = Counter()
    turns = []
    for turn in record["turns"]:
        thread, at = f"{record['id']}/{turn['session']}", to_micros(to_utc(turn["time"]))
        place = (turn["speaker"], thread, lengths[thread])
        turns.append(Searchable(turn["id"], Form.TURN, turn["text"], "", at, Lifetime(1), *place))
        lengths[thread] += 1
    return turns


def _some_as_claims(turn: Searchable) -> Searchable:
    """A third of the sessions lose their threads and speakers, to show how claims compare with turns."""
    if zlib.crc32(f"{turn.thread}".encode()) % 3:
        return turn
    return Searchable(turn.id, Form.SENTENCE, f"{turn.speaker}: {turn.text}", "", turn.at, turn.lifetime)


def _bare(turns: list[Searchable]) -> list[Searchable]:
    """As if remembered with no session, speaker or date."""
    start = to_micros(TODAY)
    return [
        replace(turn, form=Form.TURN, speaker=None, thread="all", position=n, at=start + n)
        for n, turn in enumerate(turns)
    ]


def _claims(facts: dict[int, str]) -> list[Searchable]:
    start = to_micros(TODAY)
    return [Searchable(str(n), Form.SENTENCE, text, "", start + n, Lifetime(1)) for n, text in facts.items()]


def _chat_questions(record: Record, fold: int) -> list[Question]:
    return [
        Question(each["question"], frozenset(each["evidence"]), fold, to_utc(each.get("time", TODAY)))
        for each in record["questions"]
        if each["evidence"] and each["category"] != "adversarial"
    ]


def _fact_questions(questions: Iterable[Record], fold: int) -> list[Question]:
    return [
        Question(each["question"], frozenset(map(str, each["evidence"])), fold % FOLDS)
        for each in questions
        if each["evidence"]
    ]
