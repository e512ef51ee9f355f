"""Neo4j's jars: the makers' own, fetched by the list in `jars.txt`."""

from importlib.resources import files
from pathlib import Path

from doxa.local.downloads import Download, fetch
from doxa.settings import Settings

NEO4J_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"


def install(settings: Settings) -> Path:
    """Their folder, with every jar checked against its checksum."""
    folder = settings.cache / f"neo4j-{NEO4J_VERSION}"
    fetch(f"Neo4j {NEO4J_VERSION}", pinned(), folder, _repository)
    return folder


def pinned() -> list[Download]:
    lines = files(__package__).joinpath("jars.txt").read_text().splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [Download(sha256, int(size), path) for sha256, size, path in rows]


def _repository() -> str:
    """Maven Central, or the mirror that jgo's settings name in its place."""
    from jgo.config import GlobalSettings
    from jgo.constants import MAVEN_CENTRAL_URL

    return GlobalSettings.load().repositories.get("central", MAVEN_CENTRAL_URL)
