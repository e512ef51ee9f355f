"""The closed vocabularies. Each member equals its string."""

from enum import StrEnum
from typing import Self


class _Word(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(value.strip().upper()) if isinstance(value, str) else None


class Kind(_Word):
    UTTERANCE = "utterance"
    CLAIM = "claim"
    FACT = "fact"  # a claim that has been promoted; it keeps its id
    ASSERTION = "assertion"


class Status(_Word):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class Health(_Word):
    LIVE = "live"
    CHALLENGED = "challenged"
    ORPHANED = "orphaned"
    FALSIFIED = "falsified"
    STALE = "stale"


class Tier(_Word):
    AUTHORITATIVE = "authoritative"
    VALIDATED = "validated"
    COMMUNITY = "community"
    UNKNOWN = "unknown"


class Arc(_Word):
    """How an assertion is known, strongest first (LIVRPS)."""

    LOCAL = "LOCAL"
    INHERITS = "INHERITS"
    VARIANT_SET = "VARIANT_SET"
    REFERENCES = "REFERENCES"
    PAYLOADS = "PAYLOADS"
    SPECIALIZES = "SPECIALIZES"

    @property
    def number(self) -> int:
        return 10 * (list(Arc).index(self) + 1)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((arc for arc in cls if str(arc.number) == str(value)), super()._missing_(value))


class Author(_Word):
    AI = "ai"
    USER = "user"
    SYSTEM = "system"
    EXTERNAL = "external"


class EvidenceType(_Word):
    COMPUTED = "computed"
    OBSERVED = "observed"
    CITED = "cited"
    INFERRED = "inferred"
    UNVERIFIED = "unverified"


class Cardinality(_Word):
    ONE = "one"
    MANY = "many"
    UNKNOWN = "unknown"


class ConflictStatus(_Word):
    ACTIVE = "active"  # open
    OVERRIDE = "override"  # settled in favour of `a`
    DISMISSED = "dismissed"  # one side is gone


class Detection(_Word):
    STRUCTURAL = "structural"  # two values for one slot or one path
    SEMANTIC = "semantic"  # found by the judge
    CASCADING = "cascading"  # `b` rested on something that changed


class Outcome(_Word):
    """How a conflict was settled. All but EXCEPTION are also the reasons for superseding."""

    EXCEPTION = "exception"
    EVIDENCE_SHIFT = "evidence_shift"
    AUTHOR_UPDATE = "author_update"
    CONTRADICTION = "contradiction"


class LinkKind(_Word):
    DERIVED_FROM = "derived_from"
    DEPENDS_ON = "depends_on"
    SUPERSEDES = "supersedes"


class Effort(_Word):
    FAST = "fast"
    THOROUGH = "thorough"
