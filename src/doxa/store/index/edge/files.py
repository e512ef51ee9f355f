"""Copies a shard that is in service.

Edge writes a change to its WAL and its open segments at once. A sealed segment only loses points, and
only on a flush, which a shard in service never does. So writes need to wait for the first part alone.
"""

import errno
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from doxa.store.index.edge import counts

# Written once and never changed, and most of a shard's bytes. Links to them also share the page cache.
_IMMUTABLE = {"matrix.dat", "quantized.data", "links_compressed.bin", "inverted_index.dat", counts.FILE}
_BLOCK = 1 << 20


def copy_changing(source: Path, target: Path) -> None:
    """Copy all but the sealed segments. No write may run meanwhile."""

    def sealed(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent).name == "segments" and _is_sealed(Path(parent, name))]

    shutil.copytree(source, target, ignore=sealed, copy_function=_copy, dirs_exist_ok=True)


def copy_sealed(source: Path, target: Path) -> None:
    """Complete the copy. Writes may run."""
    for segment in (source / "segments").iterdir():
        if _is_sealed(segment):
            shutil.copytree(segment, target / "segments" / segment.name, copy_function=_copy)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_tree(root: Path) -> None:
    for path in root.rglob("*"):
        sync(path)


def warm(shard_dir: Path) -> None:
    """Read a shard into the page cache. Closing evicts it, and loading would fetch it holding the GIL."""
    for path in shard_dir.rglob("*"):
        if path.is_file():
            for _ in _blocks(path):
                pass


def _is_sealed(segment: Path) -> bool:
    vectors = json.loads((segment / "segment.json").read_bytes())["config"]["vector_data"]
    return all(vector["index"]["type"] == "hnsw" for vector in vectors.values())


def _copy(source: str, target: str) -> None:
    if Path(source).name in _IMMUTABLE:
        try:
            return os.link(source, target)
        except OSError:
            pass  # this file system has no hard links
    return _copy_sparse(Path(source), Path(target))


def _copy_sparse(source: Path, target: Path) -> None:
    """Edge's files are mostly holes, hundreds of megabytes of them, which `shutil` would fill in."""
    with target.open("wb") as file:
        file.truncate(source.stat().st_size)
        for start, block in _blocks(source):
            if block != bytes(len(block)):
                file.seek(start)
                file.write(block)


def _blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """A file's content by offset, without its holes."""
    with path.open("rb", buffering=0) as file:
        while True:
            try:
                start = file.seek(file.tell(), os.SEEK_DATA)
            except OSError as error:
                if error.errno == errno.ENXIO:  # no data is left
                    return
                raise
            yield start, file.read(_BLOCK)
