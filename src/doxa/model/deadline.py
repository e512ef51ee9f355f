"""The deadline of the call that this thread is serving."""

import time
from contextvars import ContextVar

from doxa.model.errors import DeadlineExceeded

_expires: ContextVar[float | None] = ContextVar("expires", default=None)


def allow(seconds: float | None) -> None:
    _expires.set(None if seconds is None else time.monotonic() + seconds)


def remaining() -> float | None:
    """Seconds left, or None with no deadline. Raises once it has passed, so that no work follows."""
    expires = _expires.get()
    if expires is None:
        return None
    left = expires - time.monotonic()
    if left <= 0:
        raise DeadlineExceeded("The call ran out of time; give it a longer timeout.")
    return left
