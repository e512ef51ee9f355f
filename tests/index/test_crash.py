"""The embedded index after kill -9: it holds all that its cursor claims, and all that it acknowledged."""

import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from doxa.model.search import Where
from doxa.store.index.edge.engine import EdgeEngine
from doxa.store.index.qdrant import QdrantIndex
from tests.index.samples import EVERYTHING, IDENTITY, keyword_scores, numbered, scores, vector


@pytest.fixture
def start_writer(tmp_path):
    writers = []

    def start(*steps):
        command = [sys.executable, "-m", "tests.index.writer", str(tmp_path), *steps]
        writers.append(subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE))
        return writers[-1]

    yield start
    for writer in writers:
        writer.kill()
        writer.wait()


def check_recovery(folder, writer, acknowledged=0):
    acknowledged = max([acknowledged, *map(int, writer.stdout.read().split())])
    assert writer.wait() == -signal.SIGKILL
    with closing(QdrantIndex(EdgeEngine(folder, IDENTITY, longest_tail=10**6))) as index:
        cursor = index.cursor("p")
        assert acknowledged <= cursor <= acknowledged + 1
        stored = sorted(int(hit.id) for hit in index.nearest(EVERYTHING, vector(0), 10**5))
        assert stored in (list(range(1, cursor + 1)), list(range(1, cursor + 2)))
        live = {int(hit.id) for hit in index.nearest(Where("p", None, cursor), vector(0), 10**5)}
        assert live == {n for n in stored if n % 2 or n + 20 > cursor}
        expected = keyword_scores([numbered(n) for n in stored], {1: 1.0, 5: 1.0})
        assert scores(index.matching(EVERYTHING, {1: 1.0, 5: 1.0}, 10**5)) == pytest.approx(
            expected, abs=1e-4
        )
        assert len(list(folder.glob("shard-*"))) == 1


def test_a_kill_while_writing(tmp_path, start_writer):
    for lines in (30, 70):
        writer = start_writer()
        acknowledged = [int(writer.stdout.readline()) for _ in range(lines)]
        writer.kill()
        check_recovery(tmp_path, writer, acknowledged[-1])


@pytest.mark.parametrize(
    "step",
    [
        pytest.param("doxa.store.index.edge.folder.Folder.publish", id="before the swap"),
        pytest.param("doxa.store.index.edge.counts.TermCounts.take_over", id="after the swap"),
    ],
)
def test_a_kill_during_upkeep(tmp_path, start_writer, step):
    check_recovery(tmp_path, start_writer(step))


def test_the_optimiser_dies_with_its_parent(tmp_path, start_writer):
    writer = start_writer()
    while len(family := psutil.Process(writer.pid).children(recursive=True)) < 2:
        assert writer.poll() is None
        time.sleep(0.002)
    worker = family[-1]
    assert worker.nice() > psutil.Process().nice() or worker.nice() == 19
    worker.suspend()  # as deaf as it is in the middle of optimising, and never done
    try:
        writer.kill()
        assert psutil.wait_procs([worker], timeout=30)[1] == []
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()
    check_recovery(tmp_path, writer)
