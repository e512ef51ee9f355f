"""Which items a recall has asked for."""

from collections.abc import Set
from datetime import datetime

from doxa.model.enums import KINDS, LAYERS, Kind, Layer, MemoryClass
from doxa.model.inquiry import from_inquiry
from doxa.model.requests import Recall
from doxa.model.results import Item
from doxa.rules import scoring

_CLASSES = {
    MemoryClass.EPISODIC: KINDS[Layer.MEMORY],
    MemoryClass.SEMANTIC: (*KINDS[Layer.KNOWLEDGE], *KINDS[Layer.STAGE]),
    MemoryClass.PROCEDURAL: (Kind.COMMITMENT,),
    MemoryClass.SELF_MODEL: (Kind.COMMITMENT,),
    MemoryClass.BELIEF: KINDS[Layer.WISDOM],
}
_ALSO = {Kind.CLAIM: Kind.FACT, Kind.DOCUMENT: Kind.PASSAGE}


def kinds(request: Recall) -> set[Kind] | None:
    """None if it names no kind, layer or class. A document is found by its passages; a proposal by name."""
    if not (request.kind or request.layer or request.memory_class):
        return None
    named = {*request.kind, *(_ALSO.get(kind, kind) for kind in request.kind)} or set(Kind) - {
        Kind.PROPOSED_BELIEF
    }
    classed = {kind for each in request.memory_class for kind in _CLASSES[each]} or set(Kind)
    return {kind for kind in named & classed if LAYERS[kind] in (request.layer or Layer)} - {Kind.DOCUMENT}


def passes(item: Item, request: Recall, kinds: Set[Kind] | None, now: datetime) -> bool:
    on_request = item.extracted or item.templated or item.kind == Kind.DOCUMENT
    on_request = on_request or (item.kind == Kind.PROPOSED_BELIEF and not from_inquiry(item))
    return (
        (not on_request if kinds is None else item.kind in kinds)
        and (request.include_quarantined or not item.quarantined)
        and (not request.memory_class or item.memory_class in request.memory_class)
        and (not request.tags or not set(item.tags).isdisjoint(request.tags))
        and (request.min_confidence is None or (item.confidence or 0.0) >= request.min_confidence)
        and (request.min_importance is None or item.importance >= request.min_importance)
        and (request.min_decay is None or scoring.fresh(item, now) >= request.min_decay)
    )
