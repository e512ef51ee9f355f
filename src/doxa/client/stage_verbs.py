"""The verbs of the stage. Like those in `verbs.py`, each checks its arguments and describes a call."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from doxa.client.calls import Call, Pages
from doxa.client.describe import AsOf, Scopes, Time, Words, one, pages, reading, write
from doxa.model import limits, requests
from doxa.model import stage_requests as stage
from doxa.model.errors import InvalidArgument, ResourceExhausted
from doxa.model.gates import parse
from doxa.model.limits import PIECE
from doxa.model.reports import (
    Consistency,
    Difference,
    Event,
    Impact,
    Imported,
    Overview,
    Payloads,
    RedTeamReport,
    Trust,
    UsdExport,
)
from doxa.model.results import Conflict, Resolution, Written
from doxa.model.scope import Scope


def assert_at(
    path: str,
    text: str,
    *,
    arc: str | int | None = None,
    author: str | None = None,
    confidence: float | None = None,
    falsifiable_if: str | None = None,
    evidence: Words = (),
    depends_on: Words = (),
    tags: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Assert something at a topic path, where it competes with the others there."""
    return write("AssertAt", parse(requests.AssertAt, locals()))


def promote(
    id: str,
    arc: str | int,
    *,
    evidence: Words = (),
    falsifiable_if: str | None = None,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Move an assertion to a stronger arc."""
    return write("Promote", parse(stage.Promote, locals()))


def falsify(
    id: str,
    observed_condition: str,
    *,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Retire an assertion whose falsifier was met, and orphan what rests on it."""
    return write("Falsify", parse(stage.Falsify, locals()))


def dispute(
    a: str,
    b: str,
    *,
    path: str | None = None,
    reason: str | None = None,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Open a conflict between two items that you find to clash."""
    return write("Dispute", parse(stage.Dispute, locals()))


def resolve_conflict(
    id: str,
    resolution: str,
    *,
    evidence: str | None = None,
    note: str | None = None,
    steelman_summary: str | None = None,
    experiment_protocol: str | None = None,
    experiment_result: str | None = None,
    arc: str | int | None = None,
    text: str | None = None,
    falsifiable_if: str | None = None,
    path: str | None = None,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Settle a conflict (accept, promote, synthesize, dismiss), or challenge, defer or propose_experiment."""
    return write("ResolveConflict", parse(stage.ResolveConflict, locals()))


def create_variants(
    path: str,
    name: str,
    variants: Mapping[str, str] | Sequence[Mapping[str, Any]],
    *,
    source_conflict_id: str | None = None,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Open a set of competing hypotheses at a path, each a name and its content."""
    return write("CreateVariants", parse(stage.CreateVariants, locals()))


def add_evidence(
    id: str,
    variant: str,
    *,
    evidence_for: Words = (),
    evidence_against: Words = (),
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Add evidence for or against one variant of an open set."""
    return write("AddEvidence", parse(stage.AddEvidence, locals()))


def resolve_variants(
    id: str,
    variant: str,
    *,
    evidence: str | None = None,
    arc: str | int | None = None,
    falsifiable_if: str | None = None,
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Choose a variant and freeze its set. With an arc, the variant is also asserted."""
    return write("ResolveVariants", parse(stage.ResolveVariants, locals()))


def decide(
    path: str,
    text: str,
    *,
    rationale: str | None = None,
    alternatives_rejected: Words = (),
    second_order_effects: Words = (),
    assertion_ids: Words = (),
    conflict_ids: Words = (),
    reversibility: str | None = None,
    supersedes: Words = (),
    not_binding: str | None = None,
    at: Time | None = None,
    origin: str | None = None,
    line: int | None = None,
    metadata: Mapping[str, Any] | None = None,
    depends_on: Words = (),
    tags: Words = (),
    author: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Record a decision. It needs a rationale, a rejected alternative and an effect."""
    return write("Decide", parse(stage.Decide, locals()))


def create_project(
    *,
    name: str | None = None,
    author: str | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Make the project, with a name for people. Any other first write makes it too."""
    return write("CreateProject", parse(stage.CreateProject, locals()))


def tune(
    *,
    profile: str | None = None,
    conflict_sensitivity: float | None = None,
    semantic_threshold: float | None = None,
    cross_path_detection: bool | None = None,
    exploration_budget: int | None = None,
    ai_default_arc: str | int | None = None,
    red_team_threshold: int | None = None,
    payload_surfacing: bool | None = None,
    cascade_auto_challenge: bool | None = None,
    author: str | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Set the stage's parameters, by profile or by name. Probes then leave them alone."""
    return write("Tune", parse(stage.Tune, locals()))


def probe(
    probe_type: str,
    value: float,
    *,
    author: str | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Record how the user seems (entropy, process, autonomy or energy, from 0 to 1), and retune."""
    return write("Probe", parse(stage.Probe, locals()))


def resolve(
    path: str, *, scope: Scopes | None = None, as_of: AsOf | None = None, valid_at: Time | None = None
) -> Call[Resolution]:
    """The winner at a path, and the assertions that it shadows."""
    return one("Resolve", reading(requests.Resolve, locals()), "resolution", Resolution)


def resolve_tree(
    path: str = "/", *, scope: Scopes | None = None, as_of: AsOf | None = None, page_size: int | None = None
) -> Pages[Resolution]:
    """Resolve every path of a subtree, in order."""
    return pages("ResolveTree", reading(stage.ResolveTree, locals()), "resolutions", Resolution)


def conflict(id: str, *, scope: Scopes | None = None, as_of: AsOf | None = None) -> Call[Conflict]:
    """One conflict, open or closed."""
    return one("GetConflict", reading(requests.Get, locals()), "conflict", Conflict)


def payloads(path: str = "/", *, scope: Scopes | None = None, as_of: AsOf | None = None) -> Call[Payloads]:
    """The unread evidence that overlaps a path, and the decisions that overlap that."""
    return one("ListPayloads", reading(stage.ListPayloads, locals()), "payloads", Payloads)


def overview(*, as_of: AsOf | None = None) -> Call[Overview]:
    """The stage's posture, parameters, user kernel and counts."""
    return one("GetOverview", reading(requests.Read, locals()), "overview", Overview)


def red_team(*, scope: Scopes | None = None, as_of: AsOf | None = None) -> Call[RedTeamReport]:
    """The strong assertions that most need attacking."""
    return one("GetRedTeam", reading(requests.Read, locals()), "report", RedTeamReport)


def trust(
    path: str = "/",
    *,
    exact: bool = False,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
) -> Call[Trust]:
    """How far a subtree can be trusted, going by how its conflicts ended."""
    return one("GetTrust", reading(stage.GetTrust, locals()), "trust", Trust)


def impact(
    target: str, *, scope: Scopes | None = None, include_narrower: bool = False, as_of: AsOf | None = None
) -> Call[Impact]:
    """What would be flagged if this path or item changed. Nothing is written."""
    return one("GetImpact", reading(stage.GetImpact, locals()), "impact", Impact)


def events(
    *,
    target: str | None = None,
    event_type: Words = (),
    actor: str | None = None,
    after: Time | None = None,
    before: Time | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    page_size: int | None = None,
) -> Pages[Event]:
    """The stage's events, oldest first."""
    return pages("ListEvents", reading(stage.ListEvents, locals()), "events", Event)


def diff(
    since: AsOf,
    until: AsOf | None = None,
    *,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    page_size: int | None = None,
) -> Pages[Difference]:
    """What changed between two revisions or times; by default, up to now."""
    arguments = dict(locals())
    arguments["as_of"] = arguments.pop("until")
    return pages("Diff", reading(stage.Diff, arguments), "differences", Difference)


def export_usd(*, scope: Scopes | None = None, as_of: AsOf | None = None) -> Call[UsdExport]:
    """The stage as seven USD files, which the service keeps fresh from then on."""
    return one("ExportUsd", reading(requests.Read, locals()), "usd", UsdExport)


def check_usd(*, scope: Scopes | None = None, as_of: AsOf | None = None) -> Call[Consistency]:
    """Check that OpenUSD composes the export to the same winners."""
    return one("CheckUsd", reading(requests.Read, locals()), "consistency", Consistency)


def export_project(*, as_of: AsOf | None = None) -> Call[str]:
    """The stage of every scope as a JSON document."""
    return Call(
        "ExportProject", parse(stage.ExportProject, locals()), lambda reply: reply["document"], math.inf
    )


def import_project(document: str | bytes | Mapping[str, Any]) -> Call[Imported]:
    """Store an exported document as this project, which must be new; with no project, as the document's."""
    if isinstance(document, Mapping):
        document = json.dumps(document, default=str)
    if isinstance(document, str) and "{" in document:
        document = document.removeprefix("\ufeff").encode(errors="surrogatepass")
    if not isinstance(document, bytes):
        raise InvalidArgument("Pass the document itself, as text, bytes or a dict; read a file first.")
    if len(document) > limits.DOCUMENT:
        raise ResourceExhausted(f"The document is over {limits.DOCUMENT >> 20} MiB; import a smaller one.")
    whole = document

    def pieces() -> Iterator[bytes]:
        return (whole[start : start + PIECE] for start in range(0, len(whole), PIECE))

    request = stage.ImportProject()
    return Call(
        "ImportProject", request, lambda reply: Imported.model_validate(reply["imported"]), math.inf, pieces
    )
