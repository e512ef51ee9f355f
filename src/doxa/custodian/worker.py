"""The background threads. They only schedule: the work is the same as a call's."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from doxa.model import deadline
from doxa.model.caller import Caller, authenticated
from doxa.model.enums import Duty, PassStatus
from doxa.model.errors import DoxaError, FailedPrecondition, Unavailable
from doxa.model.time import EPOCH, to_micros
from doxa.model.upkeep_requests import Reconcile, Rehearsable
from doxa.services import timeline
from doxa.services.composition import Composition
from doxa.services.erasure import Eraser
from doxa.services.indexer import Indexer
from doxa.services.reconciliation import Reconciler
from doxa.services.transitions import USUAL, Run, Transitions
from doxa.services.warmth import Warmth
from doxa.services.writer import Writer
from doxa.store import queue
from doxa.store.draft import CHORES
from doxa.store.graph import Graph
from doxa.store.index.protocol import Index

log = logging.getLogger(__name__)

PERIOD = 1.0  # seconds between looks for work, and before another try after a failure
REST = 4  # while calls come in, queued work rests this many times as long as it worked
LONGEST_REST = 10.0  # seconds; work that took longer was waiting for a model or a chain
HEAT_PERIOD, FOLLOW_PERIOD, CHORE_PERIOD = 5.0, 30.0, 60.0  # seconds
NAME = "custodian"


@dataclass
class Custodian:
    graph: Graph
    indexer: Indexer
    index: Index
    writer: Writer
    transitions: Transitions
    composition: Composition
    warmth: Warmth
    reconciler: Reconciler
    eraser: Eraser
    _last_call: float = 0.0
    _runs: dict[str, Run] = field(default_factory=dict)  # a pass lasts until its project's queue is idle
    _stopping: threading.Event = field(default_factory=threading.Event)
    _threads: list[threading.Thread] = field(default_factory=list)

    def start(self) -> None:
        duties: dict[str, tuple[Callable[[], object], float]] = {
            "index": (lambda: self.indexer.work(PERIOD), 0),
            "follow": (self.indexer.follow, FOLLOW_PERIOD),
            "timeline": (self._lapse, PERIOD),
            "queue": (self._drain, PERIOD),
            "usd": (self._refresh, PERIOD),
            "heat": (self.warmth.store, HEAT_PERIOD),
            "chores": (self.chores, CHORE_PERIOD),
        }
        self._threads = [
            threading.Thread(target=self._repeat, args=duty, name=name) for name, duty in duties.items()
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        self._stopping.clear()
        with suppress(DoxaError):
            self.warmth.store()
            for run in self._runs.values():
                self.transitions.end(run, PassStatus.CANCELLED)

    def notice_call(self) -> None:
        self._last_call = time.monotonic()

    def settle(self, caller: Caller) -> int:
        """Finish the project's background work, and return the revision that it has reached."""
        project, graph = caller.project, self.graph
        authenticated.set(None)  # the work is not this caller's, who only waits for it
        if project in graph.due():
            timeline.lapse_due(self.writer, project)
        if queue.waiting(graph.reader(project), USUAL, graph.clock()):
            if graph.setup(project).policy.paused:
                raise FailedPrecondition(f"{project} is paused with work waiting; resume it, or run a pass.")
            with self.transitions.running(caller) as run:
                self.transitions.drain(run, USUAL)
        revision = graph.snapshot(project).confirm()
        self.indexer.catch_up(project, revision)
        self.index.settle(deadline.remaining())
        self.warmth.spread(project)
        with suppress(FailedPrecondition):  # the background thread logs it
            self.composition.refresh(project)
        return revision

    def chores(self) -> None:
        """Reconcile each project that has changed, six hours later, and erase by age where that is wanted."""
        self.warmth.spread()
        for project in self.graph.at("", 0, EPOCH).rows("queue/chores", time=to_micros(self.graph.clock())):
            if not (self._stopping.is_set() or self.graph.setup(project).policy.paused):
                self._attempt(partial(self._look_after, project))

    def _look_after(self, project: str) -> None:
        caller, retention = Caller(project, NAME), self.graph.setup(project).policy.retention
        revision = self.graph.reader(project).revision
        self.reconciler.reconcile(caller, Reconcile(), scheduled=True)
        if retention:
            self.eraser.expire(caller, Rehearsable())
        later = to_micros(self.graph.clock() + CHORES)
        self.graph.run(project, "queue/schedule", time=later, seen=None if retention else revision)

    def _exists(self, project: str) -> bool:
        """One that is being imported or restored has nodes already, and no revision."""
        return bool(self.graph.snapshot(project).revision or self.graph.reader(project).revision)

    def _lapse(self) -> None:
        for project in filter(self._exists, self.graph.due()):
            timeline.lapse_due(self.writer, project)

    def _drain(self) -> None:
        worked = {""}
        while worked and not self._stopping.is_set():
            worked = {project for project, duty in self._ripe() if self._step(project, duty)}
            for project in self._runs.keys() - worked:
                self.transitions.end(self._runs.pop(project), PassStatus.COMPLETED)

    def _ripe(self) -> Iterator[tuple[str, Duty]]:
        for project, duty in queue.ripe(self.graph.at("", 0, EPOCH), self.graph.clock()):
            # An erasure that has begun is finished, whatever else is paused.
            if (
                not self._stopping.is_set()
                and self._exists(project)
                and (duty == Duty.ERASE or not self.graph.setup(project).policy.paused)
            ):
                yield project, duty

    def _step(self, project: str, duty: Duty) -> bool:
        if self.transitions.busy(project):  # a caller is at its queue, and other projects need not wait
            return False
        start = time.monotonic()
        run = self._runs.get(project) or self._runs.setdefault(
            project, Run(Caller(project, NAME), self.graph.clock())
        )
        worked = self.transitions.batch(run, duty, None)
        if self._last_call > start - PERIOD:
            self._stopping.wait(min(REST * (time.monotonic() - start), LONGEST_REST))
        return worked

    def _refresh(self) -> None:
        start = time.monotonic()
        for project in self.composition.exported():
            self.composition.refresh(project)
        self._stopping.wait(REST * (time.monotonic() - start))

    def _repeat(self, duty: Callable[[], object], period: float) -> None:
        while not self._stopping.wait(period):
            self._attempt(duty)

    def _attempt(self, duty: Callable[[], object]) -> None:
        try:
            duty()
        except Exception as error:
            outage = isinstance(error, Unavailable)  # any other message may quote a user
            log.warning(
                "Background work will be tried again. %s", error if outage else "", exc_info=not outage
            )
            self._stopping.wait(PERIOD)
