"""What calls return."""

import json
import secrets
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, computed_field

from doxa.model.enums import (
    KINDS,
    LAYERS,
    AnchorStatus,
    Arc,
    Author,
    BeliefAction,
    BeliefState,
    Cardinality,
    Choice,
    CommitmentKind,
    ConflictStatus,
    DecayClass,
    Detection,
    EvidenceType,
    Health,
    Kind,
    Layer,
    LinkKind,
    MemoryClass,
    ObjectType,
    Outcome,
    PredicateStatus,
    ProposalStatus,
    Reversibility,
    Status,
    Tier,
)

T = TypeVar("T")

ERASED = "[erased]"
LINE_BREAKS = {0x85: "\\n", 0x2028: "\\n", 0x2029: "\\n"}  # those that JSON lets through
_CLASSES: dict[str, MemoryClass] = {
    **dict.fromkeys(KINDS[Layer.MEMORY], MemoryClass.EPISODIC),
    **dict.fromkeys((*KINDS[Layer.KNOWLEDGE], *KINDS[Layer.STAGE]), MemoryClass.SEMANTIC),
    **dict.fromkeys(KINDS[Layer.WISDOM], MemoryClass.BELIEF),
    CommitmentKind.PROCEDURE: MemoryClass.PROCEDURAL,
    CommitmentKind.SELF_MODEL: MemoryClass.SELF_MODEL,
}


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


def excerpt(text: str) -> str:
    return text if len(text) <= 200 else text[:199] + "…"


def quoted(text: str) -> str:
    """As a JSON string on one line, so that in a prompt it cannot pass for a label or a heading."""
    return json.dumps(text, ensure_ascii=False).translate(LINE_BREAKS)


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Decision(Result):
    """What a decision has beyond its text. None of it ever changes."""

    rationale: str
    alternatives_rejected: list[str] = Field(default_factory=list)
    second_order_effects: list[str] = Field(default_factory=list)
    assertion_ids: list[str] = Field(default_factory=list)  # what it cites
    conflict_ids: list[str] = Field(default_factory=list)  # what it settles
    reversibility: Reversibility = Reversibility.UNKNOWN
    constraint_ids: list[str] = Field(default_factory=list)
    supersedes: list[str] = Field(default_factory=list)


class Variant(Result):
    name: str
    content: str
    supporting_assertion_ids: list[str] = Field(default_factory=list)
    evidence_for: list[str] = Field(default_factory=list)
    evidence_against: list[str] = Field(default_factory=list)
    implications: list[str] = Field(default_factory=list)
    activation_condition: str | None = None
    active: bool = True


class VariantSet(Result):
    """Competing hypotheses. The item's text is the set's name."""

    variants: list[Variant]
    source_conflict_id: str | None = None
    source_red_team: bool = False
    resolved: bool = False
    resolved_variant_name: str | None = None
    resolution_evidence: str | None = None
    resolved_at: datetime | None = None


class Place(Result):
    """Where a passage is in its document."""

    document_id: str
    index: int = 0  # from 0
    start: int = 0  # in characters
    end: int = 0
    line: int = 1  # that it begins on
    heading: str = ""  # those above it, like "Billing > Storage"


class Thought(Result):
    """One step of a reasoning chain."""

    text: str
    operation: str | None = None
    evidence: list[str] = Field(default_factory=list)
    confidence: float | None = None


class Reasoning(Result):
    """What a chain has beyond its conclusion, which is the item's text."""

    query: str | None = None
    steps: list[Thought] = Field(default_factory=list)
    model: str | None = None
    to_claim: bool = False


class Opponent(Result):
    """The other side of one of a hit's conflicts, or what it superseded."""

    id: str
    text: str  # the first 200 characters
    conflict_id: str
    score: float = 0.0
    open: bool = False


class Item(Result):
    """Anything that is stored, as it stood at one revision."""

    id: str
    kind: Kind
    text: str
    key: str | None = None
    scope: dict[str, str] = Field(default_factory=dict)
    tags: list[str] = Field(default_factory=list)
    status: Status = Status.ACTIVE
    health: Health = Health.LIVE
    revision: int = 0  # the one that recorded it
    recorded_at: datetime
    retired_at: datetime | None = None
    at: datetime  # when it was said
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    superseded_by: str | None = None
    retracted_because: str | None = None
    conflict_ids: list[str] = Field(default_factory=list)
    disputed: bool = False  # one of those is with a rival, and not from the cascade
    depends_on: list[str] = Field(default_factory=list)
    speaker: str | None = None
    session: str | None = None
    source: str | None = None
    confidence: float | None = None
    fingerprint: str | None = None
    summary: str | None = None
    importance: float = 0.5
    metadata: dict[str, Any] = Field(default_factory=dict)
    quarantined: bool = False

    # Memory
    decay_class: DecayClass | None = None
    pinned: bool = False
    event_type: str | None = None
    title: str | None = None  # of a document, and of its passages
    origin: str | None = None  # the file or URL that it was copied from
    line: int | None = None
    tier: Tier | None = None  # of a document, a commitment or a chain
    content_hash: str | None = None  # a document's SHA-256
    place: Place | None = None

    # Claims and facts
    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    negated: bool = False
    source_count: int = 0
    warrant: float | None = None
    promoted_via: str | None = None
    extracted: bool = False  # only the extractor has made this claim
    rationale: str | None = None
    waiting: bool = False  # for its predicate to be approved

    # Wisdom and intelligence
    agent: str | None = None  # who declared or thought it
    commitment_kind: CommitmentKind | None = None
    declared_confidence: float | None = None  # `confidence` also weighs its evidence and outcomes
    about: list[str] = Field(default_factory=list)
    scoped: bool = False  # it is an exception to a broader belief
    templated: bool = False  # it only restates its facts, so recall shows it on request
    proposal_status: ProposalStatus | None = None
    expires_at: datetime | None = None
    pattern_type: str | None = None
    reasoning: Reasoning | None = None
    closed: bool = False  # its session has ended
    became: str | None = None  # a chain's trace, a hypothesis's commitment or a proposal's belief

    # On the stage
    path: str | None = None
    arc: Arc | None = None
    author: Author | None = None
    falsifiable_if: str | None = None
    evidence: list[str] = Field(default_factory=list)
    evidence_type: EvidenceType | None = None
    observed_condition: str | None = None  # what falsified it
    constraint_of: str | None = None  # the decision that it is an effect of
    decision: Decision | None = None
    variant_set: VariantSet | None = None

    # From recall
    score: float | None = None
    factors: dict[str, float] = Field(default_factory=dict)
    outdated: bool = False
    outdated_claims: list[str] = Field(default_factory=list)  # of a turn: what in it has been superseded
    opponents: list[Opponent] = Field(default_factory=list)  # with include_contradictions

    @computed_field  # type: ignore[prop-decorator]
    @property
    def layer(self) -> Layer:
        return LAYERS[self.kind]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def memory_class(self) -> MemoryClass | None:
        return _CLASSES.get(self.commitment_kind or self.kind) or _CLASSES.get(self.kind)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> BeliefState:
        if self.status != Status.ACTIVE:
            return BeliefState.SUPERSEDED
        if self.quarantined:
            return BeliefState.QUARANTINED
        if self.disputed:
            return BeliefState.UNRESOLVED
        return BeliefState.SCOPED if self.scoped else BeliefState.ACTIVE

    @property
    def ranked(self) -> bool:
        """Whether it competes for its path."""
        return self.kind == Kind.ASSERTION and self.constraint_of is None

    def valid(self, moment: datetime) -> bool:
        return (self.valid_from is None or self.valid_from <= moment) and (
            self.valid_to is None or moment < self.valid_to
        )


class Conflict(Result):
    """Two items that cannot both stand. `a` is the one that prevails, or for now ranks first."""

    id: str
    a: str
    b: str
    a_text: str  # the first 200 characters
    b_text: str
    a_origin: str | None = None  # the file or URL that it was copied from
    b_origin: str | None = None
    status: ConflictStatus = ConflictStatus.ACTIVE
    score: float = 0.0
    reason: str
    detection: Detection
    outcome: Outcome | None = None
    scope: dict[str, str] = Field(default_factory=dict)
    path: str | None = None
    cause: str | None = None  # cascading: the path or id that changed
    effect: Health | None = None  # cascading: what that makes `b`
    created_at: datetime
    resolved_at: datetime | None = None

    # What callers have done with it
    resolution_chosen: Choice | None = None
    resolution_evidence: str | None = None
    resolution_note: str | None = None
    steelman_of_opponent: str | None = None
    experiment_protocol: str | None = None
    experiment_result: str | None = None
    produced_variant_set_id: str | None = None
    similarity_score: float | None = None

    @property
    def open(self) -> bool:
        return self.resolved_at is None

    @property
    def available_paths(self) -> list[Choice]:
        return list(Choice)


class Handover(Result):
    """A path's winner has changed."""

    path: str
    before: str | None = None
    after: str | None = None


class Similar(Result):
    """An assertion at another path that is on the same subject. It may or may not clash."""

    id: str
    path: str
    text: str
    similarity_score: float


class Effect(NamedTuple):
    id: str
    health: Health
    depth: int  # 1 for a direct dependent


class Written(Result):
    """What one write did."""

    id: str
    revision: int = 0
    status: Status = Status.ACTIVE  # of the item `id`, once the write was done
    health: Health = Health.LIVE
    conflicts: list[Conflict] = Field(default_factory=list)
    superseded: list[str] = Field(default_factory=list)
    affected: list[str] = Field(default_factory=list)
    empty_paths: list[str] = Field(default_factory=list)  # dependencies at which nothing is asserted yet
    affected_health: list[Health] = Field(default_factory=list)  # for each of `affected`
    affected_depths: list[int] = Field(default_factory=list)
    decisions: list[str] = Field(default_factory=list)  # those that cite what fell or was affected
    winners: list[Handover] = Field(default_factory=list)
    created: list[str] = Field(default_factory=list)  # further items that it made
    warnings: list[Similar] = Field(default_factory=list)
    payloads: list[str] = Field(default_factory=list)  # unread evidence that overlaps its path
    notes: list[str] = Field(default_factory=list)
    detail: dict[str, Any] = Field(default_factory=dict)  # of the event that it was made for
    promoted: list[str] = Field(default_factory=list)  # the claims that it made facts
    state: BeliefState | None = None  # of the item `id`, like the next two
    importance: float | None = None
    confidence: float | None = None
    belief_action: BeliefAction = BeliefAction.NONE
    checkpoint: str | None = None  # its hash; its sequence number is the revision
    anchor_status: AnchorStatus = AnchorStatus.LOCAL  # when the write was done

    @property
    def effects(self) -> list[Effect]:
        return list(map(Effect, self.affected, self.affected_health, self.affected_depths))


class Resolution(Result):
    """The active assertions at one path, in rank order."""

    path: str
    revision: int = 0
    winner: Item | None = None
    shadowed: list[Item] = Field(default_factory=list)
    requires_negotiation: bool = False  # the top two share an arc and disagree
    active_conflicts: list[str] = Field(default_factory=list)  # the open ones
    open_variants: list[Item] = Field(default_factory=list)
    constraints: list[Item] = Field(default_factory=list)

    @property
    def ranked(self) -> list[Item]:
        return [self.winner, *self.shadowed] if self.winner else []

    @property
    def depth(self) -> int:
        return len(self.ranked)

    @property
    def pending_payloads(self) -> list[Item]:
        return [item for item in self.ranked if item.arc == Arc.PAYLOADS]

    @property
    def health_issues(self) -> list[Item]:
        return [item for item in self.ranked if item.health != Health.LIVE]


class Testimony(Result):
    """One source's word for a claim, and the remembered text that bears it out."""

    source: str
    evidence_id: str
    tier: Tier
    confidence: float = 0.0  # the source's own figure
    method: float = 1.0
    at: datetime
    withdrawn: bool = False
    consensus: bool = False  # the source is the agreement of independent reasoning chains


class Link(Result):
    kind: LinkKind
    origin: str
    target: str | None = None  # None for a dependency on a path that is empty
    path: str | None = None
    reason: str | None = None
    strength: float | None = None  # of a link that a caller drew; for a belief, its fact's confidence then


class Explanation(Result):
    """Why an item stands as it does: its sources, what it rests on, its versions and its disputes."""

    item: Item
    reasons: list[str] = Field(default_factory=list)
    sources: list[Testimony] = Field(default_factory=list)
    conflicts: list[Conflict] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    items: list[Item] = Field(default_factory=list)  # every other item that the links and conflicts name
    truncated: bool = False

    def __str__(self) -> str:
        return "\n".join([self.item.text, *(textwrap.indent(f"- {reason}", "  ") for reason in self.reasons)])


class Project(Result):
    name: str
    revision: int = 0
    changed_at: datetime


class Predicate(Result):
    name: str
    cardinality: Cardinality
    status: PredicateStatus = PredicateStatus.REGISTERED
    aliases: list[str] = Field(default_factory=list)
    description: str | None = None
    object_type: ObjectType | None = None


class Entity(Result):
    """Something that claims are about. Each scope has its own."""

    name: str
    aliases: list[str] = Field(default_factory=list)
    entity_type: str | None = None
    scope: dict[str, str] = Field(default_factory=dict)


class Agent(Result):
    name: str
    parent: str | None = None
    tier: Tier | None = None


class Hits(list[Item]):
    """What a recall found, best first."""

    def __init__(
        self,
        items: Iterable[Item] = (),
        revision: int = 0,
        weights: Mapping[str, float] | None = None,
        degraded: Iterable[str] = (),
    ) -> None:
        super().__init__(items)
        self.revision = revision
        self.weights = dict(weights or {})  # of the composite ranking
        self.degraded = list(degraded)  # what it had to do without

    @property
    def by_layer(self) -> dict[Layer, list[Item]]:
        """The stage goes with knowledge."""
        layers: dict[Layer, list[Item]] = {layer: [] for layer in Layer if layer != Layer.STAGE}
        for hit in self:
            layers.get(hit.layer, layers[Layer.KNOWLEDGE]).append(hit)
        return layers


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: list[T]
    revision: int
    next_page_token: str = ""
