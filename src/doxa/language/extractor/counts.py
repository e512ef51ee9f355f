"""Says what a figure counts, when the clause leaves that to the words before it."""

from dataclasses import replace

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, definite, main_verb
from doxa.language.extractor.words import Word, Words, lowered, phrase

_MAX_MODIFIERS = 3
_MAX_AGE = 4  # clauses
_NOT_MODIFIERS = v.FEELINGS | v.VAGUE | v.TIMES | {"several", "various", "more", "recent", "old"}
_AFTER_BARE_NUMBER = frozenset(("", "so", "now", "already", "this", "since", "in", "altogether", "total"))
# They measure anything at all, so they do not say what is measured.
_MEASURES = v.TIMES | {"hour", "hours", "minutes", "pages", "page", "sessions", "dollars", "total", "far"}


class Topic:
    """The kinds of thing, and the one thing, that the last clauses of a turn were about."""

    def __init__(self) -> None:
        self._kinds: list[Words] = []
        self._thing: Words = []
        self._age = 0

    def note(self, words: Words, things: list[Words]) -> None:
        kinds = [
            _with_modifiers(words, at) for at, word in enumerate(words) if word.noun and _is_kind(words, at)
        ]
        things = [noun for noun in things if noun[-1].low not in _NOT_MODIFIERS]
        self._age = 0 if kinds or things else self._age + 1
        if self._age >= _MAX_AGE:
            self._kinds, self._thing = [], []
        self._kinds = kinds or self._kinds
        if things:
            self._thing = next((noun for noun in things if noun[0].low in v.OWN), things[0])

    def counted(self, clause: Clause) -> Clause:
        """With the noun put back in "I have tried four so far" and "four different ones"."""
        words = clause.predicate
        verb = main_verb(words)
        at = next((at for at in range(verb + 1, len(words)) if words[at].number), 0)
        if not at or len(self._kinds) != 1 or words[verb].lemma in ("be", "turn") or not _whole(words[at]):
            return clause
        (kind,) = self._kinds
        end = at + 1 + (at + 1 < len(words) and words[at + 1].low in ("different", "more", "new", "other"))
        after = words[end].low if end < len(words) else ""
        if after in ("ones", kind[-1].low):
            return replace(clause, predicate=words[:end] + kind + words[end + 1 :])
        if lowered(words[end : end + 2]) in ("of them ", "of those ", "of these "):
            whose = kind if kind[0].low.endswith("'s") else phrase("the") + kind
            return replace(clause, predicate=words[: end + 1] + whose + words[end + 2 :])
        if after in _AFTER_BARE_NUMBER and at == verb + 1:
            return replace(clause, predicate=words[:end] + kind + words[end:])
        return clause

    def anchored(self, clause: Clause) -> Clause | None:
        """A bare measure, as in "I have put in 12 hours", with what it went to. None if that is unknown."""
        words = clause.predicate
        verb = main_verb(words)
        if lowered(clause.subject) not in ("i ", "we ") or words[verb].lemma not in v.SPENDING:
            return clause
        if any(word.noun and not word.number and word.low not in _MEASURES for word in words[verb + 1 :]):
            return clause
        at = next((at for at in range(verb + 1, len(words)) if words[at].number), 0)
        if not at or not self._thing or words[-1].low in v.PREPOSITIONS:
            return None
        end = at + 1 + any(word.low in _MEASURES for word in words[at + 1 : at + 2])
        part = words[end - 1].low in ("pages", "sessions")
        link = "of" if part else "on" if words[verb].lemma in ("spend", "put", "invest", "log") else "for"
        return replace(clause, predicate=words[:end] + phrase(link) + definite(self._thing) + words[end:])


def _whole(number: Word) -> bool:
    return number.low in v.NUMBERS or (number.low.isdigit() and len(number.low) < 4)


def _is_kind(words: Words, at: int) -> bool:
    if not at or not words[at].plural:
        return False
    word, before = words[at], words[at - 1]
    last = at + 1 == len(words) or not (words[at + 1].noun and words[at + 1].content)
    noun = word.known and before.low not in v.SUBJECTS
    return noun and last and word.low not in _NOT_MODIFIERS and word.low not in _MEASURES


def _with_modifiers(words: Words, head: int) -> Words:
    start = head
    while start > 1 and head - start < _MAX_MODIFIERS:
        word = words[start - 1]
        verb = word.lemma and (word.low != word.lemma or words[start - 2].low in v.SUBJECTS | {"to"})
        if not word.noun or word.number or verb or word.low in _NOT_MODIFIERS:
            break
        start -= 1
    return words[start : head + 1]
