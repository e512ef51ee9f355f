"""Qdrant Edge: one shard in a folder, inside this process."""

import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import qdrant_edge as q

from doxa.model.errors import Unavailable
from doxa.settings import write_private
from doxa.store.index.engine import DENSE, SPARSE, Payload, Record, Scored
from doxa.store.index.filters import Condition, Filter, OneOf, Range, TimeRange
from doxa.store.index.identity import Identity
from doxa.store.index.protocol import Dense, Sparse
from doxa.store.index.schema import INDEXED


class EdgeEngine:
    def __init__(self, folder: Path, identity: Identity) -> None:
        self._lock = threading.Lock()
        file = folder / "identity.json"
        if file.exists() and identity.can_keep(Identity.model_validate_json(file.read_bytes()), str(folder)):
            self._shard = q.EdgeShard.load(str(folder / "shard"))
            return
        shutil.rmtree(folder, ignore_errors=True)
        config = q.EdgeConfig(
            vectors={DENSE: q.EdgeVectorParams(identity.dimensions, q.Distance.Cosine)},
            sparse_vectors={SPARSE: q.EdgeSparseVectorParams(modifier=q.Modifier.Idf)},
        )
        (folder / "shard").mkdir(parents=True)
        self._shard = q.EdgeShard.create(str(folder / "shard"), config)
        for key, kind in INDEXED.items():
            schema = getattr(q.PayloadSchemaType, kind.title())
            self._shard.update(q.UpdateOperation.create_field_index(key, schema))
        write_private(file, identity.model_dump_json())

    @contextmanager
    def _using(self) -> Iterator[q.EdgeShard]:
        with self._lock:
            try:
                yield self._shard
            except Exception as error:
                raise Unavailable(f"The search index failed: {error}") from error

    def read(self, id: str) -> Payload | None:
        with self._using() as shard:
            found = shard.retrieve([id], True, False)
        return found[0].payload if found else None

    def write(self, records: Sequence[Record], patches: Mapping[str, Payload], last: Record) -> None:
        with self._using() as shard:
            if records:
                shard.update(q.UpdateOperation.upsert_points([_point(record) for record in records]))
            for id, patch in patches.items():
                if shard.retrieve([id], False, False):
                    shard.update(q.UpdateOperation.set_payload([id], patch))
            shard.update(q.UpdateOperation.upsert_points([_point(last)]))

    def nearest(self, vector: Dense, filter: Filter, limit: int) -> list[Scored]:
        return self._search(q.Query.Nearest(vector.tolist(), DENSE), filter, limit, None)

    def matching(self, terms: Sparse, filter: Filter, corpus: Filter, limit: int) -> list[Scored]:
        params = q.SearchParams(idf=q.IdfParams(_condition(corpus)))
        return self._search(q.Query.Nearest(_sparse(terms), SPARSE), filter, limit, params)

    def _search(self, query: q.Query, filter: Filter, limit: int, params: Any) -> list[Scored]:
        request = q.QueryRequest(
            limit, query=query, filter=_condition(filter), params=params, with_payload=True
        )
        with self._using() as shard:
            return [(hit.score, hit.payload or {}) for hit in shard.query(request)]

    def settle(self, timeout: float | None) -> None:
        """No upkeep is ever due."""

    def close(self) -> None:
        with self._lock:
            self._shard.close()


def _sparse(terms: Sparse) -> q.SparseVector:
    return q.SparseVector(list(terms), list(terms.values()))


def _point(record: Record) -> q.Point:
    vectors: dict[str, Any] = {}
    if record.dense is not None:
        vectors[DENSE] = record.dense.tolist()
    if record.sparse is not None:
        vectors[SPARSE] = _sparse(record.sparse)
    return q.Point(record.id, vectors, record.payload)


def _condition(condition: Condition) -> Any:
    match condition:
        case OneOf(key, values):
            return q.FieldCondition(key, match=q.MatchAny(values))
        case Range(key, gte, lte):
            return q.FieldCondition(key, range=q.RangeFloat(gte=gte, lte=lte))
        case TimeRange(key, gte, lte):
            return q.FieldCondition(key, range=q.RangeDateTime(gte=gte, lte=lte))
        case Filter(must, should):
            return q.Filter([_condition(c) for c in must] or None, [_condition(c) for c in should] or None)
