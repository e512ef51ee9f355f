"""Stands in for the graph, so that thorough recall can be measured with no Neo4j. It retires nothing."""

import dbm.dumb
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from doxa.language.protocols import Reranker
from doxa.model.enums import Kind
from doxa.model.results import Item
from doxa.model.search import Form, Match, Searchable, Where
from doxa.model.time import from_micros
from doxa.rules.standing import Candidate
from doxa.services.finder import Finder
from training.ranker.corpora import TODAY


class OfflineSearch:
    def __init__(self, finder: Finder, where: Where, items: Sequence[Searchable]) -> None:
        self._finder, self._where = finder, where
        self._items = {item.id: item for item in items}
        self._places = {(item.thread, item.position): item.id for item in items if item.thread}
        self.now = TODAY

    def find(self, query: str, limit: int) -> list[Match]:
        return self._finder.matches(query, self._where, limit, now=self.now)

    def check(self, ids: Iterable[str]) -> list[Candidate]:
        return [Candidate(_item(self._items[id])) for id in ids]

    def previous(self, id: str) -> str | None:
        item = self._items[id]
        return self._places.get((item.thread, item.position - 1)) if item.thread else None


def _item(item: Searchable) -> Item:
    kind, at = Kind.UTTERANCE if item.form is Form.TURN else Kind.CLAIM, from_micros(item.at)
    return Item(id=item.id, kind=kind, text=item.text, speaker=item.speaker, at=at, recorded_at=at)


class CachedReranker:
    """Keeps every output in a file, since the reranker is nearly all of the cost."""

    def __init__(self, reranker: Reranker, file: Path) -> None:
        self._reranker, self._known = reranker, dbm.dumb.open(str(file))  # noqa: SIM115

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        keys = [hashlib.sha256(f"{question}\n{passage}".encode()).hexdigest()[:24] for passage in passages]
        missing = {
            key: passage for key, passage in zip(keys, passages, strict=True) if key not in self._known
        }
        for key, output in zip(missing, self._reranker.score(question, list(missing.values())), strict=True):
            self._known[key] = str(output)
        return [float(self._known[key]) for key in keys]

    def close(self) -> None:
        self._known.close()
