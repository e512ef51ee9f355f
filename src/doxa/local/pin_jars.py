"""Rewrites `jars.txt` after a change of version in `jars.py`: `python -m doxa.local.pin_jars`."""

import hashlib
from pathlib import Path

import jgo

from doxa.local.jars import BROWSER_VERSION, NEO4J_VERSION

ROOTS = (
    f"org.neo4j:neo4j:{NEO4J_VERSION}",
    f"org.neo4j.app:neo4j-server:{NEO4J_VERSION}",
    f"org.neo4j.client:neo4j-browser:{BROWSER_VERSION}",
)


def main() -> None:
    rows = {}
    for jar in jgo.resolve("+".join(ROOTS)):
        content = jar.resolve().read_bytes()
        path = "/".join([*jar.groupId.split("."), jar.artifactId, jar.version, jar.filename])
        rows[path] = f"{hashlib.sha256(content).hexdigest()} {len(content)} {path}\n"
    header = "# SHA-256, bytes, path in a Maven repository. Made by `python -m doxa.local.pin_jars`.\n"
    Path(__file__).with_name("jars.txt").write_text(header + "".join(rows[path] for path in sorted(rows)))


if __name__ == "__main__":
    main()
