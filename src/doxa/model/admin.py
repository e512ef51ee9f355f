"""What the calls on the whole service take and return."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from doxa.model import limits
from doxa.model.enums import Role, Tier
from doxa.model.gates import Entries, Name, Request, ScopeMap, check_project
from doxa.model.results import Result

EVERY = "*"  # in place of a project's name, or of a value in a token's scope


class Token(Result):
    name: str
    role: Role
    projects: list[str]
    scope: dict[str, str] = Field(default_factory=dict)  # its calls stay within this
    tier: Tier = Tier.AUTHORITATIVE  # the best that its claims can have
    rate: int = 0  # calls a second; the owner's has no limit
    created_at: datetime | None = None
    revoked_at: datetime | None = None
    secret: str | None = Field(default=None, repr=False)  # only when it is made

    def opens(self, project: str) -> bool:
        return EVERY in self.projects or project in self.projects


def _projects(names: list[str]) -> list[str]:
    if not names:
        raise ValueError(f"there are none; name those that it opens, or {EVERY} for all")
    return [name if name == EVERY else check_project(name) for name in names]


def _binding(scope: dict[str, str]) -> dict[str, str]:
    if set(scope.values()) == {EVERY}:
        raise ValueError(f"every value is {EVERY}, which binds nothing; add a pair like user_id=ana")
    return scope


class CreateToken(Request):
    name: Name
    role: Role = Role.READ
    projects: Annotated[Entries[Name], AfterValidator(_projects)] = Field(default=[], validate_default=True)
    scope: Annotated[ScopeMap, AfterValidator(_binding)] = Field(default_factory=dict)
    tier: Tier = Tier.AUTHORITATIVE
    rate: Annotated[int, Field(ge=1, lt=2**31)] = limits.RATE


class RevokeToken(Request):
    name: Name


class Restore(Request):
    document: bytes = b""
    beside: bool = False  # the store may hold other projects


class Restored(Result):
    revisions: dict[str, int] = Field(default_factory=dict)  # of each project
    tokens: int = 0
    skipped_tokens: list[str] = Field(default_factory=list)  # their names are taken, or they open none of it


class Condition(Result):
    degraded: list[str] = Field(default_factory=list)  # the parts that are down, each with the cause
    unindexed: int = 0  # revisions that this replica's index has yet to read
    queued: int = 0
    dead: int = 0  # tasks that were given up
