"""The change log as a stream of events: those that were stored, and those that each change implies."""

import heapq
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from doxa.model import limits
from doxa.model.audit import News
from doxa.model.caller import Caller, authenticated
from doxa.model.digest import digest
from doxa.model.enums import LAYERS, EventType, Layer, Status
from doxa.model.errors import InvalidArgument, ResourceExhausted
from doxa.model.reports import Event
from doxa.model.scope import from_pairs
from doxa.model.stage_requests import ListEvents
from doxa.model.time import from_micros
from doxa.model.upkeep_requests import Feed
from doxa.services import history, sight
from doxa.store import names
from doxa.store.database import Row
from doxa.store.graph import Graph

_WINDOW = 500  # revisions read for one reply
_POLL = 1.0  # seconds; a write through another replica is noticed this late at most
_watchers: Counter[tuple[str, str | None]] = Counter()  # by project and token
_guard = threading.Lock()


def _end_of(revision: int) -> int:
    return (revision + 1) * names.SEQ_STEP - 1


def poll(graph: Graph, caller: Caller, request: Feed) -> News:
    live, cursor = graph.snapshot(caller.project, request.view.as_of), request.cursor or 0
    newest, first = live.confirm(), (cursor + 1) // names.SEQ_STEP
    if cursor > _end_of(newest):
        raise InvalidArgument(f"The cursor is past the end of {caller.project}; pass one that its feed gave.")
    snapshot = graph.at(caller.project, min(newest, first + _WINDOW), live.moment)
    changes = snapshot.rows("events/changes", first=first, scopes=sight.scopes_of(live, request.view))
    wanted = request.event_type or list(EventType)
    implied = (
        each
        for row in changes
        for each in _implied(row)
        if each.cursor > cursor and each.event_type in wanted
    )
    listing = ListEvents(view=request.view, event_type=request.event_type, page_size=request.limit)
    stored = (event for _, event in history.matching(snapshot, listing, cursor))
    events = list(islice(heapq.merge(stored, implied, key=lambda each: each.cursor), request.limit))
    cursor = events[-1].cursor if len(events) == request.limit else _end_of(snapshot.revision)
    return News(events=events, cursor=cursor, more=cursor < _end_of(newest))


def _implied(change: Row) -> Iterator[Event]:
    layer, id = LAYERS.get(change["kind"]), change["id"]
    happened = [(EventType.BELIEF_SUPERSEDED, each, {"by": id}) for each in change["superseded"] or ()]
    if change["pairs"] is None:  # it has been erased
        return
    if layer in (Layer.MEMORY, Layer.KNOWLEDGE, Layer.WISDOM):
        stored = EventType.BELIEF_UPDATED if layer == Layer.WISDOM else EventType.MEMORY_STORED
        type = EventType.MEMORY_RETRACTED if change["status"] == Status.RETRACTED else stored
        happened.insert(0, (type, id, {"kind": change["kind"], "verb": change["verb"]}))
    happened.append((EventType.CHECKPOINT_CREATED, str(change["revision"]), {"hash": change["hash"]}))
    for cursor, (type, target, detail) in enumerate(
        happened, _end_of(change["revision"]) - len(happened) + 1
    ):
        yield Event(
            id=f"evt_{digest(change['hash'], cursor)[:12]}",
            event_type=type,
            timestamp=from_micros(change["at"]),
            actor=change["actor"],
            target_id=target,
            revision=change["revision"],
            scope=from_pairs(change["pairs"]),
            detail=detail,
            cursor=cursor,
        )


def watch(graph: Graph, caller: Caller, request: Feed) -> Iterator[News]:
    """Each listener reads the log at its own pace, so none holds up a write. Quiet spells come too."""
    if request.view.as_of:
        raise InvalidArgument("The past has no news; leave out as_of, and give a cursor to start from.")
    with _counted((caller.project, authenticated.get())):
        cursor = _end_of(graph.reader(caller.project).revision) if request.cursor is None else request.cursor
        while True:
            news = poll(graph, caller, request.model_copy(update={"cursor": cursor}))
            yield news
            cursor = news.cursor
            if not news.more:
                graph.await_write(caller.project, cursor // names.SEQ_STEP, _POLL)


@contextmanager
def _counted(watcher: tuple[str, str | None]) -> Iterator[None]:
    with _guard:
        if _watchers[watcher] >= limits.WATCHERS or _watchers.total() >= limits.ALL_WATCHERS:
            raise ResourceExhausted("Too many streams are open already; close one, or poll with feed.")
        _watchers[watcher] += 1
    try:
        yield
    finally:
        with _guard:
            _watchers[watcher] -= 1
            if not _watchers[watcher]:
                del _watchers[watcher]
