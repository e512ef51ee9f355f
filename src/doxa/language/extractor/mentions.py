"""Facts that a question or a plan takes for granted: "What suits my 3-year-old beagle?"."""

import re
from collections.abc import Iterator

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, closing_noun_phrase, main_verb, noun_phrase_end
from doxa.language.extractor.words import Words, lowered, phrase

_AGE = re.compile(r"(\w+)-(year|month|week)-old")
_ROLE = re.compile(
    r"(?:as|being) an? (?!result|matter|rule|side|kid|child|teen|boy|girl|way|bonus|gift|treat)"
)
_NOT_YET = frozenset(
    ("next", "future", "upcoming", "dream", "ideal", "old", "former", "previous", "last", "first")
)


def mentioned(words: Words) -> Iterator[Clause]:
    for at, word in enumerate(words):
        if word.low in v.OWN:
            yield from _owned(words, at)
        elif word.low in ("i", "we") and at > 1:
            yield from _done_to(words, at)


def role(words: Words, then: Clause | None) -> Clause | None:
    """ "As a nurse, I work nights" says what the speaker is, unless the rest is in the past."""
    if not _ROLE.match(lowered(words[:3])) or then is None or then.subject[0].low != "i":
        return None
    if any("VBD" in word.forms or word.low in v.MODALS for word in then.predicate[:2]):
        return None
    return Clause(phrase("I"), phrase("am") + words[1:], [])


def _owned(words: Words, at: int) -> Iterator[Clause]:
    end = noun_phrase_end(words, at)
    noun = words[at + 1 : end]
    if not noun or any(word.low in _NOT_YET or word.low.endswith("'s") for word in noun):
        return
    owner = phrase("I" if words[at].low == "my" else "we")
    if age := _AGE.fullmatch(noun[0].low):
        unit = age[2] if age[1] in ("1", "one") else f"{age[2]}s"
        if len(noun) > 1:
            yield Clause([words[at], *noun[1:]], phrase(f"is {age[1]} {unit} old"), [])
        return
    detail = _detail(words[end:])
    counted = noun[0].number and noun[0].low.isalnum() and noun[-1].low.endswith("s") and len(noun) > 1
    if counted:
        yield Clause(owner, phrase("have") + noun, [])
    elif (detail and (detail[0].low == "of" or noun[0].low in ("new", "current"))) or (
        noun[0].low in ("new", "current") and any(word.particular for word in noun)
    ):
        noun = noun[noun[0].low == "current" :]
        plural = noun and noun[-1].low.endswith("s") and not noun[-1].low.endswith("ss")
        article = "" if plural or not noun else "an" if noun[0].low[0] in "aeio" else "a"
        yield Clause(owner, phrase(f"have {article}") + noun + detail, [])


def _detail(rest: Words) -> Words:
    """The "of 25:50" or "at Acme" that follows a noun."""
    if len(rest) < 2 or not (
        rest[1].number if rest[0].low == "of" else rest[0].low in ("in", "at") and rest[1].name
    ):
        return []
    return rest[: noun_phrase_end(rest, 0)]


def _done_to(words: Words, at: int) -> Iterator[Clause]:
    """ "The Canon lens I bought in May" says that the speaker bought it."""
    noun = closing_noun_phrase(words[: at - (words[at - 1].low == "that")])
    rest = words[at + 1 :]
    if not noun or not rest or noun[0].low not in v.OWN | {"the"} or noun[-1].low in v.TIMES | v.VAGUE:
        return
    verb = main_verb(rest)
    if rest[verb].low in ("bought", "got", "adopted", "purchased", "own", "drive", "use", "ordered"):
        end = next((i for i, word in enumerate(rest) if i > verb and _ends(word.low)), len(rest))
        tail = rest[verb + 1 : end]
        if not tail or tail[0].low in v.PREPOSITIONS | v.TIMES:
            yield Clause([words[at]], rest[: verb + 1] + noun + tail, [])


def _ends(low: str) -> bool:
    return low in v.AUXILIARIES or low in v.CONJUNCTIONS or low in (",", "to")
