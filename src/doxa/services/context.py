"""A recall as text for a prompt."""

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.enums import Kind
from doxa.model.requests import Context, Recall
from doxa.model.scope import scope_digest
from doxa.rules import prompt
from doxa.services import sight
from doxa.services.recall import Recaller
from doxa.store import names, rows

SHORTEST_LINE = 35  # tokens, roughly, with its date and id
PROFILE_DEPTH = 40  # how many of a scope's newest claims are looked at


def context(recaller: Recaller, caller: Caller, request: Context) -> tuple[str, list[str], int]:
    """The text, the ids that it cites, and the revision that it was read at."""
    view = request.view
    limit = min(limits.HITS, request.max_tokens // SHORTEST_LINE + 1)
    snapshot = recaller.graph.snapshot(caller.project, view.as_of)
    hits = recaller.hits(snapshot, Recall(query=request.query, view=view, limit=limit, effort=request.effort))
    profile = []
    if shelves := [
        names.shelf(caller.project, scope_digest(scope), Kind.CLAIM) for scope in view.scope if scope
    ]:
        scopes, before = sight.scopes_of(snapshot, view), (snapshot.revision + 1) * names.SEQ_STEP
        valid_at = rows.micros(view.valid_at or snapshot.moment)
        found = snapshot.rows(
            "items/profile", shelves=shelves, before=before, limit=PROFILE_DEPTH, valid_at=valid_at
        )
        profile = [rows.item_from(row, scopes) for row in found]
    return *prompt.compose(profile, hits, request.max_tokens), snapshot.revision
