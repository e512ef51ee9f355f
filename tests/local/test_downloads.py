"""Downloads, from a server on loopback that can misbehave."""

import hashlib
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import doxa
from doxa.local import downloads, jars
from doxa.local.downloads import Download, fetch
from doxa.settings import Settings

CONTENT = {f"{name}.jar": name.encode() * 50_000 for name in "abc"}
FILES = [
    Download(hashlib.sha256(body).hexdigest(), len(body), f"org/{name}") for name, body in CONTENT.items()
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        self.server.requests[name] += 1
        fault = self.server.faults.pop(name, None)
        if name not in CONTENT or fault == "absent":
            self.send_error(404)
            return
        body = CONTENT[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({None: body, "altered": body.upper()}.get(fault, body[:20_000]))
        if fault == "stalled":
            self.server.stalled.set()
            self.rfile.read()  # until the client is gone

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults, server.stalled = Counter(), {}, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "jars"


def get(server, folder):
    fetch("the jars", FILES, folder, lambda: server.url)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_files_are_fetched_once_with_progress_on_stderr(server, folder, capsys):
    assert get(server, folder) == CONTENT
    out, err = capsys.readouterr()
    assert not out
    assert "Downloading the jars" in err

    assert get(server, folder) == CONTENT
    assert server.requests == dict.fromkeys(CONTENT, 1)


def test_only_damaged_and_missing_files_are_fetched_again(server, folder):
    get(server, folder)
    (folder / "a.jar").write_bytes(CONTENT["a.jar"].upper())
    (folder / "b.jar").unlink()
    (folder / "stray.jar").touch()  # it would be on the class path
    assert get(server, folder) == CONTENT
    assert server.requests == {"a.jar": 2, "b.jar": 2, "c.jar": 1}


def test_a_cut_or_altered_download_is_retried(server, folder):
    server.faults = {"a.jar": "cut", "b.jar": "altered"}
    assert get(server, folder) == CONTENT
    assert server.requests == {"a.jar": 2, "b.jar": 2, "c.jar": 1}


@pytest.mark.parametrize(("fault", "message"), [("altered", "b.jar .* checksum"), ("absent", "b.jar .* 404")])
def test_a_failure_is_explained_and_the_next_run_recovers(server, folder, monkeypatch, fault, message):
    monkeypatch.setattr(downloads, "RETRIES", 0)
    server.faults = {"b.jar": fault}
    with pytest.raises(doxa.Unavailable, match=message):
        get(server, folder)
    assert not (folder / "b.jar").exists()
    assert get(server, folder) == CONTENT


def test_a_killed_download_leaves_no_lock_and_no_litter(server, folder):
    server.faults = {"b.jar": "stalled"}
    program = (
        "from pathlib import Path; from doxa.local.downloads import Download, fetch;"
        f"fetch('the jars', {FILES!r}, Path({str(folder)!r}), lambda: {server.url!r})"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as child:
        stalled = server.stalled.wait(120)
        child.kill()
    assert stalled
    assert {path.name for path in folder.iterdir()} - set(CONTENT)
    assert get(server, folder) == CONTENT


def test_homes_that_fetch_at_once_share_one_download(server, folder):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: get(server, folder), range(3))) == [CONTENT] * 3
    assert server.requests == dict.fromkeys(CONTENT, 1)


def test_jars_come_from_the_mirror_in_jgo_settings(server, tmp_path, monkeypatch):
    (tmp_path / "jgo.conf").write_text(f"[repositories]\ncentral = {server.url}/\n")
    monkeypatch.setenv("JGO_CONFIG_FILE", str(tmp_path / "jgo.conf"))
    monkeypatch.setattr(jars, "pinned", lambda: FILES)
    jars.install(Settings(cache=tmp_path))
    assert server.requests == dict.fromkeys(CONTENT, 1)


def test_the_pinned_list_is_for_the_versions_in_use():
    names = [jar.name for jar in jars.pinned()]
    assert len(names) == len(set(names))
    assert {f"neo4j-server-{jars.NEO4J_VERSION}.jar", f"neo4j-browser-{jars.BROWSER_VERSION}.jar"} <= set(
        names
    )
