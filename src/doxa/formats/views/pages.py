"""The pages. Each is one file, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import jinja2
from markupsafe import Markup

from doxa.formats.views import layout, words
from doxa.model.audit import ChainReport, Erasure
from doxa.model.inquiry import Run
from doxa.model.results import excerpt
from doxa.model.review import Docket, Holding, Picture
from doxa.model.scope import Scope, pairs_of
from doxa.model.time import now, spell


@dataclass(frozen=True)
class Report:
    """A part that is None is one that the token may not read."""

    docket: Docket
    beliefs: Sequence[Holding]
    decisions: Sequence[Holding]
    erasures: Sequence[Erasure] | None
    chain: ChainReport | None
    cut: Sequence[str]  # the names of the lists that have more


def _shown(value: object) -> object:
    if isinstance(value, datetime):
        return spell(value).replace("T", " ").replace("Z", " UTC")
    if isinstance(value, float):
        return f"{value:.2f}"
    return words.visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _render(name: str, project: str, scopes: Sequence[Scope], **values: object) -> Iterator[str]:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        words=words, layout=layout, excerpt=excerpt, pairs=lambda scope: ", ".join(pairs_of(scope))
    )
    return templates.get_template(name).generate(project=project, scopes=scopes, now=now(), **values)


def graph_page(project: str, scopes: Sequence[Scope], picture: Picture) -> Iterator[str]:
    held = {each.item.id: each for each in picture.holdings}
    groups = layout.groups(list(held), words.arrows(picture))
    alone = [id for id in held if not any(id in group.corners for group in groups)]
    return _render("graph.html", project, scopes, picture=picture, held=held, groups=groups, alone=alone)


def report_page(project: str, scopes: Sequence[Scope], report: Report) -> Iterator[str]:
    return _render("report.html", project, scopes, **vars(report))


def rates_page(project: str, run: Run) -> Iterator[str]:
    """The tools come first, in the order in which they ran."""
    ran = dict.fromkeys(each.tool for each in run.trace if each.tool)
    return _render("rates.html", project, [], run=run, names=[*ran, *sorted(run.trace[0].rates.keys() - ran)])
