"""The child process that optimises a copy of the shard, and the handle by which its parent runs it."""

import multiprocessing
import multiprocessing.connection
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from doxa.store.index.edge import files
from doxa.store.index.edge.counts import TermCounts
from doxa.store.index.edge.journal import Journal
from doxa.store.index.edge.shard import Shard


@dataclass(frozen=True, slots=True)
class Optimised:
    offset: int  # how far the journal has been replayed
    cpu_seconds: float


def optimise(source: Path, copy: Path, generation: int, stop: Event) -> Optimised:
    """Complete the copy of this generation's shard, and optimise it. Fails soon after `stop` is set."""
    command = [sys.executable, "-P", "-m", __name__, str(source), str(copy), str(generation)]
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        # Leaving the block closes the child's input, which ends it.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output) as child:
            while child.poll() is None and not stop.wait(0.02):
                pass
        output.seek(0)
        last_line = output.read().strip().rpartition("\n")[2]
    if child.returncode != 0:
        raise ChildProcessError(f"the optimiser ended with status {child.returncode}: {last_line}")
    offset, cpu_seconds = last_line.split()
    return Optimised(int(offset), float(cpu_seconds))


def _work(source: Path, copy: Path, generation: int) -> None:
    files.copy_sealed(source, copy)
    shard = Shard(copy)
    counts = TermCounts(copy)
    counts.add(shard.stored_since(generation))
    counts.save()
    shard.optimize()
    offset = Journal(copy).replay(shard, 0)
    shard.close()
    files.sync_tree(copy)
    print(offset, time.process_time())


def _supervise(source: str, copy: str, generation: str) -> int:
    """The worker holds its GIL for minutes, so it takes another process to notice that the parent is gone."""
    os.nice(10)
    worker = multiprocessing.get_context("fork").Process(
        target=_work, args=(Path(source), Path(copy), int(generation))
    )
    worker.start()
    try:
        ended = multiprocessing.connection.wait([worker.sentinel, sys.stdin.fileno()])
        if worker.sentinel in ended:
            worker.join()
    finally:
        worker.kill()
        worker.join()
    return abs(worker.exitcode or 0)


if __name__ == "__main__":
    sys.exit(_supervise(*sys.argv[1:]))
