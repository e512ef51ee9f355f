"""A run of inquiry as Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence

from doxa.formats.views import words
from doxa.model.inquiry import Findings, Quote, Run

_MARKUP = re.compile(r"([\\`*_\[\]<>|&~#!$])")
_MARK = '"'
_QUOTES = 3  # each way, for one principle

Plain = Callable[[object], str]


def one_line(value: object) -> str:
    return " ".join(words.visible(str(value)).split())


def markdown(run: Run) -> str:
    return "\n".join(lines(run, lambda value: _MARKUP.sub(r"\\\1", one_line(value)))) + "\n"


def lines(run: Run, plain: Plain = one_line) -> Iterator[str]:
    """All of users' and models' text goes through `plain`."""
    yield from (f"# {run.kind.capitalize()}: {plain(run.goal)}", "")
    yield f"{run.status.replace('_', ' ').capitalize()}. {plain(run.reason or '')}"
    yield f"The run is {run.id}. It cost ${run.cost:.2f} of ${run.budget:.2f}."
    if run.scores:
        yield f"Scores, from the first run on: {', '.join(f'{each:.2f}' for each in run.scores)}."
    if run.findings:
        yield from _findings(run.findings, plain)
    lessons = (
        [
            f"{plain(each.statement)} ({each.id}; {each.before:.2f} to {each.confidence:.2f}; "
            f"passed {each.passes} of {each.tests})",
            *map(plain, each.changes),
            *_quotes(each.evidence, each.counter_evidence, plain),
        ]
        for each in run.lessons
    )
    yield from _section("Principles", list(lessons))
    predictions = (
        [
            f"{each.id}: {plain(each.statement)} ({each.verdict or 'open'}; {each.confidence:.2f}; "
            f"from {each.principle_id})",
            plain(each.explanation or f"By {each.deadline}: {each.settled_by}"),
        ]
        for each in run.predictions
    )
    yield from _section("Predictions", list(predictions))
    yield from _section(
        "Diagnosis",
        [[f"{plain(each.id)}, {each.confidence:.2f}: {plain(each.text)}"] for each in run.diagnosis],
    )
    fixes = (
        [
            f"{plain(each.target)}: {plain(each.change)} ({each.verdict}{', applied' * each.applied})",
            plain(each.reason),
        ]
        for each in run.fixes
    )
    yield from _section("Fixes", list(fixes))
    yield from _section("Cost", [[f"{plain(tool)}: ${cost:.3f}"] for tool, cost in run.costs.items() if cost])


def _findings(found: Findings, plain: Plain) -> Iterator[str]:
    if found.key_insight:
        yield from ("", f"Key insight: {plain(found.key_insight)}")
    principles = []
    for each in found.principles:
        standing = "unsupported" if not each.supported else "replicated" if each.replicated else "tentative"
        about = f"{each.confidence:.2f}, {standing}, {len(each.evidence)} quotes; {each.id}"
        principles.append(
            [f"{plain(each.statement)} ({about})", *_quotes(each.evidence, each.counter_evidence, plain)]
        )
    yield from _section("Principles", principles)
    analogies = [
        [plain(each.text), f"It predicts: {plain(each.detail.get('prediction'))}"] for each in found.analogies
    ]
    yield from _section("Analogies", analogies)
    yield from _section("Open contradictions", [[plain(each.text)] for each in found.contradictions])
    yield from _section("Limitations", [[plain(each)] for each in found.limitations])
    figures = {
        f"Coverage of {found.observations} observations, as measured": found.coverage,
        "The model's own estimate": found.coverage_estimate,
        "Accuracy on observations that were not cited": found.model_accuracy,
        f"Convergence after {found.rounds} rounds": found.convergence,
    }
    yield from _section(
        "Figures", [[f"{name}: {value:.0%}"] for name, value in figures.items() if value is not None]
    )


def _quotes(evidence: Sequence[Quote], against: Sequence[Quote], plain: Plain) -> Iterator[str]:
    for lead, quotes in (("For", evidence), ("Against", against)):
        for each in quotes[:_QUOTES]:
            place = f"{each.origin.rpartition('/')[2]}, line {each.line}" if each.origin else each.source_id
            said = plain(each.text)
            yield f"{lead}: {said if said.startswith(_MARK) else _MARK + said + _MARK} ({plain(place)})"


def _section(heading: str, entries: Sequence[Sequence[str]]) -> Iterator[str]:
    if entries:
        yield from ("", f"## {heading}", "")
    for first, *rest in entries:
        yield from (f"- {first}", *(f"  - {each}" for each in rest))
