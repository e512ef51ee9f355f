"""Keeps one token, or one project, from taking all of the service."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from doxa.model import deadline, limits
from doxa.model.admin import Token
from doxa.model.errors import Busy

RECEIVING = 8  # of one token's messages are read at once, as each may be of the largest size
SLOW = 1.0  # seconds, after which one that is still coming makes way for the next


class Throttle:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._second = 0
        self._calls: Counter[str] = Counter()  # in that second, by token
        self._present: Counter[str] = Counter()  # running or waiting, by project
        self._held: Counter[str] = Counter()  # their bytes
        self._receiving: defaultdict[str, dict[object, float]] = defaultdict(dict)  # since when, by token
        self._received = threading.Condition()
        self._slots: dict[str, dict[str, threading.Semaphore]] = {}  # by project and lane

    def count(self, token: Token) -> None:
        if token.rate:
            with self._guard:
                if (second := int(time.monotonic())) != self._second:
                    self._second, self._calls = second, Counter()
                self._calls[token.name] += 1
                if self._calls[token.name] > token.rate:
                    raise Busy(f"The token is over its {token.rate:,} calls a second; try again shortly.")

    @contextmanager
    def receiving(self, token: Token) -> Iterator[None]:
        turn = object()
        with self._received:
            turns = self._receiving[token.name]
            while len(turns) >= RECEIVING:
                oldest = next(iter(turns))
                if (left := turns[oldest] + SLOW - time.monotonic()) > 0:
                    self._received.wait(left)
                else:
                    del turns[oldest]
            turns[turn] = time.monotonic()
        try:
            yield
        finally:
            with self._received:
                turns.pop(turn, None)
                self._received.notify_all()

    @contextmanager
    def slot(self, project: str, lane: str, size: int) -> Iterator[None]:
        """Calls in one lane do not wait for those in another."""
        with self._guard:
            if self._held[project] + size > limits.HELD:
                raise Busy(f"The project has {self._held[project] >> 20} MiB in hand; try again shortly.")
            if self._present[project] >= limits.RUNNING + limits.WAITING:
                raise Busy(f"The project has {self._present[project]} calls in hand; try again shortly.")
            self._present[project] += 1
            self._held[project] += size
            lanes = self._slots.setdefault(project, {})
            slots = lanes.get(lane) or lanes.setdefault(lane, threading.Semaphore(limits.RUNNING))
        try:
            while not slots.acquire(timeout=deadline.remaining()):
                pass
            try:
                yield
            finally:
                slots.release()
        finally:
            with self._guard:
                self._present[project] -= 1
                self._held[project] -= size
                if not self._present[project]:
                    del self._present[project], self._held[project], self._slots[project]
