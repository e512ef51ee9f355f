"""What the Custodian, erasure and the checkpoint chain report."""

from datetime import datetime
from typing import Any

from pydantic import Field

from doxa.model.enums import AnchorStatus, DecayClass, Duty, Finding, PassStatus
from doxa.model.reports import Event
from doxa.model.results import Conflict, Item, Link, Result


class Move(Result):
    """One decision of the Custodian. It holds ids and figures, never users' text."""

    duty: Duty
    target: str
    action: str = "none"
    reason: str
    ids: list[str] = Field(default_factory=list)  # what it made or changed
    inputs: dict[str, Any] = Field(default_factory=dict)


class Pass(Result):
    """One run of the Custodian."""

    id: str
    status: PassStatus
    requester: str
    dry_run: bool = False
    started_at: datetime
    seconds: float = 0.0  # of work
    tokens: int = 0  # of a language model
    entries: int = 0  # taken from the queue
    failures: int = 0
    counts: dict[str, int] = Field(default_factory=dict)  # of moves, by action
    moves: list[Move] = Field(default_factory=list)  # up to 1,000
    revision: int = 0  # of the project, when it ended

    @property
    def ids(self) -> list[str]:
        return [id for move in self.moves for id in move.ids]


class DeadLetter(Result):
    """Queued work that has failed three times."""

    duty: Duty
    target: str
    error: str  # its type; the service's log has the rest


class Backlog(Result):
    paused: bool = False
    depth: dict[str, int] = Field(default_factory=dict)  # by duty, with what is not due yet
    dead: list[DeadLetter] = Field(default_factory=list)  # the first 1,000


class Question(Result):
    """A topic that a reconciliation looked into."""

    text: str
    evidence: list[str] = Field(default_factory=list)  # ids


class Reconciliation(Result):
    id: str  # of its pass
    ran: bool = False  # there was something new since the last one
    window_hours: float
    dry_run: bool = False
    promoted: int = 0
    superseded: int = 0
    conflicts_linked: int = 0
    unresolved: int = 0
    self_model_updates: int = 0
    changes: list[Move] = Field(default_factory=list)  # the first 1,000
    focal_questions: list[Question] = Field(default_factory=list)
    summary: str | None = None
    revision: int = 0
    checkpoint: str | None = None  # its hash


class Freshness(Result):
    """How far an item has faded, and how much it is used."""

    id: str
    decay_class: DecayClass | None = None  # only memories fade
    age_days: float = 0.0
    fresh: float = 1.0
    heat: float = 0.0
    heat_tier: str  # hot, warm or cold


class Erasure(Result):
    """The receipt of an erasure. It holds no content."""

    id: str
    requester: str
    by: str  # id, source, scope or age
    at: datetime
    revision: int = 0
    dry_run: bool = False
    complete: bool = False  # a last search for its targets found none
    total: int = 0
    counts: dict[str, int] = Field(default_factory=dict)  # by layer
    ids: list[str] = Field(default_factory=list)  # the first 1,000, as in each list here
    weakened: list[str] = Field(default_factory=list)  # claims that lost a source and have others
    redacted: list[str] = Field(default_factory=list)  # items that quoted it, and no longer do
    affected: list[str] = Field(default_factory=list)  # items whose health changed
    mentions: list[str] = Field(default_factory=list)  # other items with the same words; they are not changed
    remains: list[str] = Field(default_factory=list)  # in sentences: where traces may still be


class Checkpoint(Result):
    """One link of a project's hash chain. Every revision has one."""

    sequence: int
    hash: str
    previous_hash: str | None = None
    at: datetime
    payload: str | None = None  # the exact text that was hashed; absent once erased
    status: AnchorStatus = AnchorStatus.LOCAL
    cluster: str | None = None
    tx_signature: str | None = None
    error: str | None = None  # why anchoring failed


class Verification(Result):
    """A match shows that a record is unchanged, and not that it is true."""

    ok: bool = False
    status: Finding
    sequence: int = 0
    checkpoint_hash_db: str | None = None
    recomputed_hash: str | None = None
    anchored: bool = False
    tx_signature: str | None = None
    cluster: str | None = None
    problem: str | None = None


class ChainReport(Result):
    ok: bool = False  # nothing is altered, missing or out of order
    checked: int = 0
    first: int = 1  # the revision at which the check began
    erased: int = 0
    anchored: int = 0  # and read back
    unreadable: int = 0  # anchors that could not be read back
    head: str | None = None  # the newest hash; keep it elsewhere, and a rewritten chain shows
    problems: list[Verification] = Field(default_factory=list)  # the first 100


class Audit(Result):
    """Whether a project's invariants hold, its chain is whole and its stores agree."""

    project: str
    revision: int = 0
    ok: bool = False
    items: int = 0
    problems: list[str] = Field(default_factory=list)  # up to 100 of each kind


class QueryContext(Result):
    """What one recall returned. Read the ids as of the revision to see what the agent was told."""

    id: str
    query: str
    ids: list[str] = Field(default_factory=list)
    revision: int = 0
    at: datetime
    agent: str
    session: str | None = None


class News(Result):
    events: list[Event] = Field(default_factory=list)
    cursor: int = 0  # pass it to the next call
    more: bool = False  # the next call has something at once


class Stats(Result):
    revision: int = 0
    items: int = 0
    by_kind: dict[str, int] = Field(default_factory=dict)
    by_layer: dict[str, int] = Field(default_factory=dict)
    by_class: dict[str, int] = Field(default_factory=dict)
    by_state: dict[str, int] = Field(default_factory=dict)
    links: dict[str, int] = Field(default_factory=dict)  # by type
    checkpoints: dict[str, int] = Field(
        default_factory=dict
    )  # by status, as they are now in the whole project
    mean_importance: float | None = None  # of active items, like the next two
    mean_confidence: float | None = None
    mean_decay: float | None = None
    open_conflicts: int = 0
    last_reconciliation: datetime | None = None
    features: list[str] = Field(default_factory=list)  # those that are on


class GraphSummary(Result):
    """Up to 20 of each."""

    revision: int = 0
    beliefs: list[Item] = Field(default_factory=list)  # the most confident of the newest
    conflicts: list[Conflict] = Field(default_factory=list)  # the oldest open ones
    hottest: list[Item] = Field(default_factory=list)  # each with its heat as `score`
    links: list[Link] = Field(default_factory=list)  # of those
    decisions: list[Item] = Field(default_factory=list)  # the newest that stand
    events: list[Event] = Field(default_factory=list)  # the newest of the stage
