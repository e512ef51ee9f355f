"""The deadline of the call that this thread is serving."""

import time
from contextvars import ContextVar

from doxa.model.errors import DeadlineExceeded

_WEEK = 7 * 86_400
_expires: ContextVar[float | None] = ContextVar("expires", default=None)


def allow(seconds: float | None) -> None:
    # gRPC reports a call with no deadline as having centuries left.
    _expires.set(None if seconds is None or seconds > _WEEK else time.monotonic() + seconds)


def remaining() -> float | None:
    """Seconds left, or None with no deadline. Raises once it has passed, so that no work follows."""
    expires = _expires.get()
    if expires is None:
        return None
    left = expires - time.monotonic()
    if left <= 0:
        raise DeadlineExceeded("The call ran out of time; give it a longer timeout.")
    return left
