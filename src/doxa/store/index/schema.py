"""How items and cursors are laid out as Qdrant points, and the filters that select them."""

import hashlib
import json
import uuid
from collections.abc import Sequence

from doxa.model.search import OPEN, Lifetime, Where
from doxa.model.time import from_micros
from doxa.store.index.engine import HIT, Payload, Record, Scored, Search
from doxa.store.index.filters import Condition, Filter, OneOf, Range, TimeRange
from doxa.store.index.protocol import Hit, Point

# The payload keys that filters use, by the kind of index that each needs.
CORPUS_KEYS = ("project", "scope")
KEYWORD_KEYS = ("form",)
REVISION_KEYS = ("since", "until", "redated")
TIME_KEYS = ("valid_from", "valid_to")


def item_id(project: str, id: str) -> str:
    return _uuid(_within(project, id))


def cursor_id(project: str) -> str:
    return _uuid(f"cursor:{project}")


def cursor_record(project: str, cursor: int) -> Record:
    return Record(cursor_id(project), {"cursor": cursor})


def item_record(project: str, point: Point) -> Record:
    payload = {
        # Reading payloads is much of a search's cost, and one string is read faster than a nested object.
        HIT: json.dumps([point.id, dict(point.marks)], separators=(",", ":")),
        "project": project,
        "scope": _within(project, point.scope),
        "form": point.form.value,
        **{key: value for key, value in lifetime_patch(point.lifetime).items() if value is not None},
    }
    return Record(item_id(project, point.id), payload, point.dense, point.sparse or None)


def lifetime_patch(lifetime: Lifetime) -> Payload:
    """An open end is null, which keeps most points out of most payload indexes."""
    return {
        "since": lifetime.since,
        "until": None if lifetime.until == OPEN else lifetime.until,
        "redated": lifetime.redated or None,
        "valid_from": None if lifetime.valid_from is None else _time(lifetime.valid_from),
        "valid_to": None if lifetime.valid_to is None else _time(lifetime.valid_to),
    }


def search(where: Where, limit: int) -> Search:
    if where.scopes is None:
        corpus = OneOf("project", [where.project])
    else:
        corpus = OneOf("scope", [_within(where.project, scope) for scope in set(where.scopes)])
    must: list[Condition] = [corpus]
    if where.forms is not None:
        must.append(OneOf("form", [form.value for form in where.forms]))

    ruled_out: list[Condition] = [Range("since", gt=where.revision)]
    if not where.retired:
        ruled_out.append(Range("until", lte=where.revision))
    if where.valid_at is not None:
        outside = [
            Filter(should=[TimeRange("valid_from", gt=_time(last)), TimeRange("valid_to", lte=_time(first))])
            for first, last in filter(None, [(where.valid_at, where.valid_at), where.or_during])
        ]
        ruled_out.append(Filter(must=outside, must_not=[Range("redated", gt=where.revision)]))
    return Search(corpus, Filter(must=must, must_not=ruled_out), limit)


def hits(found: Sequence[Scored]) -> list[Hit]:
    decoded = json.loads(f"[{','.join([hit for _, hit in found])}]")
    return [Hit(id, score, marks) for (score, _), (id, marks) in zip(found, decoded, strict=True)]


def _within(project: str, name: str) -> str:
    """A name that no other project can spell. So a scope alone selects points, with no test of project."""
    return f"{len(project)}:{project}:{name}"


def _uuid(name: str) -> str:
    return str(uuid.UUID(bytes=hashlib.blake2b(name.encode(), digest_size=16).digest()))


def _time(microseconds: int) -> str:
    """Qdrant takes numeric bounds as floats, which lose microseconds in far years. Its datetimes do not."""
    return from_micros(microseconds).isoformat()
