"""The verbs of the Custodian, erasure and the audit. Each checks its arguments and describes a call."""

import math
from dataclasses import replace
from types import EllipsisType
from typing import TypeVar

from doxa.client.calls import Call, Pages
from doxa.client.describe import AsOf, Scopes, Words, many, one, pages, reading
from doxa.model import requests
from doxa.model import upkeep_requests as upkeep
from doxa.model.audit import (
    Audit,
    Backlog,
    ChainReport,
    Checkpoint,
    Erasure,
    Freshness,
    GraphSummary,
    News,
    Pass,
    QueryContext,
    Reconciliation,
    Stats,
    Verification,
)
from doxa.model.gates import Request, parse
from doxa.model.reports import Event
from doxa.model.scope import Scope

T = TypeVar("T")


def _patient(call: Call[T]) -> Call[T]:
    """Its time follows how much there is to do, so the client's timeout does not apply."""
    return replace(call, timeout=math.inf)


def erase(
    id: str | EllipsisType = ...,
    *,
    source: str | EllipsisType = ...,
    scope: Scope | None = None,
    dry_run: bool = False,
) -> Call[Erasure]:
    """Erase an item, a source or a scope for good, with all that rested only on it."""
    given = {name: value for name, value in locals().items() if value is not ...}  # None is refused
    return _patient(one("Erase", parse(upkeep.Erase, given), "erasure", Erasure))


def expire(*, dry_run: bool = False) -> Call[Erasure]:
    """Erase the memories that retention no longer keeps."""
    return _patient(one("Expire", parse(upkeep.Rehearsable, locals()), "erasure", Erasure))


def erasures(*, page_size: int | None = None) -> Pages[Erasure]:
    """The receipts of erasures, newest first."""
    return pages("ListErasures", parse(upkeep.ListRecords, locals()), "erasures", Erasure)


def extract(id: str, *, scope: Scope | None = None, dry_run: bool = False) -> Call[Pass]:
    """Draw claims from a turn, an event, a passage or a document now."""
    return _patient(one("Extract", parse(upkeep.Transition, locals()), "report", Pass))


def synthesize(id: str, *, scope: Scope | None = None, dry_run: bool = False) -> Call[Pass]:
    """Make a belief of the cluster that a fact is in, if it is due."""
    return _patient(one("Synthesize", parse(upkeep.Transition, locals()), "report", Pass))


def revise(id: str, *, scope: Scope | None = None, dry_run: bool = False) -> Call[Pass]:
    """Look at a belief's facts again, and revise it if they have shifted."""
    return _patient(one("Revise", parse(upkeep.Transition, locals()), "report", Pass))


def consensus(
    id: str, *, session: str | None = None, scope: Scope | None = None, dry_run: bool = False
) -> Call[Pass]:
    """Make a fact of a chain's conclusion, if enough independent chains agree."""
    return _patient(one("Consensus", parse(upkeep.Consensus, locals()), "report", Pass))


def trace(session: str, *, scope: Scope | None = None, dry_run: bool = False) -> Call[Pass]:
    """End a session: its chains leave traces, and its reasoning is no longer recalled."""
    return _patient(one("Trace", parse(upkeep.Trace, locals()), "report", Pass))


def decay(
    id: str, *, session: str | None = None, scope: Scopes | None = None, as_of: AsOf | None = None
) -> Call[Freshness]:
    """How far an item has faded, and how warm it is."""
    return one("Decay", reading(requests.Get, locals()), "freshness", Freshness)


def propose(id: str, *, scope: Scope | None = None, dry_run: bool = False) -> Call[Pass]:
    """Propose a belief from the cluster that a fact is in, if it is due."""
    return _patient(one("Propose", parse(upkeep.Transition, locals()), "report", Pass))


def run_pass(*, duty: Words = (), max_entries: int | None = None, dry_run: bool = False) -> Call[Pass]:
    """Run the queued work now, even if the project is paused, and say what was decided."""
    return _patient(one("RunPass", parse(upkeep.RunPass, locals()), "report", Pass))


def passes(*, page_size: int | None = None) -> Pages[Pass]:
    """The Custodian's passes, newest first."""
    return pages("ListPasses", parse(upkeep.ListRecords, locals()), "passes", Pass)


def backlog() -> Call[Backlog]:
    """How much work is queued, and what has been given up."""
    return one("GetBacklog", Request(), "backlog", Backlog)


def retry_dead() -> Call[Backlog]:
    """Queue again the work that was given up."""
    return one("RetryDead", Request(), "backlog", Backlog)


def reconcile(
    *,
    window_hours: float | None = None,
    update_self_model: bool = False,
    summarize: bool = False,
    anchor: bool = False,
    scope: Scope | None = None,
    dry_run: bool = False,
) -> Call[Reconciliation]:
    """Consolidate, reconcile and reflect on what was recorded lately."""
    return _patient(one("Reconcile", parse(upkeep.Reconcile, locals()), "reconciliation", Reconciliation))


def checkpoints(*, status: Words = (), page_size: int | None = None) -> Pages[Checkpoint]:
    """The checkpoint chain, newest first."""
    return pages("ListCheckpoints", parse(upkeep.ListCheckpoints, locals()), "checkpoints", Checkpoint)


def verify_checkpoint(checkpoint: int | str) -> Call[Verification]:
    """Verify one checkpoint, named by its revision or its hash."""
    request = parse(
        upkeep.VerifyCheckpoint, {"sequence" if isinstance(checkpoint, int) else "hash": checkpoint}
    )
    return one("VerifyCheckpoint", request, "verification", Verification)


def verify_chain(*, last: int | None = None, up_to: int | None = None) -> Call[ChainReport]:
    """Verify every checkpoint, or the last few, and that none is missing or out of order."""
    return _patient(one("VerifyChain", parse(upkeep.VerifyChain, locals()), "report", ChainReport))


def anchor_checkpoint(sequence: int | None = None) -> Call[Checkpoint]:
    """Put a checkpoint's hash on the public chain, by default the newest, or try a failed one again."""
    return _patient(
        one("AnchorCheckpoint", parse(upkeep.AnchorCheckpoint, locals()), "checkpoint", Checkpoint)
    )


def check() -> Call[list[Audit]]:
    """Audit the invariants, the chain and the index of the project; with no project, of every one."""
    return _patient(many("Check", Request(), "audits", Audit))


def recalls(
    *, scope: Scopes | None = None, include_narrower: bool = False, page_size: int | None = None
) -> Pages[QueryContext]:
    """What each recall returned, newest first, in a project that logs them."""
    return pages("ListRecalls", reading(upkeep.ListRecalls, locals()), "recalls", QueryContext)


def feed(
    *,
    cursor: int | None = None,
    event_type: Words = (),
    limit: int | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
) -> Call[News]:
    """The events after a cursor, and the cursor to ask with next."""
    return one("Feed", reading(upkeep.Feed, locals()), "news", News)


def watch(
    *,
    cursor: int | None = None,
    event_type: Words = (),
    scope: Scopes | None = None,
    include_narrower: bool = False,
) -> Call[list[Event]]:
    """Each event as it is committed: from a cursor, or else from now."""
    request = reading(upkeep.Feed, dict(locals()))
    return _patient(Call("Watch", request, lambda reply: News.model_validate(reply["news"]).events))


def stats(
    *, scope: Scopes | None = None, include_narrower: bool = False, as_of: AsOf | None = None
) -> Call[Stats]:
    """Counts by kind, layer, class, state and link. It reads every item that it counts."""
    return one("GetStats", reading(requests.Read, locals()), "stats", Stats)


def snapshot(
    *, scope: Scopes | None = None, include_narrower: bool = False, as_of: AsOf | None = None
) -> Call[GraphSummary]:
    """The top beliefs, open conflicts, newest decisions and events, and the most used items."""
    return one("GetSnapshot", reading(requests.Read, locals()), "summary", GraphSummary)
