"""What calls return."""

import secrets
import textwrap
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from doxa.model.enums import (
    Arc,
    Author,
    Cardinality,
    ConflictStatus,
    Detection,
    EvidenceType,
    Health,
    Kind,
    LinkKind,
    Outcome,
    Status,
    Tier,
)

T = TypeVar("T")


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


def excerpt(text: str) -> str:
    return text if len(text) <= 200 else text[:199] + "…"


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Item(Result):
    """A turn, claim, fact or assertion, as it stood at one revision."""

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

    # Claims and facts
    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    negated: bool = False
    source_count: int = 0
    warrant: float | None = None
    promoted_via: str | None = None
    extracted: bool = False  # only the extractor has made this claim

    # Assertions
    path: str | None = None
    arc: Arc | None = None
    author: Author | None = None
    falsifiable_if: str | None = None
    evidence: list[str] = Field(default_factory=list)
    evidence_type: EvidenceType | None = None

    # From recall
    score: float | None = None
    factors: dict[str, float] = Field(default_factory=dict)
    outdated: bool = False
    outdated_claims: list[str] = Field(default_factory=list)  # of a turn: what in it has been superseded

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

    @property
    def open(self) -> bool:
        return self.resolved_at is None


class Written(Result):
    """What one write did."""

    id: str
    revision: int
    status: Status = Status.ACTIVE  # of the item `id`, once the write was done
    health: Health = Health.LIVE
    conflicts: list[Conflict] = Field(default_factory=list)
    superseded: list[str] = Field(default_factory=list)
    affected: list[str] = Field(default_factory=list)
    empty_paths: list[str] = Field(default_factory=list)  # dependencies at which nothing is asserted yet


class Resolution(Result):
    """The active assertions at one path, in rank order."""

    path: str
    revision: int = 0
    winner: Item | None = None
    shadowed: list[Item] = Field(default_factory=list)
    requires_negotiation: bool = False  # the top two share an arc and disagree

    @property
    def depth(self) -> int:
        return len(self.shadowed) + (self.winner is not None)


class Testimony(Result):
    """One source's word for a claim, and the remembered text that bears it out."""

    source: str
    evidence_id: str
    tier: Tier
    confidence: float = 0.0  # the source's own figure
    method: float = 1.0
    at: datetime
    withdrawn: bool = False


class Link(Result):
    kind: LinkKind
    origin: str
    target: str | None = None  # None for a dependency on a path that is empty
    path: str | None = None
    reason: str | None = None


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


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: list[T]
    revision: int
    next_page_token: str = ""
