"""Neo4j's two loopback ports. They are remembered, so that the service and bookmarks keep working."""

import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from doxa.settings import write_private

LOOPBACK = "127.0.0.1"


class Ports(BaseModel, frozen=True):
    bolt: int = 0
    http: int = 0

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / "ports.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()

    @classmethod
    def choose(cls, folder: Path) -> Self:
        """The remembered ports where they are still free, and other free ones where they are not."""
        last = cls.read(folder)
        with ExitStack() as held:  # both at once, so that they differ
            bolt, http = (held.enter_context(_bind(port)).getsockname()[1] for port in (last.bolt, last.http))
        ports = cls(bolt=bolt, http=http)
        write_private(folder / "ports.json", ports.model_dump_json())
        return ports


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((LOOPBACK, port)) == 0


def _bind(preferred: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, preferred))
    except (OSError, OverflowError):
        return socket.create_server((LOOPBACK, 0))
