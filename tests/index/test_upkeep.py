"""When upkeep runs."""

import threading
from contextlib import closing

from doxa.store.index.edge.upkeep import Upkeep


def test_steady_writing_gets_rests_between_runs_unless_someone_settles():
    runs = threading.Semaphore(0)

    def an_hour_of_work(stop):
        runs.release()
        return 3600.0

    with closing(Upkeep(due=lambda: True, run=an_hour_of_work)) as upkeep:
        assert runs.acquire(timeout=30)
        upkeep.wake()
        assert not runs.acquire(timeout=0.1)
        upkeep.settle(30)
        assert runs.acquire(blocking=False)
        assert not runs.acquire(timeout=0.1)
