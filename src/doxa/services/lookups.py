"""Reading one item, or one path."""

from doxa.model import limits
from doxa.model.caller import Caller
from doxa.model.errors import InvalidArgument, NotFound
from doxa.model.requests import Get, Resolve, View
from doxa.model.results import Item, Resolution
from doxa.model.time import spell
from doxa.rules import stage
from doxa.services import sight
from doxa.store import names, rows
from doxa.store.database import Row
from doxa.store.graph import Graph
from doxa.store.snapshot import Snapshot


def get(graph: Graph, caller: Caller, request: Get) -> Item:
    snapshot = graph.snapshot(caller.project, request.view.as_of)
    return named(snapshot, request, snapshot.rows("items/get", ids=[request.id]))


def scopes_for_id(snapshot: Snapshot, view: View) -> tuple[str, ...] | None:
    """An id needs no scope: with none given, the read stands in the item's own."""
    return sight.scopes_of(snapshot, view) if view.scope or view.include_narrower else ()


def named(snapshot: Snapshot, request: Get, found: list[Row]) -> Item:
    """The item that a request names, among these rows, if the request's view can see it."""
    view, scopes = request.view, scopes_for_id(snapshot, request.view)
    row = next((row for row in found if row["item"]["id"] == request.id), None)
    if row is None or (scopes and row["item"]["scope"] not in scopes):
        when = f" as of revision {snapshot.revision}" if view.as_of else ""
        where = " in this scope" if scopes else ""
        raise NotFound(
            f"{request.id} is not in project {snapshot.project}{where}{when}; check the id and the project."
        )
    item = rows.item_from(row, scopes)
    if view.valid_at and not item.valid(view.valid_at):
        raise NotFound(
            f"{item.id} did not hold at {spell(view.valid_at)}; leave valid_at out to see its dates."
        )
    return item


def resolve(graph: Graph, caller: Caller, request: Resolve) -> Resolution:
    """Assertions are undated, so they hold at any `valid_at`."""
    if request.view.include_narrower:
        raise InvalidArgument(
            "A path has a winner for each scope; name the scope in place of include_narrower."
        )
    snapshot = graph.snapshot(caller.project, request.view.as_of)
    scopes = sight.scopes_of(snapshot, request.view) or ()
    paths = [names.path_uid(caller.project, scope, request.path) for scope in scopes]
    ranked = [
        rows.item_from(row, scopes) for row in snapshot.rows("stage/resolve", paths=paths, limit=limits.PAGE)
    ]
    return Resolution(
        path=request.path,
        revision=snapshot.revision,
        winner=ranked[0] if ranked else None,
        shadowed=ranked[1:],
        requires_negotiation=stage.requires_negotiation(ranked),
    )
