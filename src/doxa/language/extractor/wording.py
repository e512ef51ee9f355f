"""Writes a clause out as a sentence about the speaker, in the third person."""

from doxa.language.extractor import vocabulary as v
from doxa.language.extractor.grammar import Clause, skip_adverbs
from doxa.language.extractor.words import Words, phrase, third_person, written

_MAX_NAME = 100
# Alike in the present and the past. With nothing else to go by, these are news and the rest are habits.
_USUALLY_PAST = frozenset(("quit", "hit", "hurt", "cut", "put", "set", "split", "beat", "shut"))
_PAST_TIMES = frozenset(("yesterday", "ago", "last", "just", "recently"))
_MID_POSITION = frozenset(("now", "currently", "recently", "usually", "normally", "sometimes", "previously"))


def name_of(speaker: str | None) -> str:
    name = " ".join((speaker or "").split())[:_MAX_NAME]
    return "the user" if name.lower() in ("", "user", "human", "the user", "me", "i") else name


def sentence(clause: Clause, name: str) -> str:
    words = _plain(_ordered(clause))
    if clause.hedge in v.HEDGES:
        words = phrase(clause.hedge) + words
    elif clause.hedge:
        words = phrase(f"I {clause.hedge} that") + words
    texts = [word.text for word in words]
    # Once the speaker is the subject, "their" is clear, and shorter for the judge than the name again.
    own = clause.subject[0].low in ("i", "we")
    for at, word in enumerate(words):
        match word.low:
            case "i":
                texts[at] = name
                verb = skip_adverbs(words, at + 1)
                joint = at == len(clause.subject) - 1 and at > 0 and words[at - 1].low == "and"
                if verb < len(words) and not joint and words[verb].content | bool(words[verb].lemma):
                    texts[verb] = words[verb].text if _past(words, verb) else third_person(words[verb])
            case "me":
                texts[at] = name
            case "we" | "us":
                texts[at] = f"{name} and others"
            case "my" | "our":
                texts[at] = "their" if own and at else f"{name}'s"
            case "mine" | "ours" if words[at - 1].low not in v.DETERMINERS:
                texts[at] = f"{name}'s"
            case "myself" | "ourselves":
                texts[at] = "themselves"
    text = written(texts)
    # A name keeps its own spelling.
    keep = (name != "the user" and text.startswith(name)) or words[0].name or not words[0].known
    return f"{text if keep else text[0].upper() + text[1:]}{'' if text.endswith('.') else '.'}"


def _ordered(clause: Clause) -> Words:
    """With the subject first, which is where the judge looks for it."""
    setting = [*phrase(clause.setting[0].low), *clause.setting[1:]] if clause.setting else []
    if len(setting) == 1 and setting[0].low in _MID_POSITION | {"just", "then"}:
        at = int(clause.predicate[0].lemma == "be" or clause.predicate[0].low in v.MODALS)
        return clause.subject + clause.predicate[:at] + setting + clause.predicate[at:]
    return clause.subject + clause.predicate + setting


def _plain(words: Words) -> Words:
    """Without emphasis, unless it is negated: "not really" is not "not"."""
    negated = any(word.low in v.NEGATIONS for word in words)
    kept: Words = []
    for at, word in enumerate(words):
        after = words[at + 1].low if at + 1 < len(words) else ""
        if word.low in v.EMPHASIS and not negated and not (kept and kept[-1].low in ("a", "an")):
            continue
        if (
            word.low == "got"
            and kept
            and kept[-1].low in ("have", "has")
            and after not in v.PREPOSITIONS
            and not negated
        ):
            if at + 1 < len(words) and (after in v.DETERMINERS or words[at + 1].number):
                continue
        kept.append(word)
    return kept


def _past(words: Words, verb: int) -> bool:
    if not {"VBD", "VBP"} <= words[verb].forms:
        return False
    lows = {word.low for word in words}
    if lows & (v.FREQUENCIES | {"often"}):
        return False
    return words[verb].low in _USUALLY_PAST or bool(lows & _PAST_TIMES)
