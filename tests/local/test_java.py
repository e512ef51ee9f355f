"""The choice of Java. Scripts that print a version stand in for the real ones."""

import pytest

import doxa
from doxa.local import java
from doxa.settings import Settings


def put_java(prefix, version):
    path = prefix / "bin" / "java"
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\" 2025-04-15' >&2\n")
    path.chmod(0o755)
    return path.resolve()


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """The prefixes that conda-forge's Java was installed in."""
    prefixes = []

    async def install(prefix, downloads):
        downloads.mkdir(exist_ok=True)
        prefixes.append(prefix)
        put_java(prefix, "21.0.5")

    monkeypatch.setattr(java, "_install", install)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java-home"))
    monkeypatch.setenv("PATH", str(tmp_path / "path" / "bin"))
    return prefixes


@pytest.mark.parametrize(
    ("in_java_home", "on_path", "chosen"),
    [
        ("21", "17.0.15", "java-home"),
        ("25.0.1", "17.0.15", "path"),
        ("1.8.0_402", "11.0.2", "cache/openjdk-21"),
    ],
)
def test_the_first_supported_java_is_chosen(tmp_path, installs, in_java_home, on_path, chosen):
    put_java(tmp_path / "java-home", in_java_home)
    put_java(tmp_path / "path", on_path)
    assert java.find(Settings(cache=tmp_path / "cache")) == (tmp_path / chosen / "bin" / "java").resolve()


def test_an_unfinished_or_broken_install_is_done_again(tmp_path, installs):
    settings = Settings(cache=tmp_path)
    put_java(tmp_path / "openjdk-21", "21.0.5")
    found = java.find(settings)
    java.find(settings)
    assert len(installs) == 1

    found.write_text("damaged")
    assert java.version(java.find(settings)) == 21
    assert len(installs) == 2


def test_a_failed_install_names_the_way_round(tmp_path, installs, monkeypatch):
    async def offline(prefix, downloads):
        raise ConnectionError("no route")

    monkeypatch.setattr(java, "_install", offline)
    with pytest.raises(doxa.Unavailable, match=r"no route.*JAVA_HOME"):
        java.find(Settings(cache=tmp_path))
