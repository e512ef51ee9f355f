"""The client's verbs, each written once. A verb checks its arguments and describes the call to make."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypeVar

from doxa.client import messages
from doxa.client.calls import Bulk, Call, Pages, Reply
from doxa.client.messages import Message
from doxa.model import limits, requests
from doxa.model.errors import InvalidArgument
from doxa.model.gates import Request, parse
from doxa.model.results import Conflict, Explanation, Item, Predicate, Project, Resolution, Result, Written
from doxa.model.scope import Scope

R = TypeVar("R", bound=Result)
Time = datetime | date | str
AsOf = int | Time
Scopes = Scope | Sequence[Scope]
Words = str | Sequence[str]


def remember(
    text: str | Sequence[Message],
    *,
    speaker: str | None = None,
    at: Time | None = None,
    session: str | None = None,
    source: str | None = None,
    tags: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
    extract: bool | None = None,
) -> Call[Written] | Bulk:
    """Store something that was said. Its lasting statements become claims in the background."""
    options = dict(locals())
    if isinstance(text, Mapping):
        raise InvalidArgument("Put a message in a list, even if it is the only one.")
    if isinstance(text, list | tuple):
        return remember_many([messages.turn(*each, options) for each in messages.spoken(text)])
    return _write("Remember", parse(requests.Remember, options))


def claim(
    text: str | None = None,
    *,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    negated: bool = False,
    exclusive: bool | None = None,
    source: str | None = None,
    speaker: str | None = None,
    tier: str | None = None,
    confidence: float | None = None,
    at: Time | None = None,
    valid_from: Time | None = None,
    valid_to: Time | None = None,
    evidence: Words = (),
    depends_on: Words = (),
    tags: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Store a statement to believe, as text or a triple, and settle it against those that it clashes with."""
    return _write("Claim", parse(requests.Claim, locals()))


def remember_many(rows: Iterable[Mapping[str, Any]]) -> Bulk:
    """Remember in order. Each row holds `text` and the other arguments of `remember`."""
    return _bulk("RememberMany", requests.Remember, rows)


def claim_many(rows: Iterable[Mapping[str, Any]]) -> Bulk:
    """Claim in order. Each row holds `text` and the other arguments of `claim`."""
    return _bulk("ClaimMany", requests.Claim, rows)


def assert_at(
    path: str,
    text: str,
    *,
    arc: str | int | None = None,
    author: str | None = None,
    confidence: float | None = None,
    falsifiable_if: str | None = None,
    evidence: Words = (),
    depends_on: Words = (),
    tags: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Assert something at a topic path, where it competes with the others there."""
    return _write("AssertAt", parse(requests.AssertAt, locals()))


def retract(
    id: str, *, reason: str | None = None, scope: Scope | None = None, key: str | None = None
) -> Call[Written]:
    """Withdraw an item and flag what rests on it. It stays in history."""
    return _write("Retract", parse(requests.Retract, locals()))


def get(
    id: str, *, scope: Scopes | None = None, as_of: AsOf | None = None, valid_at: Time | None = None
) -> Call[Item]:
    """One item."""
    return _one("Get", _read(requests.Get, locals()), "item", Item)


def why(
    id: str, *, scope: Scopes | None = None, as_of: AsOf | None = None, valid_at: Time | None = None
) -> Call[Explanation]:
    """Explain an item: its sources, what it rests on, its versions and its conflicts."""
    return _one("Why", _read(requests.Get, locals()), "explanation", Explanation)


def resolve(
    path: str, *, scope: Scopes | None = None, as_of: AsOf | None = None, valid_at: Time | None = None
) -> Call[Resolution]:
    """The winner at a path, and the assertions that it shadows."""
    return _one("Resolve", _read(requests.Resolve, locals()), "resolution", Resolution)


def recall(
    query: str,
    *,
    limit: int = 10,
    effort: str = "fast",
    history: bool = False,
    kind: Words = (),
    tags: Words = (),
    min_confidence: float | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    valid_at: Time | None = None,
) -> Call[list[Item]]:
    """The items that best answer a question, best first."""
    return _many("Recall", _read(requests.Recall, locals()), "items", Item)


def context(
    query: str | Sequence[Message],
    *,
    max_tokens: int = 800,
    effort: str = "fast",
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    valid_at: Time | None = None,
) -> Call[str]:
    """What is known that bears on a question or a conversation, as text for a prompt."""
    if isinstance(query, list | tuple):
        query = messages.question(query, limits.STATEMENT)
    return Call("Context", _read(requests.Context, locals()), lambda reply: reply.get("text", ""))


def items(
    *,
    kind: Words = (),
    status: Words = (),
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    valid_at: Time | None = None,
    page_size: int | None = None,
) -> Pages[Item]:
    """Every item, of every status unless filtered, oldest first."""
    return _pages("ListItems", _read(requests.ListItems, locals()), "items", Item)


def conflicts(
    *,
    include_closed: bool = False,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    valid_at: Time | None = None,
    page_size: int | None = None,
) -> Pages[Conflict]:
    """The open conflicts, oldest first."""
    return _pages("ListConflicts", _read(requests.ListConflicts, locals()), "conflicts", Conflict)


def settle(*, timeout: float = math.inf) -> Call[int]:
    """Wait until the project's background work is done, and return its revision."""
    return Call("Settle", Request(), lambda reply: reply.get("revision", 0), timeout)


def predicates() -> Call[list[Predicate]]:
    """The predicates that the project has used, and how many values each takes."""
    return _many("ListPredicates", Request(), "predicates", Predicate)


def projects() -> Call[list[Project]]:
    """Every project of the service."""
    return _many("ListProjects", Request(), "projects", Project)


def _read(model: type[requests.Read], arguments: dict[str, Any]) -> Request:
    view = {name: arguments.pop(name) for name in requests.View.model_fields if name in arguments}
    return parse(model, arguments | {"view": view})


def _bulk(method: str, model: type[Request], rows: Iterable[Mapping[str, Any]]) -> Bulk:
    """Every row is checked before any is sent, so a malformed one stores nothing."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InvalidArgument('Pass a list of dicts, like [{"text": "..."}].')
    return Bulk(method, [parse(model, row, f"Row {place}: ") for place, row in enumerate(rows)])


def _write(method: str, request: Request) -> Call[Written]:
    return _one(method, request, "written", Written)


def _one(method: str, request: Request, field: str, model: type[R]) -> Call[R]:
    return Call(method, request, lambda reply: model.model_validate(reply[field]))


def _all(reply: Reply, field: str, model: type[R]) -> list[R]:
    return [model.model_validate(row) for row in reply.get(field, ())]


def _many(method: str, request: Request, field: str, model: type[R]) -> Call[list[R]]:
    return Call(method, request, lambda reply: _all(reply, field, model))


def _pages(method: str, request: Request, field: str, model: type[R]) -> Pages[R]:
    return Pages(
        Call(method, request, lambda reply: (_all(reply, field, model), reply.get("next_page_token", "")))
    )
