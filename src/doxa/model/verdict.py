"""What the judge is asked, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum


class Relation(StrEnum):
    CONTRADICTION = "contradiction"
    SAME = "same"
    COMPATIBLE = "compatible"


@dataclass(frozen=True, slots=True)
class Pair:
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Verdict:
    relation: Relation
    score: float  # the probability that the two cannot both be true at once
    reason: str  # for a person to read
    certain: bool = False  # only a certain contradiction may retire a statement
    likely: bool = False  # it would be certain but for a slightly lower score

    @property
    def by_model(self) -> bool:
        """Whether it took a model to say so. Exact checks give a score of 0."""
        return self.score > 0
