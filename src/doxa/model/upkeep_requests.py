"""What the calls on the Custodian, erasure and the checkpoint chain take."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from doxa.model import limits
from doxa.model.enums import AnchorStatus, Duty, EventType
from doxa.model.gates import Id, Name, Note, Request, ScopeMap, Several
from doxa.model.requests import Paged, Read

Sequence = Annotated[int, Field(ge=1, lt=2**63)]
Cursor = Annotated[int, Field(ge=0, lt=2**63)]


class Rehearsable(Request):
    dry_run: bool = False  # give the same reply, and store nothing


class Transition(Rehearsable):
    """One transition, for one item."""

    id: Id
    scope: ScopeMap = Field(default_factory=dict)  # if given, it must be the item's own


class Consensus(Transition):
    session: Name  # the chain's own


class Trace(Rehearsable):
    session: Name
    scope: ScopeMap = Field(default_factory=dict)


class RunPass(Rehearsable):
    duty: Several[Duty] = Field(default_factory=list)  # only these; all by default
    max_entries: Annotated[int, Field(ge=1, lt=2**31)] | None = None  # without it, until nothing is left


class Reconcile(Rehearsable):
    window_hours: Annotated[float, Field(gt=0, le=1_000_000)] = 24.0
    scope: ScopeMap = Field(default_factory=dict)  # this one and those narrower; everything by default
    update_self_model: bool = False
    summarize: bool = False  # also write a summary that cites ids
    anchor: bool = False  # anchor its checkpoint


class Erase(Rehearsable):
    id: Id | None = None  # give this, a source or a scope
    source: Note | None = None  # a source, a speaker, an agent or a document's origin
    scope: ScopeMap = Field(default_factory=dict)  # alone: all in it and in narrower ones; else only a bound

    @model_validator(mode="wrap")
    @classmethod
    def _not_blank(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        # Read as missing, an unset variable would turn a bound into the erasure of a whole scope.
        for name in ("id", "source"):
            if isinstance(data, Mapping) and not str(data.get(name, "given") or "").strip():
                raise ValueError(f"{name} is blank; give one, or leave it out")
        return handler(data)

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if self.id and self.source:
            raise ValueError("id and source are both given; erase one at a time")
        if not (self.id or self.source or self.scope):
            raise ValueError('nothing is named; give an id, a source or a scope like {"user_id": "ana"}')
        return self


class VerifyChain(Request):
    last: Annotated[int, Field(ge=1, lt=2**63)] | None = None  # only this many checkpoints
    up_to: Annotated[int, Field(ge=1, lt=2**63)] | None = None  # the revision at which they end


class ListCheckpoints(Request):
    status: Several[AnchorStatus] = Field(default_factory=list)  # any of these; all by default
    page_size: Annotated[int, Field(ge=1, le=limits.PAGE)] = 200
    page_token: Note | None = None  # from the page before


class ListRecords(Request):
    page_size: Annotated[int, Field(ge=1, le=limits.PAGE)] = 50
    page_token: Note | None = None  # from the page before


class ListRecalls(Paged):
    pass


class VerifyCheckpoint(Request):
    sequence: Sequence | None = None  # give this, which is a revision, or a hash
    hash: Annotated[str, StringConstraints(to_lower=True, max_length=limits.NAME)] | None = None

    @model_validator(mode="after")
    def _one(self) -> Self:
        if (self.sequence is None) == (self.hash is None):
            raise ValueError("name the checkpoint by its revision or by its hash")
        return self


class AnchorCheckpoint(Request):
    sequence: Sequence | None = None  # by default the newest, which vouches for all before it


class Feed(Read):
    cursor: Cursor | None = (
        None  # that of the last event seen; without it, a feed begins at the start and a watch now
    )
    event_type: Several[EventType] = Field(default_factory=list)  # any of these; all by default
    limit: Annotated[int, Field(ge=1, le=limits.PAGE)] = 200  # events in one reply
