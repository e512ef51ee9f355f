"""A project's nodes and edges as they are stored: read out whole, and put into another store."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal

from doxa.model import deadline
from doxa.model.errors import FailedPrecondition, InvalidArgument
from doxa.store import cypher
from doxa.store.database import Database, Row
from doxa.store.snapshot import common
from doxa.store.staging import Staging

Entry = tuple[Literal["project", "node", "edge"], Row]

_AT_ONCE = 2_000  # nodes, states and edges in one transaction
_CHARACTERS = 2_000  # of text count as one more


def dump(database: Database, project: str) -> Iterator[Entry]:
    """The project at one revision. Its writers wait until this ends, so read it quickly."""
    parameters = cypher.packed(common(project, 0, None))
    with database.session() as session, session.begin_transaction() as transaction:
        yield "project", transaction.run(cypher.query("backup/lock"), parameters).single(strict=True)[0]
        yield from (("node", row) for (row,) in transaction.run(cypher.query("backup/nodes"), parameters))
        yield from (("edge", row) for (row,) in transaction.run(cypher.query("backup/edges"), parameters))
        transaction.rollback()


def load(database: Database, entries: Iterable[Entry], finish: Callable[[list[str]], None]) -> dict[str, int]:
    """Returns each project's revision. No read sees any until all are stored and `finish` has run."""
    heads: dict[str, Row] = {}
    stagings: list[Staging] = []
    with database.session() as session:
        try:
            for batch in _batches(entries):
                if head := batch.get("project"):
                    heads[head["name"]] = head
                    stagings.append(Staging(session, head["name"]))
                elif stagings[-1].run(cypher.query("backup/load"), batch)[0] != len(batch["edges"]):
                    raise InvalidArgument("The backup has an edge to a node that it lacks; use another copy.")
            finish(list(heads))
            wanted = cypher.packed({"heads": heads, "holds": [each.hold for each in stagings]})
            if session.run(cypher.query("backup/publish"), wanted).single(strict=True)[0] != len(heads):
                raise FailedPrecondition("Another call came between, so nothing was restored; try again.")
        except Exception:
            deadline.allow(None)
            for staging in stagings:
                with suppress(Exception):  # the next restore will try again
                    staging.purge(release=True)
            raise
    return {name: head["revision"] for name, head in heads.items()}


def _batches(entries: Iterable[Entry]) -> Iterator[Row]:
    batch: dict[str, list[Any]] = {"nodes": [], "edges": []}
    weight = 0.0
    for kind, row in entries:
        # A batch has nodes or edges, so that its edges find the nodes that they join.
        if weight and (weight >= _AT_ONCE or kind == "project" or (kind == "edge" and batch["nodes"])):
            yield batch
            batch, weight = {"nodes": [], "edges": []}, 0.0
        if kind == "project":
            yield {"project": row}
        else:
            batch[f"{kind}s"].append(row)
            weight += 1 + len(row.get("parts", ())) + len(str(row)) / _CHARACTERS
    if weight:
        yield batch
