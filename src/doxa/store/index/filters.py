"""Qdrant's filters, in a form that both engines translate. A point that lacks a key meets no test of it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class OneOf:
    key: str
    values: list[str]


@dataclass(frozen=True, slots=True)
class Range:
    key: str
    gt: int | None = None
    lte: int | None = None


@dataclass(frozen=True, slots=True)
class TimeRange:
    key: str
    gt: str | None = None
    lte: str | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """Passes a point that meets all of `must`, none of `must_not` and, if there are any, one of `should`."""

    must: Sequence["Condition"] = ()
    should: Sequence["Condition"] = ()
    must_not: Sequence["Condition"] = ()


Condition = OneOf | Range | TimeRange | Filter
