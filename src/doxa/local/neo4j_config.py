"""What Neo4j is started with: its settings, its first password and its command line."""

import hashlib
import os
import secrets
from importlib.resources import files
from pathlib import Path
from string import Template

from doxa.local.ports import LOOPBACK, Ports
from doxa.settings import write_private

USER = "neo4j"
MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
HASH_ROUNDS = 1024

JVM_FLAGS = (
    "-Xms256m",
    "-Xmx768m",
    "-XX:+UseSerialGC",  # on a small heap it is quicker than G1, whose threads compete with the models
    # The optimising compiler doubles the cost of the start and of the first few thousand queries.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:+ExitOnOutOfMemoryError",  # a JVM that limps on cannot be told from a healthy one
    "-XX:+DisableAttachMechanism",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    # As in Neo4j's own launcher: its page cache and Netty reach into these packages.
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
)


def write(folder: Path, ports: Ports, password: str) -> None:
    template = Template(files(__package__).joinpath("neo4j.conf").read_text())
    write_private(folder / "conf" / "neo4j.conf", template.substitute(host=LOOPBACK, **ports.model_dump()))
    write_private(folder / "data" / "dbms" / "auth.ini", _first_user(password))


def command(java: Path, class_path: list[Path], folder: Path) -> list[str]:
    folders = [f"--config-dir={folder / 'conf'}", home_argument(folder)]
    classes = os.pathsep.join(map(str, class_path))
    return [str(java), *JVM_FLAGS, "-cp", classes, MAIN_CLASS, "--console-mode", *folders]


def home_argument(folder: Path) -> str:
    return f"--home-dir={folder}"


def _first_user(password: str) -> str:
    """The line that `neo4j-admin dbms set-initial-password` writes, which Neo4j reads into a new store.

    The tool would cost a second JVM, take the password as an argument, and not write in one step.
    """
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
