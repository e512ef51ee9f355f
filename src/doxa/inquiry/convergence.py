"""Whether two rounds reached the same principles."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from doxa.inquiry import answers
from doxa.inquiry.asking import Asker, Spent
from doxa.inquiry.prompts import Prompter
from doxa.language.protocols import Embedder, Judge
from doxa.language.terms import keywords
from doxa.model.verdict import Pair, Relation

_PARTICLE = re.compile(r"(?<=[가-힣])(?:에서|으로|에게|하다|한다|이다|[은는이가을를의에도로와과])\b")
_FLOORS = {"words": 0.3, "model": 0.3, "embeddings": 0.8}

Scores = dict[tuple[int, int], float]  # by the places of a new and an old statement


def words(text: str) -> list[str]:
    return keywords(_PARTICLE.sub("", text))


def covers(text: str, other: str) -> bool:
    """Whether it has most of the other's words."""
    have, wanted = set(words(text)), words(other)
    return sum(word in have for word in wanted) > 0.7 * len(wanted)


def by_words(new: Sequence[str], old: Sequence[str]) -> Scores:
    """The cosine of their TF-IDF weights."""
    texts = [set(words(each)) for each in (*new, *old)]
    used = Counter(word for each in texts for word in each)
    weight = {word: (1 + math.log((1 + len(texts)) / (1 + count))) ** 2 for word, count in used.items()}

    def dot(one: set[str], other: set[str]) -> float:
        return math.fsum(weight[word] for word in one & other)

    return {
        (a, b): dot(one, other) / (math.sqrt(dot(one, one) * dot(other, other)) or 1)
        for a, one in enumerate(texts[: len(new)])
        for b, other in enumerate(texts[len(new) :])
    }


def similarities(
    method: str, new: Sequence[str], old: Sequence[str], embedder: Embedder, asker: Asker, prompter: Prompter
) -> Scores:
    """Those that are high enough for a pair."""
    scores = None
    if method == "embeddings":
        cosines = embedder.embed(new) @ embedder.embed(old).T
        scores = {(a, b): min(float(cosines[a, b]), 1.0) for a in range(len(new)) for b in range(len(old))}
    elif method == "model":
        named = {
            side: {f"{side}{place}": text for place, text in enumerate(texts)}
            for side, texts in (("new", new), ("old", old))
        }
        with suppress(Spent):
            if answer := asker.one(prompter.question("pair", answers.Pairs, **named), last=True):
                known = (
                    each for each in answer.pairs if each.new in named["new"] and each.old in named["old"]
                )
                scores = {(int(each.new[3:]), int(each.old[3:])): each.similarity for each in known}
    scores = by_words(new, old) if scores is None else scores
    return {pair: score for pair, score in scores.items() if score >= _FLOORS[method]}


def paired(
    scores: Mapping[tuple[int, int], float], new: Sequence[str], old: Sequence[str], judge: Judge
) -> Scores:
    """One to one, the best first. Statements that clash are no pair, however alike."""
    found: Scores = {}
    for (a, b), score in sorted(scores.items(), key=lambda each: -each[1]):
        free = all(a != one and b != other for one, other in found)
        if free and judge.compare([Pair(old[b], new[a], False)])[0].relation != Relation.CONTRADICTION:
            found[a, b] = score
    return found
