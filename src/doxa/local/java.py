"""Finds a Java that Neo4j supports, or installs one in the cache."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path

from doxa.local.console import console, say
from doxa.local.locks import locked
from doxa.model.errors import Unavailable
from doxa.settings import Settings

SUPPORTED = (17, 21)
FETCHED = 21


def find(settings: Settings) -> Path:
    java_home = os.environ.get("JAVA_HOME")
    for path in (java_home and shutil.which("java", path=Path(java_home, "bin")), shutil.which("java")):
        if path and version(Path(path)) in SUPPORTED:
            return Path(path).resolve()
    return _installed(settings.cache)


def version(java: Path) -> int | None:
    """The major version, or None if this is not a Java that runs."""
    try:
        run = subprocess.run([java, "-version"], capture_output=True, env=environment(), timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(rb'version "(\d+)', run.stderr)
    return int(match[1]) if match else None


def environment() -> dict[str, str]:
    """Only what Java needs: variables such as JAVA_TOOL_OPTIONS could open a port or undo the limits."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR", "TZ") if name in os.environ}
    return kept | {"LC_ALL": "C.UTF-8"}  # Java reads file names in the locale's encoding


def _installed(cache: Path) -> Path:
    prefix = cache / f"openjdk-{FETCHED}"
    java, complete = prefix / "bin" / "java", prefix / "complete"
    cache.mkdir(parents=True, exist_ok=True)
    with locked(cache / f"{prefix.name}.lock", "another download of Java"):
        if not complete.exists() or version(java) != FETCHED:
            say(f"Java 17 or 21 was not found. Installing OpenJDK {FETCHED} in {prefix}...")
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                asyncio.run(_install(prefix, cache / "conda"))
            except Exception as error:  # rattler's errors share no narrower base
                raise Unavailable(
                    f"Could not install OpenJDK {FETCHED} from conda-forge: {error}. "
                    "Check the network and try again, or install Java 17 or 21 and set JAVA_HOME."
                ) from error
            complete.touch()
            shutil.rmtree(cache / "conda")  # the packages are hundreds of megabytes, and not needed again
    return java.resolve()


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"openjdk {FETCHED}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", show_progress=console.is_terminal
    )
