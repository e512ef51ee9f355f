"""The provenance invariants, checked before a write commits. A breach is a fault in Doxa."""

from collections.abc import Sequence

from doxa.model.enums import Kind, Outcome
from doxa.model.errors import DoxaError
from doxa.model.results import Item
from doxa.model.word import Word


def _require(holds: bool, invariant: str, problem: str) -> None:
    if not holds:
        raise DoxaError(f"The write was refused, as it would break invariant {invariant}: {problem}.")


def check_sourced(item: Item, testimony: Sequence[Word]) -> None:
    live_fact = item.promoted_via is not None and item.retired_at is None
    _require(bool(testimony) or not live_fact, "I1", f"fact {item.id} has no source")


def check_derivation(item: Item, evidence: Item) -> None:
    """Edges run only from claims to memory, so they cannot form a cycle."""
    downward = item.kind != Kind.UTTERANCE and evidence.kind == Kind.UTTERANCE
    _require(downward, "I4", f"{item.id} cannot derive from {evidence.id}")


def check_supersession(newer: Item, older: Item, reason: Outcome) -> None:
    forward = newer.id != older.id and newer.retired_at is None and newer.superseded_by != older.id
    _require(forward, "I4", f"{newer.id} superseding {older.id} would close a cycle")
    _require(reason != Outcome.EXCEPTION, "I5", f"{reason} is no reason to supersede")
