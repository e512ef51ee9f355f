"""The store's version, its projects, predicates and tokens: small, off the hot path, and read by neomodel."""

import io
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import tenacity
from neo4j.exceptions import Neo4jError
from neomodel import db, get_config
from neomodel.exceptions import UniqueProperty

from doxa.model.admin import Token
from doxa.model.errors import FailedPrecondition, Unavailable
from doxa.model.results import Predicate, Project
from doxa.model.time import from_micros
from doxa.settings import CYPHER
from doxa.store import cypher, schema
from doxa.store.database import Database, translated

# neomodel has one connection for the whole process.
_connection = threading.Lock()


class Registry:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def _connected(self) -> Iterator[None]:
        with _connection, translated():
            get_config().database_name = self._database.name
            db.set_connection(driver=self._database.driver)
            yield

    @staticmethod
    def migrations() -> list[str]:
        return sorted(path.stem for path in (CYPHER / "migrations").glob("*.cypher"))

    @tenacity.retry(
        # Neo4j refuses an index that another replica is making at that moment.
        retry=tenacity.retry_if_exception_type((Neo4jError, UniqueProperty, Unavailable)),
        stop=tenacity.stop_after_attempt(10),
        wait=tenacity.wait_random(0.1, 1),
        reraise=True,
    )
    def migrate(self, *, again_from: int | None = None) -> str:
        """Bring the store up to this code's version, and return its identity.

        A migration is safe to repeat, so one that is cut short, or run by two replicas at once, does no harm.
        `again_from` is the version of older data that has been put into the store.
        """
        migrations = self.migrations()
        with self._connected():
            store = schema.DoxaStore.nodes.get_or_none(name="doxa")
            version = again_from or (store.version if store else 0)
            if version > len(migrations):
                raise FailedPrecondition(
                    f"This store has schema version {version}, but this Doxa knows only up to "
                    f"{len(migrations)}; upgrade Doxa to open it."
                )
            if version < len(migrations):
                for label in schema.LABELS:
                    db.install_labels(label, stdout=io.StringIO())
            if store is None:
                (store,) = schema.DoxaStore.nodes.bulk_get_or_create(
                    {"name": "doxa", "identity": secrets.token_hex(8)}
                )
            for number, name in enumerate(migrations[version:], start=version + 1):
                for statement in cypher.statements(f"migrations/{name}"):
                    db.cypher_query(statement)
                store.version = number
                store.save()
            return str(store.identity)

    def projects(self) -> list[Project]:
        with self._connected():
            nodes = schema.Project.nodes.filter(revision__gt=0).order_by("name").all()
        return [
            Project(name=node.name, revision=node.revision, changed_at=from_micros(node.at)) for node in nodes
        ]

    def tokens(self, **wanted: str) -> dict[str, Token]:
        """By the digests of their secrets."""
        with self._connected():
            nodes = schema.Token.nodes.filter(**wanted).order_by("name").all()
        return {node.digest: Token.model_validate_json(node.json) for node in nodes}

    def token(self, digest: str) -> Token | None:
        """Any caller can ask for this, so it does not wait for neomodel's connection."""
        found = self._database.one(cypher.query("registry/token"), {"digest": digest})
        return Token.model_validate_json(found[0]) if found else None

    def put_token(self, digest: str, token: Token) -> bool:
        """Says whether it was stored, which it is not if another has its name."""
        with self._connected():
            node = schema.Token.nodes.get_or_none(digest=digest) or schema.Token(
                name=token.name, digest=digest
            )
            node.json = token.model_dump_json(exclude={"secret"})
            try:
                node.save()
            except UniqueProperty:
                return False
        return True

    def predicates(self, project: str) -> list[Predicate]:
        with self._connected():
            nodes = schema.Predicate.nodes.filter(project=project).order_by("name").all()
        known = ({name: value for name, value in node.__properties__.items() if value} for node in nodes)
        return [Predicate.model_validate(each) for each in known if "alias_of" not in each]
