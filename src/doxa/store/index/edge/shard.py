"""One Qdrant Edge shard: how it is configured, and our types turned into its own."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import qdrant_edge as q

from doxa.store.index import schema
from doxa.store.index.engine import DENSE, HIT, SPARSE, Record, Scored, Search
from doxa.store.index.filters import Condition, Filter, OneOf, Range, TimeRange
from doxa.store.index.protocol import Dense, Sparse

GENERATION = "generation"  # the payload key for the generation in which an item was first stored

# Every call holds the GIL, so long jobs are cut into calls of a few milliseconds.
_POINTS_A_CALL = 64
_SCAN_BELOW = 3000  # a filter that passes fewer points of a segment is scanned rather than walked
_MAPPED = q.Memory.Cached  # rather than parsed when the shard loads, which keeps that pause short
_EXACT = q.SearchParams(exact=True)
_APPROXIMATE = q.SearchParams(
    hnsw_ef=100,
    quantization=q.QuantizationSearchParams(rescore=True, oversampling=1.3),
    # A strict filter cuts the HNSW graph into islands, and ACORN steps between them.
    acorn=q.AcornSearchParams(enable=True, max_selectivity=0.6),
)


class Shard:
    def __init__(self, path: Path) -> None:
        self._shard = q.EdgeShard.load(str(path))

    @classmethod
    def create(cls, path: Path, dimensions: int) -> Self:
        path.mkdir()
        shard = q.EdgeShard.create(str(path), _config(dimensions))
        for key, params in _payload_indexes().items():
            shard.update(q.UpdateOperation.create_field_index(key, params))
        shard.close()
        return cls(path)

    def upsert(self, records: Sequence[Record]) -> None:
        for start in range(0, len(records), _POINTS_A_CALL):
            points = [_point(record) for record in records[start : start + _POINTS_A_CALL]]
            self._shard.update(q.UpdateOperation.upsert_points(points))

    def retrieve(self, ids: Sequence[str], *, vectors: bool = False) -> list[Record]:
        return [
            _record(found)
            for start in range(0, len(ids), _POINTS_A_CALL)
            for found in self._shard.retrieve(list(ids[start : start + _POINTS_A_CALL]), True, vectors)
        ]

    def stored_since(self, generation: int) -> Iterator[Record]:
        """The items first stored in this generation or a later one, without their dense vectors."""
        recent = _condition(Filter(must=[Range(GENERATION, gt=generation - 1)]))
        offset = None
        while True:
            page, offset = self._shard.scroll(q.ScrollRequest(offset, 10_000, recent, True, [SPARSE]))
            yield from map(_record, page)
            if offset is None:
                return

    def nearest(self, vector: Dense, search: Search, *, exact: bool) -> list[Scored]:
        return self._query(q.Query.Nearest(vector.tolist(), DENSE), search, _EXACT if exact else _APPROXIMATE)

    def matching(self, weights: Sparse, search: Search) -> list[Scored]:
        return self._query(q.Query.Nearest(_sparse(weights), SPARSE), search, None)

    def _query(self, query: q.Query, search: Search, params: q.SearchParams | None) -> list[Scored]:
        request = q.QueryRequest(
            search.limit, query=query, filter=_condition(search.filter), params=params, with_payload=[HIT]
        )
        return [(hit.score, (hit.payload or {})[HIT]) for hit in self._shard.query(request)]

    def optimize(self) -> None:
        """Holds the GIL for seconds or minutes: never call it in a process that serves."""
        self._shard.optimize()

    def close(self) -> None:
        self._shard.close()


def _config(dimensions: int) -> q.EdgeConfig:
    int8 = q.ScalarQuantizationConfig(q.ScalarType.Int8, memory=_MAPPED)
    return q.EdgeConfig(
        vectors={DENSE: q.EdgeVectorParams(dimensions, q.Distance.Cosine, quantization_config=int8)},
        sparse_vectors={SPARSE: q.EdgeSparseVectorParams(memory=_MAPPED)},
        hnsw_config=q.HnswIndexConfig(
            m=16,
            ef_construct=100,
            full_scan_threshold=max(10, _SCAN_BELOW * dimensions * 4 // 1024),  # in KB of vectors
            max_indexing_threads=1,
        ),
        # Upkeep decides when the tail is worth indexing, so the optimiser takes whatever it finds.
        optimizers=q.EdgeOptimizersConfig(default_segment_number=2, indexing_threshold=1),
        max_search_threads=1,
        payload_memory=_MAPPED,
        wal_enabled=True,
    )


def _payload_indexes() -> dict[str, Any]:
    revision = q.IntegerIndexParams(lookup=False, range=True, enable_hnsw=False, memory=_MAPPED)
    return {
        **dict.fromkeys(schema.CORPUS_KEYS, q.KeywordIndexParams(memory=_MAPPED)),
        **dict.fromkeys(schema.KEYWORD_KEYS, q.KeywordIndexParams(enable_hnsw=False, memory=_MAPPED)),
        **dict.fromkeys((*schema.REVISION_KEYS, GENERATION), revision),
        **dict.fromkeys(schema.TIME_KEYS, q.DatetimeIndexParams(enable_hnsw=False, memory=_MAPPED)),
    }


def _sparse(weights: Sparse) -> q.SparseVector:
    return q.SparseVector(list(weights), list(weights.values()))


def _point(record: Record) -> q.Point:
    vectors: dict[str, Any] = {}
    if record.dense is not None:
        vectors[DENSE] = record.dense.tolist()
    if record.sparse is not None:
        vectors[SPARSE] = _sparse(record.sparse)
    return q.Point(record.id, vectors, record.payload)


def _record(found: q.Record) -> Record:
    vectors: dict[str, Any] = found.vector if isinstance(found.vector, dict) else {}
    dense, sparse = vectors.get(DENSE), vectors.get(SPARSE)
    return Record(
        str(found.id),
        found.payload or {},
        None if dense is None else np.array(dense, dtype=np.float32),
        None if sparse is None else dict(zip(sparse.indices, sparse.values, strict=True)),
    )


def _condition(condition: Condition) -> Any:
    match condition:
        case OneOf(key, [value]):
            return q.FieldCondition(key, match=q.MatchValue(value))
        case OneOf(key, values):
            return q.FieldCondition(key, match=q.MatchAny(values))
        case Range(key, gt, lte):
            return q.FieldCondition(key, range=q.RangeFloat(gt=gt, lte=lte))
        case TimeRange(key, gt, lte):
            return q.FieldCondition(key, range=q.RangeDateTime(gt=gt, lte=lte))
        case Filter(must, should, must_not):
            return q.Filter(
                must=[_condition(each) for each in must] or None,
                should=[_condition(each) for each in should] or None,
                must_not=[_condition(each) for each in must_not] or None,
            )
