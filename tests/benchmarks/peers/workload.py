"""What every system is given."""

import random
import re
from dataclasses import dataclass

from tests.benchmarks import conversations
from tests.benchmarks.harness import records


@dataclass(frozen=True)
class Size:
    chats: int | None  # None is all
    turns: int | None
    sample: int  # questions that Hindsight is asked
    facts: int
    new_facts: int
    warm_up: int


FULL = Size(chats=None, turns=None, sample=30, facts=10_000, new_facts=200, warm_up=200)
QUICK = Size(chats=1, turns=60, sample=4, facts=200, new_facts=20, warm_up=12)


@dataclass(frozen=True)
class Chat:
    name: str
    turns: list
    questions: list


@dataclass(frozen=True)
class Workload:
    chats: list
    sample: Chat
    warm_up: Chat
    facts: list
    warm_up_facts: list
    new_facts: list


def load(data, size):
    chats = [_chat(record, size.turns) for record in records(data, "recall/locomo")[: size.chats]]
    first = chats[0]
    sample = Chat(first.name, first.turns, random.Random(0).sample(first.questions, size.sample))
    new, warm, stored = size.new_facts, size.warm_up // 4, size.facts
    facts = random.Random(0).sample(_facts(data), new + warm + stored)
    return Workload(
        chats, sample, _warm_up(data, size.warm_up), facts[-stored:], facts[new:-stored], facts[:new]
    )


def _chat(record, length):
    turns = conversations.turns(record)[:length]
    keys = {turn["key"] for turn in turns}
    questions = [
        each | {"id": f"{record['id']}/{n}"}
        for n, each in enumerate(conversations.questions(record))
        if length is None or keys >= set(each["evidence"])
    ]
    return Chat(record["id"], turns, questions)


def _warm_up(data, length):
    """From another data set, so that no cache holds anything that will be timed."""
    chats = records(data, "recall/longmemeval_evidence")
    turns = [turn | {"text": turn["text"][:200]} for chat in chats for turn in conversations.turns(chat)]
    questions = [{"id": chat["id"], **chat["questions"][0]} for chat in chats]
    return Chat("warm-up", turns[:length], [each for each in questions if each["evidence"]][:length])


def _facts(data):
    """One-sentence facts, no two with the same words."""

    def texts(name):
        return [fact["text"] for record in records(data, f"updates/{name}") for fact in record["facts"]]

    facts = [*texts("mquake_hard"), *texts("factconsolidation"), *texts("dyknow")]
    for paragraph in texts("timeqa"):
        # Its punctuation is set off by spaces. A full stop after an initial ends no sentence.
        for sentence in re.split(r"(?<=[^A-Z][^A-Z] \.) (?=[A-Z])", paragraph):
            sentence = re.sub(r" (?=[.,;:)])|(?<=\() ", "", sentence)
            if sentence.endswith(".") and 5 <= len(sentence.split()) <= 35:
                facts.append(sentence)
    return list({tuple(re.findall(r"\w+", fact.casefold())): fact for fact in facts}.values())
