from dataclasses import dataclass

from doxa.model.enums import Tier


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is calling, and about which project."""

    project: str
    name: str = "owner"  # the client's agent name, else its token's
    tier: Tier = Tier.AUTHORITATIVE  # the best that its token may state
