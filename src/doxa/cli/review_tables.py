"""An explanation as a tree, a history as a timeline, and the other reads for review."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text
from rich.tree import Tree

from doxa.cli.layout import line, state_of, table, text, wording
from doxa.formats.views import words
from doxa.model.enums import LinkKind, Status
from doxa.model.results import Explanation, Item, Link, excerpt
from doxa.model.review import Docket, History, Holding, Picture
from doxa.model.time import spell

_DEEPEST = 12  # levels; below them, only what has fallen is named
_NAMED = re.compile(r"\(([a-z]{3}_[0-9a-f]{12})\)")

Parts = Iterator[RenderableType]


def labelled(item: Item, style: str = "") -> Text:
    marks = words.marks(item)
    state = text(f", {', '.join(marks)}" if marks else "", "yellow")
    return Text.assemble(line(wording(item), style), text(f"  [{item.id}", "dim"), state, text("]", "dim"))


def signature(author: str | None, token: str | None) -> str:
    return (author or "unknown") + (f" (token {token})" if token and token != author else "")


def _why(explanation: Explanation) -> Parts:
    """Each reason is a branch. Under one that names an item is what that item stands on."""
    root, items = explanation.item, {each.id: each for each in explanation.items}
    below: defaultdict[str, dict[str | None, Link]] = defaultdict(dict)
    for link in explanation.links:
        below[link.origin].setdefault(link.target or link.path, link)
    opened = {root.id}

    def grow(branch: Tree, id: str, depth: int) -> None:
        if not below[id]:
            return
        if id in opened or depth > _DEEPEST:
            branch.add(text("as above" if id in opened else f"more: doxa why {id}", "dim"))
            return
        opened.add(id)
        for link in below[id].values():
            target = items.get(link.target or "", root)
            if link.target is None:
                branch.add(text(f"rests on {link.path}, where nothing is asserted"))
            elif link.kind == LinkKind.DERIVED_FROM and link.reason and target.text == items[id].text:
                branch.add(line(f"sourced to {link.reason} on {spell(target.at)}"))
            else:
                grow(
                    branch.add(text(f"{words.link_name(link.kind)} ") + labelled(target)),
                    target.id,
                    depth + 1,
                )

    tree = Tree(labelled(root, "bold"), guide_style="dim")
    for reason in explanation.reasons:
        branch = tree.add(line(reason))
        if (named := _NAMED.findall(reason)) and named[-1] in items and named[-1] not in opened:
            grow(branch, named[-1], 1)
    named_so_far = {root.id, *opened, *(link.target for id in opened for link in below[id].values())}
    beneath = {link.target for link in explanation.links if link.kind == LinkKind.DEPENDS_ON}
    for id in sorted(filter(None, beneath - named_so_far)):
        if items[id].status != Status.ACTIVE:
            tree.add(text("Further down, it rests on ") + labelled(items[id]))
    yield tree
    if explanation.truncated:
        yield text("There is more than is shown; ask why of the items above.", "dim")


def _timeline(history: History) -> Parts:
    if history.truncated:
        yield text("The oldest entries are left out.", "dim")
    grid = Table(Column(no_wrap=True), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    for revision, group in groupby(history.moments, lambda each: each.revision):
        first, *_ = moments = list(group)
        if grid.row_count:
            grid.add_row(text("│", "dim"), "")
        by = line(f"  revision {revision}, by {signature(first.author, first.token)}", "dim")
        grid.add_row("●", Text.assemble(text(first.at, "bold"), by))
        for each in moments:
            grid.add_row(
                text("│", "dim"), Text.assemble(line(each.text, "cyan"), text(f"  [{each.id}]", "dim"))
            )
            for change in each.changes:
                grid.add_row(text("│", "dim"), line(f"  {change}"))
    yield (
        grid
        if grid.row_count
        else text("Nothing has happened at exactly that path, in this scope; try --include-narrower.")
    )


def grounds(held: Holding) -> Iterator[str]:
    item = held.item
    for source in held.sources:
        quote = held.quotes.get(source.evidence_id)
        yield f"Source: {source.source} ({source.tier}), {spell(source.at)}" + (
            f': "{quote}"' if quote else ""
        )
    if item.origin:
        yield f"From {item.origin}"
    if item.path:
        yield from (f"Evidence: {excerpt(note)}" for note in item.evidence[:5])
    yield from (
        f'Rests on "{held.quotes[id]}"' if id in held.quotes else f"Rests on {id}"
        for id in item.depends_on[:5]
        if id not in item.evidence
    )
    if item.decision:
        yield f"Because: {excerpt(item.decision.rationale)}"
    yield f"Written by {signature(held.author, held.token)}, {spell(item.recorded_at)}"


def _holdings(rows: Iterable[Holding]) -> Parts:
    cells = (
        (
            each.item.id,
            each.item.kind,
            state_of(each.item),
            Text("\n").join(
                [line(wording(each.item)), *(line(f"  {note}", "dim") for note in grounds(each))]
            ),
        )
        for each in rows
    )
    yield table(["id", "kind", "state", "text"], cells, "Nothing stands.")


def _picture(picture: Picture) -> Parts:
    yield from _holdings(picture.holdings)
    cells = ((each.origin, each.label, each.target) for each in words.arrows(picture))
    yield table(["origin", "link", "target"], cells, "No links.")
    yield from (text(f"Not shown. {each}", "dim") for each in picture.omitted)


def _docket(docket: Docket) -> Parts:
    cells = (
        (case.id, case.weight, Text("\n").join(line(wording(each.item)) for each in case.sides[:2]))
        for case in docket.cases
    )
    yield table(["id", "weight", "text"], cells, "Nothing waits for review.")
    if more := docket.total - len(docket.cases):
        yield text(f"and {more:,} more")


LAYOUTS: dict[str, Callable[[Any], Parts]] = {
    "why": _why,
    "history": _timeline,
    "holdings": _holdings,
    "picture": _picture,
    "docket": _docket,
}
