"""Fits the weights in `doxa.rules.blend`, and measures thorough recall on questions held out of the fit.

python -m training.ranker.blend DATA_FOLDER CACHE_FILE
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from doxa.language.embedder import load_embedder
from doxa.language.reranker import load_reranker
from doxa.model.search import Match, Where
from doxa.rules import blend, standing
from doxa.services.finder import LAYOUT, Finder
from doxa.services.thorough import DEPTH, Thorough
from doxa.settings import Settings
from doxa.store.index import Index, open_index
from training.ranker import corpora
from training.ranker.offline import CachedReranker, OfflineSearch

FITTED = ("locomo", "longmemeval", "timeqa")
LIMIT = 10


@dataclass(frozen=True)
class Example:
    name: str
    question: corpora.Question
    search: OfflineSearch
    matches: dict[str, Match]
    signals: NDArray[np.float64]  # for each match: its log odds, and the reranker's opinion

    def thorough(self, thorough: Thorough) -> list[str]:
        self.search.now = self.question.now
        candidates = self.search.check(self.matches)
        found = thorough.rescore(self.question.text, self.search, candidates, self.matches, LIMIT)
        return [hit.id for hit in standing.rank(*found, [], LIMIT)]


def gather(
    sets: Iterable[corpora.Corpus], finder: Finder, index: Index, thorough: Thorough
) -> Iterator[Example]:
    for number, corpus in enumerate(sets):
        where = Where(f"p{number}", None, 1)
        index.apply(where.project, finder.points(corpus.items), {}, 1)
        search = OfflineSearch(finder, where, corpus.items)
        for question in corpus.questions:
            search.now = question.now
            matches = {match.id: match for match in search.find(question.text, DEPTH)}
            read = thorough.read(question.text, search, [each.item for each in search.check(matches)])
            odds = [blend.odds_of(match.score) for match in matches.values()]
            opinions = [blend.opinion(output, blend.genre_of(matches.values())) for output in read]
            yield Example(corpus.name, question, search, matches, np.array([odds, opinions]).T)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """For each genre, the weight under which a softmax over the matches most likely picks the evidence."""
    genres = defaultdict(list)
    for each in examples:
        if each.name in FITTED and each.matches:
            wanted = np.array([id in each.question.evidence for id in each.matches]) / len(
                each.question.evidence
            )
            genres[blend.genre_of(each.matches.values())].append((each.signals, wanted))

    def loss(weights: NDArray[np.float64], genre: str) -> float:
        return -sum(float(wanted @ log_softmax(signals @ weights)) for signals, wanted in genres[genre])

    best = {genre: minimize(loss, [1.0, 0.2], (genre,), method="L-BFGS-B").x for genre in genres}
    return {genre: round(float(reranker / first), 2) for genre, (first, reranker) in best.items()}


def report(examples: Sequence[Example], columns: dict[str, list[list[str]]]) -> None:
    print(f"{'recall@10 / whole / right first':36}{'asked':>6}", *(f"{title:>24}" for title in columns))
    for name in dict.fromkeys(each.name for each in examples):
        rows = {row: each.question.evidence for row, each in enumerate(examples) if each.name == name}
        cells = []
        for ranked in columns.values():
            shares = [len(wanted & {*ranked[row]}) / len(wanted) for row, wanted in rows.items()]
            first = fmean(not wanted.isdisjoint(ranked[row][:1]) for row, wanted in rows.items())
            cells.append(f"{fmean(shares):.3f} / {shares.count(1) / len(shares):.3f} / {first:.3f}".rjust(24))
        print(f"{name:36}{len(rows):6}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds recall/ and updates/")
    parser.add_argument("cache", type=Path, help="where to keep the reranker's outputs between runs")
    arguments = parser.parse_args()
    sets = [each for each in corpora.load(arguments.data) if each.name in FITTED]
    sets += corpora.chains(arguments.data)
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), qdrant_url=None)
        embedder = load_embedder(settings)
        index = open_index(
            settings, model=embedder.name, dimensions=embedder.dimensions, layout=LAYOUT, store=""
        )
        with closing(index), closing(CachedReranker(load_reranker(settings), arguments.cache)) as reranker:
            examples = list(gather(sets, Finder(index, embedder), index, Thorough(reranker, embedder)))
            folds = [
                Thorough(reranker, embedder, fit([each for each in examples if each.question.fold != fold]))
                for fold in range(corpora.FOLDS)
            ]
            columns = {
                "fast": [list(each.matches)[:LIMIT] for each in examples],
                "thorough, held out": [each.thorough(folds[each.question.fold]) for each in examples],
            }
    report(examples, columns)
    print("WEIGHTS =", fit(examples))


if __name__ == "__main__":
    main()
