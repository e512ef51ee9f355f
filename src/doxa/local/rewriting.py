"""Rebuilds a home's stores: the index alone, or the graph too, so that erased text is in no file."""

import subprocess
from contextlib import ExitStack

from doxa.local import models, neo4j, python, service, stack, swap
from doxa.local.console import say
from doxa.local.locks import home_locked
from doxa.local.report import Status
from doxa.model.errors import FailedPrecondition
from doxa.settings import Settings, write_private


def reindex(settings: Settings) -> Status:
    """Restart the service with an empty index, which it then fills from the graph."""
    with home_locked(settings):
        settings = _prepared(settings)
        write_private(settings.reindex_file, "")  # first, as a container ends when its service does
        _stop_service(settings)
    return stack.up(settings)


def compact(settings: Settings) -> Status:
    """Copy the graph into a new store, put that in the old one's place, and rebuild the index."""
    with home_locked(settings):
        running = service.find(settings)
        if (running and not running.embedded) or (not running and settings.neo4j_uri):
            raise FailedPrecondition(
                "Only the embedded Neo4j can be compacted. Restore a backup into a new database."
            )
        settings = _prepared(settings)
        _stop_service(settings)
        swap.finish(settings)
        try:
            _copy(settings)
            swap.begin(settings)
        finally:
            swap.finish(settings)
    return stack.up(settings)


def _copy(settings: Settings) -> None:
    scratch = swap.scratch(settings)
    write_private(scratch.home / "secrets" / neo4j.SECRET, settings.secret(neo4j.SECRET))
    with ExitStack() as running:
        parts = []
        for each in (settings, scratch):
            parts.append(neo4j.find(each) or neo4j.launch(each))
            running.callback(parts[-1].stop)
        old, new = parts
        old.wait()
        new.wait()
        say("Copying the graph...")
        login = {"DOXA_NEO4J_URI": old.uri, "DOXA_NEO4J_USER": old.user, "DOXA_NEO4J_PASSWORD": old.password}
        command = [*python.command("doxa.server.copy"), new.uri]
        done = subprocess.run(
            command, env=python.environment(settings) | login, capture_output=True, text=True
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise FailedPrecondition(f"The copy failed, and the data is as it was; run `doxa up`. {cause}")


def _prepared(settings: Settings) -> Settings:
    """The settings to start the service again with: its own, but for those that the caller has set."""
    running = service.find(settings)
    given = {name: getattr(settings, name) for name in settings.model_fields_set}
    if running:
        given.pop("token", None)  # that is the caller's own, and must not replace the owner's
    settings = Settings(**(running.settings_in_use() if running else {}) | given)
    models.prepare(settings)  # while the service still serves, in case that fails
    return settings


def _stop_service(settings: Settings) -> None:
    if running := service.find(settings):
        stack.expect_stop(settings)
        running.stop()
