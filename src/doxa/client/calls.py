"""A call as data, so that the sync and async clients share all but the waiting."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

from doxa.model import limits
from doxa.model.errors import InvalidArgument
from doxa.model.gates import Request
from doxa.model.inquiry import Progress, Run
from doxa.settings import private_file

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Reply = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call(Generic[T]):
    method: str
    request: Request
    read: Callable[[Reply], T]
    timeout: float | None = None  # in place of the client's; infinity waits for ever
    upload: Callable[[], Iterable[bytes]] | None = None


@dataclass(frozen=True, slots=True)
class Watched:
    """A run, whose news comes until it stops."""

    call: Call[Progress]
    progress: Callable[[Progress], object] | None

    def take(self, reply: Reply) -> Run | None:
        news = self.call.read(reply)
        if self.progress:
            self.progress(news)
        return news.run


@dataclass(frozen=True, slots=True)
class Download:
    call: Call[bytes]
    path: Path


def saving(path: Path) -> AbstractContextManager[IO[bytes]]:
    """The file appears only once it is whole."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidArgument(f"Cannot write {path}; name a file in a folder that exists.")
    return private_file(path)


@dataclass(frozen=True, slots=True)
class Pages(Generic[T]):
    """A listing: the call for its first page."""

    first: Call[tuple[list[T], str]]

    def after(self, token: str) -> Call[tuple[list[T], str]]:
        return Call(
            self.first.method, self.first.request.model_copy(update={"page_token": token}), self.first.read
        )


@dataclass(frozen=True, slots=True)
class Bulk:
    method: str
    requests: Sequence[Request]

    def batches(self) -> Iterator[list[Request]]:
        batch: list[Request] = []
        size = 0
        for request in self.requests:
            weight = len(request.model_dump_json(exclude_defaults=True).encode())
            if len(batch) == limits.BATCH or (batch and size + weight > limits.MESSAGE // 2):
                yield batch
                batch, size = [], 0
            batch.append(request)
            size += weight
        if batch:
            yield batch


def as_method(verb: Callable[..., Any], method: F) -> F:
    """Give a client's method its verb's name, help and parameters."""
    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    signature = inspect.Signature([this, *inspect.signature(verb).parameters.values()])
    method.__name__ = method.__qualname__ = verb.__name__
    method.__doc__ = verb.__doc__
    vars(method)["__signature__"] = signature
    return method
