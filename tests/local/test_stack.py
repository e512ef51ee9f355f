"""The real stack, in a home whose path has spaces and letters beyond ASCII."""

import json
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack

import httpx
import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, Neo4jError

import doxa
from doxa import local
from doxa.local import jars, neo4j, processes
from doxa.settings import Endpoint, Settings
from tests.local.home import Home, eventually, kill, port_of


def external(stack):
    """The variables that make another home use this stack's Neo4j as an existing server."""
    graph = neo4j.find(stack.settings)
    return {"DOXA_NEO4J_URI": graph.uri, "DOXA_NEO4J_PASSWORD": graph.password}


def test_status_names_the_parts_and_no_secret(stack):
    as_json, as_text = stack.run("status", "--json"), stack.run("status")
    state = json.loads(as_json.stdout)

    assert as_json.returncode == as_text.returncode == 0
    assert set(state) == {"running", "home", "address", "browser_url", "neo4j_uri", "pids"}
    assert (state["running"], state["home"]) == (True, str(stack.path))
    assert state["address"] == Endpoint.read(stack.settings).address
    assert psutil.Process(state["pids"]["neo4j"]).name() == "java"
    assert state["pids"]["service"] == Endpoint.read(stack.settings).pid
    assert state["browser_url"] in as_text.stdout
    for secret in (stack.path / "secrets").iterdir():
        assert secret.read_text() not in as_json.stdout + as_text.stdout


def test_browser_is_served(stack):
    page = httpx.get(local.status(stack.settings).browser_url, trust_env=False)
    assert "<title>Neo4j Browser</title>" in page.text


def test_closed_by_default(stack, tmp_path):
    state, graph = local.status(stack.settings), neo4j.find(stack.settings)
    parts = [psutil.Process(pid) for _, pid in state.pids]

    sockets = [each for part in parts for each in part.net_connections("inet")]
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} == {"127.0.0.1"}
    listening = {each.laddr.port for each in sockets if not each.raddr}  # UDP included
    assert listening == {port_of(state.address), port_of(state.neo4j_uri), port_of(state.browser_url)}

    query_url = state.browser_url.replace("browser/", "db/neo4j/query/v2")
    with httpx.Client(trust_env=False) as http:
        for login in (None, ("neo4j", "neo4j"), ("neo4j", "wrong"), ("neo4j", "")):
            with GraphDatabase.driver(graph.uri, auth=login) as driver, pytest.raises(AuthError):
                driver.verify_connectivity()
            assert http.post(query_url, json={"statement": "RETURN 1"}, auth=login).status_code == 401
        # Nor have those failures locked the owner out.
        assert http.post(query_url, json={"statement": "RETURN 1"}, auth=("neo4j", graph.password)).is_success
    with doxa.Client("p", address=state.address, token="wrong") as kb, pytest.raises(doxa.Unauthenticated):
        kb.recall("anything")

    secrets = [graph.password, Endpoint.read(stack.settings).token]
    assert stat.S_IMODE(stack.path.stat().st_mode) == 0o700
    holders = [
        file
        for file in stack.path.rglob("*")
        if file.is_file() and any(secret.encode() in file.read_bytes() for secret in secrets)
    ]
    assert {file.name for file in holders} == {"neo4j", "token", "endpoint.json"}
    assert {stat.S_IMODE(file.stat().st_mode) for file in holders} == {0o600}
    assert not [secret for secret in secrets for part in parts if secret in " ".join(part.cmdline())]

    (tmp_path / "private.csv").write_text("a,b\n")
    with GraphDatabase.driver(graph.uri, auth=(graph.user, graph.password)) as driver:
        config = dict(driver.execute_query("SHOW SETTINGS YIELD name, value").records)
        for name in ("dbms.usage_report.enabled", "server.bolt.telemetry.enabled", "client.allow_telemetry"):
            assert config[name] == "false"
        for url, refusal in (
            ((tmp_path / "private.csv").as_uri(), "allow_csv_import_from_file_urls"),
            (state.browser_url, "blocked"),
        ):
            with driver.session() as session, pytest.raises(Neo4jError, match=refusal):
                session.run("LOAD CSV FROM $url AS row RETURN row", url=url).consume()


def test_a_runaway_query_fails_and_neo4j_stays_within_its_memory(stack):
    graph = neo4j.find(stack.settings)
    with (
        GraphDatabase.driver(graph.uri, auth=(graph.user, graph.password)) as driver,
        driver.session() as session,
        pytest.raises(Neo4jError, match=r"transaction\.total\.max"),
    ):
        session.run("UNWIND range(1, 100000000) AS i RETURN collect($pad + i)", pad="x" * 1000).consume()
    assert graph.process.memory_info().rss < 1.5e9
    assert local.status(stack.settings).running


def test_up_changes_nothing_when_all_runs_even_through_a_link_to_the_home(stack, tmp_path):
    before = stack.pids
    (tmp_path / "link").symlink_to(stack.path)
    assert local.up(Settings(home=tmp_path / "link")).pids == before


def test_up_refuses_to_pass_off_one_neo4j_as_another(stack):
    before = stack.pids
    with pytest.raises(doxa.FailedPrecondition, match="doxa down"):
        local.up(
            Settings(home=stack.path, neo4j_uri=f"bolt://localhost:{neo4j.find(stack.settings).ports.bolt}")
        )
    assert stack.pids == before


def test_an_existing_neo4j_is_used_and_left_running(stack, tmp_path, monkeypatch):
    graph = neo4j.find(stack.settings)
    cache = tmp_path / "cache"
    cache.mkdir()
    (cache / "models").symlink_to(stack.settings.models_dir)
    settings = Settings(
        home=tmp_path / "home", cache=cache, neo4j_uri=graph.uri, neo4j_password=graph.password
    )
    # The object counts, not what the environment says by now.
    monkeypatch.setenv("DOXA_HOME", str(tmp_path / "other"))
    monkeypatch.setenv("DOXA_LISTEN", "nonsense")

    with Home(settings.home):
        state = local.up(settings)
        assert state.running
        assert (state.pids.neo4j, state.browser_url, state.neo4j_uri) == (None, None, graph.uri)
        assert [path.name for path in cache.iterdir()] == ["models"]
        # A shell without the variables finds the same service, and starts no Neo4j beside it.
        assert local.up(Settings(home=settings.home)) == state
    assert local.status(stack.settings).running


@pytest.mark.long
def test_up_shows_why_the_service_would_not_start(stack, tmp_path):
    with Home(tmp_path / "home", **external(stack) | {"DOXA_NEO4J_PASSWORD": "wrong"}) as home:
        done = home.run("up")
        assert done.returncode == 1
        assert "DOXA_NEO4J_PASSWORD" in done.stderr.splitlines()[-1]
        assert home.pids.service is None


@pytest.mark.parametrize("ending", ["Ctrl-C", "down", "crash"])
@pytest.mark.long
def test_serve_ends_with_the_right_status(stack, tmp_path, ending):
    with Home(tmp_path / "home", **external(stack)) as home:
        serve = home.begin("serve")
        assert serve.stdout.readline() == "Doxa is running.\n"
        if ending == "Ctrl-C":
            serve.send_signal(signal.SIGINT)
        elif ending == "down":
            local.down(home.settings)
        else:
            kill(home.pids.service)
        assert home.finish(serve).returncode == (1 if ending == "crash" else 0)
        assert home.pids.service is None


def test_up_replaces_a_killed_service(stack):
    before = local.status(stack.settings)
    kill(before.pids.service)
    assert stack.run("status").returncode == 3
    stack.settings.endpoint_file.write_text("{damaged")

    after = local.up(stack.settings)
    assert after.running
    assert after.pids.neo4j == before.pids.neo4j


@pytest.mark.long
def test_up_replaces_a_killed_neo4j(stack):
    before = local.status(stack.settings)
    with stack.client("killed") as kb:
        written = kb.claim("Billing runs on PostgreSQL.")
        psutil.Process(before.pids.neo4j).kill()  # `up` may still find it on its way out

        after = local.up(stack.settings)
        assert after.pids.neo4j != before.pids.neo4j
        assert (after.pids.service, after.neo4j_uri) == (before.pids.service, before.neo4j_uri)
        assert kb.get(written.id).text == "Billing runs on PostgreSQL."


@pytest.mark.long
def test_neo4j_moves_when_its_ports_are_taken(stack, monkeypatch):
    """One is taken while Neo4j is down, the other between its being chosen and Neo4j's binding it."""
    before = local.status(stack.settings)
    kill(before.pids.neo4j)
    spawn = processes.spawn
    with ExitStack() as strangers:

        def take(address):
            return strangers.enter_context(socket.create_server(("127.0.0.1", port_of(address))))

        def spawn_and_lose_the_race(*arguments, **options):
            monkeypatch.setattr(processes, "spawn", spawn)
            take(before.neo4j_uri)
            return spawn(*arguments, **options)

        take(before.browser_url)
        monkeypatch.setattr(processes, "spawn", spawn_and_lose_the_race)
        after = local.up(stack.settings)

    assert after.running
    assert after.neo4j_uri != before.neo4j_uri
    assert after.browser_url != before.browser_url
    assert after.address == before.address


@pytest.mark.long
def test_compact_purges_erased_text_and_keeps_all_else(stack):
    def holding(marker):
        files = (path for path in stack.path.rglob("*") if path.is_file())
        return [path for path in files if marker in path.read_bytes()]

    with stack.client("compacted") as kb:
        kept, secret = kb.claim("The mirror is in Oslo."), kb.remember("Код: zq-canary-97 — ✓", extract=False)
        token = kb.create_token("reader", projects=kb.project)
        kb.erase(secret.id)
        kb.settle()
        before = kb.verify_chain(), kb.why(kept.id)
        assert holding(b"zq-canary-97")

        done = stack.run("compact")
        assert done.returncode == 0, done.stderr
        assert holding(b"zq-canary-97") == []
        assert (kb.verify_chain(), kb.why(kept.id)) == before
    with doxa.Client("compacted", home=stack.path, token=token.secret) as kb:
        assert kb.recall("Where is the mirror?")[0].id == kept.id


@pytest.mark.long
def test_reindex_rebuilds_a_lost_index(stack):
    with stack.client("reindexed") as kb:
        kept = kb.claim("The mirror is in Oslo.")
        kb.settle()
        shutil.rmtree(stack.settings.index_dir)
        done = stack.run("reindex")
        assert (done.returncode, done.stdout) == (0, "The index is whole.\n"), done.stderr
        hits = kb.recall("Where is the mirror?")
        assert (hits[0].id, hits.degraded) == (kept.id, [])


@pytest.mark.long
def test_two_processes_on_one_store(stack):
    """The second `up` waits for the first and succeeds, with the same processes."""
    with stack.client("twice") as kb:
        written = kb.claim("The mirror is in Oslo.")
    local.down(stack.settings)

    commands = [stack.begin("up", "--json"), stack.begin("up", "--json")]
    first, second = (stack.finish(command) for command in commands)

    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    assert first.stdout == second.stdout
    assert "Waiting for another start" in first.stderr + second.stderr
    with stack.client("twice") as kb:
        assert kb.get(written.id).text == "The mirror is in Oslo."


@pytest.mark.long
def test_a_first_start_survives_every_interruption_beside_another_home(stack, tmp_path):
    # This cache has a letter beyond ASCII too, as under /home/josé.
    cache = tmp_path / "josé"
    shutil.copytree(jars.install(stack.settings), cache / f"neo4j-{jars.NEO4J_VERSION}")
    for kept in ("models", "openjdk-21"):
        if (stack.settings.cache / kept).exists():
            (cache / kept).symlink_to(stack.settings.cache / kept)

    with Home(tmp_path / "home", DOXA_CACHE=str(cache)) as home:
        data = home.path / "neo4j" / "data"

        # Ctrl-C stops what was started.
        up = home.begin("up")
        eventually(lambda: home.pids.neo4j)
        up.send_signal(signal.SIGINT)
        assert home.finish(up).returncode == 130
        assert home.pids == local.Pids(service=None, neo4j=None)

        # Everything is killed while Neo4j has store files but no transaction log.
        up = home.begin("up")
        eventually((data / "transactions" / "system" / "checkpoint.0").exists)
        up.kill()
        kill(home.pids.neo4j)
        shutil.rmtree(data / "transactions")
        local.down(home.settings)

        # Only `up` is killed. The next one takes over the Neo4j that it left.
        up = home.begin("up")
        eventually(lambda: home.pids.neo4j)
        up.kill()
        left = home.pids.neo4j
        state = home.up()
        assert state["pids"]["neo4j"] == left
        assert "Neo4j Browser" in httpx.get(state["browser_url"], trust_env=False).text

        with home.client("side") as here, stack.client("side") as there:
            here.claim("Only this home knows.")
            there.claim("Only that home knows.")
            assert [item.text for item in here.recall("Who knows?")] == ["Only this home knows."]

        # `down` needs no file in the home to find its processes.
        running = [psutil.Process(pid) for pid in state["pids"].values()]
        home.path.rename(tmp_path / "deleted")
        assert home.run("down").returncode == 0
        assert not any(map(processes.alive, running))
    assert local.status(stack.settings).running


def test_a_stale_pid_is_never_signalled(stack, tmp_path):
    """A copied home names the original's service, and a pid may be a stranger's by now."""
    endpoint = Endpoint.read(stack.settings)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        for pid in (endpoint.pid, stranger.pid):
            copy = Settings(home=tmp_path)
            copy.endpoint_file.write_text(endpoint.model_copy(update={"pid": pid}).model_dump_json())
            assert not local.status(copy).running
            assert local.down(copy).pids == local.Pids(service=None, neo4j=None)
        stranger.communicate(b"\n")
    assert stranger.returncode == 0
    assert local.status(stack.settings).running


def test_sigterm_to_serve_stops_everything_and_down_is_repeatable(stack):
    parts = [psutil.Process(pid) for _, pid in stack.pids]
    serve = stack.begin("serve")
    assert serve.stdout.readline() == "Doxa is running.\n"
    serve.terminate()
    assert stack.finish(serve).returncode == 0
    assert not any(map(processes.alive, parts))
    assert "Stopped." in (stack.path / "logs" / "neo4j.log").read_text()

    for _ in range(2):
        done = stack.run("down", "--json")
        assert done.returncode == 0
        assert json.loads(done.stdout)["pids"] == {"service": None, "neo4j": None}
