"""Recovers from a first start that was killed while Neo4j was creating its store.

Neo4j takes a half-made store (an empty server id, no transaction log) for a damaged one, and never opens it.
"""

import shutil
from pathlib import Path

from doxa.settings import write_private


def begin(folder: Path) -> None:
    """Call before every launch. A store that was ever seen working is never touched."""
    data = folder / "data"
    # The `neo4j` database is created last and its checkpoint file last of all, before any write is accepted.
    created = any(file.stat().st_size for file in data.glob("transactions/neo4j/checkpoint.*"))
    if created:
        finish(folder)
    elif not data.exists():
        write_private(_marker(folder), "")
    elif _marker(folder).exists():
        shutil.rmtree(folder / "data.unfinished", ignore_errors=True)
        data.rename(folder / "data.unfinished")


def finish(folder: Path) -> None:
    _marker(folder).unlink(missing_ok=True)


def _marker(folder: Path) -> Path:
    return folder / "first-start"
