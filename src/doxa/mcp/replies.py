"""A reply to an agent: lines inside a budget, and a cursor to what did not fit."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from doxa.client.listing import AsyncListing
from doxa.model.errors import InvalidArgument
from doxa.model.gates import whole_number
from doxa.model.results import quoted

BUDGET = 8_000  # characters in a reply
_ROOM = BUDGET - 600  # for entries; the rest is for a heading and the last line
SHOWN = 500  # characters of one stored text
PAGE = 25  # rows fetched for one reply
BAD_CURSOR = "cursor is not one that this call returned; start again without it."

T = TypeVar("T")
Entries = Callable[[list[T]], Awaitable[Sequence[str]]]  # one for each row; a blank one is left out


@dataclass
class Reply:
    entries: Sequence[str]
    cursor: str | None = None
    facts: dict[str, Any] | None = field(default_factory=dict)  # for programs; None leaves only the text

    def text(self, how: str = "Call again with cursor={}") -> str:
        more = [f"More: {how.format(self.cursor)}"] if self.cursor else []
        return "\n".join([*filter(None, self.entries), *more])


def quote(text: str, longest: int = SHOWN) -> str:
    """Stored text, set apart as data. A cut is marked outside the quotes, where no text can fake it."""
    length = min(len(text), longest)
    while len(shown := quoted(text[:length])) > 2 * longest + 2:  # escapes take up to six characters each
        length = length * 2 // 3
    return shown if length == len(text) else f"{shown} [cut: {len(text) - length} more characters]"


def some(lines: Iterable[str], most: int = 5) -> Iterator[str]:
    rest = iter(lines)
    yield from (line for _, line in zip(range(most), rest, strict=False))
    if more := sum(1 for _ in rest):
        yield f"  [and {more} more]"


def place_in(cursor: str | None) -> int:
    return whole_number(cursor or "0", BAD_CURSOR)


def fitting(entries: Sequence[str], room: int = _ROOM) -> int:
    """How many of them fit. The first always does."""
    for count, entry in enumerate(entries):
        if (room := room - len(entry) - 1) < 0:
            return max(count, 1)
    return len(entries)


def whole(lines: Iterable[str], **facts: Any) -> Reply:
    """For a reply that cannot be asked for again, such as a write's. What matters most must come first."""
    entries = list(lines)
    count = fitting(entries)
    cut = [f"[cut: {len(entries) - count} more lines]"] * (count < len(entries))
    return Reply([*entries[:count], *cut], None, facts)


def sliced(lines: Iterable[str], cursor: str | None, **facts: Any) -> Reply:
    """For lines that are all at hand. The cursor counts them."""
    entries = list(lines)[(start := place_in(cursor)) :]
    count = fitting(entries)
    return Reply(entries[:count], str(start + count) if count < len(entries) else None, facts)


async def paged(
    listing: Callable[..., AsyncListing[T]],
    entries: Entries[T],
    cursor: str | None,
    empty: str,
    size: int = PAGE,
) -> Reply:
    """For a listing. The cursor is the service's, so every page shows the same revision."""
    while True:
        try:
            rows, token = await listing(page_size=size).page(cursor or "")
        except InvalidArgument as error:
            raise InvalidArgument(BAD_CURSOR) if "page_token" in str(error) else error from None
        shown = await entries(rows)
        if (size := fitting(shown)) >= len(rows):
            return Reply([_cut(entry) for entry in shown] if any(shown) or token else [empty], token or None)


def each(entry: Callable[[T], Iterable[str]]) -> Entries[T]:
    async def entries(rows: list[T]) -> list[str]:
        return ["\n".join(entry(row)) for row in rows]

    return entries


def _cut(entry: str) -> str:
    return "\n".join(whole(entry.split("\n")).entries)
