"""Hindsight with no LLM provider: its server and its embedded Postgres, called through its client."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pg0
from hindsight_client import Hindsight
from serving import Worker, said_at, serve, spoken

LOOPBACK = "127.0.0.1"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
START_SECONDS = 600


class Banks(Worker):
    def __init__(self, resources, embedder):
        port = _server(resources, _postgres(resources), embedder)
        self._client = Hindsight(f"http://{LOOPBACK}:{port}", timeout=900)
        self._keys = {}
        resources.callback(self._client.close)

    def open(self, space):
        self._client.create_bank(space)

    def store(self, space, turns):
        # Known again by their text, since some hits come back without their metadata.
        self._keys |= {(space, spoken(turn).strip()): turn["key"] for turn in turns}
        items = [{"content": spoken(turn), "timestamp": said_at(turn)} for turn in turns]
        self._client.retain_batch(space, items)

    def search(self, space, question):
        hits = self._client.recall(space, question, budget="mid").results
        return [self._keys[space, hit.text.strip()] for hit in hits]


def _postgres(resources):
    home = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="hindsight-postgres-")))
    program = shutil.copy(Path(pg0.__file__).parent / "bin" / "pg0", home)
    account = {}
    if os.geteuid() == 0:  # Postgres refuses to run as root
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def run(*arguments, check):
        environment = {"HOME": str(home), "PATH": os.defpath}
        subprocess.run(
            [program, *arguments], env=environment, cwd=home, stdin=subprocess.DEVNULL, check=check, **account
        )

    port, password = _free_port(), secrets.token_hex(16)
    resources.callback(run, "stop", check=False)
    run(
        "start",
        f"--port={port}",
        f"--password={password}",
        f"--config=listen_addresses={LOOPBACK}",
        check=True,
    )
    return f"postgresql://postgres:{password}@{LOOPBACK}:{port}/postgres"


def _server(resources, database, embedder):
    port = _free_port()
    environment = os.environ | {
        "HINDSIGHT_API_DATABASE_URL": database,
        "HINDSIGHT_API_LLM_PROVIDER": "none",
        "HINDSIGHT_API_EMBEDDINGS_PROVIDER": "local",
        "HINDSIGHT_API_EMBEDDINGS_LOCAL_MODEL": embedder,
        "HINDSIGHT_API_RERANKER_PROVIDER": "local",
        "HINDSIGHT_API_RERANKER_LOCAL_MODEL": RERANKER,
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or it fetches a price list
    }
    command = [Path(sys.executable).with_name("hindsight-api"), "--host", LOOPBACK, "--port", str(port)]
    server = resources.enter_context(subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL))
    resources.callback(server.terminate)
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return port
        time.sleep(0.2)
    raise RuntimeError("Hindsight's server did not start.")


def _free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


if __name__ == "__main__":
    serve(Banks)
