"""What ranking needs to know about an item, packed small enough to come back with every search hit."""

import hashlib
from base64 import b64encode
from binascii import a2b_base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa.model.search import Form, Searchable

Marks = Mapping[str, int | float | str]
Ids = NDArray[np.uint32]

_SPEAKER = ("name", "surname")


class Trait(IntFlag):
    TURN = auto()
    OPENS = auto()  # the first turn of its thread
    ASKS = auto()
    PERSONAL = auto()  # in the first person
    ADDRESSES = auto()  # calls someone by name
    TELLS_TIME = auto()
    TELLS_NAME = auto()


def pack(
    item: Searchable,
    vector: NDArray[np.float32],
    tokens: Ids,
    *,
    length: int,
    traits: Trait,
    speaker: Sequence[int],
    years: Sequence[int],
) -> Marks:
    """`length` counts the item's terms, and `speaker` holds the digests of a name."""
    scale = float(np.abs(vector).max()) / 127 or 1.0
    fields = (
        item.at,
        (min(years, default=0), max(years, default=0)),
        length,
        traits,
        scale,
        np.rint(vector / scale),
    )
    card = np.array(fields, _layout(len(vector))).tobytes() + tokens.astype("<u4").tobytes()
    marks: dict[str, int | str] = {"card": b64encode(card).decode()}
    # These are read hit by hit while the search is still going on, so they stay outside the card.
    if item.form is Form.TURN and item.thread is not None:
        marks["turn"] = _number(item.thread) + item.position
    else:
        marks["item"] = _number(item.id)
    return marks | dict(zip(_SPEAKER, speaker, strict=False))


def slot_of(marks: Marks) -> int:
    """A number for the item, such that the turns of a thread have consecutive ones."""
    return int(marks.get("turn") or marks["item"])


def is_threaded(marks: Marks) -> bool:
    return "turn" in marks


def speaker(marks: Marks) -> tuple[int, ...]:
    return tuple([int(marks[name]) for name in _SPEAKER if name in marks])


@dataclass(frozen=True, slots=True)
class Cards:
    """Many cards as columns."""

    slots: NDArray[np.int64]
    rows: NDArray[Any]
    tokens: Ids  # those of every card, end to end
    token_counts: NDArray[np.int64]

    @classmethod
    def unpack(cls, marks: Sequence[Marks], dimensions: int) -> "Cards":
        layout = _layout(dimensions)
        size = layout.itemsize
        packed = [a2b_base64(str(each["card"])) for each in marks]
        return cls(
            np.array([slot_of(each) for each in marks], np.int64),
            np.frombuffer(b"".join([card[:size] for card in packed]), layout),
            np.frombuffer(b"".join([card[size:] for card in packed]), "<u4"),
            (np.array(list(map(len, packed)), np.int64) - size) // 4,
        )

    def have(self, trait: Trait) -> NDArray[np.bool_]:
        return np.not_equal(self.rows["traits"] & trait.value, 0)  # type: ignore[no-any-return]

    def cosines(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        """Good to about 0.002."""
        return (self.rows["vector"].astype(np.float32) @ vector) * self.rows["scale"]  # type: ignore[no-any-return]


def _number(name: str) -> int:
    # Small enough to be exact as a float.
    return 1 + (int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest()) >> 4)


@cache
def _layout(dimensions: int) -> np.dtype[Any]:
    return np.dtype(
        [
            ("at", "<i8"),
            ("years", "<u2", 2),
            ("length", "<u4"),
            ("traits", "<u4"),
            ("scale", "<f4"),
            ("vector", "i1", dimensions),
        ]
    )
