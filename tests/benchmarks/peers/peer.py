"""A peer, driven through its worker: one line of JSON each way for a call."""

import json
import os
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from doxa.settings import Settings
from tests.benchmarks.peers import environments

# The user's own keys and settings must not reach a peer.
_WITHHELD = ("OPENAI_", "OPENROUTER_", "MEM0_", "GRAPHITI_", "HINDSIGHT_", "OTEL_", "DOXA_", "PYTHONPATH")


class Peer:
    """Each call returns its result and the milliseconds that it took inside the worker."""

    def __init__(self, process, log):
        self._process, self._log = process, log

    def call(self, verb, *arguments):
        with suppress(BrokenPipeError):  # its log says more
            print(json.dumps([verb, *arguments]), file=self._process.stdin, flush=True)
        reply = self._process.stdout.readline()
        if not reply:
            raise RuntimeError(f"The worker stopped:\n{self._log.read_text(errors='replace')[-4000:]}")
        return json.loads(reply)


@contextmanager
def started(name, **options):
    environment = {key: value for key, value in os.environ.items() if not key.startswith(_WITHHELD)}
    environment |= {"OPENAI_API_KEY": "unused", "HF_HUB_DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
    command = [environments.python(name), environments.SCRIPTS / f"{name}_worker.py"]
    with tempfile.TemporaryDirectory(prefix=f"{name}-benchmark-") as folder:
        log, pipe = Path(folder) / "worker.log", subprocess.PIPE
        # Leaving the block closes the worker's input, at which it stops whatever it started.
        with (
            log.open("w") as errors,
            subprocess.Popen(
                command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors, text=True
            ) as process,
        ):
            peer = Peer(process, log)
            peer.call("start", {"embedder": Settings().embedder, **options})
            yield peer
