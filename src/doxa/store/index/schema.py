"""How items and cursors are laid out as Qdrant points, and the filters that select them."""

import hashlib
import json
import uuid
from datetime import UTC, datetime, timedelta

from doxa.model.search import Lifetime, Where
from doxa.store.index.engine import Payload, Record
from doxa.store.index.filters import Condition, Filter, OneOf, Range, TimeRange
from doxa.store.index.protocol import Point

INDEXED = {
    "project": "keyword",
    "scope": "keyword",
    "form": "keyword",
    "since": "integer",
    "until": "integer",
    "redated": "integer",
    "first": "datetime",
    "last": "datetime",
}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST = (datetime.min.replace(tzinfo=UTC) - _EPOCH) // timedelta(microseconds=1)
_LAST = (datetime.max.replace(tzinfo=UTC) - _EPOCH) // timedelta(microseconds=1)


def point_id(*parts: str) -> str:
    return str(uuid.UUID(bytes=hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()))


def record(project: str, point: Point) -> Record:
    payload = {
        "id": point.id,
        "marks": dict(point.marks),
        "project": project,
        "scope": f"{project}/{point.scope}",
        "form": point.form.value,
        **lifetime_payload(point.lifetime),
    }
    return Record(point_id(project, point.id), payload, point.dense, point.sparse)


def lifetime_payload(lifetime: Lifetime) -> Payload:
    first = _FIRST if lifetime.valid_from is None else lifetime.valid_from
    last = _LAST if lifetime.valid_to is None else lifetime.valid_to - 1
    if last < first:
        first, last = _LAST, _FIRST
    return {
        "since": lifetime.since,
        "until": lifetime.until,
        "redated": lifetime.redated,
        "first": _time(first),
        "last": _time(last),
    }


def corpus(where: Where) -> Filter:
    if where.scopes is None:
        return Filter(must=[OneOf("project", [where.project])])
    return Filter(must=[OneOf("scope", [f"{where.project}/{scope}" for scope in where.scopes])])


def admitted(where: Where) -> Filter:
    must: list[Condition] = [*corpus(where).must, Range("since", lte=where.revision)]
    if not where.retired:
        must.append(Range("until", gte=where.revision + 1))
    if where.forms is not None:
        must.append(OneOf("form", [form.value for form in where.forms]))
    if where.valid_at is not None:
        at = _time(where.valid_at)
        valid = Filter(must=[TimeRange("first", lte=at), TimeRange("last", gte=at)])
        must.append(Filter(should=[valid, Range("redated", gte=where.revision + 1)]))
    return Filter(must=must)


def _time(microseconds: int) -> str:
    return (_EPOCH + timedelta(microseconds=microseconds)).isoformat()
