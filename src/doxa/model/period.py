"""A span of days that a question names."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date
    yearly: bool = False  # no year was named, so these days of any year are meant

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1
