"""What thorough recall may ask of the request that it serves."""

from collections.abc import Iterable
from typing import Protocol

from doxa.model.search import Match
from doxa.rules.standing import Candidate


class Search(Protocol):
    def find(self, query: str, limit: int) -> list[Match]:
        """What the index proposes, best first."""

    def check(self, ids: Iterable[str]) -> list[Candidate]:
        """Those of the items that this request may see. The only source of text."""

    def previous(self, id: str) -> str | None:
        """The id of the turn before one that has been checked."""
