from contextvars import ContextVar
from dataclasses import dataclass

from doxa.model.enums import Tier

OWNER = "owner"

# The name of the token whose call this thread is serving. A caller chooses its agent's name, but not this.
authenticated: ContextVar[str | None] = ContextVar("authenticated", default=None)


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is calling, and about which project."""

    project: str
    name: str = OWNER  # the client's agent name, else its token's
    tier: Tier = Tier.AUTHORITATIVE  # the best that its token may state
    call_id: str | None = None  # the same in each attempt at one call; it keys the writes that have no key
    bound: bool = False  # its token is bound to a scope
