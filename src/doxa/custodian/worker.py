"""The background thread. It only schedules: the work is the same as a call's."""

import logging
import threading
import time

from doxa.model import deadline
from doxa.model.errors import DoxaError
from doxa.services import timeline
from doxa.services.indexer import Indexer
from doxa.store.graph import Graph
from doxa.store.index.protocol import Index

log = logging.getLogger(__name__)

PERIOD = 1.0  # seconds between looks for values whose day has come, and before another try after a failure


class Custodian:
    def __init__(self, graph: Graph, indexer: Indexer, index: Index) -> None:
        self._graph = graph
        self._indexer = indexer
        self._index = index
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="custodian", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def settle(self, project: str) -> int:
        """Finish the project's background work, and return the revision that it has reached."""
        if project in self._graph.due():
            timeline.lapse_due(self._graph, self._indexer, project)
        revision = self._graph.snapshot(project).confirm()
        self._indexer.catch_up(project, revision)
        self._index.settle(deadline.remaining())
        return revision

    def _run(self) -> None:
        next_look = 0.0
        while not self._stopping.is_set():
            try:
                self._indexer.work(PERIOD)
            except Exception as error:
                self._failed(error)
            if time.monotonic() >= next_look:
                next_look = time.monotonic() + PERIOD
                try:
                    for project in self._graph.due():
                        timeline.lapse_due(self._graph, self._indexer, project)
                except Exception as error:
                    self._failed(error)

    def _failed(self, error: Exception) -> None:
        log.warning(
            "Background work will be tried again: %s", error, exc_info=not isinstance(error, DoxaError)
        )
        self._stopping.wait(PERIOD)
