"""Puts each system through the workload. Results hold every timing, and are summed up by the report."""

import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

from doxa.local import neo4j, neo4j_config
from doxa.settings import Settings
from tests.benchmarks.conversations import found
from tests.benchmarks.harness import stack, timed
from tests.benchmarks.peers import peer
from tests.benchmarks.peers.workload import Chat

FAST, THOROUGH, GRAPHITI, MEM0, HINDSIGHT = "Doxa, fast", "Doxa, thorough", "Graphiti", "Mem0", "Hindsight"


def doxa(work):
    with stack() as service, ExitStack() as clients:
        chats = [(chat, clients.enter_context(service.client())) for chat in (work.warm_up, *work.chats)]
        stores, fast, thorough = [], {}, {}
        for chat, kb in chats:
            stores.append(_remember(kb, chat))
            fast[chat.name] = _ask(partial(_recall, kb, "fast"), chat.questions)
        claims = _claim(clients.enter_context(service.client()), work)
        # Last, when the facts have pushed the questions out of the embedder's cache.
        for chat, kb in chats:
            questions = chat.questions[:20] if chat is work.warm_up else chat.questions
            thorough[chat.name] = _ask(partial(_recall, kb, "thorough"), questions)

    def answers(asked):
        return [answer for chat in work.chats for answer in asked[chat.name]]

    return {
        FAST: {"stores": stores[1:], "answers": answers(fast), **claims},
        THOROUGH: {"answers": answers(thorough)},
    }


def graphiti(work):
    with (
        _neo4j() as database,
        peer.started("graphiti", uri=database.uri, user=database.user, password=database.password) as system,
    ):
        return {GRAPHITI: _converse(system, work.warm_up, work.chats)}


def mem0(work):
    with peer.started("mem0") as system:
        result = _converse(system, work.warm_up, work.chats)
        system.call("open", "facts")
        system.call("preload", "facts", work.facts)
        times = [system.call("add", "facts", fact)[1] for fact in work.warm_up_facts + work.new_facts]
        return {MEM0: result | {"writes": times[len(work.warm_up_facts) :]}}


def hindsight(work):
    warm_up = Chat(work.warm_up.name, work.warm_up.turns[:30], work.warm_up.questions[:5])
    with peer.started("hindsight") as system:
        return {HINDSIGHT: _converse(system, warm_up, [work.sample])}


def _converse(system, warm_up, chats):
    def converse(chat):
        system.call("open", chat.name)
        _, took = system.call("store", chat.name, chat.turns)
        system.call("prepare")
        search = partial(system.call, "search", chat.name)
        _check_recallable(search, chat)  # not timed: a peer has indexed the turns when its call returns
        return {"turns": len(chat.turns), "ms": took}, _ask(search, chat.questions)

    converse(warm_up)
    stores, answers = zip(*map(converse, chats), strict=True)
    return {"stores": stores, "answers": [answer for each in answers for answer in each]}


def _ask(search, questions):
    answers = []
    for question in questions:
        keys, took = search(question["question"])
        answers.append({"id": question["id"], "found": found(question, keys[:10]), "ms": took})
    return answers


def _check_recallable(search, chat):
    turn = max(chat.turns[-10:], key=lambda turn: len(turn["text"]))
    keys, _ = search(turn["text"])
    if turn["key"] not in keys:
        raise RuntimeError(f"Turn {turn['key']} of {chat.name} was stored, but its own words do not find it.")


def _recall(kb, effort, question):
    hits, took = timed(kb.recall, question, effort=effort)
    return [hit.key for hit in hits], took


def _remember(kb, chat):
    _, storing = timed(kb.remember_many, chat.turns)
    _, indexing = timed(_check_recallable, partial(_recall, kb, "fast"), chat)
    _, settling = timed(kb.settle)
    return {"turns": len(chat.turns), "ms": storing + indexing, "settled_ms": storing + indexing + settling}


def _claim(kb, work):
    # Triples are not judged against each other, so they load quickly. A new sentence is judged against them.
    kb.claim_many(
        {"text": fact, "subject": f"fact {n}", "predicate": "uses", "object": "text"}
        for n, fact in enumerate(work.facts)
    )
    kb.settle()
    for fact in work.warm_up_facts:
        kb.claim(fact)
    written, times = zip(*(timed(kb.claim, fact) for fact in work.new_facts), strict=True)
    return {"writes": times, "clashes": sum(bool(each.conflicts) for each in written)}


@contextmanager
def _neo4j():
    # Doxa turns Java's optimising compiler off. Graphiti has it on, as Neo4j comes.
    flags = [flag for flag in neo4j_config.JVM_FLAGS if "TieredStopAtLevel" not in flag]
    with tempfile.TemporaryDirectory(prefix="graphiti-neo4j-") as home:
        with mock.patch.object(neo4j_config, "JVM_FLAGS", flags):
            database = neo4j.start(Settings(home=Path(home)))
        try:
            yield database
        finally:
            database.stop()
