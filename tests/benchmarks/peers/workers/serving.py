"""What the workers share: the loop that answers the benchmark, and how a turn is put to a peer."""

import json
import os
import sys
import time
from contextlib import ExitStack
from datetime import UTC, datetime


def serve(start):
    """`start(resources, **options)` returns the peer, whose methods are the verbs. Ends with the input."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints goes to the log
    with ExitStack() as resources:
        for line in sys.stdin:
            verb, *arguments = json.loads(line)
            began = time.perf_counter()
            if verb == "start":
                peer, result = start(resources, **arguments[0]), None
            else:
                result = getattr(peer, verb)(*arguments)
            took = (time.perf_counter() - began) * 1000
            print(json.dumps([result, took]), file=replies, flush=True)


class Worker:
    """A peer has `store(space, turns)` and `search(space, question)`. These two are not timed."""

    def open(self, space):
        """Before a space's first turn."""

    def prepare(self):
        """Between storing and searching."""


def said_at(turn):
    return datetime.fromisoformat(turn["at"]).replace(tzinfo=UTC)


def spoken(turn):
    return f"{turn['speaker']}: {turn['text']}"


def dated(turn):
    """For a peer whose search reads only the text, with the date written as questions write it."""
    at = said_at(turn)
    return f"{spoken(turn)} ({at.day} {at:%B %Y})"
