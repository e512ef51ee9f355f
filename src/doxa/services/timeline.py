"""Values that are dated ahead: they take over when their day comes, or never if they go before it."""

from doxa.model.time import to_micros
from doxa.rules.supersession import ends
from doxa.services import adjudication
from doxa.services.claims import Claims
from doxa.services.indexer import Indexer
from doxa.store import changes
from doxa.store.draft import Draft
from doxa.store.graph import Graph
from doxa.store.held import Held


def lapse_due(graph: Graph, indexer: Indexer, project: str) -> None:
    """Supersede each claim whose successor has begun, as a write of its own, and flag what rests on it."""
    with graph.writing(project) as draft:
        for held in draft.find("claims/due", time=to_micros(graph.clock())):
            draft.advance()
            adjudication.lapse(draft, held)
            draft.spread_health()
            changes.record(draft, held, held.item.scope, verb="Lapse", author="doxa")
    indexer.wake(project, draft.revision)


def call_off(claims: Claims, draft: Draft, successor: Held) -> None:
    """A value has been retracted before it began, so the one that it would have ended goes on."""
    for held in draft.find("claims/awaiting", id=successor.id):
        if ends(held.item) > draft.at:
            draft.unlink("SUPERSEDES", draft.uid(successor.id), draft.uid(held.id))
            stated = [word.stated_end for word in held.testimony if word.stated_end]
            draft.update(held, valid_to=min(stated, default=None), superseded_by=None)
            claims.revisit(draft, held)
