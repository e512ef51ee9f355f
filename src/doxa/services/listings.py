"""Listing items and conflicts. Every page of one listing is read at the revision of its first."""

from collections.abc import Sequence
from typing import Any

from doxa.model.caller import Caller
from doxa.model.enums import Kind
from doxa.model.errors import InvalidArgument
from doxa.model.requests import AsOf, ListConflicts, ListItems, Paged
from doxa.model.results import Conflict, Item, Page
from doxa.model.time import from_micros, to_micros
from doxa.services import sight
from doxa.store import names, rows
from doxa.store.database import Row
from doxa.store.graph import Graph


def items(graph: Graph, caller: Caller, request: ListItems) -> Page[Item]:
    kinds = set(request.kind or Kind)
    facts_only = Kind.FACT in kinds and Kind.CLAIM not in kinds
    shelved = sorted({Kind.CLAIM if kind == Kind.FACT else kind for kind in kinds})
    pager = _Pager(graph, caller, request)
    found, token = pager.page(
        "items/list", "item", shelved, facts_only=facts_only, statuses=request.status or None
    )
    return Page([rows.item_from(row, pager.scopes) for row in found], pager.snapshot.revision, token)


def conflicts(graph: Graph, caller: Caller, request: ListConflicts) -> Page[Conflict]:
    pager = _Pager(graph, caller, request)
    query = "conflicts/list_all" if request.include_closed else "conflicts/list_open"
    found, token = pager.page(query, "conflict", ["conflict"])
    return Page([rows.conflict_from(row) for row in found], pager.snapshot.revision, token)


class _Pager:
    def __init__(self, graph: Graph, caller: Caller, request: Paged) -> None:
        self._request, self._after = request, 0
        if request.page_token is None:
            self.snapshot = graph.snapshot(caller.project, request.view.as_of)
        else:
            try:
                revision, micros, self._after = (int(part, 16) for part in request.page_token.split("."))
                as_of, moment = AsOf(revision=revision), from_micros(micros)
                if not 0 <= self._after < 2**62:
                    raise ValueError
            except (ValueError, OverflowError):
                raise InvalidArgument(
                    "page_token is not one that a listing returned; start again without it."
                ) from None
            self.snapshot = graph.snapshot(caller.project, as_of)
            self.snapshot.moment = moment
        self.scopes = sight.scopes_of(self.snapshot, request.view)

    def page(self, query: str, node: str, kinds: Sequence[str], **filters: Any) -> tuple[list[Row], str]:
        snapshot, size = self.snapshot, self._request.page_size
        found = snapshot.rows(
            query,
            shelves=[
                names.shelf(snapshot.project, scope, kind) for scope in self.scopes or () for kind in kinds
            ],
            racks=[names.rack(snapshot.project, kind) for kind in kinds if self.scopes is None],
            after=self._after,
            limit=size + 1,
            valid_at=rows.micros(self._request.view.valid_at),
            **filters,
        )
        if len(found) <= size:
            return found, ""
        place = snapshot.revision, to_micros(snapshot.moment), found[size - 1][node]["seq"]
        return found[:size], ".".join(f"{part:x}" for part in place)
