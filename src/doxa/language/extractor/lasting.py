"""Decides whether a clause states something that will still matter after the conversation."""

import re

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, main_verb, skip_adverbs
from doxa.language.extractor.words import Word, Words, lowered

_MAX_WORDS = 45
_PLANNED = re.compile(
    r"\b(?:(?:am|is|are|was|were) (?:\w+ )?(?:going|about|supposed|planning|hoping|looking|trying|set) to "
    r"(?!the |a |my )|(?:have|has|got) to |gonna |wanna |will |would |someday |one day |forward to )"
)
_FUTURE = re.compile(
    r"\b(?:tomorrow|tonight|soon|later|upcoming|next (?!to|door)\w+|this (?:weekend|evening)) "
)
_PASSING = re.compile(r"\b(?:today|this (?:morning|afternoon)) ")
_EMPTY = v.VAGUE | v.FEELINGS | v.TIMES


def lasting(clause: Clause) -> bool:
    words = clause.words
    if len(words) > _MAX_WORDS or not _english(words) or any(word.low in v.SECOND_PERSON for word in words):
        return False
    at = main_verb(clause.predicate)
    helpers, verb, rest = clause.predicate[:at], clause.predicate[at], clause.predicate[at + 1 :]
    first = clause.predicate[skip_adverbs(clause.predicate, 0)]
    rest = rest + clause.setting
    text = lowered(clause.predicate + clause.setting)
    past = "VBD" in first.forms and first.lemma != "be" if "VBP" not in first.forms else False
    past = past or first.low in ("was", "were")
    done = past or (first.lemma == "have" and at > 0 and "VBG" not in verb.forms)
    speaker = clause.subject[0].low in ("i", "we")
    if _PLANNED.search(text) or not _asserted(first, verb, rest, speaker=speaker):
        return False
    figures = any(word.number for word in rest)
    if not done and (
        (_FUTURE.search(text) and (speaker or "VBG" in verb.forms)) or (_PASSING.search(text) and not figures)
    ):
        return False
    if any(word.low in v.TRAITS for word in words) and verb.lemma not in v.INTENDING | {"look"}:
        return True
    particular = figures or any(word.name for word in rest)
    changed = verb.lemma in v.CHANGING or (verb.lemma in ("get", "give", "take") and _acquired(rest))
    if _passing(verb, rest, particular=particular, figures=figures):
        return False
    substance = [word for word in rest if word.content and word.low not in _EMPTY]
    owner = any(word.low in v.OWN for word in clause.subject)
    if not substance and not (
        changed and done and (owner or verb.lemma in ("quit", "retire", "graduate", "resign"))
    ):
        return False
    if speaker or any(word.low == "i" for word in clause.subject):
        if any(word.low == "all" for word in helpers):
            return False  # "We all need a break."
        # A thing done once is an episode, and the turn itself remembers that.
        return not past or changed or particular
    if not any(word.content and word.low not in _EMPTY for word in clause.subject):
        return clause.subject[0].low in ("there", "it") and figures
    if owner:
        return not past or changed or particular
    if any(word.low in v.FEELINGS for word in rest) and not figures:
        return False
    named = any(word.name for word in clause.subject)
    if past:
        return (changed and (named or particular)) or figures
    return particular or named or clause.subject[0].low == "the"


def _english(words: Words) -> bool:
    plain = [word for word in words if word.low.isalpha() and not word.name]
    return sum(word.known for word in plain) * 5 >= len(plain) * 3


def _asserted(first: Word, verb: Word, rest: Words, *, speaker: bool) -> bool:
    if first.low in ("can", "cannot"):
        skill = verb.lemma in ("speak", "eat", "drink", "drive", "swim", "cook", "play", "read", "ride")
        return skill or any(word.number for word in rest)
    if first.low in v.MODALS:
        return first.low == "must" and not speaker
    if verb.lemma == "need" and not speaker:
        return True
    return verb.lemma not in v.INTENDING and verb.low not in v.INTENDING


def _acquired(rest: Words) -> bool:
    return bool(rest) and (
        rest[0].low in ("a", "an", "up", "rid", "new", "over") or rest[0].lemma in v.CHANGING
    )


def _passing(verb: Word, rest: Words, *, particular: bool, figures: bool) -> bool:
    """Whether it is a mood, a reaction or a verdict."""
    if verb.low in v.FEELINGS and verb.lemma not in v.CHANGING:
        return True
    opening = next((word for word in rest if word.content or word.low in v.PREPOSITIONS), None)
    if verb.lemma in ("be", "have", "get") and opening and opening.low in v.FEELINGS | {"bit", "little"}:
        return not (figures and (verb.lemma != "be" or opening.low == "down"))
    if verb.lemma in v.LIKING:
        return bool(rest) and (rest[0].low in v.QUESTION_WORDS or (rest[0].low == "the" and not particular))
    if verb.lemma in v.REACTING:
        if verb.lemma in ("look", "feel", "seem", "sound") or (
            rest and rest[0].low in ("to", "me", "us", "that")
        ):
            return True
        studying = verb.low == "learning" or (verb.lemma == "give" and bool(rest) and rest[0].low == "up")
        return not (particular or studying or any(word.low in v.FREQUENCIES for word in rest))
    return False
