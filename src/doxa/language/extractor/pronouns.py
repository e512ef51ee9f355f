"""Says who "she" is and what "it" is, when the turn leaves no doubt."""

import re
from dataclasses import replace

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, definite, main_verb, noun_phrase_end
from doxa.language.extractor.words import Word, Words, lowered, phrase

_PERSONAL = frozenset(("he", "she", "him", "her"))
_IMPERSONAL = frozenset(("it", "they", "them"))
_POSSESSIVE = frozenset(("his", "her", "its", "their"))
_PRONOUNS = _PERSONAL | _IMPERSONAL | _POSSESSIVE | {"there", "here", "ones"}
# An "it" that stands for nothing.
_EMPTY_IT = re.compile(r"it (?:\w+ )?(?:takes|took|costs?) (?:me|us) .*\bto |it has been .*\bsince (?:i|we) ")
_THIS_TIME = v.TIMES | {"past"}
_DAYS = {
    f"{day}day{s}" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun") for s in ("", "s")
}
_GETTING = frozenset(("have", "got", "bought", "adopted", "own"))
_HANDLING = frozenset(("keep", "store", "sell", "move", "hang", "put", "park", "replace", "cancel"))


class Referents:
    """What the last clauses of a turn spoke of."""

    def __init__(self) -> None:
        self._beings: list[Words] = []
        self._things: list[Words] = []
        self._latest: list[Words] = []

    def note(self, words: Words, nouns: list[Words]) -> None:
        self._beings = [noun for noun in nouns if _being(noun)] or self._beings
        things = [noun for noun in nouns if not _being(noun)]
        if any(word.low in _IMPERSONAL for word in words):
            older = self._things  # talk of "it" keeps the old topic alive
        else:
            # A clause that names only plurals leaves "it" as it was, and the other way round.
            taken = {noun[-1].plural for noun in things}
            older = [noun for noun in self._latest if things and noun[-1].plural not in taken]
        self._things, self._latest = (older + things)[-4:], things

    def resolved(self, clause: Clause) -> Clause | None:
        """The clause with its pronouns spelled out, or None if it would not stand alone."""
        words = clause.words
        if not any(word.low in _PRONOUNS or word.low in v.POINTERS or word.low == "one" for word in words):
            return clause
        if _EMPTY_IT.match(lowered(words)):
            return clause
        length, verb = len(clause.subject), len(clause.subject) + main_verb(clause.predicate)
        for at, word in enumerate(words):
            if not _points_back(words, at) or _explained(word, words[:length], words[verb + 1 : at]):
                continue
            noun = self._referent(words, at, verb)
            if noun is None or at >= len(words) - len(clause.setting):
                return None
            words = words[:at] + noun + words[at + 1 : len(words) - len(clause.setting)]
            length += len(noun) - 1 if at < length else 0
            return Referents().resolved(replace(clause, subject=words[:length], predicate=words[length:]))
        return clause

    def _referent(self, words: Words, at: int, verb: int) -> Words | None:
        low = words[at].low
        if low in _PERSONAL and not (low == "her" and any(word.content for word in words[at + 1 : at + 2])):
            return self._beings[0] if len(self._beings) == 1 else None
        # "It" can also be a whole situation, but then what is said of it is seldom a figure or a name.
        concrete = any(word.particular for word in words) or words[verb].lemma in _HANDLING
        if low not in _IMPERSONAL or not concrete:
            return None
        fitting = [noun for noun in self._things if noun[-1].plural == (low != "it") or noun[-1].name]
        # As a subject, "it" is too often the weather, the time or the thing just done.
        sure = len(fitting) == 1 and (at > 0 or fitting[0][0].low in v.OWN)
        return definite(fitting[0]) if sure else None


def _explained(pronoun: Word, subject: Words, objects: Words) -> bool:
    """Whether the pronoun's own clause has already named what it stands for."""
    if pronoun.low in v.POINTERS:
        return False
    nouns = [word for word in objects if word.noun and word.content and word.low not in v.TIMES]
    if objects and "VBG" in objects[-1].forms:
        nouns = [word for word in nouns if word is not objects[-1]]  # "making it"
    if pronoun.low in _POSSESSIVE or (objects and pronoun.low in ("he", "she")):
        nouns += [word for word in subject if word.content and pronoun not in subject]
    if pronoun.low in ("they", "them", "their"):
        return any(word.plural or word.name or word.low in ("people", "children") for word in nouns)
    if pronoun.low in _PERSONAL or pronoun.low == "his":
        return any(word.name or word.low in v.BEINGS or word in subject for word in nouns)
    if pronoun.low == "it":
        return any(not word.plural and not word.number for word in nouns) and objects[-1].low != "about"
    return bool(nouns)


def _points_back(words: Words, at: int) -> bool:
    low = words[at].low
    before, after = (words[i] if 0 <= i < len(words) else Word("", "") for i in (at - 1, at + 1))
    if low == "that" and before.content and after.low:
        # It joins clauses in "a car that runs" and "I noticed that it leaks".
        return after.low in v.PREPOSITIONS or after.low in v.TIMES or (after.content and not before.noun)
    if low in v.POINTERS:
        return low == "that" or after.low not in _THIS_TIME
    if low == "one":
        return at > 0 and not after.content and after.low != "of" and before.low not in ("is", "turned")
    return low in _PRONOUNS and (low != "there" or at > 0)


def noun_phrases(words: Words) -> list[Words]:
    found: list[Words] = []
    at = 0
    while at < len(words):
        word, before = words[at], words[at - 1].low if at else ""
        end = at + 1
        if word.low in v.OWN or word.low in v.ARTICLES:
            end = noun_phrase_end(words, at)
            noun = words[at:end]
            # "I have a dog" makes it "my dog".
            if word.low in ("a", "an") and before in _GETTING:
                denied = any(each.low in v.NEGATIONS or each.low in v.MODALS for each in words[:at])
                noun = phrase("my" if words[0].low in ("i", "we") and not denied else "the") + noun[1:]
            if end + 1 < len(words) and words[end].low in ("named", "called", ",") and words[end + 1].name:
                noun, end = [*noun, words[end + 1]], end + 2
            if len(noun) > 1 and noun[-1].low not in v.TIMES and before not in ("is", "am", "was", "been"):
                found.append(noun)
        elif word.name and before in ("", "with", "and", "met", "saw"):
            while end < len(words) and words[end].name:
                end += 1
            if not words[end - 1].low.endswith("'s") and words[at].low not in _DAYS:
                found.append(words[at:end])
        at = end
    return found


def _being(noun: Words) -> bool:
    common = [word for word in noun if not word.name]
    return not common or common[-1].low in v.BEINGS
