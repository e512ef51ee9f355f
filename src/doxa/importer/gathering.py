"""Stores files of any text format as documents for an inquiry, and draws no claims from them."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from doxa.client.blocking import Client
from doxa.importer import walking
from doxa.model import limits
from doxa.model.errors import InvalidArgument
from doxa.model.inquiry import OWN_COPY
from doxa.model.scope import Scope

_PART = 200_000  # characters, or a little more, to the end of a line


@dataclass
class Gathered:
    documents: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # each file, and why


def gather(
    kb: Client,
    paths: Iterable[str | os.PathLike[str]],
    *,
    scope: Scope | None = None,
    progress: Callable[[Path], object] | None = None,
) -> Gathered:
    """Folders are read to any depth. A large file becomes several documents."""
    found, roots = Gathered(), [Path(os.path.realpath(each)) for each in paths]
    for root in (each for each in roots if not each.exists()):
        raise InvalidArgument(f"{root} does not exist; check the path.")
    files = [each for root in roots for each in walking.walk(root)]
    if sum(skip is None for _, skip in files) > limits.SOURCES:
        raise InvalidArgument(f"There are over {limits.SOURCES:,} files; name fewer, or join them.")
    for path, skip in files:
        if progress:
            progress(path)
        try:
            if reason := skip.reason if skip else _unfit(path):
                found.skipped[str(path)] = reason
            else:
                found.documents += (
                    _store(kb, path, number, text, scope) for number, text in enumerate(_parts(path), 1)
                )
        except OSError as error:
            found.skipped[str(path)] = walking.unopened(error).reason
        except InvalidArgument as error:
            found.skipped[str(path)] = str(error)
    return found


def _unfit(path: Path) -> str | None:
    """It is read through first, so that none of it is stored if any cannot be."""
    try:
        held = {"\0" in text for text in _parts(path)}
    except UnicodeDecodeError:
        held = {True}
    return "It is not text in UTF-8; save it as that." if True in held else None if held else "It is empty."


def _parts(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as file:
        while text := file.read(_PART) + file.readline(_PART):
            if text.strip():
                yield text


def _store(kb: Client, path: Path, number: int, text: str, scope: Scope | None) -> str:
    digest = hashlib.sha256(text.rstrip().encode()).hexdigest()
    for imported in kb.items(kind="document", status="active", origin=str(path), scope=scope):
        if imported.content_hash == digest:
            return imported.id
    origin = f"{OWN_COPY}{path}{f' (part {number})' * (number > 1)}"
    return kb.ingest(text, origin=origin, title=path.name[: limits.NAME], extract=False, scope=scope).id
