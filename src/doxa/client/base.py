"""What the sync and async clients share: finding the service, and making and reading messages."""

import math
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import grpc
import tenacity
from google.protobuf.message import Message

from doxa.client.calls import Bulk, Call
from doxa.client.target import Target
from doxa.model.errors import (
    Busy,
    FailedPrecondition,
    InvalidArgument,
    Unauthenticated,
    Unavailable,
)
from doxa.model.gates import check_project
from doxa.model.requests import Read, Write
from doxa.model.results import Written
from doxa.settings import Settings
from doxa.wire.convert import decode, encode
from doxa.wire.methods import AGENT, AUTHORIZATION, CALL_ID, FIRST_ROW, METHODS, Method


class Connection:
    def __init__(self, target: Target, flavour: Any, agent: str | None) -> None:
        self.target = target
        self.channel = target.open(flavour)
        self.metadata: list[tuple[str, str | bytes]] = [(AUTHORIZATION, f"Bearer {target.token}")]
        if agent:
            self.metadata.append((AGENT, agent.encode(errors="replace")))
        self.stubs = {name: self._stub(method) for name, method in METHODS.items()}

    def sent(self, call_id: str | None) -> list[tuple[str, str | bytes]]:
        return [*self.metadata, (CALL_ID, call_id)] if call_id else self.metadata

    def _stub(self, method: Method) -> Any:
        sent = "stream" if method.streaming or method.uploading else "unary"
        received = "stream" if method.streaming or method.following else "unary"
        return getattr(self.channel, f"{sent}_{received}")(
            method.path, method.request.SerializeToString, method.response.FromString
        )


class BaseClient:
    _flavour: Any  # `grpc` or `grpc.aio`

    def __init__(
        self,
        project: str | None = None,
        *,
        address: str | None = None,
        token: str | None = None,
        tls_ca: str | Path | None = None,
        home: str | Path | None = None,
        agent: str | None = None,
        timeout: float | None = 120.0,
        patience: float = 30.0,
    ) -> None:
        """`agent` is the source of claims that name none. `timeout` is in seconds, for each call or batch.

        `patience` is for how many seconds a read or a write is tried again while the service is away or busy.
        """
        if not (isinstance(patience, int | float) and patience >= 0):
            raise InvalidArgument("patience must be a number of seconds, or 0 for no second try.")
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise InvalidArgument("timeout must be a number of seconds above 0, or None to wait for ever.")
        given: dict[str, Any] = {"address": address, "token": token, "tls_ca": tls_ca, "home": home}
        self.project = project if project is None else check_project(project)
        self._settings = Settings(**{name: value for name, value in given.items() if value is not None})
        self._agent = agent
        self._timeout, self._patience = timeout, patience
        self._answered = False
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        self._made_in: object = None
        self._closed = False

    def _context(self) -> object:
        """What a connection cannot outlive."""
        return None

    @contextmanager
    def _connected(self, written: list[Written] | None = None) -> Iterator[Connection]:
        with self._lock:
            if self._closed:
                raise FailedPrecondition("This client is closed; make a new one.")
            if self._connection is None or self._made_in is not self._context():
                self._made_in = self._context()
                self._connection = Connection(Target.find(self._settings), self._flavour, self._agent)
            connection = self._connection
        try:
            yield connection
            self._answered = True
        except grpc.RpcError as failure:
            error = connection.target.error(failure)
            if isinstance(error, Unavailable | Unauthenticated):
                # The local service may come back at another port. Calls in flight keep the old channel.
                self._connection = None
            error.written = written or ()
            raise error from None

    def _release(self) -> Connection | None:
        with self._lock:
            connection, self._connection, self._closed = self._connection, None, True
        return connection

    def _retrying(self, call: Call[Any] | Bulk) -> dict[str, Any]:
        """Tenacity's arguments. A client that was never answered is likelier misdirected than unlucky."""
        safe = isinstance(call, Bulk) or isinstance(call.request, Read | Write)
        return {
            "retry": tenacity.retry_if_exception(
                lambda error: (
                    isinstance(error, Busy) or (safe and self._answered and isinstance(error, Unavailable))
                )
            ),
            "stop": tenacity.stop_before_delay(self._patience),
            "wait": tenacity.wait_random_exponential(0.05, max=2),
            "reraise": True,
        }

    def _start(self, connection: Connection, call: Call[Any], id: str | None = None) -> Any:
        fields, timeout = vars(call.request), call.timeout or self._timeout
        message: Any = self._message(call.method, fields)
        if call.upload:
            model = METHODS[call.method].request
            message = chain([message], (encode(model, {"document": piece}) for piece in call.upload()))
        timeout = None if timeout == math.inf else timeout
        return connection.stubs[call.method](message, timeout=timeout, metadata=connection.sent(id))

    def _stream(self, connection: Connection, bulk: Bulk, id: str | None, done: int) -> Any:
        """The rows after the `done` that have been acknowledged."""
        batches = list(Bulk(bulk.method, bulk.requests[done:]).batches())
        messages = iter([self._message(bulk.method, {"requests": batch}) for batch in batches])
        timeout = self._timeout and self._timeout * max(len(batches), 1)
        return connection.stubs[bulk.method](
            messages, timeout=timeout, metadata=[*connection.sent(id), (FIRST_ROW, str(done))]
        )

    def _call_id(self) -> str | None:
        """Lets the service know a repeated write, and answer it as it did the first time."""
        return secrets.token_hex(12) if self._patience else None

    def _message(self, method: str, fields: dict[str, Any]) -> Message:
        request = METHODS[method].request
        if self.project is None and METHODS[method].needs_project:
            raise InvalidArgument('This call needs a project; make the client like doxa.Client("acme").')
        named = {"project": self.project} if "project" in request.DESCRIPTOR.fields_by_name else {}
        return encode(request, fields | named)


def written_in(reply: Message) -> list[Written]:
    return [Written.model_validate(row) for row in decode(reply).get("written", ())]
