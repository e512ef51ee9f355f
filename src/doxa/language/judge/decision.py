"""Combines the exact checks and the model into a verdict."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from doxa.language.judge import gates
from doxa.language.judge.classifier import Classifier, Opinion
from doxa.language.judge.reading import Sentence, read
from doxa.language.judge.wording import aligned, difference
from doxa.model.verdict import Pair, Relation, Verdict

# Set from `training/judge/measure.py`; docs/judge.md has its figures.
FLAG = 0.55
CERTAIN = 0.97
SAME = 0.9

# Below this in one order, the other order cannot lift a pair to a threshold.
_SECOND_LOOK = 0.25
# Of two long statements: the sentence pairs offered to the gates, and those that the model then reads.
_CANDIDATES = 48
_READINGS = 3


class LocalJudge:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def compare(self, pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = {texts: self._verdict(*texts) for texts in {(pair.old, pair.new) for pair in pairs}}
        return [verdicts[pair.old, pair.new] for pair in pairs]

    def _verdict(self, old_text: str, new_text: str) -> Verdict:
        old, new = read(old_text), read(new_text)
        if len(old) == len(new) and all(map(gates.same_wording, old, new)):
            return Verdict(Relation.SAME, 0.0, "They say the same in the same words.")
        if len(old) == len(new) == 1:
            if reason := gates.apart(old[0], new[0]):
                return Verdict(Relation.COMPATIBLE, 0.0, reason)
            return self._weigh(old[0], new[0], whole=True)
        verdicts = [self._weigh(a, b, whole=False) for a, b in _closest(old, new)]
        unrelated = Verdict(Relation.COMPATIBLE, 0.0, "No sentence of one bears on a sentence of the other.")
        return max(verdicts, key=lambda verdict: verdict.score, default=unrelated)

    def _weigh(self, old: Sentence, new: Sentence, *, whole: bool) -> Verdict:
        """Ask the model. Unless the sentences are the `whole` statements, it can only raise a flag."""
        texts = aligned(old, new)
        may_be_same = whole and gates.same_particulars(old, new)
        opinions = [self._classifier.opinion(*texts)]
        if opinions[0].clash >= _SECOND_LOOK or (may_be_same and opinions[0].same >= SAME):
            opinions.append(self._classifier.opinion(*reversed(texts)))
        score = sum(opinion.clash for opinion in opinions) / len(opinions)
        if score >= FLAG:
            certain = whole and _least(opinions).clash >= CERTAIN and self._understands(old, new, texts)
            return Verdict(Relation.CONTRADICTION, score, difference(old, new), certain)
        if may_be_same and _least(opinions).same >= SAME and self._understands(old, new, texts):
            return Verdict(Relation.SAME, score, "They say the same in other words.")
        return Verdict(Relation.COMPATIBLE, score, "Both can be true at once.")

    def _understands(self, old: Sentence, new: Sentence, texts: tuple[str, str]) -> bool:
        return old.english and new.english and self._classifier.sees_all(*texts)


def _least(opinions: Sequence[Opinion]) -> Opinion:
    return Opinion(min(opinion.clash for opinion in opinions), min(opinion.same for opinion in opinions))


def _closest(old: Sequence[Sentence], new: Sequence[Sentence]) -> list[tuple[Sentence, Sentence]]:
    """The few pairs of sentences most likely to clash. What both statements say cannot be a clash."""
    repeated = {a.text for a in old} & {b.text for b in new}
    holders: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, sentences in enumerate((old, new)):
        for at, sentence in enumerate(sentences):
            if sentence.text not in repeated and not sentence.text.endswith("?"):
                for sense in sorted(sentence.senses):
                    holders[sense][side].append(at)
    overlap: defaultdict[tuple[int, int], float] = defaultdict(float)
    for left, right in holders.values():
        # A word that is everywhere says little about which sentences belong together.
        if len(left) * len(right) <= _CANDIDATES:
            for i, j in product(left, right):
                overlap[i, j] += 1 / (len(old[i].senses) + len(new[j].senses))
    ranked = ((old[i], new[j]) for i, j in heapq.nlargest(_CANDIDATES, overlap, key=overlap.__getitem__))
    return [(a, b) for a, b in ranked if not gates.same_wording(a, b) and not gates.apart(a, b)][:_READINGS]
