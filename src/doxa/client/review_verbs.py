"""The verbs for a person's review. Each checks its arguments and describes a call."""

from doxa.client.calls import Call, Pages
from doxa.client.describe import AsOf, Scopes, Time, Words, one, pages, reading, write
from doxa.model import review
from doxa.model.gates import parse
from doxa.model.results import Written
from doxa.model.review import Docket, History, Holding, Picture
from doxa.model.scope import Scope


def picture(
    focus: str | None = None,
    *,
    depth: int | None = None,
    limit: int | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
) -> Call[Picture]:
    """The items that matter most in the project, under a path or around an id, with their links."""
    return one("GetPicture", reading(review.GetPicture, locals()), "picture", Picture)


def history(
    target: str, *, scope: Scopes | None = None, include_narrower: bool = False, as_of: AsOf | None = None
) -> Call[History]:
    """What happened to an item and its other versions, or at a path, and who did it."""
    return one("GetHistory", reading(review.GetHistory, locals()), "history", History)


def holdings(
    *,
    kind: Words = (),
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
    valid_at: Time | None = None,
    page_size: int | None = None,
) -> Pages[Holding]:
    """The statements that stand, newest first, each with its sources and its author."""
    return pages("ListHoldings", reading(review.ListHoldings, locals()), "holdings", Holding)


def docket(
    *,
    limit: int | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
) -> Call[Docket]:
    """Open conflicts and pending proposals, the most consequential first."""
    return one("GetDocket", reading(review.GetDocket, locals()), "docket", Docket)


def reopen(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Undo a reviewer's verdict on a conflict or a proposal. A closed conflict gets a new id."""
    return write("Reopen", parse(review.Reopen, locals()))
