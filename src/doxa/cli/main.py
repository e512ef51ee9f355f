"""The `doxa` command."""

import sys
from importlib import import_module

import click
from pydantic import ValidationError

from doxa.cli import verbs
from doxa.model.errors import DoxaError

_COMMANDS = {  # those that are no verbs of the client, by module and function
    **{name: ("stack", name) for name in ("up", "down", "status", "serve")},
    **{name: ("agents", name) for name in ("connect", "mcp", "briefing")},
    **{
        name: ("operations", name) for name in ("backup", "restore", "export", "reindex", "compact", "doctor")
    },
    **{name: ("views", name) for name in ("graph", "report", "browser")},
    **{name: ("inquiry", name) for name in ("inquire", "learn", "generations", "optimize", "resume", "plot")},
    "review": ("review", "review"),
    "import": ("importing", "import_files"),
}


class _Commands(click.Group):
    """Builds only the command that is asked for, so that a read does not load the installer."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*_COMMANDS, *verbs.COMMANDS]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            module, function = _COMMANDS[cmd_name]
            command: click.Command = getattr(import_module(f"doxa.cli.{module}"), function)
            return command
        name = cmd_name.replace("_", "-")
        return verbs.command(name) if name in verbs.COMMANDS else None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="doxa")
def doxa() -> None:
    """A knowledge service for AI agents. Start it with `doxa up`."""


def main() -> None:
    try:
        doxa()
    except DoxaError as error:
        sys.exit(f"error: {error}")
    except ValidationError as error:
        problem = error.errors()[0]
        sys.exit(f"error: {error.title} {'.'.join(map(str, problem['loc']))}: {problem['msg']}")
    except OSError as error:
        sys.exit(f"error: {error}")
