"""Runs Doxa's own modules as children that follow a `Settings` object."""

import json
import os
import sys
from pathlib import Path

from pydantic import SecretStr

from doxa.settings import Settings

PREFIX = "DOXA_"


def command(module: str) -> list[str]:
    # -P: a file in the working directory must not stand in for a module.
    return [sys.executable, "-P", "-m", module]


def environment(settings: Settings) -> dict[str, str]:
    """This process's variables, with `settings` in place of those that settings are read from."""
    names = {f"{PREFIX}{name}".upper(): value for name, value in settings}
    variables = {name: value for name, value in os.environ.items() if name.upper() not in names}
    return variables | {name: _text(value) for name, value in names.items() if value is not None}


def _text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    if isinstance(value, tuple):
        return json.dumps(value)
    return str(value.absolute() if isinstance(value, Path) else value)  # the child may run in another folder
