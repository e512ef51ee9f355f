"""The commands that look after the stores: `backup`, `restore`, `export`, `reindex`, `compact`, `doctor`."""

import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
from pydantic_core import to_json

from doxa import local
from doxa.cli.options import OPTIONS
from doxa.cli.projects import check_known, project_option
from doxa.cli.stack import interruptible
from doxa.client.blocking import Client
from doxa.client.calls import saving
from doxa.model.enums import Kind
from doxa.model.errors import DoxaError, Unavailable
from doxa.model.gates import parse
from doxa.model.scope import sees
from doxa.model.upkeep_requests import Erase
from doxa.settings import Settings

_POLL = 0.2  # seconds
_ROOM = 2**30  # free bytes, under which a disk is nearly full


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--project", "-p", help="Only this project, and no tokens.")
def backup(file: Path, project: str | None) -> None:
    """Save every project, with all its history, and the tokens. Doxa goes on serving."""
    with Client(project) as kb:
        kb.backup(file)
    click.echo(f"Saved {file} ({file.stat().st_size:,} bytes).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--beside", is_flag=True, help="Allow a store that has other projects.")
def restore(file: Path, beside: bool) -> None:
    """Put a backup into a store that has no projects. It starts the local stack if that is down."""
    with interruptible():
        if not (settings := Settings()).address and not local.status(settings).running:
            local.up(settings)
        with Client() as kb:
            restored = kb.restore(file, beside=beside)
    click.echo(f"Restored {len(restored.revisions):,} projects and {restored.tokens:,} tokens.")
    if restored.skipped_tokens:
        click.echo(f"Left out, as their names are taken or they open none of it: {restored.skipped_tokens}")
    _await_index(Client())


@click.command()
def reindex() -> None:
    """Rebuild the search index from the graph, with DOXA_EMBEDDER. It restarts the service."""
    with interruptible():
        local.reindex(Settings())
    _await_index(_own())


@click.command()
def compact() -> None:
    """Rewrite the embedded stores, so that erased text is in no file. Doxa is down meanwhile."""
    with interruptible():
        local.compact(Settings())
    click.echo("The graph is rewritten.")
    _await_index(_own())


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@project_option
@click.option("--scope", required=True, **OPTIONS["scope"])
def export(file: Path, project: str, scope: dict[str, str]) -> None:
    """Save what is held about one person, as JSON Lines: a scope's items, conflicts and the rest."""
    own = parse(Erase, {"scope": scope}).scope  # it is what an erasure of that scope would take
    with Client(project) as kb, saving(file) as out:
        check_known(kb, revision := kb.overview().revision)
        count = 0
        view: dict[str, Any] = {"scope": own, "include_narrower": True}
        kinds = [kind for kind in Kind if kind != Kind.PASSAGE]  # a document has their text
        listings: dict[str, Iterable[Any]] = {
            "item": kb.items(kind=kinds, as_of=revision, **view),
            "conflict": kb.conflicts(include_closed=True, as_of=revision, **view),
            "entity": kb.entities(**view),
        }
        out.writelines(to_json({"recall": row}) + b"\n" for row in kb.recalls(**view))
        for name, rows in listings.items():
            for row in (row for row in rows if sees(row.scope, own)):
                whole = (
                    kb.get(row.id, as_of=revision) if name == "item" and row.kind == Kind.DOCUMENT else row
                )
                out.write(to_json({name: whole}) + b"\n")
                count += name == "item"
    click.echo(f"Saved {file}: {count:,} items, as of revision {revision}.")


def _own() -> Client:
    """Of the home's service, wherever DOXA_ADDRESS and DOXA_TOKEN point."""
    return Client(address="", token="")


def _await_index(kb: Client) -> None:
    with kb:
        if (condition := kb.health()).unindexed:
            click.echo(f"Indexing {condition.unindexed:,} revisions. Ctrl-C leaves that running.", err=True)
        while condition.unindexed and not condition.degraded:
            time.sleep(_POLL)
            condition = kb.health()
    if condition.degraded:
        raise Unavailable(f"The index will be filled once this is mended. {condition.degraded[0]}")
    click.echo("The index is whole.")


@click.command()
def doctor() -> None:
    """Say what is wrong, and how to mend it. Exits with 1 if anything is."""
    findings = list(_examine(Settings()))
    for sound, finding in findings:
        click.echo(f"{'ok ' if sound else 'BAD'}  {finding}")
    sys.exit(not all(sound for sound, _ in findings))


def _examine(settings: Settings) -> Iterator[tuple[bool, str]]:
    if not settings.address and settings.home.exists():
        free = shutil.disk_usage(settings.home).free
        yield (
            free >= _ROOM,
            f"The home's disk has {free / 2**30:.1f} GiB free{'; make room' * (free < _ROOM)}.",
        )
        for path in (settings.home, *settings.home.glob("secrets/*"), *settings.home.glob("endpoint.json")):
            if path.stat().st_mode & 0o077:
                yield False, f"Other users can open {path}; run `chmod go= {path}`."
    try:
        with Client(timeout=30) as kb:
            condition = kb.health()
    except DoxaError as error:
        yield False, str(error)
        return
    yield True, "The service answers, and takes the token."
    yield from ((False, each) for each in condition.degraded)
    yield True, f"Waiting: {condition.unindexed:,} revisions to index, and {condition.queued:,} tasks."
    if condition.dead:
        yield False, f"{condition.dead:,} tasks were given up; see `doxa backlog`, then `doxa retry-dead`."
