"""Keeps the search index following the change log."""

import threading
from contextlib import nullcontext, suppress

from doxa.model import memo
from doxa.model.deadline import Turns
from doxa.model.errors import DoxaError, Unavailable
from doxa.model.time import EPOCH
from doxa.services.finder import Finder
from doxa.store import changes
from doxa.store.graph import Graph
from doxa.store.index.protocol import Index

PAGE = 256  # revisions read and indexed at a time
ITEMS = 2_048  # of those revisions


class Indexer:
    def __init__(self, graph: Graph, index: Index, finder: Finder, *, shared: bool) -> None:
        """A `shared` index is written, and may be emptied, by other replicas too."""
        self._shared = shared
        self._graph = graph
        self._index = index
        self._finder = finder
        self._cursors: dict[str, int] = {}
        self._skips: dict[str, tuple[int, int, int]] = {}  # within a page of revisions
        self._turns = Turns()
        self._behind: dict[str, int] = {}
        self._news = threading.Condition()
        self._in_hand: tuple[str, int] | None = None
        self.failure: str | None = None  # of the last attempt in the background

    def backlog(self) -> int:
        """How many revisions are known of, and not yet indexed."""
        with self._news:
            wanted = dict([self._in_hand] if self._in_hand else []) | self._behind
        return sum(max(revision - self._cursors.get(project, 0), 0) for project, revision in wanted.items())

    def catch_up(self, project: str, revision: int) -> None:
        """Return once the index holds everything up to `revision`. Whoever needs that does the work."""
        if self._shared:
            self._cursors[project] = self._index.cursor(project)
        while self._cursors.get(project, 0) < revision:
            with self._turns.of(project):
                self._advance(project, revision)

    def keep_near(self, project: str, revision: int) -> None:
        """Hold a bulk writer back, so that a read never has more than a page or so to wait for."""
        # Its writes are stored and must be acknowledged, whatever has become of the index.
        with suppress(DoxaError):
            self.catch_up(project, revision - PAGE)

    def resume(self, project: str) -> None:
        """Pick up a project's backlog after a start."""
        cursor = self._index.cursor(project)  # first, as another replica may be moving both
        revision = self._graph.snapshot(project).confirm()
        if cursor > revision:
            # The graph was put back to an earlier copy, and the index remembers a future that never came.
            self._index.apply(project, [], {}, 0)
        self.wake(project, revision)

    def follow(self) -> None:
        """Notice what has been written through other replicas."""
        for project, revision in self._graph.at("", 0, EPOCH).rows("index/moved"):
            if revision > self._cursors.get(project, 0):
                self.wake(project, self._graph.snapshot(project).confirm())

    def wake(self, project: str, revision: int) -> None:
        with self._news:
            self._behind[project] = max(revision, self._behind.get(project, 0))
            self._news.notify()

    def work(self, patience: float) -> None:
        """Index one page of the project that has waited longest, or wait this long for there to be one."""
        with self._news:
            if not self._news.wait_for(lambda: self._behind, patience):
                return
            project = next(iter(self._behind))
            revision = self._behind.pop(project)
            self._in_hand = project, revision
        try:
            with self._turns.of(project):
                self._advance(project, revision)
            self.failure = None
        except Exception as error:
            self.failure = str(error) if isinstance(error, Unavailable) else type(error).__name__
            raise
        finally:
            if self._cursors.get(project, 0) < revision:
                self.wake(project, revision)

    def _advance(self, project: str, revision: int) -> None:
        if self._cursors.get(project, 0) >= revision:
            return
        with self._graph.indexing(project) if self._shared else nullcontext():
            self._take_page(project, revision)
            while self._shared and project in self._skips:
                self._take_page(project, revision)

    def _take_page(self, project: str, revision: int) -> None:
        cursor = self._index.cursor(project)  # another replica may have moved it
        start, end, skip = self._skips.pop(project, (-1, 0, 0))
        if cursor < revision:
            if start != cursor:
                end, skip = min(revision, cursor + PAGE), 0
            news = changes.since(self._graph.at(project, end, EPOCH), cursor, skip, ITEMS)
            if news.erased:
                self._index.forget(project, news.erased)
                memo.forget()
            self._index.apply(
                project, self._finder.points(news.added), news.lifetimes, cursor if news.more else end
            )
            if news.more:
                self._skips[project] = cursor, end, skip + ITEMS
            else:
                cursor = end
        self._cursors[project] = cursor
