"""Qdrant's filters, in a form that both engines translate."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class OneOf:
    key: str
    values: list[str]


@dataclass(frozen=True, slots=True)
class Range:
    key: str
    gte: int | None = None
    lte: int | None = None


@dataclass(frozen=True, slots=True)
class TimeRange:
    key: str
    gte: str | None = None
    lte: str | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """Passes a point that meets all of `must` and, if there are any, one of `should`."""

    must: Sequence["Condition"] = ()
    should: Sequence["Condition"] = ()


Condition = OneOf | Range | TimeRange | Filter
