"""Loads the queries in `cypher/`. A line `// @include area/_name` stands for that file's text."""

import re
from functools import cache
from typing import Any

from doxa.settings import CYPHER

_INCLUDE = re.compile(r"^ *// @include (\S+)$", re.MULTILINE)
_COMMENT = re.compile(r"^ *//.*\n", re.MULTILINE)
_PARAMETER = re.compile(r"\$(?=[a-z])")
_UPDATE = re.compile(r"^ *(SET|DELETE|DETACH) ", re.MULTILINE)
_AREAS = ("log", "write", "index", "claims", "items", "stage", "cascade", "conflicts", "scopes", "queue")
_RARE_AREAS = (
    "events",
    "reports",
    "archive",
    "documents",
    "registry",
    "wisdom",
    "reasoning",
    "heat",
    "records",
    "checkpoints",
    "erasure",
    "check",
    "backup",
    "review",
    "inquiry",
)


def _source(name: str) -> str:
    text = (CYPHER / f"{name}.cypher").read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda line: _source(line[1]), text)


def _ready(text: str) -> str:
    return _PARAMETER.sub("$all.", _COMMENT.sub("", text))


def packed(parameters: dict[str, Any]) -> dict[str, Any]:
    """Neo4j plans a query anew for each mix of its parameters' types and sizes; as one map they have one."""
    return {"all": parameters}


@cache
def query(name: str) -> str:
    return _ready(_source(name))


@cache
def read_query(name: str) -> str:
    return _ready(_source("log/read").replace("// @query", _source(name)))


def as_run(*, rare: bool = True) -> dict[str, str]:
    """Every query by name, as the service runs it. The ones that every call needs come first."""
    areas = _AREAS + _RARE_AREAS if rare else _AREAS
    files = (path for area in areas for path in sorted((CYPHER / area).glob("[!_]*.cypher")))
    names = [name for name in (f"{path.parent.name}/{path.stem}" for path in files) if name != "log/read"]
    return {name: query(name) if _UPDATE.search(query(name)) else read_query(name) for name in names}


def statements(name: str) -> list[str]:
    return [statement.strip() for statement in query(name).split(";\n") if statement.strip()]
