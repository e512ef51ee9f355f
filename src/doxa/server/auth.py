"""The token check. Health and reflection need no token: they show no data."""

import hmac
from collections.abc import Callable
from typing import Any

import grpc

from doxa.wire.methods import AUTHORIZATION

_OPEN = ("/grpc.health.", "/grpc.reflection.")


def _refuse(_: Any, context: grpc.ServicerContext) -> Any:
    context.abort(
        grpc.StatusCode.UNAUTHENTICATED,
        "The token is missing or wrong; set DOXA_TOKEN, or send `authorization: Bearer TOKEN`.",
    )


class TokenCheck(grpc.ServerInterceptor):
    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()
        # As a stream, it refuses a call of any shape before reading a message.
        self._refusal: Any = grpc.stream_stream_rpc_method_handler(_refuse)

    def intercept_service(self, continuation: Callable[..., Any], handler_call_details: Any) -> Any:
        given = dict(handler_call_details.invocation_metadata).get(AUTHORIZATION, "")
        if handler_call_details.method.startswith(_OPEN) or hmac.compare_digest(
            given.encode(), self._expected
        ):
            return continuation(handler_call_details)
        return self._refusal
