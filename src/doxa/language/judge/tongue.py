"""Tells whether a sentence is in English, the one language that the model was tuned on."""

import threading
import unicodedata
from collections.abc import Sequence

import py3langid

from doxa.language.judge.lexicon import FUNCTION_WORDS, in_dictionary

# How far English must trail, in log-likelihood. On a few words the best guess alone is mostly noise.
_MARGIN = 6.0
_loading = threading.Lock()


def is_english(words: Sequence[str]) -> bool:
    # Names say nothing about the language around them.
    plain = [word for word in words if word.isalpha() and not word[0].isupper()]
    if sum(not unicodedata.name(word[0], "").startswith("LATIN") for word in plain) * 3 > len(plain):
        return False
    known = [word for word in plain if word in FUNCTION_WORDS or in_dictionary(word)]
    if len(known) * 2 < len(plain):
        return False
    if len(known) == len(plain) and any(len(word) > 3 or word in ("is", "the", "are") for word in known):
        return True
    with _loading:
        ranking = py3langid.rank(" ".join(plain if len(plain) > 3 else words))
    return bool(ranking[0][1] - dict(ranking)["en"] < _MARGIN)
