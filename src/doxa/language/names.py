"""Finds, by their shape alone, the words with which a text points at particular things."""

import regex

from doxa.language.terms import FUNCTION_WORDS, fold, terms

Name = tuple[str, ...]  # its terms

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-_./@'’&][\p{L}\p{N}\p{M}]+)*|\S")
_POSSESSIVE = regex.compile(r"['’]s$")
_IDENTIFIER = regex.compile(r"\p{L}.*[\p{N}_/@]|\p{Ll}\p{Lu}")
_STOPS = frozenset(".!?:")
# Small words that may stand inside a name.
_PARTICLES = frozenset(("of", "the", "de", "del", "der", "du", "da", "la", "van", "von", "&"))
_CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december today tomorrow yesterday""".split()  # noqa: SIM905
)
_LONGEST_VALUE = 3  # words
_MAX_CHARACTERS = 2048


def names(text: str, *, statement: bool = False) -> dict[Name, str]:
    """Proper names and identifiers, in order, each with its spelling.

    A statement says one thing, so the words that end it are a value, with a capital or without.
    """
    words = _WORD.findall(text[:_MAX_CHARACTERS])
    runs: list[list[str]] = [[]]
    for place, word in enumerate(words):
        opens = place == 0 or words[place - 1] in _STOPS
        following = words[place + 1] if place + 1 < len(words) else ""
        # In chat, most capitals that open a sentence are not names.
        if _is_name(word) and (not opens or statement or _is_name(following) or _IDENTIFIER.search(word)):
            runs[-1].append(_POSSESSIVE.sub("", word))
            if runs[-1][-1] == word:
                continue
        elif runs[-1] and word in _PARTICLES:
            runs[-1].append(word)
            continue
        runs.append([])
    for run in runs:
        while run and run[-1] in _PARTICLES:
            run.pop()
    if statement:
        runs.append(_value(words))
    return {tuple(terms(name)): name for run in runs if (name := " ".join(run))}


def place_of(name: Name, among: Name) -> int | None:
    """Where a name first stands among the terms of a text, if it does."""
    starts = (place for place, term in enumerate(among) if term == name[0])
    return next((place for place in starts if among[place : place + len(name)] == name), None)


def _is_name(word: str) -> bool:
    plain = fold(word).replace("’", "'").partition("'")[0]
    if plain in _CALENDAR or (plain in FUNCTION_WORDS and not (word.isupper() and len(plain) > 1)):
        return False
    return word[:1].isupper() or bool(_IDENTIFIER.search(word))


def _value(words: list[str]) -> list[str]:
    end = len(words)
    while end and not words[end - 1][0].isalnum():
        end -= 1
    start = end
    while start and _is_plain(words[start - 1]):
        start -= 1
    if start < end and start and _is_name(words[start - 1]):
        # The subject is followed by its verb. A later name is part of the value, as in "Greek yoghurt".
        subject = all(_is_name(word) or fold(word) in _PARTICLES for word in words[:start])
        start += 1 if subject else -1
    return words[max(start, end - _LONGEST_VALUE) : end]


def _is_plain(word: str) -> bool:
    return word[0].isalpha() and not _is_name(word) and fold(word) not in FUNCTION_WORDS | _CALENDAR
