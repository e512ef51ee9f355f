"""The commands for agent hosts: `mcp`, `connect` and `briefing`."""

import asyncio
import difflib
import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from doxa.mcp import hosts
from doxa.model.errors import DoxaError, InvalidArgument
from doxa.model.gates import check_project
from doxa.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])
_BRIEFING_SECONDS = 5.0

home_option = click.option("--home", type=click.Path(path_type=Path), help="In place of DOXA_HOME.")


def _project(help: str, *, required: bool = False) -> Callable[[F], F]:
    return click.option(
        "--project", "-p", envvar="DOXA_PROJECT", show_envvar=True, required=required, help=help
    )


@click.command()
@_project("The project that calls mean unless they name one.")
@click.option(
    "--tools", default="memory,stage", show_default=True, help="Any of memory, stage, wisdom and inquiry."
)
@click.option("--agent", envvar="DOXA_AGENT", show_envvar=True, help="Who is writing; the host by default.")
@click.option("--http", is_flag=True, help="Serve streamable HTTP on 127.0.0.1, and not stdio.")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8765, show_default=True, help="0 takes a free one."
)
@home_option
def mcp(project: str | None, tools: str, agent: str | None, http: bool, port: int, home: Path | None) -> None:
    """Serve Doxa to an agent over MCP. It starts the local stack if that is down."""
    from doxa.mcp import server, transports  # the SDK is slow to import

    toolsets = dict.fromkeys(tools.replace(",", " ").split())
    if not toolsets or toolsets.keys() - server.TOOLSETS.keys():
        raise InvalidArgument(f"--tools is {tools!r}; name any of {', '.join(server.TOOLSETS)}.")
    settings = Settings(home=home) if home else Settings()
    adapter = server.Adapter(settings, toolsets, project and check_project(project), agent).server()

    def ready(url: str) -> None:
        click.echo(f"Serving {url}. The bearer token is in {settings.home / 'secrets' / 'mcp'}.", err=True)

    with suppress(KeyboardInterrupt):
        if http:
            asyncio.run(transports.over_http(adapter, port, settings.secret("mcp"), ready))
        else:
            asyncio.run(transports.over_stdio(adapter))


@click.command()
@click.argument("host", type=click.Choice(hosts.HOSTS))
@_project("By default, it is named after the repository's folder.")
@click.option("--undo", is_flag=True, help="Take Doxa out of the host's files.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def connect(host: str, project: str | None, undo: bool, dry_run: bool, yes: bool) -> None:
    """Register Doxa with an agent host, for the repository that you are in."""
    here = Path.cwd()
    repository = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
    named = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9_]+", "-", repository.name.lower()))[:64].rstrip("-")
    if not (project or named or undo):
        raise InvalidArgument(
            f"The folder's name, {repository.name!r}, makes no project name; give --project."
        )
    project = None if undo else check_project(project or named)
    changes = hosts.plan(host, repository, project, Settings().home if os.environ.get("DOXA_HOME") else None)
    for change in changes:
        old, new = ((text or "").splitlines() for text in (change.before, change.after))
        click.echo(
            "\n".join(difflib.unified_diff(old, new, str(change.path), str(change.path), n=1, lineterm=""))
        )
    if not changes:
        click.echo(
            f"Nothing to change: {host} is {f'connected to {project}' if project else 'not connected'}."
        )
    elif dry_run:
        click.echo("This was a dry run; nothing was changed.")
    elif yes or not sys.stdin.isatty() or click.confirm("Make these changes?", default=True):
        for change in changes:
            change.apply()
        done = f"Connected {host} to the project {project}. `doxa connect {host} --undo` reverses this."
        click.echo(f"{done if project else f'Disconnected {host}.'} Restart {host} for it to take effect.")


@click.command()
@_project("The project's name.", required=True)
@click.option("--json", "as_json", is_flag=True, help="Print it as Cursor's hooks expect.")
@home_option
def briefing(project: str, as_json: bool, home: Path | None) -> None:
    """Print a project's recent decisions and open conflicts, to open a conversation with."""
    from doxa.client.aio import AsyncClient
    from doxa.mcp import prompts

    async def ask() -> str:
        async with AsyncClient(project, home=home, timeout=_BRIEFING_SECONDS) as kb:
            try:
                return await prompts.briefing(kb)
            except DoxaError:  # a hook that fails shows an error, and the adapter is about to start the stack
                return prompts.greeting(project)

    text = asyncio.run(ask())
    click.echo((json.dumps({"additional_context": text}) if as_json else text).encode())
