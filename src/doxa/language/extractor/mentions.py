"""Facts that a question or a plan takes for granted: "What suits my 3-year-old beagle?"."""

import re
from collections.abc import Iterator

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import (
    Clause,
    closing_noun_phrase,
    finite,
    main_verb,
    noun_phrase_end,
    skip_adverbs,
)
from doxa.language.extractor.words import Words, lowered, phrase

_AGE = re.compile(r"(\w+)-(year|month|week)-old")
_ROLE = re.compile(
    r"(?:as|being) an? (?!result|matter|rule|side|kid|child|teen|boy|girl|way|bonus|gift|treat)"
)
_OTHER_TIME = frozenset(
    ("next", "future", "upcoming", "dream", "ideal", "old", "former", "previous", "first")
)
_PRESENT = frozenset(("new", "current", "usual"))
_LATEST = frozenset(("recent", "latest", "last"))
_ACQUIRING = frozenset(("bought", "got", "adopted", "purchased", "own", "drive", "use", "ordered"))
_SO_FAR = re.compile(r"(?:so far|now|since|in total|total|altogether|this (?:year|month|season)) ")
_TALLY = re.compile(r"(?:brings?|bringing|brought|takes|puts|makes) (?=my |our )")


def mentioned(words: Words) -> Iterator[Clause]:
    for at, word in enumerate(words):
        clause = None
        if word.low in v.OWN:
            clause = _tally(words, at) or _owned(words, at)
        elif word.low == "who":
            clause = _described(words, at)
        elif word.low in ("i", "we") and at > 1:
            clause = _acquired(words, at)
        if clause:
            yield clause


def role(words: Words, then: Clause | None) -> Clause | None:
    """What the speaker is, from "As a nurse, I work nights", unless the rest is past or supposed."""
    if not _ROLE.match(lowered(words[:3])) or then is None or then.subject[0].low != "i":
        return None
    if any("VBD" in word.forms or word.low in v.MODALS for word in then.predicate[:2]):
        return None
    return Clause(phrase("I"), phrase("am") + words[1:], [])


def tally(words: Words) -> Clause | None:
    """A running total, as in "which brings my total to 12" or "that is six times that I have run it"."""
    for at, word in enumerate(words):
        if word.low in v.OWN and (total := _tally(words, at)):
            return total
    if len(words) < 5 or lowered(words[:2]) not in ("that is ", "that makes ") or not words[2].number:
        return None
    end = 3
    while end < len(words) and words[end].content and words[end].low not in ("total", "altogether"):
        end += 1
    start = next((at for at in range(end, min(end + 4, len(words) - 2)) if words[at].low == "i"), 0)
    if start and words[start + 1].low == "have" and words[start - 1].low != "since":
        rest = words[start + 1 :]
        gap = len(rest) if words[end - 1].low == "times" else main_verb(rest) + 1
        return Clause([words[start]], rest[:gap] + words[2:end] + rest[gap:], [])
    if words[end - 1].plural and _SO_FAR.match(lowered(words[end : end + 2])):
        return Clause(phrase("I"), phrase("am up to") + words[2:], [])
    return None


def _tally(words: Words, at: int) -> Clause | None:
    if not at or not _TALLY.match(lowered(words[at - 1 : at + 1])):
        return None
    if any(word.low in v.MODALS or word.low in v.NEGATIONS or word.low == "to" for word in words[:at]):
        return None
    for end in range(at + 2, min(at + 8, len(words) - 1)):
        if words[end].low in ("to", "at") and words[end + 1].number:
            subject = words[at : end - (words[end - 1].low in ("up", "down"))]
            return Clause(subject, phrase("is now") + words[end + 1 : noun_phrase_end(words, end)], [])
    return None


def _owned(words: Words, at: int) -> Clause | None:
    latest = at + 2 < len(words) and words[at + 1].low in _LATEST
    end = noun_phrase_end(words, at + latest)
    noun, rest = words[at + 1 : end], words[end:]
    if not noun or any(word.low in _OTHER_TIME or word.low.endswith("'s") for word in noun):
        return None
    whole, first = words[at:end], noun[0]
    if (age := _AGE.fullmatch(first.low)) and len(noun) > 1:
        unit = age[2] if age[1] in ("1", "one") else f"{age[2]}s"
        return Clause([words[at], *noun[1:]], phrase(f"is {age[1]} {unit} old"), [])
    detail = _detail(rest)
    if latest:
        return Clause(whole, phrase("was") + detail, []) if detail and detail[0].low != "of" else None
    if (first.low in _PRESENT or first.low in ("favourite", "favorite")) and (
        other_name := _apposition(rest)
    ):
        return Clause(whole, phrase("are" if noun[-1].plural else "is") + other_name, [])
    owner = phrase("I" if words[at].low == "my" else "we")
    if first.number and first.low.isalnum() and noun[-1].plural and len(noun) > 1:
        return Clause(owner, phrase("have") + noun, [])
    if detail and (detail[0].low == "of" or first.low in _PRESENT):
        measure = detail[0].low == "of" and len(detail) == 2 and not detail[1].low.isalpha()
        if measure and not detail[1].low.isdigit():
            return Clause(whole, phrase("is") + detail[1:], [])
        noun = noun + detail
    elif not any(word.particular for word in noun) or not (first.low in _PRESENT or _model(noun)):
        return None
    noun = noun[first.low in ("current", "usual") :]
    article = "" if whole[-1].plural else "an" if noun[0].low[0] in "aeio" else "a"
    return Clause(owner, phrase(f"have {article}") + noun, [])


def _model(noun: Words) -> bool:
    """Whether it names a product, as "Pixel 8" does and "Spanish" does not."""
    return noun[0].name and all(word.particular for word in noun) and any(word.number for word in noun[1:])


def _detail(rest: Words) -> Words:
    """The "of 25:50" or "at Acme" that follows a noun."""
    if len(rest) < 2:
        return []
    fits = rest[1].number if rest[0].low == "of" else rest[0].low in ("in", "at", "to") and rest[1].name
    return rest[: noun_phrase_end(rest, 0)] if fits else []


def _apposition(rest: Words) -> Words:
    """The ", a Kia Niro" that follows "my current car"."""
    if len(rest) < 2 or rest[0].low != "," or not (rest[1].low in v.ARTICLES or rest[1].name):
        return []
    end = noun_phrase_end(rest, 1)
    listed = any(word.low in ("and", "or") for word in rest[end : end + 2])
    return rest[1:end] if not listed and any(word.particular for word in rest[1:end]) else []


def _described(words: Words, at: int) -> Clause | None:
    """From "my friend Bo who lives in Oslo", where Bo lives."""
    noun, rest = closing_noun_phrase(words[:at]), words[at + 1 :]
    verb = skip_adverbs(rest, 0)
    if not noun or noun[0].low not in v.OWN or verb >= len(rest) or not finite(rest[verb]):
        return None
    return Clause(noun, rest, [])


def _acquired(words: Words, at: int) -> Clause | None:
    """From "the Canon lens I bought in May", that the speaker bought it."""
    noun = closing_noun_phrase(words[: at - (words[at - 1].low == "that")])
    rest = words[at + 1 :]
    if not noun or not rest or noun[0].low not in ("my", "our", "the"):
        return None
    verb = main_verb(rest)
    if rest[verb].low not in _ACQUIRING or noun[-1].low in v.TIMES or noun[-1].low in v.VAGUE:
        return None
    end = next((i for i, word in enumerate(rest) if i > verb and _ends(word.low)), len(rest))
    tail = rest[verb + 1 : end]
    if tail and tail[0].low not in v.PREPOSITIONS and tail[0].low not in v.TIMES:
        return None
    return Clause([words[at]], rest[: verb + 1] + noun + tail, [])


def _ends(low: str) -> bool:
    return low in v.AUXILIARIES or low in v.CONJUNCTIONS or low in (",", "to")
