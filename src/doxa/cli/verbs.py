"""The client's verbs as commands, with the same arguments."""

import inspect
import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

import click
from pydantic import BaseModel

from doxa.cli.options import option
from doxa.client import verbs
from doxa.client.blocking import Client
from doxa.model.errors import InvalidArgument
from doxa.model.gates import Request, parse
from doxa.model.requests import Claim, Remember

COMMANDS = (
    *("remember", "claim", "assert-at", "retract", "remember-many", "claim-many"),
    *("recall", "context", "get", "why", "resolve", "items", "conflicts", "settle", "predicates", "projects"),
)
_PLAIN = {"settle": "revision", "context": "text"}  # what to call a result that is not a model


def command(name: str) -> click.Command:
    verb = getattr(verbs, name.replace("-", "_"))
    parameters: list[click.Parameter] = []
    help = verb.__doc__
    for each in inspect.signature(verb).parameters.values():
        if each.name == "rows":
            parameters.append(click.Argument(["rows"], type=click.File("rb"), metavar="FILE"))
            help += " FILE is JSON Lines, a row on each line; - is standard input."
        elif each.kind == each.KEYWORD_ONLY:
            parameters.append(option(each.name))
        else:
            parameters.append(click.Argument([each.name], required=each.default is each.empty))
    if name != "projects":
        shared = {"envvar": "DOXA_PROJECT", "show_envvar": True, "required": True}
        parameters.append(click.Option(["--project", "-p"], help="The project's name.", **shared))  # type: ignore[arg-type]
    parameters.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
    return click.Command(name, params=parameters, help=help, callback=partial(_run, verb.__name__))


def _run(verb: str, as_json: bool, project: str | None = None, **arguments: Any) -> None:
    if "rows" in arguments:
        arguments["rows"] = _rows(arguments["rows"], Claim if verb == "claim_many" else Remember)
    with Client(project) as client:
        result = getattr(client, verb)(**arguments)
        if as_json:
            _print_json({_PLAIN[verb]: result} if verb in _PLAIN else result)
        else:
            from doxa.cli import tables  # rich is slow to import, and JSON does without

            tables.show(verb, result)


def _rows(file: BinaryIO, model: type[Request]) -> Iterator[Any]:
    """Checked here as well, so that an error names the file's line."""
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise InvalidArgument(f"Line {number} is not UTF-8; save the file in that encoding.") from None
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InvalidArgument(
                f'Line {number} is not JSON like {{"text": "..."}}; write one object on each line.'
            )
        parse(model, row, f"Line {number}: ")
        yield row


def _print_json(result: BaseModel | dict[str, Any] | Iterable[BaseModel]) -> None:
    """As UTF-8 whatever the locale, and a row at a time, so that a long listing is never held whole."""
    out = sys.stdout.buffer
    if isinstance(result, BaseModel):
        out.write(result.model_dump_json().encode())
    elif isinstance(result, dict):
        out.write(json.dumps(result).encode())
    else:
        out.write(b"[")
        for place, row in enumerate(result):
            out.write((b",\n" if place else b"") + row.model_dump_json().encode())
        out.write(b"]")
    out.write(b"\n")
    out.flush()
