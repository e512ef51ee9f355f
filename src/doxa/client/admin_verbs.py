"""The verbs on the whole service. Each checks its arguments and describes a call."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from doxa.client.calls import Call, Download
from doxa.client.describe import Words, many, one
from doxa.model import admin
from doxa.model.admin import Condition, Restored, Token
from doxa.model.errors import InvalidArgument
from doxa.model.gates import Request, parse
from doxa.model.limits import PIECE
from doxa.model.scope import Scope


def create_token(
    name: str,
    *,
    role: str | None = None,
    projects: Words = (),
    scope: Scope | None = None,
    tier: str | None = None,
    rate: int | None = None,
) -> Call[Token]:
    """Make a token for some projects. Its secret is shown this once."""
    return one("CreateToken", parse(admin.CreateToken, locals()), "token", Token)


def tokens() -> Call[list[Token]]:
    """Every token but the owner's, without the secrets."""
    return many("ListTokens", Request(), "tokens", Token)


def revoke_token(name: str) -> Call[Token]:
    """End a token for good."""
    return one("RevokeToken", parse(admin.RevokeToken, locals()), "token", Token)


def health() -> Call[Condition]:
    """Which parts of the service are down, and how much work is waiting."""
    return one("GetHealth", Request(), "condition", Condition)


def backup(file: str | Path) -> Download:
    """Save this project with all its history or, with no project, every project and the tokens."""
    return Download(Call("Backup", Request(), lambda reply: reply["piece"], math.inf), Path(file))


def restore(file: str | Path, *, beside: bool = False) -> Call[Restored]:
    """Put a backup into a store that has no projects or, with `beside`, none of the same names."""
    if not Path(file).is_file():
        raise InvalidArgument(f"{file} is not a file; give one that `doxa backup` wrote.")

    def pieces() -> Iterator[bytes]:
        with Path(file).open("rb") as opened:
            yield from iter(partial(opened.read, PIECE), b"")

    request = parse(admin.Restore, {"beside": beside})
    return Call(
        "Restore", request, lambda reply: Restored.model_validate(reply["restored"]), math.inf, pieces
    )
