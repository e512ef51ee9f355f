"""Joins the reranker's opinion of an item to the first ranking's. See docs/ranking.md."""

from collections.abc import Mapping
from math import exp, log

# As printed by training/ranker/blend.py: what one unit of the reranker's output is worth in log odds.
TURN_WEIGHT = 0.25
OTHER_WEIGHT = 0.5

_NEUTRAL = -2.0  # an output that leaves a score as it was
_SPREAD = 3.0  # as in the first ranking, so that the scores of both efforts read alike
_BEHIND = 0.5
_EDGE = 1e-6


def odds_of(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return _SPREAD * log(score / (1 - score))


def score_of(odds: float) -> float:
    return round(1 / (1 + exp(-odds / _SPREAD)), 5)


def odds(score: float, reranked: float, *, turn: bool) -> float:
    return odds_of(score) + (TURN_WEIGHT if turn else OTHER_WEIGHT) * (reranked - _NEUTRAL)


def newest_ahead(odds: Mapping[str, float], overtaken: Mapping[str, str]) -> dict[str, float]:
    """Of statements that differ only in their value, the newest takes the place of the best."""
    result = dict(odds)
    for older, newest in overtaken.items():
        result[newest] = max(result[newest], odds[older])
    for older, newest in overtaken.items():
        result[older] = min(odds[older], result[newest] - _BEHIND)
    return result
