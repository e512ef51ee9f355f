"""Backing up the store, and restoring it."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from doxa.formats import backup as layout
from doxa.model import deadline, limits
from doxa.model.admin import Restore, Restored
from doxa.model.caller import Caller
from doxa.model.errors import FailedPrecondition, NotFound, ResourceExhausted
from doxa.services.indexer import Indexer
from doxa.store import backup
from doxa.store.database import Database
from doxa.store.registry import Registry


def entries(database: Database, project: str = "") -> Iterator[layout.Entry]:
    """One project or, with none named, all of them and the tokens."""
    registry = Registry(database)
    names = [each.name for each in registry.projects() if project in ("", each.name)]
    if project and not names:
        raise NotFound(f"There is no project {project}; list them with `doxa projects`.")
    for name in names:
        for entry in backup.dump(database, name):
            deadline.remaining()
            yield entry
    for digest, token in () if project else registry.tokens().items():
        yield "token", {"digest": digest, "token": token}


def store(database: Database, found: Iterable[layout.Entry], *, beside: bool = False) -> Restored:
    """`beside` other projects, a token is kept from opening those."""
    registry, apart, stored = Registry(database), list[layout.Entry](), dict[str, bool]()

    def of_projects() -> Iterator[backup.Entry]:
        for entry in found:
            if entry[0] in ("schema", "token"):
                apart.append(entry)
            else:
                yield entry

    def finish(projects: list[str]) -> None:
        known = registry.tokens()
        for kind, value in apart:
            if kind == "schema":
                registry.migrate(again_from=value)
            elif value["digest"] not in known:  # one that is here may have been revoked since
                token = value["token"]
                if beside:
                    token = token.model_copy(update={"projects": list(filter(token.opens, projects))})
                stored[token.name] = bool(token.projects) and registry.put_token(value["digest"], token)

    revisions = backup.load(database, of_projects(), finish)
    skipped = [name for name, done in stored.items() if not done]
    return Restored(revisions=revisions, tokens=len(stored) - len(skipped), skipped_tokens=skipped)


@dataclass(frozen=True)
class Backups:
    database: Database
    indexer: Indexer
    folder: Path

    def pieces(self, caller: Caller) -> Iterator[bytes]:
        # By way of a file, so that a slow reader does not keep writers waiting.
        with self._scratch() as file:
            layout.write(file, len(Registry.migrations()), entries(self.database, caller.project))
            file.seek(0)
            while piece := file.read(limits.PIECE):
                yield piece

    def restore(self, _: Caller, upload: tuple[Restore, Iterable[bytes]]) -> Restored:
        (request, pieces), schema = upload, len(Registry.migrations())
        present = {each.name for each in Registry(self.database).projects()}
        if present and not request.beside:
            raise FailedPrecondition(
                f"This store has projects already, such as {min(present)}; restore into a new DOXA_HOME, or "
                "add --beside to keep them."
            )
        with self._scratch() as file:
            file.writelines(pieces)
            # All of it is read once before any is stored.
            names = {value["name"] for kind, value in layout.read(file, schema) if kind == "project"}
            if taken := names & present:
                raise FailedPrecondition(
                    f"The project {min(taken)} is here already; restore into a new DOXA_HOME."
                )
            restored = store(self.database, layout.read(file, schema), beside=bool(present))
        for project in restored.revisions:
            self.indexer.resume(project)
        return restored

    @contextmanager
    def _scratch(self) -> Iterator[IO[bytes]]:
        try:
            with tempfile.TemporaryFile(dir=self.folder) as file:
                yield file
        except OSError as error:
            raise ResourceExhausted(
                f"The service's home cannot hold the backup ({error.strerror}); free some space."
            ) from None
