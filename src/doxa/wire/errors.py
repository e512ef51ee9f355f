"""Doxa's errors as gRPC statuses, and back."""

from typing import Any, NoReturn

import grpc

from doxa.model import errors
from doxa.model.errors import Busy, DoxaError

_BUSY = ("doxa-busy", "1")  # trailing metadata

_BY_CODE = {
    error.code: error
    for error in vars(errors).values()
    if isinstance(error, type) and issubclass(error, DoxaError) and "code" in vars(error)
}


def refuse(context: grpc.ServicerContext, error: DoxaError) -> NoReturn:
    if isinstance(error, Busy):
        context.set_trailing_metadata((_BUSY,))
    context.abort(grpc.StatusCode[error.code], str(error)[:1_000])


def error_from(failure: Any) -> DoxaError:
    code = failure.code().name
    busy = _BUSY in map(tuple, failure.trailing_metadata() or ())
    return (Busy if busy else _BY_CODE.get(code, DoxaError))(failure.details() or code)
