"""The durable queue of background work: an entry for each transition and target, safe to run twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from doxa.model.caller import Caller
from doxa.model.enums import Tier
from doxa.model.results import Item
from doxa.model.time import EPOCH, Clock, to_micros
from doxa.store import cypher, names, rows
from doxa.store.database import Database
from doxa.store.draft import Draft
from doxa.store.snapshot import common

DELAY = timedelta(seconds=2)  # lets a burst of writes end before its background work begins
LEASE = timedelta(minutes=1)
TRIES = 3
PAUSE = 10_000_000  # microseconds before another try, for each failure so far

EXTRACT, LINK = "T1", "link"


class Overtaken(Exception):
    """A task was done by another replica, or its target retired, while this one worked on it."""


@dataclass(frozen=True, slots=True)
class Task:
    uid: str
    target: Item
    caller: Caller  # whose write queued it
    leased_until: int


def enqueue(draft: Draft, transition: str, target: str, caller: Caller) -> None:
    draft.put(
        "tasks",
        draft.uid(f"{transition}/{target}"),
        lane=draft.uid(transition),
        seq=draft.revision,
        ready=to_micros(draft.at + DELAY),
        failures=0,
        target=target,
        author=caller.name,
        tier=caller.tier.value,
    )


def finish(draft: Draft, tasks: list[Task]) -> None:
    """Remove the tasks, with the write that stores their results."""
    if draft.run("queue/finish", uids=[task.uid for task in tasks]) < len(tasks):
        raise Overtaken


class Queue:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def ripe(self) -> Iterator[str]:
        """The projects that have work ready, once for each kind of it."""
        after = ""
        while True:
            record = self._database.one(
                cypher.read_query("queue/head"), common("", 0, EPOCH) | {"after": after}
            )
            if not (record and record[1]):
                return
            (head,) = record[1]
            after = head["lane"]
            if head["ready"] <= to_micros(self._clock()):
                yield head["project"]

    def lease(self, project: str, transition: str, limit: int, up_to: int | None) -> list[Task]:
        now = self._clock()
        times = {"time": to_micros(now), "until": to_micros(now + LEASE)}
        wanted = {"lane": names.prefix(project) + transition, "limit": limit, "up_to": up_to}
        record = self._database.one(cypher.query("queue/lease"), common(project, 0, now) | times | wanted)
        leased = []
        for row in record[0] if record else ():
            task = row["task"]
            caller = Caller(project, task["author"], Tier(task["tier"]))
            leased.append(Task(task["uid"], rows.item_from(row, None), caller, times["until"]))
        return leased

    def release(self, tasks: list[Task]) -> None:
        times = {"leased": tasks[0].leased_until, "time": to_micros(self._clock())}
        self._database.one(cypher.query("queue/release"), {"uids": [task.uid for task in tasks], **times})

    def fail(self, tasks: list[Task], error: Exception) -> None:
        # Only the error's type: its message might quote the user's text.
        failure = {
            "error": type(error).__name__,
            "tries": TRIES,
            "pause": PAUSE,
            "time": to_micros(self._clock()),
        }
        self._database.one(cypher.query("queue/fail"), {"uids": [task.uid for task in tasks], **failure})
