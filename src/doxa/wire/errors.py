"""Doxa's errors as gRPC statuses, and back."""

import grpc

from doxa.model import errors
from doxa.model.errors import DoxaError

_BY_CODE = {
    error.code: error
    for error in vars(errors).values()
    if isinstance(error, type) and issubclass(error, DoxaError)
}


def status_of(error: DoxaError) -> grpc.StatusCode:
    return grpc.StatusCode[error.code]


def error_from(code: grpc.StatusCode, details: str) -> DoxaError:
    return _BY_CODE.get(code.name, DoxaError)(details or code.name)
