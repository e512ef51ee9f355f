"""Turns a route into a gRPC handler: check the token and the request, delegate, translate the error."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import grpc
from google.protobuf.message import Message

from doxa.model import deadline, limits
from doxa.model.admin import Token
from doxa.model.caller import Caller, authenticated
from doxa.model.errors import DoxaError, InvalidArgument
from doxa.model.gates import check_project, parse, whole_number
from doxa.model.requests import Read, Write
from doxa.server import access
from doxa.server.auth import TokenCheck
from doxa.server.routes import Route
from doxa.server.telemetry import Telemetry
from doxa.server.throttle import Throttle
from doxa.wire.convert import encode
from doxa.wire.errors import refuse
from doxa.wire.methods import AGENT, CALL_ID, FIRST_ROW, Method
from doxa.wire.unpacking import unpack

log = logging.getLogger(__name__)

_WAITING = ("Settle", "RunPass", "Reconcile")  # these spend their time waiting in turn


@dataclass(frozen=True)
class Door:
    """What every call passes through."""

    tokens: TokenCheck
    throttle: Throttle
    telemetry: Telemetry
    notice: Callable[[], None]


@dataclass(frozen=True)
class Handler:
    door: Door
    method: Method
    route: Route

    def for_grpc(self) -> "grpc.RpcMethodHandler[Any, Any]":
        """Every request is taken as a stream, so that none is read before its token has been checked."""
        method, packed = self.method, self.method.response.SerializeToString
        if method.following or method.streaming:
            behaviour = self._follow if method.following else self._stream
            return grpc.stream_stream_rpc_method_handler(behaviour, None, packed)
        return grpc.stream_unary_rpc_method_handler(
            self._upload if method.uploading else self._unary, None, packed
        )

    @property
    def _lane(self) -> str:
        return (
            "wait"
            if self.method.name in _WAITING
            else "read"
            if issubclass(self.route.model, Read)
            else "write"
        )

    def _unary(self, messages: Iterator[bytes], context: grpc.ServicerContext) -> Message:
        self.door.notice()
        with self._serving(context) as (token, metadata):
            fields, size = next(self._read(token, messages), ({}, 0))
            caller, request = self._admitted(token, metadata, fields)
            with self.door.throttle.slot(caller.project, self._lane, size):
                reply = self.route.answer(caller, request)
            return encode(self.method.response, access.shown(token, reply))

    def _follow(self, messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Message]:
        with self._serving(context) as (token, metadata):
            fields, size = next(self._read(token, messages), ({}, 0))
            caller, request = self._admitted(token, metadata, fields)
            # Event streams have a limit of their own.
            slot = (
                nullcontext()
                if self.method.name == "Watch"
                else self.door.throttle.slot(caller.project, "long", size)
            )
            with slot, closing(self.route.answer(caller, request)) as replies:
                for reply in replies:
                    if not context.is_active():
                        return
                    self.door.tokens.token(metadata)  # it may have been revoked since
                    if reply:
                        yield encode(self.method.response, reply)

    def _stream(self, messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Message]:
        with self._serving(context) as (token, metadata):
            stored = whole_number(metadata.get(FIRST_ROW, "0"), f"{FIRST_ROW} is not a number; leave it out.")
            for fields, size in self._read(token, messages):
                self.door.notice()
                written = self._batch(self.door.tokens.token(metadata), metadata, fields, size, stored)
                stored += len(written)
                yield encode(self.method.response, {"written": written})

    def _upload(self, messages: Iterator[bytes], context: grpc.ServicerContext) -> Message:
        with self._serving(context) as (token, metadata):
            rest = (fields for fields, _ in self._read(token, messages))
            first = next(rest, {})
            pieces = (each.get("document", b"") for each in chain([dict(first)], rest))
            caller, request = self._admitted(token, metadata, first)
            return encode(self.method.response, self.route.answer(caller, (request, pieces)))

    def _read(self, token: Token, messages: Iterator[bytes]) -> Iterator[tuple[dict[str, Any], int]]:
        """Each message's fields, and its size."""
        while True:
            with self.door.throttle.receiving(token):
                if (raw := next(messages, None)) is None:
                    return
                fields = unpack(self.method.request, raw)
            yield fields, len(raw)

    def _batch(
        self, token: Token, metadata: Mapping[str, Any], fields: dict[str, Any], size: int, stored: int
    ) -> list[Any]:
        caller, rows = self._caller(token, metadata, fields.get("project", "")), fields.get("requests", [])
        if len(rows) > limits.BATCH:
            raise InvalidArgument(f"A message holds {len(rows)} writes; send at most {limits.BATCH} in each.")
        if any(row.pop("project", caller.project) != caller.project for row in rows):
            raise InvalidArgument("A write names another project than its message does; leave its own empty.")
        batch = [
            access.confined(token, parse(self.route.model, row, f"Row {place}: "))
            for place, row in enumerate(rows, stored)
        ]
        caller = replace(caller, call_id=caller.call_id and f"{caller.call_id}+{stored}")
        try:
            with self.door.throttle.slot(caller.project, self._lane, size):
                written: list[Any] = self.route.answer(caller, batch)["written"]
        except DoxaError as error:
            if error.place is None:
                raise
            raise type(error)(f"Row {stored + error.place}: {error}") from error
        return written

    def _admitted(
        self, token: Token, metadata: Mapping[str, Any], fields: dict[str, Any]
    ) -> tuple[Caller, Any]:
        caller = self._caller(token, metadata, fields.pop("project", ""))
        return caller, access.confined(token, parse(self.route.model, fields))

    def _caller(self, token: Token, metadata: Mapping[str, Any], project: str) -> Caller:
        if project or self.method.needs_project:
            check_project(project)
        access.check(token, self.method.name, project)
        self.door.throttle.count(token)
        agent = metadata.get(AGENT, b"").decode(errors="replace").strip()
        if len(agent) > limits.NAME:
            raise InvalidArgument(f"The agent's name is over {limits.NAME} characters; shorten it.")
        call_id = metadata.get(CALL_ID) if issubclass(self.route.model, Write) else None
        call_id = call_id and f"{token.name}/{call_id}"
        return Caller(project, agent or token.name, token.tier, call_id, bound=bool(token.scope))

    @contextmanager
    def _serving(self, context: grpc.ServicerContext) -> Iterator[tuple[Token, Mapping[str, Any]]]:
        deadline.allow(context.time_remaining())
        metadata: Any = dict(context.invocation_metadata())
        try:
            with self.door.telemetry.observing(self.method, metadata):
                token = self.door.tokens.token(metadata)
                authenticated.set(token.name)
                yield token, metadata
        except DoxaError as error:
            refuse(context, error)
        except grpc.RpcError:  # the caller hung up while it was sending
            raise
        except Exception:
            log.exception("%s failed", self.method.name)
            context.abort(
                grpc.StatusCode.INTERNAL, "Doxa failed on this call; the service's log has the details."
            )
        finally:
            deadline.allow(None)
            authenticated.set(None)
