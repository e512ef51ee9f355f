"""Every error that Doxa raises on purpose. A message names the cause and the fix."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from doxa.model.results import Written


class DoxaError(Exception):
    """The root of the tree. `code` is the name of the gRPC status that carries it."""

    code = "INTERNAL"
    place: int | None = None  # inside the service: which write of a batch was refused
    written: Sequence["Written"] = ()  # from a bulk call: the writes that were stored before it failed


class InvalidArgument(DoxaError):
    """The request is wrong whatever the project holds, or reuses a key. Nothing was changed."""

    code = "INVALID_ARGUMENT"


class NotFound(DoxaError):
    """No such item is visible in this project, in this scope, at this moment."""

    code = "NOT_FOUND"


class FailedPrecondition(DoxaError):
    """The request is well formed, but the present state does not allow it."""

    code = "FAILED_PRECONDITION"


class PermissionDenied(DoxaError):
    """The token does not allow this call."""

    code = "PERMISSION_DENIED"


class Unauthenticated(PermissionDenied):
    """The token is missing or unknown."""

    code = "UNAUTHENTICATED"


class ResourceExhausted(DoxaError):
    """A message is too large, or the service has no room for the call."""

    code = "RESOURCE_EXHAUSTED"


class Busy(ResourceExhausted):
    """A refusal that will pass. Nothing was changed, so any call is safe to repeat."""


class Unavailable(DoxaError):
    """The service or one of its stores cannot be reached. A write with a `key` is safe to repeat."""

    code = "UNAVAILABLE"


class DeadlineExceeded(DoxaError):
    """The call ran out of time. A write may have been stored; one with a `key` is safe to repeat."""

    code = "DEADLINE_EXCEEDED"
