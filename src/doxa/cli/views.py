"""The commands that give a person something to look at: `graph`, `report` and `browser`."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from doxa.cli.options import OPTIONS
from doxa.cli.projects import check_known, project_option
from doxa.client.blocking import Client
from doxa.client.calls import saving
from doxa.formats.views.mermaid import mermaid
from doxa.model import limits
from doxa.model.errors import FailedPrecondition, InvalidArgument, PermissionDenied, Unavailable
from doxa.model.gates import check_project
from doxa.settings import CYPHER, Settings

_ROWS = 500  # in each list of a report
_CHECKPOINTS = 2_000
_MERMAID = (".md", ".mmd", ".mermaid")
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("focus", required=False, metavar="[PATH|ID]")
@project_option
@click.option("--output", "-o", type=_FILE, help="FILE.html for a page; FILE.md or FILE.mmd for Mermaid.")
@click.option("--mermaid", "as_mermaid", is_flag=True, help="Print Mermaid.")
@click.option("--as-of", **OPTIONS["as_of"])
@click.option("--scope", **OPTIONS["scope"])
@click.option("--depth", **OPTIONS["depth"])
@click.option("--limit", type=int, help="How many items; 60 by default, 30 in Mermaid, and at most 500.")
def graph(project: str, output: Path | None, as_mermaid: bool, limit: int | None, **view: Any) -> None:
    """Draw the project, the subtree under a path, or the neighbourhood of an item."""
    as_mermaid = as_mermaid or (output is not None and output.suffix.lower() in _MERMAID)
    _check_suffix(None if as_mermaid else output)
    with Client(project) as kb:
        limit = 30 if limit is None and as_mermaid else limit
        focus = None if (focus := view.pop("focus")) == "/" else focus
        picture = kb.picture(focus, limit=limit, include_narrower=True, **view)
        check_known(kb, picture.revision)
    if as_mermaid and not output:
        click.echo(mermaid(picture).encode(), nl=False)
        return
    if not as_mermaid:
        from doxa.formats.views.pages import graph_page  # Graphviz is slow to load, and Mermaid does without

        parts: Iterable[str] = graph_page(project, _scopes(view["scope"]), picture)
    elif output and output.suffix.lower() == ".md":
        parts = ["```mermaid\n", mermaid(picture), "```\n"]
    else:
        parts = [mermaid(picture)]
    _save(output := output or Path(f"{project}-graph.html"), parts)
    click.echo(f"Saved {output}: {len(picture.holdings):,} items, as of revision {picture.revision}.")
    for sentence in picture.omitted:
        click.echo(f"Not shown. {sentence}")


@click.command()
@project_option
@click.option("--output", "-o", type=_FILE, help="PROJECT-report.html by default.")
@click.option("--as-of", **OPTIONS["as_of"])
@click.option("--scope", **OPTIONS["scope"])
@click.option(
    "--all", "whole", is_flag=True, help="List everything, and verify the whole chain, however large."
)
def report(project: str, output: Path | None, as_of: Any, scope: Any, whole: bool) -> None:
    """Write one page for an auditor. Exits with 1 if the chain of checkpoints is broken."""
    from doxa.formats.views.pages import Report, report_page

    _check_suffix(output)
    cut = []

    def first(name: str, rows: Iterable[Any]) -> list[Any]:
        found = list(islice(rows, None if whole else _ROWS + 1))
        if not whole and len(found) > _ROWS:
            cut.append(name)
            found.pop()
        return found

    with Client(project) as kb:
        view: dict[str, Any] = {"scope": scope, "include_narrower": True}
        docket = kb.docket(limit=limits.PAGE if whole else _ROWS // 5, as_of=as_of, **view)
        check_known(kb, docket.revision)
        view |= {"as_of": as_of if isinstance(as_of, int) else docket.moment, "page_size": _ROWS + 1}
        beliefs, decisions = (
            first("beliefs", kb.holdings(**view)),
            first("decisions", kb.holdings(kind="decision", **view)),
        )
        erasures = chain = None
        with suppress(PermissionDenied):  # a token that is bound to a scope
            erasures, newest = first("erasures", kb.erasures(page_size=_ROWS + 1)), kb.overview().revision
            span = {"last": _CHECKPOINTS, "up_to": max(docket.revision, _CHECKPOINTS)}
            chain = kb.verify_chain(**{} if whole else span)
            cut += ["chain"] * (chain.checked < newest)
    page = report_page(project, _scopes(scope), Report(docket, beliefs, decisions, erasures, chain, cut))
    save_page(output := output or Path(f"{project}-report.html"), page)
    click.echo(f"Saved {output}, as of revision {docket.revision}.")
    if cut:
        click.echo(f"It has only part of the {' and the '.join(cut)}; add --all for the rest.")
    if chain and not chain.ok:
        sys.exit("The chain of checkpoints is broken; the report says where.")


@click.command()
@click.option("--project", "-p", envvar="DOXA_PROJECT", show_envvar=True, help="The one to ask about.")
@click.option("--open/--no-open", "launch", default=True, help="Whether to open it, or only say where it is.")
def browser(project: str | None, launch: bool) -> None:
    """Open Neo4j Browser on the local graph, with Doxa's queries, and say how to sign in."""
    from doxa import local

    state = local.status(settings := Settings())
    if not (state.browser_url and state.neo4j_uri):
        if settings.address or state.neo4j_uri:
            raise FailedPrecondition(
                "This Doxa has no Neo4j of its own; open that server's Browser, and "
                f"drop the files of {CYPHER / 'audit'} on it."
            )
        raise Unavailable(f"Doxa is not running in {settings.home}; start it with `doxa up`.")
    query = {"connectURL": state.neo4j_uri.replace("://", "://neo4j@")}
    if project:
        query |= {"cmd": "edit", "arg": f":param project => {json.dumps(check_project(project))}"}
    url = f"{state.browser_url}?{urlencode(query)}"
    click.echo(f"Neo4j Browser is at {url}")
    click.echo(
        f"Sign in as neo4j, with the password in {settings.home / 'secrets' / 'neo4j'}. A guide then opens."
    )
    click.echo("That login sees every project, and can write. `doxa check` shows tampering with the chain.")
    if launch:
        import webbrowser

        webbrowser.open(url)


def _check_suffix(path: Path | None) -> None:
    if path and path.suffix.lower() not in ("", ".html", ".htm"):
        raise InvalidArgument(f"This writes a page of HTML; name it {path.with_suffix('.html')}.")


def _scopes(given: Any) -> list[dict[str, str]]:
    return given if isinstance(given, list) else [given] if given else []


def save_page(path: Path, parts: Iterable[str]) -> None:
    _check_suffix(path)
    _save(path, parts)


def _save(path: Path, parts: Iterable[str]) -> None:
    with saving(path) as file:
        file.writelines(part.encode() for part in parts)
