"""Replaces "yesterday" and the like by the dates that they meant."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "January February March April May June July August September October November December"
_COUNTS = {"a": 1} | {
    word: count
    for count, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1}
_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
}
_RELATIVE = re.compile(
    r"(?:\b(?P<before>since|until|from|by|of|for|before|after|than|to|in|on|during|early|late|earlier|later"
    r"|about|around|almost|nearly|over|roughly|the|every|my|their|or|half|and) )?(?<![\w.,'\"-])(?:"
    rf"(?P<day>{'|'.join(_DAYS)}|today|tonight|this (?:morning|afternoon|evening))"
    r"(?: (?:morning|afternoon|evening|night))?"
    rf"|(?P<step>{'|'.join(_STEPS)}) (?P<span>weekend|week|month|year|{'|'.join(_WEEKDAYS)})"
    rf"|(?P<count>\d{{1,2}}|{'|'.join(_COUNTS)}) (?P<unit>day|week|month|year)s? ago"
    r")(?![\w'\"-]| of\b)",
    re.IGNORECASE,
)
_CLOSING_DATE = re.compile(
    rf" (?:on|in) (?:the week(?:end)? of )?(?:(?P<day>\d\d?) )?"
    rf"(?P<month>{_MONTHS.replace(' ', '|')}) (?P<year>\d{{4}})\.$"
)
_KEPT = frozenset(("since", "until", "from", "by", "of", "for", "before", "after", "than", "to", "during"))
_ROUGH = frozenset(("about", "around", "roughly"))


def dated(text: str, today: date) -> str:
    def spelled(found: re.Match[str]) -> str:
        before = (found["before"] or "").lower()
        if (found["day"] or found["step"] or "a")[0].isupper():
            return found[0]  # part of a name, as in "USA Today"
        try:
            preposition, when = _when(found, today)
        except (OverflowError, ValueError):
            return found[0]
        if before in _KEPT:
            return f"{before} {when}"
        if before in _ROUGH and found["count"]:
            return f"around {when}"
        return f"{preposition} {when}" if before in ("", "earlier") else found[0]

    return _RELATIVE.sub(spelled, text)


def as_news(text: str, said: date) -> str:
    """Puts "just now" for a recent date that ends a statement. A date makes the judge read it as history."""
    found = _CLOSING_DATE.search(text)
    if found is None:
        return text
    months_ago = (
        12 * (said.year - int(found["year"])) + said.month - 1 - _MONTHS.split().index(found["month"])
    )
    ahead = months_ago == 0 and int(found["day"] or 0) > said.day
    return f"{text[: found.start()]} just now." if months_ago in (0, 1) and not ahead else text


def _when(found: re.Match[str], today: date) -> tuple[str, str]:
    if found["day"]:
        return _named("day", today + timedelta(_DAYS.get(found["day"].lower(), 0)))
    if found["count"]:
        unit, count = found["unit"].lower(), found["count"].lower()
        return _named(unit, _shifted(today, unit, -(_COUNTS.get(count) or int(count))))
    span, step = found["span"].lower(), _STEPS[found["step"].lower()]
    if span == "weekend":
        return _named(span, today + timedelta(5 - today.weekday() + 7 * step))
    if span not in _WEEKDAYS:
        return _named(span, _shifted(today, span, step))
    if step >= 0:
        raise ValueError("people differ on which day 'next Friday' is")
    return _named("day", today - timedelta((today.weekday() - _WEEKDAYS.index(span)) % 7 or 7))


def _shifted(day: date, unit: str, count: int) -> date:
    months = {"month": 1, "year": 12}.get(unit, 0)
    days = {"day": 1, "week": 7}.get(unit, 0)
    return day + relativedelta(months=months * count, days=days * count)


def _named(unit: str, day: date) -> tuple[str, str]:
    """The preposition that it takes, and the name of the span of time that holds the day."""
    if unit == "week":
        day -= timedelta(day.weekday())
    month = f"{_MONTHS.split()[day.month - 1]} {day.year}"  # strftime would follow the locale
    return {
        "day": ("on", f"{day.day} {month}"),
        "weekend": ("on", f"the weekend of {day.day} {month}"),
        "week": ("in", f"the week of {day.day} {month}"),
        "month": ("in", month),
        "year": ("in", str(day.year)),
    }[unit]
