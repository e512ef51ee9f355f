"""The engine on a Qdrant server or cluster, version 1.19 or later."""

import hashlib
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from qdrant_client import QdrantClient
from qdrant_client import models as m

from doxa.model.digest import short_digest
from doxa.model.errors import DeadlineExceeded, DoxaError, Unavailable
from doxa.settings import Settings
from doxa.store.index import schema
from doxa.store.index.engine import DENSE, HIT, SPARSE, Payload, Record, Scored, Search
from doxa.store.index.filters import Condition, Filter, OneOf, Range, TimeRange
from doxa.store.index.identity import Identity
from doxa.store.index.protocol import Dense, Sparse

_A_REQUEST = 256  # points or patches; keeps a request far below the server's limit of 32 MB
_MAJORITY = m.ReadConsistencyType.MAJORITY  # of the copies; a write has reached as many
_DENSE_PARAMS = m.SearchParams(hnsw_ef=128, acorn=m.AcornSearchParams(enable=True, max_selectivity=0.6))


def connect(settings: Settings) -> QdrantClient:
    key = settings.qdrant_api_key
    with _failures():
        return QdrantClient(
            url=settings.qdrant_url,
            api_key=key.get_secret_value() if key else None,
            timeout=30,
            check_compatibility=False,
            # Doxa sends only vectors. This spares the client its search of every request for text to embed.
            cloud_inference=True,
        )


def collection_name(store: str) -> str:
    safe = re.fullmatch(r"[\w-]{1,64}", store, re.ASCII)
    return f"doxa-{store if safe else hashlib.sha256(store.encode()).hexdigest()}"


class ServerEngine:
    """Owns the client, and closes it."""

    def __init__(self, client: QdrantClient, identity: Identity, shards: int = 1, replicas: int = 1) -> None:
        self._client, self._shards, self._replicas = client, shards, replicas
        self._name = collection_name(identity.store)
        # Named for the model, so that a replica with another is refused once the collection has been rebuilt.
        self._dense = f"{DENSE}-{short_digest(identity.model)}"
        with _failures(), ExitStack() as undo:
            undo.callback(client.close)
            self._open(identity)
            undo.pop_all()

    def _open(self, identity: Identity) -> None:
        if not self._client.collection_exists(self._name):
            self._create(identity)
        metadata = self._client.get_collection(self._name).config.metadata
        if not identity.can_keep(Identity.model_validate(metadata)):
            self._client.delete_collection(self._name)
            self._create(identity)
        # Checked at every start, as the one that made the collection may have stopped half way.
        indexed = self._client.get_collection(self._name).payload_schema
        for key, params in _payload_indexes().items():
            if key not in indexed:
                self._client.create_payload_index(self._name, key, params)

    def _create(self, identity: Identity) -> None:
        try:
            self._client.create_collection(
                self._name,
                vectors_config={
                    self._dense: m.VectorParams(size=identity.dimensions, distance=m.Distance.COSINE)
                },
                sparse_vectors_config={SPARSE: m.SparseVectorParams(modifier=m.Modifier.IDF)},
                shard_number=self._shards,
                replication_factor=self._replicas,
                write_consistency_factor=self._replicas // 2 + 1,
                metadata=identity.model_dump(),
            )
        except Exception:
            if not self._client.collection_exists(self._name):  # else another replica made it first
                raise

    def read(self, id: str) -> Payload | None:
        with _failures():
            found = self._client.retrieve(self._name, [id], consistency=_MAJORITY)
        return found[0].payload if found else None

    def write(self, records: Sequence[Record], patches: Mapping[str, Payload], last: Record) -> None:
        with _failures():
            # Operations run in order, so a small write and its cursor take one request.
            operations: list[m.UpdateOperation] = []
            for start in range(0, len(records), _A_REQUEST):
                self._send(operations)
                operations = [_upsert(records[start : start + _A_REQUEST], self._dense)]
            for id, patch in patches.items():
                if len(operations) > _A_REQUEST:
                    self._send(operations)
                    operations = []
                operations.append(_patch(id, patch))
            self._send([*operations, _upsert([last], self._dense)])

    def _send(self, operations: Sequence[m.UpdateOperation]) -> None:
        if not operations:
            return
        # In one order on every copy, whichever node each replica of Doxa has reached.
        done = self._client.batch_update_points(
            self._name, operations, wait=True, ordering=m.WriteOrdering.MEDIUM
        )
        if any(each.status != m.UpdateStatus.COMPLETED for each in done):
            raise Unavailable("Qdrant did not finish a write in time; see that server's load and log.")

    def nearest(self, vector: Dense, search: Search) -> list[Scored]:
        return self._query(vector.tolist(), self._dense, search, _DENSE_PARAMS)

    def matching(self, terms: Sparse, search: Search) -> list[Scored]:
        corpus = m.IdfCorpusParams(corpus=_condition(Filter(must=[search.corpus])))
        return self._query(_sparse(terms), SPARSE, search, m.SearchParams(idf=corpus))

    def _query(
        self, vector: list[float] | m.SparseVector, using: str, search: Search, params: m.SearchParams
    ) -> list[Scored]:
        with _failures():
            found = self._client.query_points(
                self._name,
                vector,
                using=using,
                query_filter=_condition(search.filter),
                search_params=params,
                limit=search.limit,
                consistency=_MAJORITY,
                with_payload=[HIT],
            )
        return [(hit.score, (hit.payload or {})[HIT]) for hit in found.points]

    def settle(self, timeout: float | None) -> None:
        start = time.monotonic()
        with _failures():
            while (info := self._client.get_collection(self._name)).status == m.CollectionStatus.YELLOW:
                if timeout is not None and time.monotonic() - start >= timeout:
                    raise DeadlineExceeded(
                        "Qdrant is still optimising the search index. Searches work meanwhile; "
                        "to wait for the end, settle again with a longer timeout."
                    )
                time.sleep(0.1)
        if info.status == m.CollectionStatus.RED:
            raise Unavailable(
                f"Qdrant could not optimise {self._name}: {info.optimizer_status}. See that server's log."
            )

    def close(self) -> None:
        self._client.close()


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except DoxaError:
        raise
    except Exception as error:  # the client's errors share no base class
        raise Unavailable(
            f"The Qdrant server failed or could not be reached: {error}. Check that it runs version 1.19 "
            "or later, and that DOXA_QDRANT_URL and DOXA_QDRANT_API_KEY are right."
        ) from error


def _payload_indexes() -> dict[str, m.PayloadFieldSchema]:
    keyword = m.KeywordIndexType.KEYWORD
    revision = m.IntegerIndexParams(
        type=m.IntegerIndexType.INTEGER, lookup=False, range=True, enable_hnsw=False
    )
    moment = m.DatetimeIndexParams(type=m.DatetimeIndexType.DATETIME, enable_hnsw=False)
    return {
        **dict.fromkeys(schema.CORPUS_KEYS, m.KeywordIndexParams(type=keyword, is_tenant=True)),
        **dict.fromkeys(schema.KEYWORD_KEYS, m.KeywordIndexParams(type=keyword, enable_hnsw=False)),
        **dict.fromkeys(schema.REVISION_KEYS, revision),
        **dict.fromkeys(schema.TIME_KEYS, moment),
    }


def _sparse(weights: Sparse) -> m.SparseVector:
    return m.SparseVector(indices=list(weights), values=list(weights.values()))


def _upsert(records: Sequence[Record], dense: str) -> m.UpsertOperation:
    return m.UpsertOperation(upsert=m.PointsList(points=[_point(record, dense) for record in records]))


def _patch(id: str, patch: Payload) -> m.SetPayloadOperation:
    # Named by its id, an absent point would be an error. Named by a filter, it is passed over.
    only = m.Filter(must=[m.HasIdCondition(has_id=[id])])
    return m.SetPayloadOperation(set_payload=m.SetPayload(payload=patch, filter=only))


def _point(record: Record, dense: str) -> m.PointStruct:
    vectors: dict[str, m.Vector] = {}
    if record.dense is not None:
        vectors[dense] = record.dense.tolist()
    if record.sparse is not None:
        vectors[SPARSE] = _sparse(record.sparse)
    return m.PointStruct(id=record.id, vector=vectors, payload=record.payload)


def _condition(condition: Condition) -> Any:
    match condition:
        case OneOf(key, [value]):
            return m.FieldCondition(key=key, match=m.MatchValue(value=value))
        case OneOf(key, values):
            return m.FieldCondition(key=key, match=m.MatchAny(any=values))
        case Range(key, gt, lte):
            return m.FieldCondition(key=key, range=m.Range(gt=gt, lte=lte))
        case TimeRange(key, gt, lte):
            return m.FieldCondition(key=key, range=m.DatetimeRange.model_validate({"gt": gt, "lte": lte}))
        case Filter(must, should, must_not):
            return m.Filter(
                must=[_condition(each) for each in must] or None,
                should=[_condition(each) for each in should] or None,
                must_not=[_condition(each) for each in must_not] or None,
            )
