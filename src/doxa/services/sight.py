"""Which scopes a read can see."""

from collections.abc import Sequence

from doxa.model.errors import InvalidArgument
from doxa.model.requests import View
from doxa.model.scope import Scope, scope_digest, visible_from
from doxa.store import names
from doxa.store.snapshot import Reader


def scopes_of(reader: Reader, view: View) -> tuple[str, ...] | None:
    """The digests of the visible scopes, or None for every scope."""
    scopes = view.scope or [{}]
    digests = [digest for scope in scopes for digest in visible_from(scope)]
    if view.include_narrower:
        if not all(scopes):
            return None
        digests += narrower(reader, scopes)
    return tuple(dict.fromkeys(digests))


def named_scopes(reader: Reader, view: View) -> tuple[str, ...]:
    """For a read of paths, which each scope sees in its own way."""
    if view.include_narrower:
        raise InvalidArgument(
            "Each scope sees a path in its own way; name the scope in place of include_narrower."
        )
    return scopes_of(reader, view) or ()


def narrower(reader: Reader, scopes: Sequence[Scope], limit: int = 2**31) -> list[str]:
    broader = [names.lookup(reader.project, scope_digest(each)) for each in scopes]
    return reader.rows("scopes/narrower", broader=broader, limit=limit)


def every_scope(reader: Reader) -> list[str]:
    return [scope_digest({}), *narrower(reader, [{}])]
