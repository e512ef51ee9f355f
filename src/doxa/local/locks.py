"""Locks between processes. The system frees one when its holder dies, so none goes stale."""

import stat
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
    home = settings.home
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if home.stat().st_mode & stat.S_ISVTX:  # such as /tmp: closing it would shut others out
            raise FailedPrecondition(f"{home} is shared by all users. Set DOXA_HOME to a folder inside it.")
        home.chmod(0o700)
        with locked(home_lock_file(settings), "another start or stop of this home"):
            yield
    except OSError as error:
        raise FailedPrecondition(
            f"{error}. Check that DOXA_HOME and DOXA_CACHE are folders you can write to, with free space."
        ) from error


def home_lock_file(settings: Settings) -> Path:
    return settings.home / "stack.lock"
