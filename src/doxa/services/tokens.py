"""Making, finding and revoking tokens. Only a digest of each secret is stored."""

import secrets
import threading

from cachetools import TTLCache

from doxa.model.admin import CreateToken, RevokeToken, Token
from doxa.model.caller import OWNER, Caller
from doxa.model.errors import FailedPrecondition, NotFound
from doxa.model.time import Clock
from doxa.store.checkpoints import hash_of
from doxa.store.registry import Registry

PREFIX = "doxa_"
KEPT = 5.0  # seconds for which a replica goes on trusting a token that it has looked up


class Tokens:
    def __init__(self, registry: Registry, clock: Clock) -> None:
        self._registry, self._clock = registry, clock
        self._known: TTLCache[str, Token] = TTLCache(10_000, KEPT)
        self._guard = threading.Lock()

    def create(self, _: Caller, request: CreateToken) -> Token:
        # With 192 random bits there is nothing to guess, so a fast hash is enough.
        token = Token(
            **dict(request), created_at=self._clock(), secret=(secret := PREFIX + secrets.token_hex(24))
        )
        if request.name == OWNER or not self._registry.put_token(hash_of(secret), token):
            raise FailedPrecondition(f"A token has, or once had, the name {request.name!r}; choose another.")
        return token

    def all(self, _: Caller, __: object) -> list[Token]:
        return list(self._registry.tokens().values())

    def revoke(self, _: Caller, request: RevokeToken) -> Token:
        for digest, found in self._registry.tokens(name=request.name).items():
            token = found.model_copy(update={"revoked_at": found.revoked_at or self._clock()})
            self._registry.put_token(digest, token)
            with self._guard:
                self._known[digest] = token
            return token
        raise NotFound(f"No token has the name {request.name!r}; list them with `doxa tokens`.")

    def find(self, secret: str) -> Token | None:
        """Unless it is unknown or revoked."""
        digest = hash_of(secret)
        with self._guard:
            token = self._known.get(digest)
        if token is None and (token := self._registry.token(digest)):
            with self._guard:
                token = self._known.setdefault(digest, token)  # it may have been revoked meanwhile
        return token if token and not token.revoked_at else None
