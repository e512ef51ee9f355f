"""A run's data, read from the graph a chunk at a time and always at one revision."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pydantic import BaseModel, Field

from doxa.model.enums import Kind, Status
from doxa.model.inquiry import OWN_COPY, Quote
from doxa.model.results import Item
from doxa.model.scope import visible_from
from doxa.model.time import EPOCH
from doxa.store import names, rows
from doxa.store.database import Row
from doxa.store.graph import Graph

_PAGE = 200
_SLICE = re.compile(r"(?s).{1,1500}(?:\s|$)|.{1,1500}")  # a longer item is cut, between words if it can be
_LETTER = re.compile(r"[^\W_]|(?<=\d)\.(?=\d)|(?<!\w)[-\N{MINUS SIGN}](?=\d)")  # or a number's sign or point
_CLOSING = re.compile(r"[%)\].!?]*")
_SHORTEST = 8  # letters in a quote, unless it is all of its item
_LONGEST = 600  # characters of one that are kept
_STORED = (Kind.PASSAGE, Kind.UTTERANCE, Kind.EVENT, Kind.CLAIM, Kind.ASSERTION, Kind.DECISION)

Cursor = tuple[int, int]  # a `seq`, and a place in that item's text
START: Cursor = (0, 0)


class Source(BaseModel):
    """Which data. With no documents, it is all that the scope saw."""

    revision: int
    scope: dict[str, str] = Field(default_factory=dict)
    documents: list[tuple[int, str]] = Field(default_factory=list)  # each `seq` and id, in order


@dataclass(frozen=True)
class Piece:
    item: Item
    cursor: Cursor
    text: str

    @property
    def label(self) -> str:
        item = self.item
        place = item.title or (item.origin or "").rpartition("/")[2] or item.path or item.speaker or ""
        return " > ".join(filter(None, (place, item.place.heading if item.place else "")))[:200]


@dataclass(frozen=True)
class Chunk:
    pieces: Sequence[Piece]

    def shown(self) -> list[dict[str, str]]:
        return [{"id": each.item.id, "from": each.label, "text": each.text} for each in self.pieces]

    def quote(self, id: str, observation: str, source: str | None, words: str) -> Quote | None:
        """Where the data has these words, whatever their case and the marks between them."""
        wanted = "".join(letter for _, letter in _letters(words))
        for piece in sorted(self.pieces, key=lambda each: each.item.id != source) if wanted else ():
            if span := _span(piece.text, wanted):
                item, start = piece.item, piece.cursor[1] + span[0]
                line = item.place and item.place.line + item.text.count("\n", 0, start)
                text = piece.text[span[0] : span[1]][:_LONGEST]
                origin = item.origin and item.origin.removeprefix(OWN_COPY)
                return Quote(
                    id=id,
                    observation=observation,
                    text=text,
                    source_id=item.id,
                    start=start,
                    origin=origin,
                    line=line or item.line,
                )
        return None


def _letters(text: str) -> list[tuple[int, str]]:
    """Each with its place."""
    found = _LETTER.finditer(text)
    return [
        (each.start(), letter)
        for each in found
        for letter in each[0].casefold().replace("\N{MINUS SIGN}", "-")
    ]


def _span(text: str, wanted: str) -> tuple[int, int] | None:
    kept = _letters(text)
    letters, by_place = "".join(letter for _, letter in kept), dict(kept)
    if len(wanted) < _SHORTEST and wanted != letters:
        return None
    for match in re.finditer(f"(?={re.escape(wanted)})", letters):
        start, end = kept[match.start()][0], kept[match.start() + len(wanted) - 1][0] + 1
        # Half a number, or half a word in a script with spaces, can say something else.
        edges = (by_place.get(edge - 1, "") + by_place.get(edge, "") for edge in (start, end))
        if not any(len(pair) > 1 and pair.isascii() for pair in edges):
            closing = _CLOSING.match(text, end)
            return start, closing.end() if closing else end
    return None


@dataclass(frozen=True)
class Corpus:
    graph: Graph
    project: str
    source: Source

    def pieces(self, after: Cursor = START) -> Iterator[Piece]:
        for row in self._rows(max(after[0] - 1, 0)):
            item, seq = rows.item_from(row, None), row["item"]["seq"]
            if not (item.extracted or item.quarantined or item.status == Status.RETRACTED):
                slices = _SLICE.finditer(item.text)
                yield from (
                    Piece(item, (seq, each.start()), each[0])
                    for each in slices
                    if (seq, each.start()) > after
                )

    def chunks(self, after: Cursor, room: int, count: int) -> list[Chunk]:
        return list(islice(self._chunks(after, room), count))

    def _chunks(self, after: Cursor, room: int) -> Iterator[Chunk]:
        pieces: list[Piece] = []
        size = 0
        for piece in self.pieces(after):
            weight = len(piece.text) + len(piece.label) + 50
            if pieces and size + weight > room:
                yield Chunk(pieces)
                pieces, size = [], 0
            pieces.append(piece)
            size += weight
        if pieces:
            yield Chunk(pieces)

    def _rows(self, after: int) -> Iterator[Row]:
        snapshot, documents = self.graph.at(self.project, self.source.revision, EPOCH), self.source.documents
        if not documents:
            shelves = names.storage(self.project, _STORED, visible_from(self.source.scope))
            filters: Row = {
                "facts_only": False,
                "statuses": [Status.ACTIVE],
                "session": None,
                "valid_at": None,
            }
            while found := snapshot.rows("items/list", after=after, limit=_PAGE, **shelves, **filters):
                yield from found
                after = found[-1]["item"]["seq"]
            return
        # A document's passages follow it, and come before the next.
        for first in range(max(bisect_left(documents, (after, "")) - 1, 0), len(documents), 20):
            ids = [id for _, id in documents[first : first + 20]]
            while True:
                yield from (found := snapshot.rows("inquiry/passages", ids=ids, after=after, limit=_PAGE))
                if len(found) < _PAGE:
                    break
                after = found[-1]["item"]["seq"]
