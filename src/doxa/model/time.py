"""Times are zoned UTC datetimes in Python, and microseconds since 1970 in the stores."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta

from dateutil.parser import isoparse

Clock = Callable[[], datetime]

TICK = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ALWAYS = datetime.min.replace(tzinfo=UTC)
FOREVER = datetime.max.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def to_utc(value: object) -> datetime:
    """Read a datetime, a date or ISO 8601 text. One with no zone is UTC, whatever the host's zone."""
    try:
        if isinstance(value, str):
            value = isoparse(value.strip())
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        if isinstance(value, date):
            return datetime.combine(value, time(), UTC)
    except (ValueError, OverflowError):
        pass
    if isinstance(value, int | float):
        raise ValueError(f"the number {value} is not a time; pass a datetime, or text like '2026-03-02'")
    raise ValueError(f"{str(value)[:40]!r} is not a time; use ISO 8601, like 2026-03-02 or 2026-03-02T10:00Z")


def to_micros(moment: datetime) -> int:
    return (moment - EPOCH) // TICK


def from_micros(micros: int) -> datetime:
    return EPOCH + TICK * micros


def spell(moment: datetime) -> str:
    """The shortest ISO 8601 form that keeps the seconds."""
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z").removesuffix("T00:00:00Z")
