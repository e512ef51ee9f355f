"""Relevance: what the index keeps about an item, and which items answer a question."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from doxa.language.protocols import Embedder
from doxa.language.terms import term_id, terms
from doxa.model.search import Match, Searchable, Where
from doxa.store.index.protocol import Index, Point

LAYOUT = 1  # bump when points change meaning; the index is then rebuilt

_COSINE_FLOOR = 0.15


class Finder:
    def __init__(self, index: Index, embedder: Embedder) -> None:
        self._index = index
        self._embedder = embedder

    def points(self, items: Sequence[Searchable]) -> list[Point]:
        vectors = self._embedder.embed([item.text for item in items])
        return [
            Point(item.id, item.form, item.scope, item.lifetime, vector, _bm25(item.text), {"at": item.at})
            for item, vector in zip(items, vectors, strict=True)
        ]

    def matches(self, question: str, where: Where, limit: int, *, now: datetime) -> list[Match]:
        """Best first; ties go to the newer item, then by id."""
        depth = max(limit, 50)
        near = self._index.nearest(where, self._embedder.embed([question])[0], depth)
        matching = self._index.matching(where, dict.fromkeys(map(term_id, terms(question)), 1.0), depth)
        cosine = {hit.id: min(hit.score, 1.0) for hit in near if hit.score >= _COSINE_FLOOR}
        keyword = {hit.id: hit.score / matching[0].score for hit in matching if hit.score > 0}
        said = {hit.id: int(hit.marks["at"]) for hit in (*near, *matching)}
        found = []
        for id in cosine.keys() | keyword.keys():
            factors = {"meaning": cosine.get(id, 0.0), "keywords": keyword.get(id, 0.0)}
            found.append(Match(id, 0.6 * factors["meaning"] + 0.4 * factors["keywords"], factors))
        return sorted(found, key=lambda match: (-match.score, -said[match.id], match.id))[:limit]


def _bm25(text: str) -> dict[int, float]:
    counts = Counter(map(term_id, terms(text)))
    damping = 1.2 * (0.25 + 0.75 * counts.total() / 30)
    return {term: 2.2 * count / (count + damping) for term, count in counts.items()}
