"""Finds the numbers, quantities, amounts of money, dates and times of day in a sentence."""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import pint
from dateutil import parser
from text_to_num import alpha2digit

NUMBER, DATE, CLOCK, MONEY = "number", "date", "clock", "money"

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_WEEKDAYS = ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
_VALUE = re.compile(
    rf"""(?<![\w.:/\#@+])(?<![^\W\d]-)(?:
      (?P<date>\d{{4}}-\d\d-\d\d\b
        | (?:{_DAY}\ (?:of\ )?{_MONTH}|{_MONTH}\.?\ (?:the\ )?{_DAY})(?:,?\ \d{{4}}\b)?
        | {_MONTH},?\ \d{{4}}\b
        | (?<=[a-z]\ )(?!Jan\b|Mar\b){_MONTH})
    | (?P<weekday>(?i:{"|".join(_WEEKDAYS)}))days?\b
    | (?P<clock>\d{{1,2}}(?:[:.]\d\d)?\ ?(?i:[ap]m\b|[ap]\.m\.)|\d{{1,2}}:\d\d(?![:\d])|(?:noon|midnight)\b)
    | (?P<sign>[$€£¥₹]|(?:USD|EUR|GBP)\ )?
      (?P<digits>-?(?:\d{{1,3}}(?:,\d{{3}})+|\d{{1,30}})(?:\.\d+)?)(?![.:,/]?\d)
      (?P<scale>[kK]\b|(?:M|bn)\b|\ (?:thousand|million|billion|dozen)\b)?
      (?P<unit>[ -]?(?:%|per\ cent|degrees\ [CF]\w*|°\ ?[CF]|[$€£]|[^\W\d]+(?:/[a-z]+)?\b))?
    )""",
    re.VERBOSE,
)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9, "dozen": 12}
_CURRENCIES = {
    word: sign
    for sign, words in {"$": "usd dollar buck", "€": "eur euro", "£": "gbp", "¥": "yen", "₹": "rupee"}.items()
    for word in (sign, *words.split())
}
# Pint reads many ordinary words as units ("in", "cats"), so only these kinds of quantity count.
_KINDS = ("s", "m", "kg", "l", "m**2", "byte", "bit/s", "K", "m/s", "W", "Wh", "Hz", "V", "percent")
_NOT_UNITS = re.compile(r"a[mst]?|in|us|pm|are|(?:point|pt|case|line|link|hand|shot)s?")
_SPELLINGS = {"per cent": "percent", "%": "percent", "kilo": "kg", "kilos": "kg", "hrs": "hour"} | {
    f"{prefix}b": f"{prefix}B".upper().replace("K", "k") for prefix in "kmgt"
}
# Amounts that text2num leaves in words.
_PHRASES = {
    "half an hour": "30 minutes",
    "an hour and a half": "90 minutes",
    "a quarter of an hour": "15 minutes",
    "half a year": "6 months",
    "half a dozen": "6",
    "a dozen": "12",
    "a fortnight": "2 weeks",
    "a hundred": "one hundred",
    "a thousand": "one thousand",
    "a million": "one million",
}
_PHRASE = re.compile(rf"\b(?:{'|'.join(_PHRASES)})\b", re.IGNORECASE)
_ONE_UNIT = re.compile(
    r"\b(is|for|after|takes?|lasts?|within|of|to) an? (?=(?:minute|hour|day|week|month|year)\b)"
)
# "second" may be a unit, "one" a pronoun, and "2 million" is not two numbers.
_LEFT_IN_WORDS = re.compile(
    r"(\bsecond\b|\b(?:[Nn]o|the|this|that|which) one\b|(?<=\d )(?:thousand|million|billion)\b)"
)
_BOUND = re.compile(
    r"\b(?:(?P<above>more than|over|at least|above)|(?P<below>(?:less|fewer) than|under|at most|below)"
    r"|(?P<near>about|around|roughly|approximately|nearly|almost)) $",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Value:
    kind: str  # only values of one kind can be compared
    amount: float | tuple[int | None, ...]  # in base units; a date is (year, month, day, weekday)
    unit: str
    start: int
    end: int
    bound: str | None = None  # above, below or near

    def equals(self, other: "Value") -> bool:
        if self.kind != other.kind or (self.kind == MONEY and self.unit != other.unit):
            return False
        if isinstance(self.amount, tuple) or isinstance(other.amount, tuple) or self.unit == other.unit:
            return self.amount == other.amount
        return math.isclose(self.amount, other.amount, abs_tol=1e-9)

    def rounds_to(self, other: "Value") -> bool:
        """Equal as people convert units: 5 km is 3.1 miles, 1 GB is 1024 MB and a month is 30 days."""
        if self.equals(other):
            return True
        if isinstance(self.amount, tuple) or isinstance(other.amount, tuple):
            return False
        if self.kind != other.kind or self.kind == MONEY or self.unit == other.unit:
            return False
        if self.kind == "K":
            return abs(self.amount - other.amount) < 0.5
        return math.isclose(self.amount, other.amount, rel_tol=0.025 if self.kind == "byte" else 0.015)

    def admits(self, other: "Value") -> bool:
        """Whether this is a loose value, such as "over 100" or "in May", that the other makes exact."""
        if self.kind != other.kind:
            return False
        if isinstance(self.amount, tuple) and isinstance(other.amount, tuple):
            return all(mine in (None, theirs) for mine, theirs in zip(self.amount, other.amount, strict=True))
        if isinstance(self.amount, tuple) or isinstance(other.amount, tuple):
            return False
        if self.bound == "near":
            return self.kind != CLOCK and math.isclose(self.amount, other.amount, rel_tol=0.05)
        if self.bound is None or other.bound not in (None, "near", self.bound):
            return False
        return other.amount >= self.amount if self.bound == "above" else other.amount <= self.amount


def in_digits(sentence: str) -> str:
    """The sentence with its English number words as digits."""
    sentence = _ONE_UNIT.sub(r"\1 1 ", _PHRASE.sub(lambda match: _PHRASES[match[0].casefold()], sentence))
    parts = _LEFT_IN_WORDS.split(sentence)
    parts[::2] = [alpha2digit(part, "en", threshold=0) for part in parts[::2]]
    return "".join(parts)


def find_values(sentence: str) -> list[Value]:
    values = []
    position = 0
    while match := _VALUE.search(sentence, position):
        value = _amount(match) if match["digits"] else _moment(match)
        if value:
            values.append(value)
        position = value.end if value else match.end()
    return values


def _moment(match: re.Match[str]) -> Value | None:
    if match["weekday"]:
        return Value(
            DATE, (None, None, None, _WEEKDAYS.index(match["weekday"].casefold())), "", *match.span()
        )
    text = {"noon": "12:00", "midnight": "0:00"}.get(match[0], match[0])
    try:
        if match["clock"]:
            time = parser.parse(re.sub(r"(?<=\d)\.(?=\d)", ":", text))
            return Value(CLOCK, time.hour * 60 + time.minute, "", *match.span())
        # A field that the text leaves out comes back as each default has it.
        one, two = (parser.parse(text, default=datetime(2000 + 4 * n, n, n)) for n in (1, 3))  # noqa: DTZ001
    except (ValueError, OverflowError):
        return None
    fields = (a if a == b else None for a, b in zip(one.timetuple()[:3], two.timetuple()[:3], strict=True))
    return Value(DATE, (*fields, None), "", *match.span())


def _amount(match: re.Match[str]) -> Value | None:
    amount = float(match["digits"].replace(",", "")) * _SCALES.get((match["scale"] or "").strip().lower(), 1)
    before = _BOUND.search(match.string[max(0, match.start() - 20) : match.start()])
    bound = before.lastgroup if before else None
    word = (match["unit"] or "").lstrip(" -")
    bare_end = match.start("unit") if word else match.end()
    if match["sign"]:
        return Value(
            MONEY, amount, _CURRENCIES[match["sign"].strip().lower()], match.start(), bare_end, bound
        )
    if currency := _CURRENCIES.get(word.lower().removesuffix("s")):
        return Value(MONEY, amount, currency, *match.span(), bound)
    if unit := _unit(word):
        kind, name, scale, offset = unit
        return Value(kind, amount * scale + offset, name, *match.span(), bound)
    if word in ("st", "nd", "rd", "th"):
        return Value(NUMBER, amount, "", *match.span(), bound)
    if word and match["unit"] == word:  # an identifier such as 2FA
        return None
    return Value(NUMBER, amount, "", match.start(), bare_end, bound)


@cache
def _registry() -> Any:
    return pint.UnitRegistry()


@lru_cache(maxsize=8192)
def _unit(word: str) -> tuple[str, str, float, float] | None:
    """The kind of quantity that this word measures, its full name, and its scale and offset."""
    if not word or len(word) > 24 or _NOT_UNITS.fullmatch(word.lower()):
        return None
    if scale := re.fullmatch(r"(?:degrees |° ?)([CF])\w*|(C|F|Celsius|Fahrenheit)", word):
        word = f"deg{(scale[1] or scale[2])[0]}"
    units = _registry()
    try:
        unit = units.Unit(_SPELLINGS.get(word.lower(), word))
        base = units.get_base_units(unit)[1]
        for kind in _KINDS:
            if units.get_base_units(kind)[1] == base:
                zero, one = (units.Quantity(n, unit).to(kind).magnitude for n in (0.0, 1.0))
                return kind, str(unit), one - zero, zero
    except (pint.PintError, ValueError):
        pass
    return None
