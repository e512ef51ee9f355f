"""`doxa review`: one case at a time, and one key for each verdict."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from doxa.cli.layout import line, terminal, text, wording
from doxa.cli.options import OPTIONS
from doxa.cli.projects import check_known, project_option
from doxa.cli.review_tables import grounds
from doxa.client.blocking import Client
from doxa.formats.views import words
from doxa.model import limits
from doxa.model.enums import Detection, Health
from doxa.model.errors import FailedPrecondition, InvalidArgument, NotFound, PermissionDenied
from doxa.model.results import Item, Written, excerpt
from doxa.model.review import Case, Holding
from doxa.model.scope import pairs_of
from doxa.model.time import spell

_BATCH = 50  # cases
_NAMED = 2  # of the items that would fall, and of a side's sources
_REFUSALS = (FailedPrecondition, InvalidArgument, NotFound, PermissionDenied)
_WHY = "It lost in review."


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
        # With the conflict's scope, one person's dispute cannot take away what others share.
        retract = partial(kb.retract, item.id, reason=_WHY, author="user", scope=conflict.scope)
        return Verdict(label, "settled", retract, partial(kb.reinstate, item.id), item)

    a, b = case.sides[0].item, case.sides[-1].item
    if conflict.detection == Detection.CASCADING:
        sides = {"a": resolving("accept that it still holds", "accept"), "r": retracting("retract it", b)}
    elif a.ranked and b.ranked and a.path == b.path:
        # A key is no evidence for a stronger arc, so B wins a path by A's going.
        sides = {
            "a": resolving("accept A; B stays outranked", "accept"),
            "b": retracting("accept B, and retract A", a),
        }
    else:
        sides = {
            "a": resolving("accept A, and retire B", "accept", loser=b),
            "b": resolving("accept B, and retire A", "promote", loser=a),
        }
    return sides | {
        "d": resolving("dismiss it as a false alarm", "dismiss", "dismissed"),
        "f": resolving("defer it", "defer", "deferred"),
    }


def _side(held: Holding) -> RenderableType:
    item = held.item
    facts: list[object] = [
        item.id,
        words.heading(item),
        item.arc,
        item.confidence and f"{item.confidence:.2f}",
    ]
    facts += (
        when and f"{word} {spell(when)}"
        for word, when in (("from", item.valid_from), ("until", item.valid_to))
    )
    about = ", ".join(map(str, filter(None, [*facts, *pairs_of(item.scope), *words.marks(item)])))
    *notes, author = grounds(held)
    more = [f"and {len(notes) - _NAMED} more: doxa why {item.id}"] * (len(notes) > _NAMED)
    return Group(
        line(excerpt(item.text), "bold"), line(about, "dim"), *map(line, [*notes[:_NAMED], *more, author])
    )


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
        self._kb, self._console = kb, terminal()
        self._view: dict[str, Any] = {"scope": scope, "include_narrower": True}
        self._waiting: list[Case] = []
        self._unfetched = 0
        self._passed: set[str] = set()  # skipped or deferred in this sitting, or not this token's to settle
        self._done: list[tuple[Case, Verdict | None]] = []
        self._news = Text()

    def run(self) -> None:
        check_known(self._kb, self._kb.docket(limit=1, **self._view).revision)
        with suppress(NotFound):  # this refuses a token that may not review
            self._kb.reopen("cfl_000000000000", dry_run=True)
        while self._turn():
            pass
        counts = Counter(verdict.counted_as if verdict else "skipped" for _, verdict in self._done)
        if counts:
            self._console.print(text(f"{', '.join(f'{number} {name}' for name, number in counts.items())}."))

    def _turn(self) -> bool:
        case = self._next()
        verdicts = _verdicts(self._kb, case) if case else {}
        if not (case or self._done):
            self._console.print(text("Nothing waits for review."))
            return False
        self._console.print(*self._screen(case, verdicts) if case else ["That was the last."])
        left = f"{len(self._waiting) + self._unfetched:,} left.  [s] skip  " * bool(case)
        self._console.print(Text.assemble(self._news, text(f"{left}[u] undo  [q] quit", "bold")))
        key = _key({*verdicts, *"s" * bool(case), "u", "q"})
        try:
            if key == "u":
                self._undo()
            elif case and key != "q":
                self._rule(case, verdicts.get(key))
        except _REFUSALS as refusal:
            self._news = line(f"Nothing was changed. {refusal} ", "red")
        return key != "q"

    def _next(self) -> Case | None:
        """Weighing reads every open conflict, so it is done once for many cases."""
        while True:
            if not self._waiting:
                docket = self._kb.docket(limit=min(len(self._passed) + _BATCH, limits.PAGE), **self._view)
                self._waiting = [each for each in docket.cases if each.id not in self._passed]
                self._unfetched = docket.total - len(docket.cases)
                if not self._waiting:
                    return None
            try:
                _verdicts(self._kb, self._waiting[0])["d"].give(dry_run=True)
            except (NotFound, PermissionDenied):  # it has been erased, or is of a broader scope
                self._passed.add(self._waiting.pop(0).id)
                continue
            except FailedPrecondition:  # it awaits an experiment, or has been settled meanwhile
                if not (self._waiting[0].conflict and self._kb.conflict(self._waiting[0].id).open):
                    self._passed.add(self._waiting.pop(0).id)
                    continue
            return self._waiting[0]

    def _screen(self, case: Case, verdicts: dict[str, Verdict]) -> Iterator[RenderableType]:
        conflict = case.conflict
        title = (
            "Proposed belief" if not conflict else "A ground has changed" if conflict.cause else "Conflict"
        )
        status = f", {conflict.status}" if conflict and conflict.status != "active" else ""
        yield Rule(text(f"{title} {case.id}{status}", "bold"), align="left", style="dim")
        if conflict:
            yield Group(line(conflict.reason))
        grid = Table(
            Column(no_wrap=True), Column(overflow="fold"), box=None, show_header=False, pad_edge=False
        )
        for name, held in zip(words.roles(case), case.sides, strict=True):
            grid.add_row(text(name, "bold cyan"), _side(held))
        for key, verdict in verdicts.items():
            effects = (Padding(each, (0, 0, 0, 2)) for each in self._outcome(verdict))
            grid.add_row(text(f"[{key}]", "bold"), Group(text(verdict.label), *effects))
        yield grid

    def _outcome(self, verdict: Verdict) -> Iterator[Text]:
        try:
            written = verdict.give(dry_run=True)
        except _REFUSALS as refusal:
            yield line(f"Not possible: {refusal}", "dim")
            return
        if restored := written.affected_health.count(Health.LIVE):
            yield text(f"makes {restored:,} live again", "green")
        if verdict.retires is None:
            return
        # A write's own reply names only what its scope can see.
        impact = self._kb.impact(verdict.retires.id, **self._view)
        for each in impact.dependents[:_NAMED]:
            yield text("flags ", "yellow") + line(wording(each.item))
        if impact.total > _NAMED:
            yield text(f"and flags {impact.total - _NAMED:,} more", "yellow")
        for id in impact.decisions[:_NAMED]:
            yield text("puts in question the decision ", "yellow") + line(wording(self._kb.get(id)))
        if len(impact.decisions) > _NAMED:
            yield text(f"and {len(impact.decisions) - _NAMED:,} more decisions", "yellow")

    def _rule(self, case: Case, verdict: Verdict | None) -> None:
        written = verdict and verdict.give()
        if verdict is None or verdict.counted_as == "deferred":
            self._passed.add(case.id)
        # What has fallen changes the other cases, and may have raised new ones.
        self._waiting = [] if written and verdict and verdict.retires else self._waiting[1:]
        self._done.append((case, verdict))
        self._news = text(f"{verdict.counted_as.capitalize() if verdict else 'Skipped'}. ", "green")

    def _undo(self) -> None:
        if not self._done:
            raise FailedPrecondition("There is nothing to undo.")
        case, verdict = self._done.pop()
        self._passed.discard(case.id)
        if verdict:
            verdict.undo()
        self._news = text(f"Undone: {verdict.label if verdict else 'skip'}. ", "green")
        if (was := case.conflict) is None:
            self._waiting.insert(0, case)
            return
        # One that was closed is open again under a new id.
        for now in map(self._kb.conflict, self._kb.get(was.b, scope=was.scope or None).conflict_ids):
            if (now.a, now.b, now.cause) == (was.a, was.b, was.cause):
                self._waiting = [
                    case.model_copy(update={"id": now.id, "conflict": now}),
                    *(each for each in self._waiting if each.id != now.id),
                ]


@click.command()
@project_option
@click.option("--scope", **OPTIONS["scope"])
@click.option("--agent", envvar="DOXA_AGENT", show_envvar=True, help="Who is reviewing.")
def review(project: str, scope: Any, agent: str | None) -> None:
    """Walk through open conflicts and proposed beliefs, the most consequential first."""
    with Client(project, agent=agent) as kb:
        _Sitting(kb, scope).run()
