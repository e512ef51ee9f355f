"""Input at and past the limits, and floods, while the service is killed if it passes a cap on its memory."""

import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from zlib import compressobj

import grpc
import psutil

import doxa
from doxa.model import limits
from doxa.settings import Endpoint
from doxa.wire.methods import METHODS
from tests.benchmarks.harness import stack, table, timed
from tests.benchmarks.latency import Corpus

CAP = 2 * 2**30
FLOOD = 300  # calls at once


class Cap(threading.Thread):
    """Does what a container's limit does, with no need of root."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.process, self.peak = psutil.Process(pid), 0

    def run(self):
        try:
            while (used := self.process.memory_info().rss) < CAP:
                self.peak = max(self.peak, used)
                time.sleep(0.01)
            self.peak = used
            self.process.kill()
        except psutil.NoSuchProcess:
            pass


def _cases(running, send, prose, folder):
    def message(name, **fields):
        return name, METHODS[name].request(project="limits", **fields).SerializeToString()

    def flood(name, data):
        with ThreadPoolExecutor(FLOOD) as pool:
            return Counter(pool.map(lambda _: send(name, data), range(FLOOD)))

    def attempt(verb, *arguments, **options):
        try:
            with doxa.Client("limits", home=running.settings.home, timeout=None, patience=0) as kb:
                getattr(kb, verb)(*arguments, **options)
                kb.recall("What happened?")  # waits for the index
        except doxa.DoxaError as error:
            return error.code
        return "OK"

    bomb, packer = folder / "bomb.gz", compressobj(wbits=31)
    bomb.write_bytes(b"".join([*(packer.compress(b"[" * 2**24) for _ in range(256)), packer.flush()]))
    nearly = "x" * (limits.MESSAGE - 100)
    return {
        "The longest document": partial(attempt, "ingest", prose),
        "The longest text remembered": partial(attempt, "remember", prose),
        "The longest text, of one word": partial(attempt, "remember", "x" * limits.TEXT),
        "Eight of the longest claims": partial(
            attempt,
            "claim_many",
            [{"text": prose[n * 3_000 :][: limits.STATEMENT]} for n in range(8)],
        ),
        "The longest question": partial(attempt, "recall", prose[: limits.STATEMENT], limit=limits.HITS),
        "A message over the limit": partial(send, *message("Remember", text=nearly * 4)),
        "A text of 16 MiB": partial(send, *message("Remember", text=nearly)),
        "Five million tags": partial(send, *message("Remember", text="x", tags=["a"] * 5_000_000)),
        "Five million writes in a message": partial(
            send, *message("RememberMany", requests=[{}] * 5_000_000)
        ),
        "A project of 16 MiB of `[`": partial(attempt, "import_project", "[" * limits.MESSAGE),
        "A backup that unpacks to one line of 4 GiB": partial(attempt, "restore", bomb, beside=True),
        f"{FLOOD} texts of 16 MiB at once": partial(flood, *message("Remember", text=nearly)),
        f"{FLOOD} of the longest questions at once": partial(
            flood, *message("Recall", query=prose[: limits.STATEMENT])
        ),
    }


def run(data):
    turns = (turn["text"] for turn in cycle(Corpus(data).turns))
    prose, rows = " ".join(islice(turns, 20_000))[: limits.TEXT], []
    with stack() as running, tempfile.TemporaryDirectory() as folder:
        endpoint, cap = Endpoint.read(running.settings), Cap(running.status.pids.service)
        cap.start()

        def send(name, message):
            """With none of the Python client's own checks, on a connection of its own."""
            method, metadata = METHODS[name], [("authorization", f"Bearer {endpoint.token}")]
            with grpc.insecure_channel(endpoint.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
                try:
                    list(channel.stream_stream(method.path)(iter([message]), metadata=metadata))
                except grpc.RpcError as error:
                    return error.code().name
            return "OK"

        for name, case in _cases(running, send, prose, Path(folder)).items():
            cap.peak = 0
            outcome, took = timed(case)
            if isinstance(outcome, Counter):
                outcome = ", ".join(f"{count} {code}" for code, count in outcome.most_common())
            rows.append((name, outcome, took / 1000, cap.peak >> 20))
            print(*rows[-1], file=sys.stderr)
            if not cap.is_alive():
                break
    table(f"Under a cap of {CAP >> 30} GiB", ["Input", "Answer", "Seconds", "Peak, MiB"], rows)
