"""Decides when upkeep runs, and runs it on a thread of its own."""

import logging
import threading
from collections.abc import Callable

from doxa.model.errors import DeadlineExceeded, Unavailable

_log = logging.getLogger(__name__)

_REST = 4  # seconds of rest for each second of CPU, so steady writing costs at most a fifth of a core
_REST_AFTER_FAILURE = 60


class Upkeep:
    """`run` returns the CPU seconds that it took, and gives up soon after the event it is passed is set."""

    def __init__(self, due: Callable[[], bool], run: Callable[[threading.Event], float]) -> None:
        self._due = due
        self._run = run
        self._stop = threading.Event()
        self._changed = threading.Condition()
        self._begun = self._ended = self._awaited = 0  # runs, counted from 1
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._loop, name="index-upkeep", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        if self._due():
            with self._changed:
                self._changed.notify_all()

    def settle(self, timeout: float | None) -> None:
        """Cut the rest short. Waits for one whole run at most, so that steady writing cannot hold it up."""
        with self._changed:
            ended, self._awaited = self._ended, self._begun + 1
            awaited = self._awaited
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._ended >= awaited or self._is_idle(), timeout):
                raise DeadlineExceeded(
                    "The search index is still being optimised. Searches work meanwhile; "
                    "to wait for the end, settle again with a longer timeout."
                )
            if self._ended > ended and self._failure:
                raise Unavailable(
                    f"The search index could not be optimised: {self._failure}. Searches still work, "
                    "more slowly. Check that the disk has room for a second copy of the index."
                ) from self._failure
            if self._is_idle():
                self._awaited = self._begun

    def close(self) -> None:
        with self._changed:
            self._stop.set()
            self._changed.notify_all()
        self._thread.join()

    def _is_idle(self) -> bool:
        return self._stop.is_set() or (self._begun == self._ended and not self._due())

    def _loop(self) -> None:
        rest = 0.0
        while self._begin(rest):
            failure = None
            try:
                rest = _REST * self._run(self._stop)
            except Exception as error:
                if self._stop.is_set():
                    return
                _log.exception("The search index could not be optimised; trying again later")
                failure, rest = error, _REST_AFTER_FAILURE
            with self._changed:
                self._ended, self._failure = self._begun, failure
                self._changed.notify_all()

    def _begin(self, rest: float) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: self._stop.is_set() or (self._awaited > self._begun and self._due()), rest
            )
            self._changed.wait_for(lambda: self._stop.is_set() or self._due())
            self._begun += 1
            return not self._stop.is_set()
