"""What the calls for a person's review take and return."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from doxa.model import limits
from doxa.model.enums import Kind
from doxa.model.gates import Several, Target
from doxa.model.ledger_requests import Review
from doxa.model.requests import Paged, Read
from doxa.model.results import Conflict, Item, Link, Result, Testimony

STATEMENTS = (Kind.BELIEF, Kind.COMMITMENT, Kind.PATTERN, Kind.ASSERTION, Kind.CLAIM)


class GetPicture(Read):
    focus: Target | None = None
    depth: Annotated[int, Field(ge=1, le=20)] = 3
    limit: Annotated[int, Field(ge=1, le=limits.PICTURED)] = 60


class GetHistory(Read):
    target: Target


class ListHoldings(Paged):
    kind: Several[Kind] = Field(default_factory=list)


class GetDocket(Read):
    limit: Annotated[int, Field(ge=1, le=limits.PAGE)] = 50


class Reopen(Review):
    pass


class Holding(Result):
    """An item, and who is answerable for it."""

    item: Item
    author: str | None = None
    token: str | None = None
    shadowed: bool = False  # an assertion that another outranks
    sources: list[Testimony] = Field(default_factory=list)  # up to 20
    quotes: dict[str, str] = Field(default_factory=dict)  # of its evidence and its grounds, by id


class Picture(Result):
    revision: int = 0
    moment: datetime
    focus: str | None = None
    holdings: list[Holding] = Field(default_factory=list)  # in order of importance
    links: list[Link] = Field(default_factory=list)
    conflicts: list[Conflict] = Field(default_factory=list)  # the open ones between those
    beyond: dict[str, int] = Field(default_factory=dict)  # how many of an item's neighbours are not shown
    omitted: list[str] = Field(default_factory=list)  # in sentences


class Moment(Result):
    """What one write did to one item."""

    revision: int
    at: datetime
    author: str | None = None
    token: str | None = None
    id: str
    text: str  # the first 200 characters
    changes: list[str] = Field(default_factory=list)  # in sentences


class History(Result):
    moments: list[Moment] = Field(default_factory=list)  # oldest first
    truncated: bool = False


class Case(Result):
    """Something that waits for a reviewer."""

    id: str
    conflict: Conflict | None = None
    sides: list[Holding] = Field(default_factory=list)  # `a` and `b`; or a proposal, and then its facts
    weight: int = 0  # the items that rest on it, and ten for each decision that it touches


class Docket(Result):
    revision: int = 0
    moment: datetime
    total: int = 0
    cases: list[Case] = Field(default_factory=list)  # the most consequential first
