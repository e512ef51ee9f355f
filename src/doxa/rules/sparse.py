"""The sparse vector: BM25 weights for terms, and labels by which a turn is found from its place or date."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from zlib import crc32

from doxa.model.period import Period

_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
# Fixed, so that a stored weight does not depend on what else the project holds.
_USUAL_LENGTH = 30
_LEAST = 0.5  # added to each weight, as in BM25+, or a match in a very long text would count for nothing
_SPEAKER_WEIGHT = 2.6  # saying a thing counts for more than being named in it
_MAX_YEARS = 20
_LABEL = 1 << 31  # set in labels and clear in terms, so that the two never collide


def term_key(term: str) -> int:
    return crc32(term.encode(errors="replace")) & ~_LABEL


def vector(terms: Iterable[str], *, speaker: Iterable[str], day: date, slot: int | None) -> dict[int, float]:
    """The stored half of BM25, which the index multiplies by IDF, and the item's labels."""
    counts = Counter(map(term_key, terms))
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * counts.total() / _USUAL_LENGTH)
    weights = {key: _LEAST + (_SATURATION + 1) * count / (count + damping) for key, count in counts.items()}
    weights |= dict.fromkeys(map(term_key, speaker), _SPEAKER_WEIGHT)
    weights |= dict.fromkeys((_day(day), _month(day), _year(day.year)), 1.0)
    return weights if slot is None else weights | slot_query([slot])


def slot_query(slots: Iterable[int]) -> dict[int, float]:
    return {slot % _LABEL | _LABEL: 1.0 for slot in slots}


def period_query(period: Period) -> dict[int, float]:
    """A few labels, of which an item said in the period has the most. They outweigh any terms."""
    labels = []
    if period.days < 28:
        # Things are often told a few days after they happen.
        labels = [_day(period.first + timedelta(days=n)) for n in range(period.days + 3)]
    elif period.days < 365:
        labels = [
            _month(period.first + timedelta(days=n)) for n in (*range(0, period.days, 28), period.days - 1)
        ]
    if not period.yearly:
        labels += map(_year, range(period.first.year, period.last.year + 1)[-_MAX_YEARS:])
    return dict.fromkeys(labels, 1000.0)


# Days and months recur, since a question may name no year.
def _day(day: date) -> int:
    return _label(f"day {day.month}-{day.day}")


def _month(day: date) -> int:
    return _label(f"month {day.month}")


def _year(year: int) -> int:
    return _label(f"year {year}")


def _label(name: str) -> int:
    return crc32(name.encode()) | _LABEL
