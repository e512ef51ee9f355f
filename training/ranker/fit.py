"""Fits the weights in `doxa.rules.ranking`, and shows how they do on questions that they were not fitted on.

python -m training.ranker.fit DATA_FOLDER
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from doxa.language.embedder import load_embedder
from doxa.language.protocols import Embedder
from doxa.language.terms import terms
from doxa.model.search import Where
from doxa.rules.ranking import WEIGHTS
from doxa.rules.sparse import term_key
from doxa.services.finder import LAYOUT, Finder
from doxa.settings import Settings
from doxa.store.index import Index, open_index
from training.ranker import corpora

Array = NDArray[np.float64]

# How much a question of each set counts. The sets that are not named only check the fit.
CHAT = {"locomo": 1.0, "locomo, mixed": 0.5, "locomo, bare": 0.2}
ALL = {**CHAT, "longmemeval": 1.0, "longmemeval, bare": 0.5, "timeqa": 0.5}
SHRINKAGE = 0.3


@dataclass(frozen=True)
class Example:
    name: str
    question: corpora.Question
    ids: list[str]
    signals: Array  # a row for each candidate
    plain: list[str]  # what dense + BM25 returns

    def ranked(self, weights: Array) -> list[str]:
        return [self.ids[row] for row in np.argsort(-(self.signals @ weights), kind="stable")]


def gather(data: Path, embedder: Embedder, index: Index) -> Iterator[Example]:
    finder = Finder(index, embedder)
    for number, corpus in enumerate(corpora.load(data)):
        where, plain = Where(f"full-{number}", None, 1), Where(f"plain-{number}", None, 1)
        index.apply(where.project, finder.points(corpus.items), {}, 1)
        index.apply(
            plain.project, finder.points([replace(item, speaker=None) for item in corpus.items]), {}, 1
        )
        for question in corpus.questions:
            found = finder.candidates(question.text, where, 10, now=question.now)
            ids = found.ids if found else []
            signals = np.array([found.signals[name] if found else [] for name in WEIGHTS], float).T
            yield Example(corpus.name, question, ids, signals, hybrid(question.text, plain, embedder, index))


def hybrid(question: str, where: Where, embedder: Embedder, index: Index) -> list[str]:
    """The baseline: 0.6 of the cosine, and 0.4 of BM25 as a share of the best."""
    scores: Counter[str] = Counter()
    scores.update(
        {hit.id: 0.6 * hit.score for hit in index.nearest(where, embedder.embed([question])[0], 200)}
    )
    hits = index.matching(where, dict.fromkeys(map(term_key, terms(question)), 1.0), 200)
    scores.update({hit.id: 0.4 * hit.score / hits[0].score for hit in hits})
    return [id for id, _ in scores.most_common(10)]


def fit(examples: Sequence[Example], shares: Mapping[str, float]) -> Array:
    """The weights under which a softmax over the candidates most likely picks the evidence."""
    used = [example for example in examples if example.name in shares and example.ids]
    shape = (len(used), max(len(example.ids) for example in used))
    signals, wanted, padding = np.zeros((*shape, len(WEIGHTS))), np.zeros(shape), np.full(shape, -1e9)
    for row, example in enumerate(used):
        count, evidence = len(example.ids), example.question.evidence
        signals[row, :count], padding[row, :count] = example.signals, 0
        wanted[row, :count] = [shares[example.name] * (id in evidence) / len(evidence) for id in example.ids]

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(signals @ weights + padding, axis=1)
        excess = np.exp(logs) * wanted.sum(1, keepdims=True) - wanted
        value = SHRINKAGE / 2 * weights @ weights - (wanted * logs).sum()
        return value, SHRINKAGE * weights + np.tensordot(excess, signals, 2)

    return minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x


def held_out(examples: Sequence[Example], shares: Mapping[str, float]) -> list[list[str]]:
    """Each example ranked by weights that never saw its conversation or page."""
    folds = [fit([e for e in examples if e.question.fold != fold], shares) for fold in range(corpora.FOLDS)]
    return [example.ranked(folds[example.question.fold]) for example in examples]


def report(examples: Sequence[Example], columns: Mapping[str, Sequence[list[str]]]) -> None:
    print(f"{'recall@10 / right first':26}{'asked':>6}", *(f"{title:>24}" for title in columns))
    for name in dict.fromkeys(example.name for example in examples):
        rows = {row: e.question.evidence for row, e in enumerate(examples) if e.name == name}
        cells = []
        for ranked in columns.values():
            recall = np.mean(
                [len(wanted & {*ranked[row][:10]}) / len(wanted) for row, wanted in rows.items()]
            )
            first = np.mean([not wanted.isdisjoint(ranked[row][:1]) for row, wanted in rows.items()])
            cells.append(f"{recall:.3f} / {first:.3f}".rjust(24))
        print(f"{name:26}{len(rows):6}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds recall/ and updates/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), qdrant_url=None)
        embedder = load_embedder(settings)
        size = embedder.dimensions
        with closing(
            open_index(settings, model=embedder.name, dimensions=size, layout=LAYOUT, store="")
        ) as index:
            examples = list(gather(data, embedder, index))
    shipped = np.array(list(WEIGHTS.values()))
    columns = {
        "dense + BM25": [example.plain for example in examples],
        "held out, fit on LoCoMo": held_out(examples, CHAT),
        "held out, fit on all": held_out(examples, ALL),
        "shipped weights": [example.ranked(shipped) for example in examples],
    }
    report(examples, columns)
    print("WEIGHTS =", dict(zip(WEIGHTS, fit(examples, ALL).round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
