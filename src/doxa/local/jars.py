"""Neo4j's jars: the makers' own, fetched by the list in `jars.txt`."""

import shutil
from importlib.resources import files
from pathlib import Path

from doxa.local.downloads import Download, fetch
from doxa.local.locks import locked
from doxa.settings import Settings

NEO4J_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"


def install(settings: Settings) -> list[Path]:
    """Neo4j's class path, with every jar checked against its checksum."""
    folder = settings.cache / f"neo4j-{NEO4J_VERSION}"
    fetch(f"Neo4j {NEO4J_VERSION}", pinned(), folder, _repository)
    if str(folder.resolve()).isascii():
        return [folder / "*"]
    # Neo4j's web server finds nothing inside a jar whose path has other letters, as under /home/josé.
    return [_unpacked(folder / f"neo4j-browser-{BROWSER_VERSION}.jar", settings.cache), folder / "*"]


def pinned() -> list[Download]:
    lines = files(__package__).joinpath("jars.txt").read_text().splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [Download(sha256, int(size), path) for sha256, size, path in rows]


def _unpacked(jar: Path, cache: Path) -> Path:
    folder, partial = cache / jar.stem, cache / f"{jar.stem}.partial"
    with locked(cache / f"{jar.stem}.lock", "another start to unpack Neo4j Browser"):
        if not folder.exists():
            shutil.unpack_archive(jar, partial, "zip")
            partial.rename(folder)
    return folder


def _repository() -> str:
    """Maven Central, or the mirror that jgo's settings name in its place."""
    from jgo.config import GlobalSettings
    from jgo.constants import MAVEN_CENTRAL_URL

    return GlobalSettings.load().repositories.get("central", MAVEN_CENTRAL_URL)
