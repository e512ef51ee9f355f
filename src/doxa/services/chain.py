"""Listing checkpoints, and verifying one or all of them."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from doxa.anchor import Anchor, AnchorError
from doxa.model import deadline
from doxa.model.audit import ChainReport, Checkpoint, Verification
from doxa.model.caller import Caller
from doxa.model.enums import AnchorStatus, Finding
from doxa.model.errors import NotFound
from doxa.model.results import Page
from doxa.model.time import from_micros
from doxa.model.upkeep_requests import ListCheckpoints, VerifyChain, VerifyCheckpoint
from doxa.store import checkpoints, records
from doxa.store.database import Row
from doxa.store.graph import Graph
from doxa.store.snapshot import Reader

_AT_ONCE = 500
_PROBLEMS = 100


def load(reader: Reader, revisions: Sequence[int], *, content: bool = False) -> dict[int, Row]:
    found = reader.rows("checkpoints/get", revisions=list(revisions), content=content)
    return {row["place"]: row for row in found}


def checkpoint(row: Row) -> Checkpoint:
    status = row.get("anchoring", AnchorStatus.LOCAL).rpartition("/")[2]
    given = {"sequence": row["place"], "at": from_micros(row["at"]), "status": status}
    return Checkpoint.model_validate({"hash": ""} | row | given)


def page(graph: Graph, caller: Caller, request: ListCheckpoints) -> Page[Checkpoint]:
    """Newest first."""
    reader, size, wanted = (
        graph.reader(caller.project),
        request.page_size,
        request.status or list(AnchorStatus),
    )
    before = min(records.place_in(request.page_token), reader.revision + 1)
    if AnchorStatus.LOCAL in wanted:
        revisions = list(range(before - 1, max(before - 2 - size, 0), -1))
    else:
        revisions = reader.rows("checkpoints/find", hash=None, statuses=wanted, before=before, limit=size + 1)
    found = map(checkpoint, load(reader, revisions[:size]).values())
    token = str(revisions[size - 1]) if len(revisions) > size else ""
    return Page([each for each in found if each.status in wanted], reader.revision, token)


@dataclass(frozen=True)
class Verifier:
    graph: Graph
    anchor: Anchor | None

    def one(self, caller: Caller, request: VerifyCheckpoint) -> Verification:
        reader, sequence = self.graph.reader(caller.project), request.sequence
        if sequence is None:
            sequence = next(
                iter(reader.rows("checkpoints/find", hash=request.hash, statuses=[], before=0, limit=1)), 0
            )
        if not 0 < sequence <= reader.revision:
            return Verification(
                status=Finding.NOT_FOUND, sequence=sequence, problem="There is no such checkpoint."
            )
        return next(self._verify(reader, range(sequence, sequence + 1)))

    def chain(self, caller: Caller, request: VerifyChain) -> ChainReport:
        reader = self.graph.reader(caller.project)
        if not reader.revision:  # "whole" would hide a misspelt name, or a project that was deleted
            raise NotFound(f"The project {caller.project} has no checkpoints; check its name.")
        findings, problems = Counter[str](), list[Verification]()
        span = range(1, min(request.up_to or reader.revision, reader.revision) + 1)[-(request.last or 0) :]
        for start in range(0, len(span), _AT_ONCE):
            for each in self._verify(reader, span[start : start + _AT_ONCE]):
                findings.update([each.status, *["anchored"] * (each.ok and each.anchored)])
                if each.status in (Finding.MISMATCH, Finding.NOT_FOUND) and len(problems) < _PROBLEMS:
                    problems.append(each)
        last = load(reader, [reader.revision]).get(reader.revision, {})
        return ChainReport(
            ok=not problems,
            checked=len(span),
            first=span.start,
            erased=findings[Finding.ERASED],
            anchored=findings["anchored"],
            unreadable=findings[Finding.ANCHOR_UNAVAILABLE],
            head=last.get("hash"),
            problems=problems,
        )

    def _verify(self, reader: Reader, span: range) -> Iterator[Verification]:
        found = load(reader, range(span.start - 1, min(span.stop, reader.revision) + 1), content=True)
        erasures = load(reader, list({row["erased_in"] for row in found.values() if "erased_in" in row}))
        excused = {place: set(_fields(row).get("erased_sequences", ())) for place, row in erasures.items()}
        head: Row = next(iter(reader.rows("log/head")), {})
        for sequence in span:
            deadline.remaining()
            if (row := found.get(sequence)) is None:
                yield Verification(
                    status=Finding.NOT_FOUND, sequence=sequence, problem="Its record is missing."
                )
                continue
            after = found.get(sequence + 1, {}).get("previous_hash")
            after = head["hash"] if head["revision"] == sequence else after
            problem = _fault(row, found.get(sequence - 1), after, excused)
            status = Finding.MISMATCH if problem else Finding.MATCH if row["payload"] else Finding.ERASED
            if row.get("tx_signature") and not problem:
                status, problem = self._read_back(row, status)
            yield Verification(
                ok=status == Finding.MATCH,
                status=status,
                sequence=sequence,
                checkpoint_hash_db=row.get("hash"),
                recomputed_hash=row["payload"] and checkpoints.hash_of(row["payload"]),
                anchored="tx_signature" in row,
                tx_signature=row.get("tx_signature"),
                cluster=row.get("cluster"),
                problem=problem,
            )

    def _read_back(self, row: Row, status: Finding) -> tuple[Finding, str | None]:
        if self.anchor is None:
            return (
                Finding.ANCHOR_UNAVAILABLE,
                "Anchoring is not set up here, so the transaction was not read.",
            )
        try:
            memo = self.anchor.read(row["tx_signature"])
        except AnchorError as error:
            return Finding.ANCHOR_UNAVAILABLE, str(error)
        # The signer that the record names could have been rewritten with it.
        if (memo.text, memo.signer) != (row["hash"], self.anchor.signer):
            return (
                Finding.MISMATCH,
                "The anchored transaction has another hash, or was signed by another key.",
            )
        return status, None


def _fields(row: Row) -> Row:
    """Those of its payload, if that is what was hashed."""
    intact = row["payload"] and checkpoints.hash_of(row["payload"]) == row.get("hash")
    with suppress(ValueError):
        if intact and isinstance(fields := json.loads(row["payload"]), dict):
            return fields
    return {}


def _fault(
    row: Row, before: Row | None, named_after: str | None, excused: Mapping[int, set[int]]
) -> str | None:
    sequence, fields = row["place"], _fields(row)
    if row["payload"] is None and sequence not in excused.get(row.get("erased_in", 0), ()):
        return "Its payload is gone, and no erasure accounts for that."
    if row["payload"] and not fields:
        return "Its payload does not have its hash."
    if sequence != row.get("revision") or sequence != fields.get("sequence", sequence):
        return "It is out of order."
    if before is None and sequence > 1:
        return "The record before it is missing."
    links = {
        (before or {}).get("hash"),
        row.get("previous_hash"),
        fields.get("previous_hash", row.get("previous_hash")),
    }
    if len(links) > 1:
        return "It does not follow from the record before it."
    if named_after and named_after != row.get("hash"):
        return "The record after it names another hash."
    entry = {
        "change_hash": checkpoints.change_hash(row),
        "author": row.get("author"),
        "token": row.get("token"),
    }
    if fields and any(fields.get(name) != value for name, value in entry.items()):
        return "Its entry in the change log has been altered."
    made = row["made"] and checkpoints.content_hash(fields.get("nonce", ""), row["made"])
    if fields.get("content_hash") not in (None, made):
        return "The text or the scope of its item has been altered or deleted."
    return None
