"""Joins the reranker's opinion of an item to the first ranking's. See docs/ranking.md."""

from collections.abc import Iterable, Mapping
from math import exp, inf, log
from statistics import fmean

from doxa.model.search import Match

# What one unit of the reranker's output is worth in log odds, as printed by training/ranker/blend.py.
WEIGHTS = {"chat": 0.21, "other": 0.2}

# The reranker fails to recognise many a good turn, so on chat its "no" has no degrees.
_FLOORS = {"chat": -4.0, "other": -inf}
_NEUTRAL = -2.0  # an output that leaves a score as it was
_SPREAD = 3.0  # as in the first ranking, so that the scores of both efforts read alike
_BEHIND = 0.5
_APART = 3.0  # a statement that matches this much better is wanted for its value, and both may be true
_EDGE = 1e-6


def odds_of(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return _SPREAD * log(score / (1 - score))


def score_of(odds: float) -> float:
    return round(1 / (1 + exp(-odds / _SPREAD)), 5)


def genre_of(matches: Iterable[Match]) -> str:
    """One genre serves all the matches of a question, or their scores could not be compared."""
    return "other" if fmean(match.factors["statement"] for match in matches) > 0.5 else "chat"


def opinion(output: float, genre: str) -> float:
    """What the reranker's output adds to a match's log odds, before it is weighted."""
    return max(output, _FLOORS[genre]) - _NEUTRAL


def newest_ahead(odds: Mapping[str, float], overtaken: Mapping[str, str]) -> dict[str, float]:
    """Of statements that differ only in their value, the newest takes the place of the best."""
    result = dict(odds)
    close = [(older, newest) for older, newest in overtaken.items() if odds[older] - odds[newest] < _APART]
    for older, newest in close:
        result[newest] = max(result[newest], odds[older])
    for older, newest in close:
        result[older] = min(odds[older], result[newest] - _BEHIND)
    return result
