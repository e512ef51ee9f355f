"""Which candidates were said next to which, so that a turn can be read in its context."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa.rules.cards import Cards

_PAUSE = 6 * 3_600_000_000  # microseconds of silence that end a sitting
_APART = 1000  # further than any context reaches


class Threads:
    """For cards in order of slot. A claim, or a turn whose neighbours are absent, is its own context."""

    def __init__(self, cards: Cards) -> None:
        slots, times = cards.slots, cards.rows["at"]
        steps = np.minimum(slots[1:] - slots[:-1], _APART)
        steps[np.abs(times[1:] - times[:-1]) > _PAUSE] = _APART
        self._places = np.concatenate(([0], steps.cumsum()))

    def beside(self, values: NDArray[Any], offset: int) -> NDArray[Any]:
        """For each card, the value of the turn this many places later, or 0."""
        wanted = self._places + offset
        found = np.minimum(self._places.searchsorted(wanted), len(wanted) - 1)
        return np.where(self._places[found] == wanted, values[found], 0)

    def best(self, values: NDArray[Any], before: int, after: int) -> NDArray[Any]:
        """For each card, the greatest value from `before` turns earlier to `after` turns later."""
        edges = self._places.searchsorted((self._places[:, None] + (-before, after + 1)).ravel())
        # reduceat needs every edge to be an index, the last one too.
        padded = np.concatenate((values, values[..., :1]), axis=-1)
        return np.maximum.reduceat(padded, edges, axis=-1)[..., ::2]
