"""Runs queued work. A transition stores its results and finishes its tasks in one transaction."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import takewhile

from doxa.model.errors import DeadlineExceeded, Unavailable
from doxa.store.queue import Overtaken, Queue, Task

log = logging.getLogger(__name__)

BATCH = 32  # tasks in one transaction


class Transitions:
    def __init__(self, queue: Queue, work: Mapping[str, Callable[[list[Task]], None]]) -> None:
        self._queue = queue
        self._work = work
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def step(self, project: str, *, impatient: bool) -> bool:
        """Run a batch of the project's oldest tasks, and say whether there was one."""
        with self._locks[project]:
            for transition, work in self._work.items():
                if leased := self._queue.lease(project, transition, BATCH, impatient=impatient):
                    self._run(work, list(takewhile(lambda task: task.caller == leased[0].caller, leased)))
                    return True
        return False

    def _run(self, work: Callable[[list[Task]], None], tasks: list[Task]) -> None:
        try:
            work(tasks)
        except Overtaken:
            pass  # what is left of them is leased again
        except (Unavailable, DeadlineExceeded):
            raise
        except Exception as error:
            log.exception("Background work failed for %s", ", ".join(task.uid for task in tasks))
            self._queue.fail(tasks, error)
