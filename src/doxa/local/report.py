"""What runs in a home. It never holds a secret."""

from pathlib import Path

from pydantic import BaseModel

from doxa.local import neo4j, service
from doxa.settings import Settings


class Pids(BaseModel, frozen=True):
    service: int | None
    neo4j: int | None


class Status(BaseModel, frozen=True):
    running: bool  # the service answers, and so does its Neo4j
    home: Path
    address: str | None
    browser_url: str | None
    neo4j_uri: str | None
    pids: Pids


def status(settings: Settings) -> Status:
    """Look, without changing anything or waiting for a start in progress."""
    server, graph = service.find(settings), neo4j.find(settings)
    uri = server.neo4j_uri if server else graph.uri if graph else settings.neo4j_uri
    return Status(
        running=server is not None and server.serves(),
        home=settings.home,
        address=server.address if server else None,
        browser_url=graph.browser_url if graph else None,
        neo4j_uri=_without_login(uri) if uri else None,
        pids=Pids(service=server.pid if server else None, neo4j=graph.pid if graph else None),
    )


def _without_login(uri: str) -> str:
    scheme, separator, rest = uri.rpartition("://")
    return scheme + separator + rest.rpartition("@")[2]
