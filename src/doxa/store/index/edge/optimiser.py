"""The child process that optimises a copy of the shard, and the handle by which its parent runs it."""

import multiprocessing
import multiprocessing.connection
import os
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Event

from doxa.store.index.edge import files
from doxa.store.index.edge.counts import TermCounts
from doxa.store.index.edge.journal import Journal
from doxa.store.index.edge.shard import Shard


@dataclass(frozen=True, slots=True)
class Optimised:
    offset: int  # how far the journal has been replayed
    cpu_seconds: float


def optimise(
    source: Path, copy: Path, generation: int, without_writes: AbstractContextManager[None], stop: Event
) -> Optimised:
    """Make an optimised copy of this generation's shard. Fails soon after `stop` is set."""
    command = [sys.executable, "-P", "-m", __name__, str(source), str(copy), str(generation)]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        # Leaving the block closes the child's input, which ends it. So does the death of this process.
        with Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=errors, process_group=0) as child:
            assert child.stdin and child.stdout
            if child.stdout.readline():
                with without_writes:
                    child.stdin.write(b"copy\n")
                    child.stdout.readline()
            while child.poll() is None and not stop.wait(0.02):
                pass
            if child.returncode == 0:
                offset, cpu_seconds = child.stdout.read().split()
                return Optimised(int(offset), float(cpu_seconds))
        errors.seek(0)
        cause = errors.read().strip().rpartition("\n")[2]
    raise ChildProcessError(f"the optimiser ended with status {child.returncode} {cause}".strip())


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
    files.warm(copy)
    print(offset, time.process_time())


def _main(source: Path, copy: Path, generation: int) -> int:
    print("ready", flush=True)
    if not sys.stdin.readline():
        return 1
    files.copy_changing(source, copy)  # at full priority, as writes wait for it
    print("copied", flush=True)

    os.nice(5)  # a quarter of a contested core; any less, and settling on a busy machine takes minutes
    # The worker holds its GIL for minutes, so it takes another process to notice that the parent is gone.
    worker = multiprocessing.get_context("fork").Process(target=_work, args=(source, copy, generation))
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
    sys.exit(_main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])))
