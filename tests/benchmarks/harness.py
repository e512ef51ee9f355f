"""What the benchmarks share: a real stack, the data, a stopwatch and a table."""

import json
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j

import doxa
from doxa import local
from doxa.settings import Settings
from tests.service import new_project


class Stack:
    def __init__(self, settings, status):
        self.settings, self.status = settings, status

    def client(self):
        return doxa.Client(new_project(), home=self.settings.home, timeout=None)


@contextmanager
def stack(**options):
    """Doxa as `doxa up` starts it, in a new home."""
    with tempfile.TemporaryDirectory(prefix="doxa-benchmark-") as home:
        settings = Settings(home=Path(home), **options)
        try:
            yield Stack(settings, local.up(settings))
        finally:
            local.down(settings)


def driver(doxa):
    return neo4j.GraphDatabase.driver(doxa.status.neo4j_uri, auth=("neo4j", doxa.settings.secret("neo4j")))


def records(data, name):
    with (data / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def timed(call, *arguments, **options):
    """The call's result, and its milliseconds."""
    start = time.perf_counter()
    result = call(*arguments, **options)
    return result, (time.perf_counter() - start) * 1000


def share(flags):
    return f"{statistics.mean(map(float, flags)):.1%}"


def table(title, headings, rows):
    """Prints Markdown, as the figures stand in the manual."""
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print(
            "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )
    print(flush=True)
