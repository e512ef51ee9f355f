"""How each argument of the client's verbs is written on the command line."""

from typing import Any

import click

from doxa.model.enums import Arc, Author, Effort, Kind, Status, Tier


def _scope(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str] | None:
    scope = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or key in scope:
            raise click.BadParameter("give each key once, as KEY=VALUE, like user_id=ana.")
        scope[key] = value
    return scope or None


def _as_of(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() and len(text) < 20 else text


def _one_of(words: Any) -> str:
    return ", ".join(words)


def _time(help: str) -> dict[str, Any]:
    return {"help": help, "metavar": "TIME"}


OPTIONS: dict[str, dict[str, Any]] = {
    "scope": {
        "help": "A pair of the scope; repeatable.",
        "multiple": True,
        "metavar": "KEY=VALUE",
        "callback": _scope,
    },
    "include_narrower": {"help": "Also show items of narrower scopes.", "is_flag": True},
    "as_of": {"help": "What was held then.", "metavar": "REVISION|TIME", "callback": _as_of},
    "valid_at": _time("What was true then."),
    "key": {"help": "Makes the write safe to repeat."},
    "speaker": {"help": "Who said it."},
    "at": _time("When it was said; now by default."),
    "session": {"help": "The conversation that it belongs to."},
    "source": {"help": "Where it comes from."},
    "tags": {"help": "A tag; repeatable.", "multiple": True},
    "subject": {"help": "The triple's subject."},
    "predicate": {"help": "The triple's predicate."},
    "object": {"help": "The triple's object."},
    "negated": {"help": "The triple does not hold.", "is_flag": True},
    "exclusive": {"help": "Whether the predicate takes one value at a time.", "default": None},
    "extract": {
        "help": "Whether to draw claims from it; by default yes, but not an assistant's.",
        "default": None,
    },
    "max_tokens": {"help": "The budget; 800 by default.", "type": int},
    "tier": {"help": f"How far the source is trusted: {_one_of(Tier)}."},
    "confidence": {"help": "From 0 to 1.", "type": float},
    "valid_from": _time("When it began to hold."),
    "valid_to": _time("When it stopped holding."),
    "evidence": {"help": "A turn's id (claim) or a note (assert-at); repeatable.", "multiple": True},
    "depends_on": {
        "help": "A path or id that it rests on; repeatable.",
        "multiple": True,
        "metavar": "PATH|ID",
    },
    "arc": {"help": f"How it is known, strongest first: {_one_of(Arc)}."},
    "author": {"help": f"One of {_one_of(Author)}."},
    "falsifiable_if": {"help": "What would prove it wrong; required for LOCAL."},
    "reason": {"help": "Why it is withdrawn."},
    "limit": {"help": "How many hits; 10 by default.", "type": int},
    "effort": {"help": f"One of {_one_of(Effort)}."},
    "history": {"help": "Also show what is superseded, retracted or out of date.", "is_flag": True},
    "kind": {"help": f"One of {_one_of(Kind)}; repeatable.", "multiple": True},
    "status": {"help": f"One of {_one_of(Status)}; repeatable.", "multiple": True},
    "min_confidence": {"help": "Leave out what is less sure than this.", "type": float},
    "include_closed": {"help": "Also show settled conflicts.", "is_flag": True},
    "timeout": {"help": "Seconds to wait at most.", "type": float},
    "page_size": {"help": "Rows fetched at a time.", "type": int},
}


def option(name: str) -> click.Option:
    flag = name.replace("_", "-")
    return click.Option(
        [f"--{flag}/--no-{flag}" if "default" in OPTIONS[name] else f"--{flag}"], **OPTIONS[name]
    )
