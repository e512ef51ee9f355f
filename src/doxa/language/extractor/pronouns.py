"""Says who "she" is and what "it" is, when the turn leaves no doubt."""

import re
from dataclasses import replace

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, main_verb, noun_phrase_end
from doxa.language.extractor.words import Word, Words, lowered, phrase

_PERSONAL = frozenset(("he", "she", "him"))
_PRONOUNS = _PERSONAL | {"it", "they", "them", "his", "her", "its", "their", "there", "here", "ones"}
# An "it" that stands for nothing.
_EMPTY_IT = re.compile(r"it (?:\w+ )?(?:takes|took|costs?) (?:me|us) .*\bto |it has been .*\bsince (?:i|we) ")
_THIS_TIME = v.TIMES | {
    "spring",
    "summer",
    "autumn",
    "fall",
    "winter",
    "season",
    "quarter",
    "past",
    "semester",
}


class Referents:
    """What the last few clauses of a turn spoke of."""

    def __init__(self) -> None:
        self._beings: list[Words] = []
        self._things: list[Words] = []

    def note(self, words: Words) -> None:
        found = _noun_phrases(words)
        beings = [noun for noun in found if _being(noun)]
        if beings or not any(word.low in _PERSONAL for word in words):
            self._beings = beings or (self._beings if not found else [])
        if found or not any(word.low in ("it", "they", "them") for word in words):
            self._things = [noun for noun in found if not _being(noun)]

    def resolved(self, clause: Clause) -> Clause | None:
        """The clause with its pronouns spelled out, or None if it would not stand alone."""
        if _EMPTY_IT.match(lowered(clause.words)):
            return clause
        words = clause.subject + clause.predicate
        length, verb = len(clause.subject), len(clause.subject) + main_verb(clause.predicate)
        for at, word in enumerate(words):
            if not _points_back(words, at):
                continue
            # Such a pronoun can refer to something in its own clause.
            inner = words[: at if word.low in ("his", "her", "its", "their") else 0] + words[verb + 1 : at]
            if word.low not in v.POINTERS and any(each.content and each.noun for each in inner):
                continue
            noun = self._referent(word, [each for each in words if each is not word])
            if noun is None:
                return None
            words = words[:at] + noun + words[at + 1 :]
            length += len(noun) - 1 if at < length else 0
            return Referents().resolved(replace(clause, subject=words[:length], predicate=words[length:]))
        if any(_points_back(clause.setting, at) for at in range(len(clause.setting))):
            return None
        return clause

    def _referent(self, pronoun: Word, others: Words) -> Words | None:
        if pronoun.low in _PERSONAL:
            return self._beings[0] if len(self._beings) == 1 else None
        # "It" can also be a whole situation, but then what is said of it is seldom a figure or a name.
        if pronoun.low in ("it", "they", "them") and any(word.particular for word in others):
            fitting = [noun for noun in self._things if _plural(noun) == (pronoun.low != "it")]
            if len(fitting) == 1 and fitting[0][0].low in v.OWN:
                return fitting[0]
        return None


def _points_back(words: Words, at: int) -> bool:
    low = words[at].low
    after = words[at + 1] if at + 1 < len(words) else None
    if low == "there" and at == 0:
        return False
    if low in v.POINTERS:
        relative = low == "that" and at > 0 and words[at - 1].content and after is not None
        return not (after and after.low in _THIS_TIME and low != "that") and not (
            relative
            and after
            and (words[at - 1].noun or not after.content)
            and after.low not in v.PREPOSITIONS
        )
    if low == "one":
        return (
            at > 0
            and (after is None or not after.content)
            and words[at - 1].low not in ("is", "turned")
            and (after is None or after.low != "of")
        )
    return low in _PRONOUNS


def _noun_phrases(words: Words) -> list[Words]:
    found: list[Words] = []
    at = 0
    while at < len(words):
        word = words[at]
        end = at + 1
        if word.low in v.OWN | v.ARTICLES:
            end = noun_phrase_end(words, at)
            noun = words[at:end]
            # "I have a dog" makes it "my dog".
            if (
                word.low in ("a", "an")
                and at
                and words[at - 1].low in ("have", "got", "bought", "adopted", "own")
            ):
                mine = words[0].low in ("i", "we") and not any(each.low in v.NEGATIONS for each in words[:at])
                noun = phrase("my" if mine else "the") + noun[1:]
            if end + 1 < len(words) and words[end].low in ("named", "called", ",") and words[end + 1].name:
                noun, end = [*noun, words[end + 1]], end + 2
            if len(noun) > 1 and noun[-1].low not in v.TIMES and not (at and words[at - 1].lemma == "be"):
                found.append(noun)
        elif word.name and (at == 0 or words[at - 1].low in ("with", "and", "met", "to", "saw")):
            while end < len(words) and words[end].name:
                end += 1
            if at == 0 or words[at - 1].low != "to":
                found.append(words[at:end])
        at = end
    return found


def _being(noun: Words) -> bool:
    return noun[0].name or (
        any(word.low in v.BEINGS for word in noun) and (noun[-1].name or noun[-1].low in v.BEINGS)
    )


def _plural(noun: Words) -> bool:
    return noun[-1].low.endswith("s") and not noun[-1].low.endswith("ss")
