"""How many items of each project and scope hold each term.

Qdrant can count this for a filtered corpus, but walks the whole corpus on every search to do it: up to
5 ms at 100,000 points. These counts give the same IDF in constant time.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from doxa.store.index.edge.shard import GENERATION
from doxa.store.index.engine import Record
from doxa.store.index.filters import OneOf
from doxa.store.index.schema import CORPUS_KEYS

FILE = "term_counts.npy"
ANY_TERM = 2**32  # stands for "holds a term at all"; real terms have 32 bits


class TermCounts:
    """A sorted table on disk for earlier generations, and a tally in memory for each one since.

    A count's key is the term plus a 63-bit hash of its project or scope.
    """

    def __init__(self, shard_dir: Path) -> None:
        self._file = shard_dir / FILE
        table = np.load(self._file, mmap_mode="r") if self._file.exists() else np.zeros((2, 1), np.uint64)
        self._keys, self._counts = np.asarray(table)
        self._tallies: dict[int, Counter[int]] = {}

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            if record.sparse:
                generation = record.payload[GENERATION]
                if generation not in self._tallies:
                    self._tallies[generation] = Counter()
                for key in CORPUS_KEYS:
                    base = _base(key, record.payload[key])
                    self._tallies[generation].update([base + term for term in (*record.sparse, ANY_TERM)])

    def take_over(self, previous: "TermCounts", generation: int) -> None:
        """Continue the tallies of `previous` from this generation on. The table covers the rest."""
        self._tallies = {number: tally for number, tally in previous._tallies.items() if number >= generation}

    def holding(self, corpus: OneOf, terms: Sequence[int]) -> NDArray[np.float64]:
        """For each term, the number of items in the corpus that hold it."""
        bases = [_base(corpus.key, value) for value in corpus.values]
        keys = np.array(bases, np.uint64)[:, None] + np.array(terms, np.uint64)
        places = self._keys[:-1].searchsorted(keys)  # never past the end
        counts: NDArray[np.float64] = (self._counts[places] * (self._keys[places] == keys)).sum(0, np.float64)
        for tally in self._tallies.values():
            if present := [base for base in bases if base + ANY_TERM in tally]:
                counts += [sum([tally.get(base + term, 0) for base in present]) for term in terms]
        return counts

    def save(self) -> None:
        """Fold the tallies into the table on disk."""
        tallies = self._tallies.values()
        keys = np.concatenate([self._keys, *(np.fromiter(tally, np.uint64) for tally in tallies)])
        counts = np.concatenate(
            [self._counts, *(np.fromiter(tally.values(), np.uint64) for tally in tallies)]
        )
        distinct, places = np.unique(keys, return_inverse=True)
        # The old file is mapped here, and may be a link to the one in service.
        self._file.unlink(missing_ok=True)
        np.save(self._file, np.stack([distinct, np.bincount(places, counts).astype(np.uint64)]))


def idf(holding: NDArray[np.float64], items: float) -> NDArray[np.float64]:
    """Qdrant's formula, so that both engines score alike."""
    return np.log((items + 1) / (holding + 0.5))


@lru_cache(maxsize=16_384)
def _base(key: str, value: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{key}:{value}".encode(), digest_size=8).digest()) >> 1
