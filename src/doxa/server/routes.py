"""Which use case answers each call. There is no logic here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from doxa.model import requests
from doxa.model.caller import Caller
from doxa.model.gates import Request
from doxa.model.results import Page, Written
from doxa.server.wiring import Parts
from doxa.services import assertions, context, explanation, listings, lookups, memory, retraction

Reply = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Route:
    """For a streaming call, `answer` takes a list of `model`s."""

    model: type[Request]
    answer: Callable[[Caller, Any], Reply]


def routes(parts: Parts) -> dict[str, Route]:
    graph, remember = parts.graph, partial(memory.remember, parts.writer)

    def bulk(write: Callable[[Caller, Any], list[Written]]) -> Callable[[Caller, Sequence[Any]], Reply]:
        def answer(caller: Caller, batch: Sequence[Any]) -> Reply:
            written = write(caller, batch) if batch else []
            parts.indexer.keep_near(caller.project, max((each.revision for each in written), default=0))
            return {"written": written}

        return answer

    def prompt(caller: Caller, request: requests.Context) -> Reply:
        text, ids, revision = context.context(parts.recaller, caller, request)
        return {"text": text, "ids": ids, "revision": revision}

    return {
        "Remember": Route(requests.Remember, lambda c, r: {"written": remember(c, [r])[0]}),
        "RememberMany": Route(requests.Remember, bulk(remember)),
        "Recall": Route(requests.Recall, lambda c, r: _page("items", parts.recaller.recall(c, r))),
        "Context": Route(requests.Context, prompt),
        "Claim": Route(requests.Claim, lambda c, r: {"written": parts.claims.claim(c, [r])[0]}),
        "ClaimMany": Route(requests.Claim, bulk(parts.claims.claim)),
        "AssertAt": Route(
            requests.AssertAt, lambda c, r: {"written": assertions.assert_at(parts.writer, c, r)}
        ),
        "Resolve": Route(requests.Resolve, lambda c, r: {"resolution": lookups.resolve(graph, c, r)}),
        "Get": Route(requests.Get, lambda c, r: {"item": lookups.get(graph, c, r)}),
        "Why": Route(requests.Get, lambda c, r: {"explanation": explanation.why(graph, c, r)}),
        "ListItems": Route(requests.ListItems, lambda c, r: _page("items", listings.items(graph, c, r))),
        "ListConflicts": Route(
            requests.ListConflicts, lambda c, r: _page("conflicts", listings.conflicts(graph, c, r))
        ),
        "Retract": Route(requests.Retract, lambda c, r: {"written": retraction.retract(parts.claims, c, r)}),
        "Settle": Route(Request, lambda c, _: {"revision": parts.custodian.settle(c.project)}),
        "ListProjects": Route(Request, lambda c, _: {"projects": parts.registry.projects()}),
        "ListPredicates": Route(Request, lambda c, _: {"predicates": parts.registry.predicates(c.project)}),
    }


def _page(name: str, page: Page[Any]) -> Reply:
    return {name: page.rows, "revision": page.revision, "next_page_token": page.next_page_token or None}
