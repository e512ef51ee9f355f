"""Recalls, passes, receipts, checkpoints and the registries, laid out for a person."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from doxa.cli.layout import clash, described, fields, listed, state_of, table, text
from doxa.cli.stage_tables import Parts, event_table, item_table
from doxa.formats.views import runs
from doxa.model.admin import Condition, Token
from doxa.model.audit import (
    Audit,
    Backlog,
    ChainReport,
    Erasure,
    GraphSummary,
    Move,
    News,
    Pass,
    Reconciliation,
)
from doxa.model.enums import Layer
from doxa.model.inquiry import Circuit
from doxa.model.results import Hits


def _columns(empty: str, *names: str) -> Callable[[Iterable[Any]], Parts]:
    def layout(rows: Iterable[Any]) -> Parts:
        cells = (
            [value if (value := getattr(row, name)) is not None else "" for name in names] for row in rows
        )
        yield table([name.replace("_", " ") for name in names], cells, empty)

    return layout


def _hits(hits: Hits) -> Parts:
    cells = (
        (
            hit.score,
            hit.id,
            hit.layer,
            state_of(hit),
            described(hit)
            + text("".join(f"\nagainst {each.id}: {each.text}" for each in hit.opponents), "yellow"),
        )
        for hit in hits
    )
    yield table(["score", "id", "layer", "state", "text"], cells, "Nothing found.")
    yield from (text(note, "yellow") for note in hits.degraded)


def _moves(moves: Sequence[Move]) -> Parts:
    cells = ((each.duty, each.action, "\n".join(each.ids or [each.target]), each.reason) for each in moves)
    yield table(["duty", "action", "ids", "text"], cells, "Nothing to do.")


def _pass(run: Pass) -> Parts:
    yield text(
        f"Pass {run.id} {run.status}: {run.entries} entries in {run.seconds:.1f} s, {run.failures} failures."
    )
    yield from _moves([each for each in run.moves if each.action != "filed"])


def _backlog(backlog: Backlog) -> Parts:
    if backlog.paused:
        yield text("The project is paused.", "yellow")
    yield table(["duty", "queued"], backlog.depth.items(), "Nothing is queued.")
    yield from (
        text(f"Given up: {each.duty} {each.target} ({each.error})", "yellow") for each in backlog.dead
    )


def _reconciliation(result: Reconciliation) -> Parts:
    yield fields(result.model_copy(update={"changes": [], "focal_questions": []}))
    yield from (text(f"{each.text} {', '.join(each.evidence)}") for each in result.focal_questions)
    yield from _moves(result.changes)


def _erasure(receipt: Erasure) -> Parts:
    counts = ", ".join(f"{layer} {count}" for layer in Layer if (count := receipt.counts.get(layer)))
    yield text(
        f"{receipt.id}: {'would erase' if receipt.dry_run else 'erased'} {counts or 'nothing'}.", "bold"
    )
    for name in ("ids", "weakened", "redacted", "affected", "mentions"):
        yield from listed(name.capitalize(), getattr(receipt, name))
    yield from (text(f"- {each}") for each in receipt.remains)


def _chain(report: ChainReport) -> Parts:
    counts = f"{report.erased} erased, {report.anchored} anchored, {report.unreadable} anchors unreadable"
    yield text(f"{'Whole' if report.ok else 'BROKEN'}: {report.checked} checkpoints ({counts}).")
    yield text(f"Head: {report.head}")
    yield from (text(f"{each.sequence}: {each.problem}", "yellow") for each in report.problems)


def _audits(audits: Sequence[Audit]) -> Parts:
    for audit in audits:
        size = f"{audit.items} items, revision {audit.revision}"
        yield text(f"{audit.project}: {'ok' if audit.ok else 'FAILED'} ({size})")
        yield from (text(f"  {problem}", "yellow") for problem in audit.problems)
    if not audits:
        yield text("No projects.")


def _news(news: News) -> Parts:
    yield from event_table(news.events)
    yield text(f"Next cursor: {news.cursor}{' (there is more)' * news.more}")


def _summary(summary: GraphSummary) -> Parts:
    yield text("Beliefs", "bold")
    yield item_table(summary.beliefs, "None.")
    yield text("\nOpen conflicts", "bold")
    yield from map(clash, summary.conflicts) if summary.conflicts else [text("None.")]
    yield text("\nMost used", "bold")
    yield item_table(summary.hottest, "None.")
    yield from (text(f"{link.origin} {link.kind} {link.target}") for link in summary.links)


def _token(token: Token) -> Parts:
    yield text(
        f"The token {token.name} may {token.role} in {', '.join(token.projects)}. Keep its secret now:"
    )
    yield text(token.secret)


def _condition(condition: Condition) -> Parts:
    yield from (text(each, "yellow") for each in condition.degraded)
    yield text(
        f"Unindexed revisions: {condition.unindexed}. Tasks: {condition.queued}, dead: {condition.dead}."
    )


def _circuit(circuit: Circuit) -> Parts:
    yield text(f"{circuit.domain}, version {circuit.version}, made by {circuit.made_by or 'Doxa'}", "bold")
    moved = sorted(circuit.drift.items(), key=lambda each: -abs(each[1]))
    yield table(
        ["weight", "now", "drift"],
        ((name, circuit.weights[name], by) for name, by in moved),
        "No weight has drifted.",
    )
    cells = (
        (tool, circuit.thresholds[tool], baseline, circuit.success.get(tool, ""))
        for tool, baseline in sorted(circuit.baselines.items())
    )
    yield table(["tool", "threshold", "baseline", "success"], cells, "")
    yield from (text(f"The prompt of {tool}: {prompt}") for tool, prompt in circuit.prompts.items())


LAYOUTS: dict[str, Callable[[Any], Parts]] = {
    **dict.fromkeys(["run_pass", "extract", "synthesize", "revise", "consensus", "trace", "propose"], _pass),
    **dict.fromkeys(["erase", "expire"], _erasure),
    **dict.fromkeys(["backlog", "retry_dead"], _backlog),
    "recall": _hits,
    "reconcile": _reconciliation,
    "verify_chain": _chain,
    "check": _audits,
    "feed": _news,
    "snapshot": _summary,
    "create_token": _token,
    "health": _condition,
    "run": lambda run: map(text, runs.lines(run)),
    "runs": _columns("No runs.", "id", "started_at", "kind", "status", "cost", "goal"),
    **dict.fromkeys(["circuit", "roll_back_circuit"], _circuit),
    "tokens": _columns("No tokens.", "name", "role", "projects", "scope", "tier", "rate", "revoked_at"),
    "links": _columns("No links.", "origin", "kind", "target", "strength", "reason"),
    "entities": _columns("No entities.", "name", "entity_type", "aliases", "scope"),
    "agents": _columns("No agents.", "name", "parent", "tier"),
    "predicates": _columns("No predicates.", "name", "cardinality", "status", "object_type", "aliases"),
    "passes": _columns("No passes.", "id", "started_at", "status", "requester", "entries", "counts"),
    "erasures": _columns("No erasures.", "id", "at", "requester", "by", "complete", "counts"),
    "recalls": _columns("No recalls are logged.", "at", "agent", "revision", "query", "ids"),
    "checkpoints": _columns("No checkpoints.", "sequence", "at", "hash", "status", "error"),
}
