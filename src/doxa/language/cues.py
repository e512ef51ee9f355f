"""Small signs, in English wording, of what a question wants and what a text offers."""

import re

_ASKS_TIME = re.compile(
    r"^\W*(?:when|since when)\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b"
    r"|\bhow many (?:days|weeks|months|years)\b",
    re.IGNORECASE,
)
_TELLS_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|since|recently|weekend|(?:week|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d|\d\d?(?:st|nd|rd|th)|\d\d?[:/]\d\d?"
    r"|\d\d? ?[ap]m|noon|midnight|morning|afternoon|evening|(?:hour|day|minute)s|(?:hour|dai|week|month)ly"
    r"|january|february|march|april|(?-i:May)|june|july|august|september|october|november|december)\b",
    re.IGNORECASE,
)
_ASKS_NAME = re.compile(
    r"^\W*(?:where|which|who)\b|\b(?:names?|called|title|city|cities|country|countries|places?)\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"(?:\b(?i:hey|hi|hello|dear|thanks|thank you|wow|yeah|yes|bye)|,) [A-Z][a-z]+(?=\s*(?:[,.!?-]|$))"
    r"|^[A-Z][a-z]+[,!]"
)
_NAME = re.compile(r"[a-z,] [\"“']?[A-Z][a-z]")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)


def asks_time(question: str) -> bool:
    return bool(_ASKS_TIME.search(question))


def tells_time(text: str) -> bool:
    return bool(_TELLS_TIME.search(text))


def asks_name(question: str) -> bool:
    return bool(_ASKS_NAME.search(question))


def tells_name(text: str) -> bool:
    return bool(_NAME.search(_ADDRESS.sub("", text)))


def has_question(text: str) -> bool:
    return "?" in text or "？" in text


def is_personal(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def addresses_someone(text: str) -> bool:
    """As in "Thanks, Ana!"."""
    return bool(_ADDRESS.search(text))
