"""The `Index` on either engine."""

from collections.abc import Mapping, Sequence

from doxa.model.search import Lifetime, Where
from doxa.store.index import schema
from doxa.store.index.engine import Engine, Record, Scored
from doxa.store.index.protocol import Dense, Hit, Point, Sparse


class QdrantIndex:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def cursor(self, project: str) -> int:
        payload = self._engine.read(schema.point_id(project))
        return int(payload["cursor"]) if payload else 0

    def apply(
        self, project: str, points: Sequence[Point], lifetimes: Mapping[str, Lifetime], cursor: int
    ) -> None:
        self._engine.write(
            [schema.record(project, point) for point in points],
            {schema.point_id(project, id): schema.lifetime_payload(life) for id, life in lifetimes.items()},
            Record(schema.point_id(project), {"cursor": cursor}),
        )

    def nearest(self, where: Where, vector: Dense, limit: int) -> list[Hit]:
        if _hopeless(where, limit):
            return []
        return _hits(self._engine.nearest(vector, schema.admitted(where), limit))

    def matching(self, where: Where, terms: Sparse, limit: int) -> list[Hit]:
        if _hopeless(where, limit) or not terms:
            return []
        return _hits(self._engine.matching(terms, schema.admitted(where), schema.corpus(where), limit))

    def settle(self, timeout: float | None) -> None:
        self._engine.settle(timeout)

    def close(self) -> None:
        self._engine.close()


def _hopeless(where: Where, limit: int) -> bool:
    return limit < 1 or where.scopes == () or where.forms == ()


def _hits(found: list[Scored]) -> list[Hit]:
    return [Hit(payload["id"], score, payload["marks"]) for score, payload in found]
