"""A process to be killed. Revision r adds point r, retires point r - 20 if r is even, and is then printed.

With the name of a step of upkeep, it kills itself on reaching that step.
"""

import itertools
import os
import pkgutil
import signal
import sys
import time
from pathlib import Path

from doxa.model.search import Lifetime
from doxa.store.index.edge.engine import EdgeEngine
from doxa.store.index.qdrant import QdrantIndex
from tests.index.samples import IDENTITY, numbered


def die_at(step: str) -> None:
    owner, _, name = step.rpartition(".")
    setattr(pkgutil.resolve_name(owner), name, lambda *args: os.kill(os.getpid(), signal.SIGKILL))


if __name__ == "__main__":
    index = QdrantIndex(EdgeEngine(Path(sys.argv[1]), IDENTITY, longest_tail=50))
    for step in sys.argv[2:]:
        die_at(step)
    for revision in itertools.count(index.cursor("p") + 1):
        retired = {} if revision % 2 else {str(revision - 20): Lifetime(1, until=revision)}
        index.apply("p", [numbered(revision)], retired, revision)
        print(revision, flush=True)
        time.sleep(0.004)  # leaves the optimiser, which runs at low priority, a share of a busy machine
