"""What a user can get wrong before anything serves."""

import stat

import pytest

import doxa
from doxa import local
from doxa.local import first_start, jars, neo4j, neo4j_config
from doxa.settings import Settings
from tests.local.home import Home


def test_status_and_down_create_no_home(tmp_path):
    home = Home(tmp_path / "never")
    assert home.run("status").returncode == 3
    assert local.down(home.settings).running is False
    assert not home.path.exists()


@pytest.mark.parametrize("setting", ["home", "cache"])
def test_a_file_where_a_folder_belongs(tmp_path, setting):
    (tmp_path / "file").touch()
    with pytest.raises(doxa.FailedPrecondition, match=f"DOXA_{setting.upper()}"):
        local.up(Settings(**{"home": tmp_path / "home", setting: tmp_path / "file"}))


def test_a_folder_shared_by_all_users_is_not_closed(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(doxa.FailedPrecondition, match="shared"):
        local.up(Settings(home=tmp_path))
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


def test_a_model_that_cannot_be_prepared_is_named_and_neo4j_is_stopped(tmp_path):
    jars.install(Settings())
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "models").touch()
    for shared in Settings().cache.iterdir():
        if shared.is_dir() and shared.name != "models":
            (tmp_path / "cache" / shared.name).symlink_to(shared)
    with Home(tmp_path / "home") as home:
        with pytest.raises(doxa.Unavailable, match=home.settings.embedder):
            local.up(Settings(home=home.path, cache=tmp_path / "cache"))
        assert (home.path / "logs" / "neo4j.log").exists()
        assert home.pids.neo4j is None


def test_the_reason_neo4j_stopped_is_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(neo4j_config, "MAIN_CLASS", "org.neo4j.Missing")
    with pytest.raises(doxa.Unavailable, match=r"ClassNotFoundException: org\.neo4j\.Missing.*neo4j\.log"):
        neo4j.start(Settings(home=tmp_path))


@pytest.mark.parametrize("proof", ["logged in", "has a log"])
def test_a_store_that_once_worked_is_never_set_aside(tmp_path, proof):
    first_start.begin(tmp_path)
    store = tmp_path / "data" / "databases" / "neo4j"
    store.mkdir(parents=True)
    if proof == "logged in":
        first_start.finish(tmp_path)
    else:
        (tmp_path / "data" / "transactions" / "neo4j").mkdir(parents=True)
        (tmp_path / "data" / "transactions" / "neo4j" / "checkpoint.0").write_text("header")
    first_start.begin(tmp_path)
    assert store.exists()


def test_a_login_inside_the_uri_is_not_shown(tmp_path):
    state = local.status(Settings(home=tmp_path, neo4j_uri="neo4j://ana:hunter2@localhost:7687"))
    assert state.neo4j_uri == "neo4j://localhost:7687"
