"""`doxa review`: one case at a time, and one key for each verdict."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from doxa.cli.layout import line, terminal, text
from doxa.cli.options import OPTIONS
from doxa.cli.projects import check_known, project_option
from doxa.cli.review_tables import grounds, labelled
from doxa.client.blocking import Client
from doxa.formats.views import words
from doxa.model import limits
from doxa.model.enums import Detection, Health
from doxa.model.errors import FailedPrecondition, InvalidArgument, NotFound, PermissionDenied
from doxa.model.results import Item, Written
from doxa.model.review import Case, Holding
from doxa.model.scope import pairs_of
from doxa.model.time import spell

_NAMED = 3  # of the items that would fall
_REFUSALS = (FailedPrecondition, InvalidArgument, NotFound, PermissionDenied)
_WHY = "Decided in review."


@dataclass(frozen=True)
class Verdict:
    label: str
    counted_as: str
    give: Callable[..., Written]  # it takes `dry_run`
    undo: Callable[[], Written]
    retires: Item | None = None


def _verdicts(kb: Client, case: Case) -> dict[str, Verdict]:
    conflict, reopen = case.conflict, partial(kb.reopen, case.id)
    if conflict is None:
        return {
            "a": Verdict("accept it as a belief", "accepted", partial(kb.accept, case.id), reopen),
            "d": Verdict("dismiss it", "dismissed", partial(kb.reject, case.id), reopen),
        }

    def resolving(label: str, choice: str, counted_as: str = "settled", loser: Item | None = None) -> Verdict:
        return Verdict(
            label, counted_as, partial(kb.resolve_conflict, case.id, choice, author="user"), reopen, loser
        )

    def retracting(label: str, item: Item) -> Verdict:
        return Verdict(
            label,
            "settled",
            partial(kb.retract, item.id, reason=_WHY, author="user"),
            partial(kb.reinstate, item.id),
            item,
        )

    a, b = (each.item for each in case.sides)
    if conflict.detection == Detection.CASCADING:
        sides = {"a": resolving("accept: it still holds", "accept"), "r": retracting("retract it", b)}
    else:
        # A key is no evidence for a stronger arc, so B wins a path by A's going.
        by_rank = a.ranked and b.ranked and a.path == b.path
        second = retracting("accept B", a) if by_rank else resolving("accept B", "promote", loser=a)
        sides = {"a": resolving("accept A", "accept", loser=None if by_rank else b), "b": second}
    return sides | {
        "d": resolving("dismiss: a false alarm", "dismiss", "dismissed"),
        "f": resolving("defer it", "defer", "deferred"),
    }


def _side(name: str, held: Holding) -> tuple[Text, RenderableType]:
    item = held.item
    facts: list[object] = [
        words.heading(item),
        item.arc,
        item.confidence and f"confidence {item.confidence:.2f}",
    ]
    facts += (
        when and f"{word} {spell(when)}"
        for word, when in (("from", item.valid_from), ("until", item.valid_to))
    )
    notes = [", ".join(map(str, filter(None, [*facts, *pairs_of(item.scope)]))), *grounds(held)]
    return text(name, "bold cyan"), Group(
        line(item.text[:1_000], "bold"), text(item.id, "dim"), *map(line, notes), ""
    )


def _outcome(kb: Client, verdict: Verdict) -> Iterator[Text]:
    """What a dry run of it did."""
    try:
        written = verdict.give(dry_run=True)
    except _REFUSALS as refusal:
        yield line(f"Not possible: {refusal}", "dim")
        return
    if verdict.retires:
        yield Text.assemble(text("retires ", "red"), labelled(verdict.retires))
    fallen = [each for each in written.effects if each.health != Health.LIVE]
    for effect in fallen[:_NAMED]:
        yield Text.assemble(text("flags ", "yellow"), labelled(kb.get(effect.id)))
    if len(fallen) > _NAMED:
        yield text(f"and flags {len(fallen) - _NAMED:,} more", "yellow")
    if restored := len(written.effects) - len(fallen):
        yield text(f"makes {restored:,} live again", "green")
    for id in written.decisions[:_NAMED]:
        yield Text.assemble(text("puts in question the decision ", "yellow"), labelled(kb.get(id)))
    if len(written.decisions) > _NAMED:
        yield text(f"and {len(written.decisions) - _NAMED:,} more decisions", "yellow")


def _screen(kb: Client, case: Case, left: int, verdicts: dict[str, Verdict]) -> Iterator[RenderableType]:
    conflict = case.conflict
    if conflict is None:
        title, names = "Proposed belief", ["", *["from"] * (len(case.sides) - 1)]
    elif conflict.detection == Detection.CASCADING:
        title, names = (
            "A ground has changed",
            ["now" if case.sides[0].item.id != conflict.cause else "ground", "flagged"],
        )
    else:
        title, names = "Conflict", ["A", "B"]
    status = f", {conflict.status}" if conflict and conflict.status != "active" else ""
    yield Rule(text(f"{title} {case.id}{status} ({left:,} left)", "bold"), align="left", style="dim")
    if conflict:
        yield Padding(line(conflict.reason), (0, 0, 1, 0))
    grid = Table(Column(no_wrap=True), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    for name, held in zip(names, case.sides, strict=True):
        grid.add_row(*_side(name, held))
    for key, verdict in verdicts.items():
        effects = _outcome(kb, verdict) if key != "f" else ()
        grid.add_row(
            text(f"[{key}]", "bold"),
            Group(text(verdict.label), *(Padding(each, (0, 0, 0, 2)) for each in effects)),
        )
    grid.add_row(
        text("[s]", "bold"), Text.assemble("skip   ", ("[u]", "bold"), " undo   ", ("[q]", "bold"), " quit")
    )
    yield grid


def _key(keys: set[str]) -> str:
    """From a terminal or, for a script, from standard input. Its end is `q`."""
    while True:
        try:
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1) or "q").lower()
        except (KeyboardInterrupt, EOFError):
            return "q"
        if key in keys:
            return key


class _Sitting:
    def __init__(self, kb: Client, scope: Any) -> None:
        self._kb, self._scope, self._console = kb, scope, terminal()
        self._passed: set[str] = set()  # skipped or deferred in this sitting
        self._done: list[tuple[Case, Verdict | None]] = []
        self._again: Case | None = None

    def run(self) -> None:
        while self._turn():
            pass
        counts = Counter(verdict.counted_as if verdict else "skipped" for _, verdict in self._done)
        if counts:
            self._console.print(text(f"{', '.join(f'{number} {name}' for name, number in counts.items())}."))

    def _turn(self) -> bool:
        docket = self._kb.docket(
            limit=min(len(self._passed) + 1, limits.PAGE), scope=self._scope, include_narrower=True
        )
        check_known(self._kb, docket.revision)
        case = self._again or next((each for each in docket.cases if each.id not in self._passed), None)
        verdicts, self._again = _verdicts(self._kb, case) if case else {}, None
        if case:
            self._console.print(*_screen(self._kb, case, max(docket.total - len(self._passed), 1), verdicts))
        elif self._done:
            self._console.print(text("That was the last.  [u] undo   [q] quit"))
        else:
            self._console.print(text("Nothing waits for review."))
            return False
        key = _key({*verdicts, *"s" * bool(case), "u", "q"})
        try:
            if key == "u":
                self._undo()
            elif case and key != "q":
                self._rule(case, verdicts.get(key))
        except _REFUSALS as refusal:
            self._console.print(line(f"Nothing was changed. {refusal}", "red"), "")
        return key != "q"

    def _rule(self, case: Case, verdict: Verdict | None) -> None:
        if verdict:
            verdict.give()
        if verdict is None or verdict.counted_as == "deferred":
            self._passed.add(case.id)
        self._done.append((case, verdict))
        self._console.print(text(f"{verdict.counted_as.capitalize() if verdict else 'Skipped'}.\n", "green"))

    def _undo(self) -> None:
        if not self._done:
            raise FailedPrecondition("There is nothing to undo.")
        case, verdict = self._done[-1]
        if verdict:
            verdict.undo()
        self._done.pop()
        self._passed.discard(case.id)
        self._console.print(text("Undone.\n", "green"))
        if case.conflict is None:
            self._again = case
            return
        a, b = (set(self._kb.get(each.item.id).conflict_ids) for each in case.sides)
        for id in a & b:  # one that was closed is open again under a new id
            self._again = case.model_copy(update={"id": id, "conflict": self._kb.conflict(id)})


@click.command()
@project_option
@click.option("--scope", **OPTIONS["scope"])
@click.option("--agent", envvar="DOXA_AGENT", show_envvar=True, help="Who is reviewing.")
def review(project: str, scope: Any, agent: str | None) -> None:
    """Walk through open conflicts and proposed beliefs, the most consequential first."""
    with Client(project, agent=agent) as kb:
        _Sitting(kb, scope).run()
