"""The connection to Neo4j, with its failures as Doxa's errors."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any

import neo4j
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    ConstraintError,
    DatabaseError,
    DriverError,
    Neo4jError,
    TransientError,
)

from doxa.model import deadline
from doxa.model.errors import DeadlineExceeded, DoxaError, FailedPrecondition, InvalidArgument, Unavailable
from doxa.settings import Settings
from doxa.store import cypher

Row = dict[str, Any]

_STORAGE = (".Transaction.", ".General.")  # the kinds of its own failure that a full disk causes


class Database:
    def __init__(self, settings: Settings) -> None:
        if settings.neo4j_uri is None:
            raise InvalidArgument(
                "DOXA_NEO4J_URI is not set; set it, or use `doxa up` for the embedded Neo4j."
            )
        password = settings.neo4j_password
        self.name = settings.neo4j_database
        # In a cluster, a new leader must have caught up with all that this process has seen.
        routed = settings.neo4j_uri.startswith("neo4j")
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if routed else None
        try:
            self.driver = neo4j.GraphDatabase.driver(
                settings.neo4j_uri,
                auth=(settings.neo4j_user, password.get_secret_value()) if password else None,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=5,
                connection_acquisition_timeout=10,  # also bounds the wait for a server that never greets
                max_connection_pool_size=256,
                liveness_check_timeout=2,  # a connection that sat idle may have outlived its server
            )
        except (ConfigurationError, ValueError) as error:
            raise InvalidArgument(
                f"DOXA_NEO4J_URI is not usable ({error}); write it like bolt://host:7687."
            ) from None

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        # Every session may write, so in a cluster it goes to the leader and sees every acknowledged write.
        with (
            translated(),
            self.driver.session(database=self.name, bookmark_manager=self._bookmarks) as session,
        ):
            yield session

    def one(self, text: str, parameters: Row) -> neo4j.Record | None:
        """Run a query in a transaction of its own."""
        try:
            return self._one(text, parameters)
        except Neo4jError as error:
            if "EntityNotFound" not in (error.code or ""):
                raise
        return self._one(text, parameters)  # an erasure deleted a node from under it

    def _one(self, text: str, parameters: Row) -> neo4j.Record | None:
        with self.session() as session:
            records = list(session.run(neo4j.Query(text, timeout=timeout()), cypher.packed(parameters)))
        return records[0] if records else None

    def warm_up(self, stopping: Event) -> None:
        """Have Neo4j plan the usual queries now: the first run of one would otherwise wait up to seconds."""
        with suppress(DoxaError):
            for text in cypher.as_run(rare=False).values():
                if not stopping.is_set():
                    self.one(f"EXPLAIN {text}", {})

    def close(self) -> None:
        self.driver.close()


def timeout() -> float | None:
    left = deadline.remaining()
    return None if left is None else max(left, 0.001)


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except AuthError:
        raise FailedPrecondition(
            "Neo4j refused the login; check DOXA_NEO4J_USER and DOXA_NEO4J_PASSWORD."
        ) from None
    except ConstraintError as error:
        raise Unavailable("A new id was already taken and nothing was stored; repeat the call.") from error
    except (DriverError, TransientError, OSError) as error:
        raise Unavailable(
            f"Neo4j cannot be reached ({type(error).__name__}); run `doxa up`, then try again."
        ) from error
    except Neo4jError as error:
        if isinstance(error, DatabaseError) and any(part in (error.code or "") for part in _STORAGE):
            raise Unavailable(
                f"Neo4j could not store it ({error.code}); check its disk and its log."
            ) from error
        if "TimedOut" in (error.code or "") or "LockClientStopped" in (error.code or ""):
            raise DeadlineExceeded("The call ran out of time in Neo4j; give it a longer timeout.") from error
        if "DatabaseNotFound" in (error.code or ""):
            raise FailedPrecondition("Neo4j has no such database; check DOXA_NEO4J_DATABASE.") from None
        raise
