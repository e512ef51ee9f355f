"""What the index needs from a Qdrant, embedded or remote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from doxa.store.index.filters import Filter, OneOf
from doxa.store.index.protocol import Dense, Sparse

Payload = dict[str, Any]
Scored = tuple[float, str]  # a score, and the point's HIT field

DENSE = "dense"
SPARSE = "sparse"
HIT = "hit"


@dataclass(frozen=True, slots=True)
class Record:
    """A point as Qdrant stores it."""

    id: str
    payload: Payload
    dense: Dense | None = None
    sparse: Sparse | None = None


@dataclass(frozen=True, slots=True)
class Search:
    corpus: OneOf  # the project or the scopes searched; IDF is counted over these
    filter: Filter  # the part of the corpus that may be returned
    limit: int


class Engine(Protocol):
    """Safe to share between threads. Every failure is raised as `Unavailable`."""

    def read(self, id: str) -> Payload | None: ...

    def write(self, records: Sequence[Record], patches: Mapping[str, Payload], last: Record) -> None:
        """Store the records, merge each patch into its point's payload if it exists, then store `last`."""

    def nearest(self, vector: Dense, search: Search) -> list[Scored]: ...

    def matching(self, terms: Sparse, search: Search) -> list[Scored]: ...

    def settle(self, timeout: float | None) -> None: ...

    def close(self) -> None: ...
