"""Locks between processes. The system frees one when its holder dies, so none goes stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from doxa.local.console import say
from doxa.model.errors import FailedPrecondition
from doxa.settings import Settings


@contextmanager
def locked(path: Path, holder: str) -> Iterator[None]:
    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for {holder}...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def home_locked(settings: Settings) -> Iterator[None]:
    """Create the home, closed to other users, and be the only one to start or stop its processes."""
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.home.chmod(0o700)
    except OSError as error:
        raise FailedPrecondition(
            f"Cannot use {settings.home} as Doxa's home: {error.strerror}. Set DOXA_HOME to a folder you own."
        ) from error
    with locked(settings.home / "stack.lock", "another start or stop of this home"):
        yield
