"""The commands of inquiry that start or go on with a run, and `doxa plot`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, BinaryIO, get_args

import click
from rich.console import Console
from rich.progress import Progress as Bar
from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

from doxa.cli.options import OPTIONS
from doxa.cli.projects import project_option
from doxa.cli.views import save_page
from doxa.client.blocking import Client
from doxa.client.calls import saving
from doxa.formats.views import runs as views
from doxa.importer import gather
from doxa.model.enums import Depth
from doxa.model.errors import FailedPrecondition, InvalidArgument, NotFound
from doxa.model.inquiry import Progress, Run
from doxa.model.inquiry_requests import Ablation, Lens

_NO_DOCUMENT = "doc_000000000000"
_FILE = click.Path(dir_okay=False, path_type=Path)
_budget = click.option("--budget", type=float, help="In dollars.")
_scope = click.option("--scope", **OPTIONS["scope"])


class _Display:
    """A line for each piece of news on standard error and, in a terminal, a clock below them."""

    def __init__(self, bar: Bar) -> None:
        self._bar, self._task = bar, bar.add_task("")
        self.run_id: str | None = None

    def __call__(self, news: Progress) -> None:
        if self.run_id is None:
            self.say(f"Run {news.run_id}")
        self.run_id = news.run_id
        self.say(f"${news.cost:6.3f}  {news.message}")
        self.doing("Thinking")

    def say(self, words: str) -> None:
        self._bar.console.print(
            views.one_line(words), markup=False, highlight=False, emoji=False, soft_wrap=True
        )

    def doing(self, what: object) -> None:
        self._bar.update(self._task, description=views.one_line(what))


@contextmanager
def _displayed() -> Iterator[_Display]:
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Bar(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        display = _Display(bar)
        try:
            yield display
        except KeyboardInterrupt:
            display.say("Cancelled." + f" Go on with `doxa resume {display.run_id}`." * bool(display.run_id))
            sys.exit(130)


def _command(start: Callable[..., Run]) -> click.Command:
    @click.command()
    @project_option
    @click.option("--agent", envvar="DOXA_AGENT", show_envvar=True, help="Who is asking.")
    @click.option(
        "--output", "-o", type=_FILE, help="Also save the result: as JSON in FILE.json, or else as Markdown."
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @wraps(start)
    def command(project: str, agent: str | None, output: Path | None, as_json: bool, **options: Any) -> None:
        saved = saving(output) if output else None  # a bad path is refused before anything is spent
        with Client(project, agent=agent) as kb, _displayed() as display:
            run = start(kb, display, **options)
        if saved and output:
            with saved as file:
                file.write(
                    (
                        run.model_dump_json(indent=1) if output.suffix == ".json" else views.markdown(run)
                    ).encode()
                )
        click.echo((run.model_dump_json() if as_json else "\n".join(views.lines(run))).encode())
        sys.exit(not run.ok)

    return command


def _documents(
    kb: Client, display: _Display, paths: Sequence[str], scope: Any, trial: Callable[..., Run]
) -> list[str]:
    with suppress(NotFound):  # whatever else the service would refuse, it does before any file is stored
        trial(documents=_NO_DOCUMENT)
    found = gather(kb, paths, scope=scope, progress=lambda path: display.doing(f"Storing {path.name}"))
    for file, reason in found.skipped.items():
        display.say(f"Skipped {file}: {reason}")
    if not found.documents:
        raise InvalidArgument("There is no data, as none of those files could be read; name files of text.")
    return found.documents


@_command
@click.argument("goal")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--stored", is_flag=True, help="Read what the scope already holds, in place of files.")
@click.option("--depth", help=f"One of {', '.join(Depth)}; standard by default.")
@_budget
@_scope
@click.option("--seed", type=int, help="Of the circuit's noise.")
@click.option("--lens", type=click.File("rb"), help="A JSON file that says what to look for.")
@click.option(
    "--ablate", multiple=True, help=f"Switch off one of {', '.join(get_args(Ablation))}; repeatable."
)
@click.option("--similarity", help="How two rounds are compared: model (the default), words or embeddings.")
def inquire(
    kb: Client, display: _Display, goal: str, paths: Sequence[str], lens: BinaryIO | None, **options: Any
) -> Run:
    """Read files and folders with a goal in mind, and find principles with evidence."""
    if not (paths or options["stored"]):
        raise InvalidArgument("There is no data; name files or folders, or add --stored.")
    options["lens"] = Lens.model_validate_json(lens.read().decode("utf-8-sig", "replace")) if lens else None
    start = partial(kb.inquire, goal, **options)
    return start(
        documents=paths and _documents(kb, display, paths, options["scope"], start), progress=display
    )


@_command
@click.argument("id")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--cycles", type=int, help="Cut the files into this many batches.")
@click.option("--situation", help="What to predict about.")
@click.option("--outcome", multiple=True, metavar="PREDICTION=TEXT", help="What happened; repeatable.")
@_budget
def learn(
    kb: Client, display: _Display, id: str, paths: Sequence[str], outcome: Sequence[str], **options: Any
) -> Run:
    """Test an inquiry's principles on new files, evolve them, predict from them, and take outcomes."""
    if not all("=" in each for each in outcome):
        raise InvalidArgument('Write each outcome like --outcome prd1="It shipped late".')
    start = partial(kb.learn, id, outcomes=dict(each.split("=", 1) for each in outcome), **options)
    return start(
        documents=paths and _documents(kb, display, paths, kb.run(id).scope, start), progress=display
    )


@_command
@click.argument("id")
@click.option("--count", type=int, help="How many; 3 by default.")
@_budget
def generations(kb: Client, display: _Display, **options: Any) -> Run:
    """Run an inquiry again with other lenses and depths, and keep a run only if it scores higher."""
    return kb.generations(**options, progress=display)


@_command
@click.argument("id")
@click.option("--apply", is_flag=True, help="Store the safe fixes; by default it is a dry run.")
@_budget
def optimize(kb: Client, display: _Display, **options: Any) -> Run:
    """Diagnose an inquiry, and propose fixes to its prompts and its circuit."""
    return kb.optimize(**options, progress=display)


@_command
@click.argument("id")
def resume(kb: Client, display: _Display, id: str) -> Run:
    """Go on with a run that was cancelled or interrupted. No finished call is made again."""
    return kb.resume(id, progress=display)


@click.command()
@click.argument("id")
@project_option
@click.option("--output", "-o", type=_FILE, help="ID.html by default.")
def plot(id: str, project: str, output: Path | None) -> None:
    """Draw the rates of the circuit over an inquiry, as one page."""
    from doxa.formats.views.pages import rates_page

    with Client(project) as kb:
        run = kb.run(id)
    if not run.trace:
        raise FailedPrecondition(f"No tool has fired in {id}; name an inquiry.")
    save_page(output := output or Path(f"{id}.html"), rates_page(project, run))
    click.echo(f"Saved {output}.")
