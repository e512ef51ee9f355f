"""What it costs, in log odds, to step from a hit to an item that shares a name with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

Cover = NDArray[np.float32]  # for each word of the question, how well a text or a chain holds it

STEP = 0.2  # so that a chain reads in order
OVERTAKEN = 2.0  # a newer statement gives another value

_LEAD = 3.0
_LOOSE = 1.5  # from a turn or a long text, where a name may be mentioned in passing
_ASIDE = 1.5  # to an item that mentions the name, but is about something else
_PARTIAL = 1.0  # the name is only part of a longer one there
_IDLE = 1.0  # it adds nothing that the question asks for
_IDLE_TALK = 4.0  # the same for a turn or a long text, since so many mention a name
_RUNNER_UP = 0.7  # for each better item that the same name leads to

_UNRELATED = 0.25  # a cosine of two words
_COVERED = 0.8
_AMPLE_GAIN = 0.5


@dataclass(frozen=True, slots=True)
class Step:
    gain: float
    statement: bool  # it says one thing
    about: bool
    partial: bool
    overtaken: bool


def complete(cover: Cover) -> bool:
    return bool((cover > _COVERED).all())


def gain(before: Cover, cover: Cover) -> float:
    """How much of the question is newly covered, in words."""
    return float((cover - np.maximum(before, _UNRELATED)).clip(0).sum())


def idleness(gain: float) -> float:
    """From 1 for no gain, to 0 for as much as a near synonym gives."""
    return 1 - min(gain / _AMPLE_GAIN, 1)


def lead(start: float, others: Sequence[float]) -> float:
    """What a chain from the thing that a question names needs, to begin well ahead of the other matches."""
    return max([0.0, *(other + _LEAD - start for other in others)])


def leaving(names: int, *, statement: bool) -> float:
    """The least that a step costs from a hit with this many names to choose from."""
    return STEP + log(names) / 2 + _LOOSE * (not statement)


def arriving(steps: Sequence[Step]) -> list[float]:
    """The further cost of each of the steps that one name offers."""
    costs = [
        (_IDLE if step.statement else _IDLE_TALK) * idleness(step.gain)
        + _LOOSE / 2 * (not step.statement)
        + _ASIDE * (not step.about)
        + _PARTIAL * step.partial
        + OVERTAKEN * step.overtaken
        for step in steps
    ]
    order = sorted(range(len(steps)), key=lambda row: (costs[row], -steps[row].gain))
    return [cost + _RUNNER_UP * order.index(row) for row, cost in enumerate(costs)]
