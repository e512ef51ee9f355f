"""The two ways into a project: a snapshot to read, and a draft to write."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from functools import partial
from typing import Any

from cachetools import LRUCache

from doxa.model import deadline
from doxa.model.errors import DeadlineExceeded, InvalidArgument, Unavailable
from doxa.model.requests import AsOf
from doxa.model.setup import Setup
from doxa.model.time import EPOCH, Clock, from_micros, to_micros
from doxa.store import cypher, setups
from doxa.store.database import Database, timeout
from doxa.store.draft import Draft
from doxa.store.snapshot import Head, Reader, Snapshot, common
from doxa.store.staging import Staging
from doxa.store.transaction import Stale, Transaction

_EMPTY = Head(0, EPOCH)
_rehearsal: ContextVar[Transaction | None] = ContextVar("rehearsal", default=None)


class Graph:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self.clock = clock
        self._heads: LRUCache[str, Head] = LRUCache(100_000)
        self._guard = threading.Condition()
        self._turns = deadline.Turns()  # so that this process's writers do not spoil each other's guesses

    def snapshot(self, project: str, as_of: AsOf | None = None) -> Snapshot:
        with self._guard:
            head = self._heads.get(project, _EMPTY)
        moment = max(self.clock(), head.at)
        live = Snapshot(
            self._database, project, head.revision, moment, partial(self._pin, project), head.setup
        )
        if as_of and as_of.time:
            moment = min(as_of.time, moment)
            return self.at(project, self._revision_at(live, head, moment), moment)
        if as_of and as_of.revision is not None:
            if as_of.revision > head.revision and as_of.revision > live.confirm():
                raise InvalidArgument(
                    f"as_of is revision {as_of.revision}, but {project} is only at {live.revision}; "
                    "pass a revision that a write returned, or a time like 2026-03-02."
                )
            past = self.at(project, as_of.revision, EPOCH)
            past.moment = from_micros(next(iter(past.rows("log/time_of", past=as_of.revision)), 0))
            return past
        return live

    def at(self, project: str, revision: int, moment: datetime) -> Snapshot:
        """A snapshot at a revision that is known to have landed."""
        return Snapshot(self._database, project, revision, moment)

    @contextmanager
    def writing(self, project: str, keys: Sequence[str] = (), *, hopeful: bool = False) -> Iterator[Draft]:
        """One transaction. An exception leaves nothing behind; if `hopeful`, it may be `Stale`."""
        if shared := _rehearsal.get():
            draft = Draft(shared, project, self.clock)
            draft.rehearsal = True
            yield draft
            draft.flush()
            shared.head |= draft.head
            return
        with self._turns.of(project), self._database.session() as session:
            with self._guard:
                guess = self._heads.get(project) if hopeful else None
            transaction = Transaction(session, project, keys, guess)
            draft = Draft(transaction, project, self.clock)
            try:
                yield draft
            except Exception as error:
                # A refusal may rest on a state that has passed, or be that of a retry.
                if transaction.locked or isinstance(error, DeadlineExceeded | Unavailable):
                    raise
                raise Stale from error
            if not draft.dirty:
                return
            draft.commit()
            if draft.revision > draft.base:
                self._publish(project, Head(draft.revision, draft.at, draft.stored_setup, draft.hash))

    @contextmanager
    def rehearsing(self, project: str) -> Iterator[None]:
        """All that this thread writes meanwhile goes in one transaction, which is then rolled back."""
        with self._turns.of(project), self._database.session() as session:
            token = _rehearsal.set(Transaction(session, project, (), None))
            try:
                yield
            finally:
                _rehearsal.reset(token)

    def reader(self, project: str) -> Reader:
        """The project as it is now, with what a rehearsal has written so far."""
        if shared := _rehearsal.get():
            return Draft(shared, project, self.clock)
        snapshot = self.snapshot(project)
        snapshot.confirm()
        return snapshot

    def setup(self, project: str) -> Setup:
        snapshot = self.snapshot(project)
        snapshot.confirm()
        return setups.parse(snapshot.setup)

    def run(self, project: str, name: str, **parameters: Any) -> Any:
        """A write that takes no revision, in a transaction of its own. Returns its one value."""
        record = self._database.one(cypher.query(name), common(project, 0, None) | parameters)
        return record[0] if record else None

    def await_write(self, project: str, revision: int, seconds: float) -> None:
        """Wait until this process has seen a later revision, or for this long."""
        with self._guard:
            self._guard.wait_for(lambda: self._heads.get(project, _EMPTY).revision > revision, seconds)

    @contextmanager
    def importing(self, project: str) -> Iterator[Draft]:
        """The first write of a project, however large. No read sees any of it until all is stored."""
        with self._turns.of(project), self._database.session() as session:
            staging = Staging(session, project)
            try:
                draft = Draft(staging, project, self.clock)
                yield draft
                draft.commit()
            except Exception:
                deadline.allow(None)
                with suppress(Exception):  # the next import will try again
                    staging.purge(release=True)
                raise
            self._publish(project, Head(draft.revision, draft.at, draft.stored_setup, draft.hash))

    @contextmanager
    def indexing(self, project: str) -> Iterator[None]:
        """Keeps other replicas from indexing the project meanwhile."""
        with self._database.session() as session, session.begin_transaction(timeout=timeout()) as transaction:
            transaction.run(cypher.query("index/lock"), cypher.packed({"project": project})).consume()
            yield
            transaction.rollback()

    def due(self) -> list[str]:
        """The projects in which a value that was dated ahead has begun."""
        record = self._database.one(cypher.query("log/due"), {"time": to_micros(self.clock())})
        return list(record[0]) if record else []

    def ping(self) -> None:
        self._database.one(cypher.query("log/ping"), {})

    def _pin(self, project: str) -> Head:
        # Neo4j shows a commit piece by piece, so the revision may appear before its nodes. The session's
        # second transaction waits for all that its first could have seen.
        with self._database.session() as session:
            record = session.run(cypher.query("log/head"), cypher.packed({"project": project})).single()
            if record is None:
                return _EMPTY
            session.run(cypher.query("log/ping")).consume()
        head = Head(
            record[0]["revision"], from_micros(record[0]["at"]), record[0]["setup"], record[0]["hash"]
        )
        self._publish(project, head)
        return head

    def _publish(self, project: str, head: Head) -> None:
        with self._guard:
            if head.revision > self._heads.get(project, _EMPTY).revision:
                self._heads[project] = head
                self._guard.notify_all()

    def _revision_at(self, live: Snapshot, known: Head, moment: datetime) -> int:
        time = to_micros(moment)
        newest = known.revision
        if moment > known.at:
            # A write still in progress may carry an earlier time than this one.
            sealed = self._database.one(cypher.query("log/seal"), {"project": live.project, "time": time})
            newest = sealed[0] if sealed else 0
        return int(next(iter(self.at(live.project, newest, moment).rows("log/at_time", time=time)), 0))
