"""Finds, starts and stops background processes.

A home's processes are recognised by how they were started, not by a stored pid. So a pid that is stale, or
now a stranger's, is never signalled, and a start that is killed halfway loses track of nothing.
"""

import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from tenacity import (
    RetryError,
    Retrying,
    retry_if_exception,
    retry_if_result,
    stop_after_attempt,
    stop_after_delay,
    wait_fixed,
)

from doxa.model.errors import Unavailable

STOP_SECONDS = 60


class Exited(Unavailable):
    """A process ended while it was needed. If `transient`, launching it again is likely to work."""

    def __init__(self, message: str, *, transient: bool) -> None:
        super().__init__(message)
        self.transient = transient


# Calls a function that launches processes and waits for them.
relaunching = Retrying(
    retry=retry_if_exception(lambda error: isinstance(error, Exited) and error.transient),
    stop=stop_after_attempt(3),
    reraise=True,
)


def find(matches: Callable[[psutil.Process], bool]) -> psutil.Process | None:
    """This user's oldest process that matches: its forks, if any, look the same but are younger."""
    user = psutil.Process().uids().real
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.uids().real == user and matches(process):
                found.append(process)
    return min(found, key=psutil.Process.create_time, default=None)


def spawn(command: Sequence[str], *, env: Mapping[str, str], cwd: Path, log: Path) -> psutil.Process:
    """Start a process that shares no terminal or pipe with this one. The last log is kept as `.1`."""
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        log.replace(log.with_name(f"{log.name}.1"))
    with log.open("ab") as output:
        child = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            umask=0o077,
        )
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie in a long-lived caller
    return process


def alive(process: psutil.Process) -> bool:
    try:
        # A process shows as a zombie while its last threads still hold its ports and locks.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def stop(process: psutil.Process) -> None:
    """Ask the process to end, and kill it if it does not."""
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        process.resume()  # a suspended process would not see the request
        if not wait_until(lambda: not alive(process), STOP_SECONDS):
            process.kill()
            if not wait_until(lambda: not alive(process), STOP_SECONDS):
                raise Unavailable(f"Process {process.pid} survived SIGKILL. Check for a disk that hangs.")


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    polling = Retrying(
        retry=retry_if_result(lambda met: not met), wait=wait_fixed(0.05), stop=stop_after_delay(seconds)
    )
    try:
        return polling(condition)
    except RetryError:
        return False


def log_lines(log: Path) -> list[str]:
    try:
        return [line for line in log.read_text("utf-8", "replace").splitlines() if line.strip()]
    except FileNotFoundError:
        return []
