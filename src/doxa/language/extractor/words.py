"""Words, and what a dictionary can tell about each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import lemminflect

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.prose import GLUE

_TOKEN = re.compile(
    r"\"[^\" ]+\"|`[^` ]+`|(?<!\w)'[^ ]+'(?!\w)|https?://[^ ]*[\w/]|(?:[A-Za-z]\.){2,}|(?:Dr|Mrs?|Ms|St|Mt)\."
    r"|(?:(?<!\w)(?:[-+$€£¥₹#@.]|~?/|~))?\w+(?:(?:[-'./@+&°]|(?<=\d)[,:–](?=\d))\w+)*(?:[%+#€]+|(?<=s)'(?= ))?"
    r"|\.{2,}|--|\S"
)
_CONTRACTED = re.compile(r"(\w+?)(n't|'m|'ve|'re|'ll|'d)|(it|that|there|here|he|she|what|who|how|let)('s)")
_ENDINGS = {"n't": "not", "'m": "am", "'ve": "have", "'re": "are", "'ll": "will", "'d": "would", "'s": "is"}
_IRREGULAR = {"can't": "cannot", "cant": "cannot", "won't": "will not", "im": "I am", "ive": "I have"} | {
    f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "have")
}
# After "my dog's", these show that it is not a possessive.
_AFTER_IS = v.ARTICLES | {"been", "got", "not", "now", "in", "at", "on", "called", "named"}
_SPACING = re.compile(r" (?=[,;:)])|(?<=\() ")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    low: str  # what the rules match: in lower case, unless it is a name that looks like a function word
    name: bool = False
    number: bool = False
    lemma: str = ""  # its base form, if it can be a verb
    forms: frozenset[str] = frozenset()  # Penn tags of the verb forms that it can be
    noun: bool = False  # it can be a noun or an adjective
    adverb: bool = False
    known: bool = False

    @property
    def content(self) -> bool:
        return (
            self.low not in v.FUNCTION_WORDS and not self.adverb and (len(self.low) > 1 or self.low.isalnum())
        )

    @property
    def particular(self) -> bool:
        return self.name or self.number


Words = list[Word]


def read(sentence: str) -> Words:
    tokens = [part for token in _TOKEN.findall(sentence) for part in _expanded(token)]
    shouted = sentence.isupper()
    words = [_word(token, plain=at == 0 or shouted) for at, token in enumerate(tokens)]
    for at in range(len(words) - 2, -1, -1):
        this, after = words[at], words[at + 1]
        if this.low.endswith("'s") and after.low in _AFTER_IS:
            verb = "has" if after.low in ("been", "got") else "is"
            words[at : at + 1] = [_word(this.text[:-2], plain=at == 0), _word(verb)]
        elif this.low == "is" and after.low in ("been", "got"):
            words[at] = _word("has")
        elif this.low == "would" and "VBN" in after.forms and "VB" not in after.forms:
            words[at] = _word("had")
        elif after.text == "I" and this.name and not words[min(at + 2, len(words) - 1)].lemma:
            words[at + 1] = _word("I", plain=False) if _opens(words, at + 2) else Word("I", "I", name=True)
    return words


def phrase(text: str) -> Words:
    return [_word(token) for token in text.split()]


def lowered(words: Iterable[Word]) -> str:
    """For matching by pattern: each word and then a space, so that spaces count words."""
    return "".join([f"{word.low} " for word in words])


def written(texts: Sequence[str]) -> str:
    return _SPACING.sub("", " ".join(texts)).replace(GLUE, " ")


def third_person(verb: Word) -> str:
    """The form that goes with "she", of a verb that goes with "I"."""
    if verb.low == "am":
        return "is"
    if (
        verb.low in v.MODALS
        or (verb.known and "VBP" not in verb.forms)
        or verb.low.endswith("ed") > verb.known
    ):
        return verb.text
    return str(lemminflect.getInflection(verb.low, "VBZ")[0])


def _opens(words: Words, at: int) -> bool:
    return at < len(words) and (words[at].adverb or words[at].low in v.AUXILIARIES)


def _expanded(token: str) -> list[str]:
    low = token.lower()
    if low in _IRREGULAR:
        return _IRREGULAR[low].split()
    if "'" in low and (found := _CONTRACTED.fullmatch(low)):
        ending = found[2] or found[4]
        return [token[: -len(ending)], _ENDINGS[ending]]
    return [token]


def _word(text: str, *, plain: bool = False) -> Word:
    """With `plain`, a capital letter is no sign of a name."""
    # Only the dictionary's own words are kept, so that the cache holds nothing that was erased.
    low = text.lower()
    entry = _entry(low) if len(low) < 30 and low.isalpha() else None
    if low == "i":
        return Word("I", low, known=True)
    if entry and (text == low or plain):
        return entry if low in v.FUNCTION_WORDS or text == low else _respelled(entry, text)
    if entry and text.isupper() and low in v.NEGATIONS | v.ADVERBS | v.LIKING:
        return entry
    number = any(map(str.isdigit, low)) or low.partition("-")[0] in v.NUMBERS
    name = (text != low and not (plain and low in v.TIMES)) or (len(text) > 2 and text[0] in "\"'`/~")
    return Word(text, text if low in v.FUNCTION_WORDS else low, name, number, noun=low[0].isalnum() or name)


def _respelled(entry: Word, text: str) -> Word:
    return Word(
        text, entry.low, False, entry.number, entry.lemma, entry.forms, entry.noun, entry.adverb, True
    )


def _entry(low: str) -> Word | None:
    try:
        return _known(low)
    except KeyError:
        return None


@lru_cache(maxsize=32768)
def _known(low: str) -> Word:
    lemmas = lemminflect.getAllLemmas(low)
    grammar = low in v.FUNCTION_WORDS
    if not (lemmas or grammar or low in v.NUMBERS):
        raise KeyError(low)
    verbal = not grammar or low in v.AUXILIARIES or low in ("be", "been", "being", "like")
    lemma, forms = "", set[str]()
    for base in lemmas.get("VERB", ()) if verbal else ():
        table = lemminflect.getAllInflections(base, "VERB")
        table.setdefault("VBN", table.get("VBD", ()))
        forms |= {tag for tag, spellings in table.items() if low in spellings}
        lemma = lemma or base
    noun = not grammar and ("NOUN" in lemmas or "ADJ" in lemmas)
    adverb = low in v.ADVERBS or (low.endswith("ly") and "ADV" in lemmas and "NOUN" not in lemmas)
    return Word(low, low, False, low in v.NUMBERS, lemma, frozenset(forms), noun, adverb, True)
