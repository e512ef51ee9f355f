"""Cuts a text down to the part that a model should read."""

from collections import Counter
from collections.abc import Set

from doxa.language.terms import terms

_MAX_CHARACTERS = 20_000  # searched for the best part
_WORD_CHARACTERS = 12  # on average at most, so that a text with no spaces is cut too
_STEPS = 4  # places tried within the length of one excerpt


def excerpt(text: str, keywords: Set[str], length: int) -> str:
    """The run of this many words that holds the most keywords, the rare ones counting more."""
    words = text[:_MAX_CHARACTERS].split()
    start = 0
    if len(words) > length:
        step = length // _STEPS
        pieces = [keywords & {*terms(" ".join(words[at : at + step]))} for at in range(0, len(words), step)]
        counts = Counter(term for piece in pieces for term in piece)

        def worth(first: int) -> float:
            held = frozenset[str]().union(*pieces[first : first + _STEPS])
            return sum(counts[term] ** -0.5 for term in sorted(held))

        start = step * max(range(len(pieces) - _STEPS + 1), key=worth)
    return " ".join(words[start : start + length])[: length * _WORD_CHARACTERS]


def ending(text: str, length: int) -> str:
    """The last words of a text."""
    return " ".join(text[-length * _WORD_CHARACTERS :].split()[-length:])
