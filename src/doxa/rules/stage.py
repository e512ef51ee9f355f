"""The stage's decisions that need no graph."""

from doxa.model.enums import Arc, EvidenceType, Health
from doxa.model.results import Item

DEFAULT_ARC = Arc.INHERITS  # for an assertion by an AI that names none

_EVIDENCE = {
    Arc.LOCAL: EvidenceType.OBSERVED,
    Arc.INHERITS: EvidenceType.INFERRED,
    Arc.REFERENCES: EvidenceType.CITED,
}


def evidence_type(arc: Arc, *, given: bool) -> EvidenceType:
    return _EVIDENCE.get(arc, EvidenceType.UNVERIFIED) if given else EvidenceType.UNVERIFIED


def agree(one: Item | None, other: Item | None) -> bool:
    return one is not None and other is not None and one.fingerprint == other.fingerprint


def requires_negotiation(ranked: list[Item]) -> bool:
    return len(ranked) > 1 and ranked[0].arc == ranked[1].arc and not agree(ranked[0], ranked[1])


def effect_of(successor: Item | None) -> Health:
    """What becomes of a direct dependent when what it rests on is replaced, or is gone."""
    return Health.CHALLENGED if successor else Health.ORPHANED
