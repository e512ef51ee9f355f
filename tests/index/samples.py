"""Points to store, and the answers that a plain scan of them gives."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from doxa.model.search import Form, Lifetime, Where
from doxa.store.index.identity import Identity
from doxa.store.index.protocol import Dense, Hit, Index, Point, Sparse

IDENTITY = Identity(model="small-model", dimensions=16, layout=1, store="graph-1")
EVERYTHING = Where("p", None, 10**9, retired=True)


def vector(seed: int) -> Dense:
    return np.random.default_rng(seed).normal(size=IDENTITY.dimensions).astype(np.float32)


def point(id: str, **changes: object) -> Point:
    return replace(Point(id, Form.TURN, "s", Lifetime(1), vector(0), {1: 1.0}, {}), **changes)


def numbered(number: int) -> Point:
    """A point that its number decides wholly, with terms of very unequal frequency."""
    random = np.random.default_rng(number)
    terms = {int(term) % 500: float(random.uniform(0.5, 1.5)) for term in random.zipf(1.3, 6)}
    form = list(Form)[number % len(Form)]
    return Point(str(number), form, f"s{number % 3}", Lifetime(1), vector(number), terms, {"n": number})


def found(index: Index, where: Where) -> set[str]:
    """What the filter admits, of points made by `point`. Both kinds of search must agree."""
    near = {hit.id for hit in index.nearest(where, vector(0), 10_000)}
    assert {hit.id for hit in index.matching(where, {1: 1.0}, 10_000)} == near
    return near


def scores(hits: Sequence[Hit]) -> dict[str, float]:
    return {hit.id: hit.score for hit in hits}


def cosines(points: Sequence[Point], query: Dense) -> dict[str, float]:
    return {p.id: float(p.dense @ query / np.linalg.norm(p.dense) / np.linalg.norm(query)) for p in points}


def keyword_scores(corpus: Sequence[Point], query: Sparse) -> dict[str, float]:
    size = sum(1 for p in corpus if p.sparse)
    holding = {term: sum(term in p.sparse for p in corpus) for term in query}
    idf = {term: math.log(1 + (size - count + 0.5) / (count + 0.5)) for term, count in holding.items()}
    return {
        p.id: sum(query[term] * p.sparse[term] * idf[term] for term in shared)
        for p in corpus
        if (shared := query.keys() & p.sparse.keys())
    }


def best(scored: dict[str, float], limit: int) -> dict[str, float]:
    return dict(sorted(scored.items(), key=lambda pair: -pair[1])[:limit])
