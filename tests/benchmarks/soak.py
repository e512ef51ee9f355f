"""Many clients for a long time: any error, and whether memory stays flat."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

import doxa
from tests.benchmarks.harness import stack, table
from tests.benchmarks.latency import Corpus

CLIENTS, PROJECTS = 32, 8
WRITING, READING, EVERY = 15, 6, 3  # minutes; reads alone show whether growth is from what is stored


class Agent:
    """One client, in its own scope of a project that it shares. It never tries a call twice."""

    def __init__(self, home, corpus, number):
        self.kb = doxa.Client(f"soak-{number % PROJECTS}", home=home, patience=0)
        self.corpus, self.chance, self.scope = corpus, random.Random(number), {"user_id": f"u{number}"}
        self.outcomes = Counter()
        self.last = self.kb.claim("The soak has begun.", scope=self.scope)

    def work(self, stop, only_read):
        verbs = {
            "recall": 8,
            "context": 1,
            "remember": 4,
            "claim": 2,
            "assert_at": 1,
            "retract": 1,
            "read": 3,
        }
        with self.kb:
            while not stop.is_set():
                if only_read.is_set():
                    verbs |= dict.fromkeys(("remember", "claim", "assert_at", "retract"), 0)
                try:
                    getattr(self, *self.chance.choices(list(verbs), verbs.values()))()
                    self.outcomes["calls"] += 1
                except doxa.DoxaError as error:
                    self.outcomes[repr(error)] += 1

    def recall(self):
        self.kb.recall(self.chance.choice(self.corpus.questions), scope=self.scope)

    def context(self):
        self.kb.context(self.chance.choice(self.corpus.questions), scope=self.scope)

    def remember(self):
        self.kb.remember(self.chance.choice(self.corpus.turns)["text"], scope=self.scope)

    def claim(self):
        triple = {"subject": f"host {self.chance.randrange(20)}", "object": str(self.chance.randrange(999))}
        self.last = self.kb.claim(predicate="load", exclusive=True, scope=self.scope, **triple)

    def assert_at(self):
        path, text = f"/part/n{self.chance.randrange(10**6)}", f"It takes {self.chance.randrange(999)} ms"
        self.kb.assert_at(path, text, scope=self.scope)

    def retract(self):
        self.kb.retract(self.kb.remember("Never mind.", extract=False, scope=self.scope).id)

    def read(self):
        self.kb.why(self.last.id, as_of=self.chance.choice([None, self.last.revision]))


def _own_memory(process):
    """In MiB, less the pages of files that it has mapped, which the system can take back."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) >> 20


def run(data):
    corpus, stop, only_read, rows = Corpus(data), threading.Event(), threading.Event(), []
    with stack() as running, ThreadPoolExecutor(CLIENTS) as pool:
        parts = [psutil.Process(pid) for _, pid in running.status.pids]
        agents = [Agent(running.settings.home, corpus, number) for number in range(CLIENTS)]
        jobs = [pool.submit(agent.work, stop, only_read) for agent in agents]
        try:
            for minute in range(EVERY, WRITING + READING + 1, EVERY):
                time.sleep(60 * EVERY)
                if minute == WRITING:
                    only_read.set()
                calls = sum(agent.outcomes["calls"] for agent in agents)
                rows.append((minute, f"{calls:,}", *map(_own_memory, parts)))
        finally:
            stop.set()
        for job in jobs:
            job.result()
        with doxa.Client(home=running.settings.home, timeout=None) as kb:
            problems = [problem for audit in kb.check() for problem in audit.problems]
    errors = sum((agent.outcomes for agent in agents), Counter())
    del errors["calls"]
    table(f"{CLIENTS} clients", ["Minute", "Calls", "Service, MiB", "Neo4j, MiB"], rows)
    print(f"Errors: {dict(errors) or 'none'}. Found by `doxa check`: {problems or 'nothing'}.")
