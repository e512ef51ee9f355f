"""Rewrites a pair for the model, and puts a clash into words for a person."""

from difflib import SequenceMatcher

from doxa.language.judge.lexicon import RULES
from doxa.language.judge.reading import Sentence
from doxa.language.judge.values import NUMBER, Value


def aligned(a: Sentence, b: Sentence) -> tuple[str, str]:
    """The two texts with values that agree written alike, since the model cannot convert or compare them."""
    loose = a.keys.isdisjoint(RULES) and b.keys.isdisjoint(RULES)
    text = b.text
    for value in reversed(b.values):
        if twin := next((v for v in a.values if _agree(v, value, loose=loose)), None):
            text = text[: value.start] + a.text[twin.start : twin.end] + text[value.end :]
    return a.text, text


def _agree(a: Value, b: Value, *, loose: bool) -> bool:
    if a.kind == NUMBER and a.equals(b):
        # 3.1 and 3.10 may be versions, and two long ids may be one float.
        return isinstance(a.amount, float) and a.amount.is_integer() and a.amount < 2**53
    return a.rounds_to(b) or (loose and (a.admits(b) or b.admits(a)))


def difference(old: Sentence, new: Sentence) -> str:
    """One sentence on where two clashing sentences part."""
    gone = [x for x in old.values if not any(x.rounds_to(y) for y in new.values)]
    come = [y for y in new.values if not any(y.rounds_to(x) for x in old.values)]
    for x in gone:
        for y in come:
            if x.kind == y.kind:
                return f"The values differ: {old.text[x.start : x.end]} against {new.text[y.start : y.end]}."
    if old.negations % 2 != new.negations % 2:
        return "One denies what the other states."
    left, right = old.text.rstrip(".!").split(), new.text.rstrip(".!").split()
    edits = SequenceMatcher(None, [w.casefold() for w in left], [w.casefold() for w in right]).get_opcodes()
    swaps = [(left[i:j], right[k:m]) for edit, i, j, k, m in edits if edit == "replace"]
    was, now = swaps[0] if len(swaps) == 1 else (left, right)
    return f'One says "{_brief(was)}" where the other says "{_brief(now)}".'


def _brief(words: list[str]) -> str:
    text = " ".join(words)
    return text if len(text) <= 90 else f"{text[:89]}…"
