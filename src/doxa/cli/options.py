"""How each argument of the client's verbs is written on the command line."""

import json
from inspect import Parameter
from typing import Any

import click

from doxa.model.enums import (
    AnchorStatus,
    Arc,
    Author,
    Cardinality,
    CheckpointMode,
    CommitmentKind,
    DecayClass,
    Duty,
    Effort,
    Kind,
    Layer,
    MemoryClass,
    ObjectType,
    Profile,
    Ranking,
    Reversibility,
    Role,
    Status,
    Tier,
)
from doxa.model.gates import is_whole


def _scope(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> object:
    """A key that comes again begins another scope."""
    scopes: list[dict[str, str]] = [{}]
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter("write it as KEY=VALUE, like user_id=ana.")
        if key in scopes[-1]:
            scopes.append({})
        scopes[-1][key] = value
    return scopes if len(scopes) > 1 else scopes[0] or None


def _variants(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> list[dict[str, str]]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter('write each as NAME=CONTENT, like cache="The cache is cold".')
    return [dict(zip(("name", "content"), pair.split("=", 1), strict=True)) for pair in pairs]


def _as_of(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    return int(text) if text and is_whole(text) else text


def _object(_: click.Context, __: click.Parameter, text: str | None) -> object:
    try:
        return text and json.loads(text)
    except (ValueError, RecursionError):
        raise click.BadParameter('write it as JSON, like {"name": 1}.') from None


def _steps(context: click.Context, option: click.Parameter, steps: tuple[str, ...]) -> list[object]:
    return [_object(context, option, step) if step.startswith("{") else step for step in steps]


def _flag(help: str) -> dict[str, Any]:
    return {"help": help, "is_flag": True}


def _one_of(words: Any) -> str:
    return ", ".join(words)


def _time(help: str) -> dict[str, Any]:
    return {"help": help, "metavar": "TIME"}


def _many(help: str) -> dict[str, Any]:
    return {"help": f"{help}; repeatable.", "multiple": True}


def _switch(help: str) -> dict[str, Any]:
    return {"help": help, "default": None}


OPTIONS: dict[str, dict[str, Any]] = {
    "scope": {
        "help": "A pair of the scope; repeatable. In a read, a repeated key begins another scope.",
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
    "session": {"help": "The conversation that it belongs to, or whose reasoning to see."},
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
    "evidence": {"help": "A note that bears it out or, for a claim, a turn's id."},
    "depends_on": {
        "help": "A path or id that it rests on; repeatable.",
        "multiple": True,
        "metavar": "PATH|ID",
    },
    "arc": {"help": f"How it is known, strongest first: {_one_of(Arc)}."},
    "author": {"help": f"One of {_one_of(Author)}."},
    "falsifiable_if": {"help": "What would prove it wrong; required for LOCAL."},
    "reason": {"help": "Why."},
    "limit": {"help": "How many hits; 10 by default.", "type": int},
    "effort": {"help": f"One of {_one_of(Effort)}."},
    "history": {"help": "Also show what is superseded, retracted or out of date.", "is_flag": True},
    "kind": {"help": f"One of {_one_of(Kind)}; repeatable.", "multiple": True},
    "status": {"help": f"One of {_one_of(Status)}; repeatable.", "multiple": True},
    "min_confidence": {"help": "Leave out what is less sure than this.", "type": float},
    "include_closed": {"help": "Also show settled conflicts.", "is_flag": True},
    "timeout": {"help": "Seconds to wait at most.", "type": float},
    "page_size": {"help": "Rows fetched at a time.", "type": int},
    "dry_run": {"help": "Show what would happen, and store nothing.", "is_flag": True},
    "path": {"help": "The topic path; by default, that of the sides."},
    "note": {"help": "Kept with the conflict. When deferring, say when to return to it."},
    "steelman_summary": {"help": "For challenge: the best case for the other side."},
    "experiment_protocol": {"help": "For propose_experiment: what to measure, and which outcome decides."},
    "experiment_result": {"help": "What the experiment showed."},
    "text": {"help": "For synthesize: the statement that replaces the sides."},
    "source_conflict_id": {"help": "The conflict that it comes from."},
    "evidence_for": _many("A note in its favour"),
    "evidence_against": _many("A note against it"),
    "rationale": {"help": "Why it was decided; required."},
    "alternatives_rejected": _many("An option that was turned down, at least one"),
    "second_order_effects": _many("Something that follows, at least one"),
    "assertion_ids": _many("An item that it cites"),
    "conflict_ids": _many("A conflict that it settles"),
    "supersedes": _many("A decision that it replaces"),
    "reversibility": {"help": f"One of {_one_of(Reversibility)}."},
    "name": {"help": "A name for people."},
    "profile": {"help": f"One of {_one_of(Profile)}."},
    "conflict_sensitivity": {"help": "0 to 1; at most 20 times this many warnings.", "type": float},
    "semantic_threshold": {"help": "0.5 to 0.99; the cosine from which to warn.", "type": float},
    "cross_path_detection": _switch("Whether to warn of similar assertions at other paths."),
    "exploration_budget": {"help": "1 to 10; open variant sets at one path.", "type": int},
    "ai_default_arc": {"help": "The arc of an AI's assertion that names none."},
    "red_team_threshold": {"help": "3 to 20; LOCAL assertions from which to red-team.", "type": int},
    "payload_surfacing": _switch("Whether an assertion's reply names overlapping payloads."),
    "cascade_auto_challenge": _switch("Whether the cascade marks items as challenged."),
    "exact": {"help": "Leave out the paths below it.", "is_flag": True},
    "target": {"help": "An id, or the project's name."},
    "event_type": _many("A type, such as assertion_created"),
    "actor": {"help": f"One of {_one_of(Author)}."},
    "after": _time("Only later events."),
    "before": _time("Only earlier events."),
    "summary": {"help": "Up to 500 characters; recall matches its words too."},
    "importance": {"help": "From 0 to 1.", "type": float},
    "metadata": {"help": "Stored with it, and never read.", "metavar": "JSON", "callback": _object},
    "anchor": _flag("Put its checkpoint on the public chain."),
    "decay_class": {"help": f"How fast it fades: {_one_of(DecayClass)}."},
    "pinned": _flag("It never fades."),
    "title": {"help": "A name for people."},
    "origin": {"help": "The file or URL that it was copied from."},
    "line": {"help": "Its line there.", "type": int},
    "not_binding": {"help": 'Why it does not bind, such as "proposed"; it is stored as retracted.'},
    "layer": _many(f"One of {_one_of(Layer)}"),
    "memory_class": _many(f"One of {_one_of(MemoryClass)}"),
    "min_importance": {"help": "Leave out what matters less than this.", "type": float},
    "min_decay": {"help": "Leave out memories that have faded below this.", "type": float},
    "include_contradictions": _flag("Give each hit its opponents."),
    "include_quarantined": _flag("Also show what is in quarantine."),
    "track_access": _switch("Whether to warm the hits; by default yes."),
    "ranking": {"help": f"One of {_one_of(Ranking)}."},
    "weights": {"help": "For the composite ranking, by term.", "metavar": "JSON", "callback": _object},
    "anchors": _many("Prefer what is near this id in the graph"),
    "about": _many("Its topic"),
    "replaces": {"help": "An earlier commitment of the same agent."},
    "strength": {"help": "From 0 to 1; 0.5 by default.", "type": float},
    "query": {"help": "The question that it answers."},
    "steps": _many("A step, as text or as JSON with text, operation, evidence and confidence")
    | {"callback": _steps},
    "model": {"help": "The language model that reasoned."},
    "to_claim": _flag("When the session ends, also claim the conclusion."),
    "id": {"help": "The hypothesis to reword."},
    "aliases": _many("Another name for it"),
    "entity_type": {"help": "Such as person or service."},
    "cardinality": {"help": f"One of {_one_of(Cardinality)}."},
    "description": {"help": "What it means."},
    "object_type": {"help": f"One of {_one_of(ObjectType)}."},
    "parent": {"help": "Agents that share a parent count as one."},
    "strict_predicates": _switch("Whether a claim with an unknown predicate waits for approval."),
    "strict_promotion": _switch("Whether promotion by agreement needs three sources, and not two."),
    "retention": _switch("Whether memories are erased by age."),
    "log_recalls": _switch("Whether to log what each recall returns."),
    "paused": _switch("Whether the Custodian leaves the queue alone."),
    "required_scope": _many('A key that every new scope must have, or "" for none')
    | {"callback": lambda _, __, keys: keys or None},
    "checkpoint_mode": {"help": f"One of {_one_of(CheckpointMode)}."},
    "duty": _many(f"Only this: {_one_of(Duty)}"),
    "max_entries": {"help": "Stop after this many.", "type": int},
    "window_hours": {"help": "How far back to look; 24 by default.", "type": float},
    "update_self_model": _flag("Let outcomes change the self-model."),
    "summarize": _flag("Also write a summary."),
    "role": {"help": f"One of {_one_of(Role)}; read by default."},
    "projects": _many("A project that it opens, or * for all"),
    "rate": {"help": "Calls a second; 1,000 by default.", "type": int},
    "last": {"help": "Only this many checkpoints.", "type": int},
    "up_to": {"help": "The revision at which they end.", "type": int},
    "depth": {"help": "How many links to follow; 3 by default.", "type": int},
    "version": {"help": "Of the circuit; 0 is how it ships.", "type": int},
    "cursor": {"help": "That of the last event seen.", "type": int},
}
_KIND = {"help": f"One of {_one_of(CommitmentKind)}."}
_EVIDENCE = _many("The id of an item that bears it out")
# Where an option means something else to one verb.
_OWN: dict[tuple[str, str], dict[str, Any]] = {
    ("remember", "event_type"): {"help": "Makes it an event of this type."},
    ("ingest", "origin"): {"help": "Where it is from; the file's full path by default."},
    ("items", "origin"): {"help": "Only what was copied from this file or URL."},
    ("claim", "rationale"): {"help": "Why it is believed."},
    ("commit", "kind"): _KIND,
    ("commit", "evidence"): _EVIDENCE,
    ("crystallize", "kind"): _KIND,
    ("hypothesize", "evidence"): _EVIDENCE,
    ("supersede", "reason"): {"help": "One of author_update (the default), contradiction, evidence_shift."},
    ("entities", "name"): {"help": "Only the entity with this name or alias."},
    ("erase", "source"): {"help": "A source, a speaker, an agent or a document's origin."},
    ("checkpoints", "status"): _many(f"One of {_one_of(AnchorStatus)}"),
    ("create_token", "tier"): {"help": f"The best that its claims can have: {_one_of(Tier)}."},
    ("picture", "limit"): {"help": "How many items; 60 by default, and at most 500.", "type": int},
    ("docket", "limit"): {"help": "How many cases; 50 by default.", "type": int},
    ("feed", "limit"): {"help": "How many events; 200 by default.", "type": int},
}
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "rows": {"type": click.File("rb"), "metavar": "FILE"},
    "document": {"type": click.File("rb"), "metavar": "FILE"},
    "variants": {"nargs": -1, "metavar": "NAME=CONTENT...", "callback": _variants},
    "since": {"callback": _as_of},
    "until": {"callback": _as_of},
    "checkpoint": {"callback": _as_of, "metavar": "REVISION|HASH"},
    "sequence": {"type": int},
}
HINTS = {
    "rows": " FILE is JSON Lines, a row on each line; - is standard input.",
    "document": " FILE may be - for standard input.",
}


def option(verb: str, parameter: Parameter) -> click.Option:
    flag, settings = (
        parameter.name.replace("_", "-"),
        _OWN.get((verb, parameter.name)) or OPTIONS[parameter.name],
    )
    settings = {"multiple": parameter.default == (), **settings}
    return click.Option([f"--{flag}/--no-{flag}" if "default" in settings else f"--{flag}"], **settings)


def argument(verb: str, parameter: Parameter) -> click.Argument:
    if verb == "ingest":
        return click.Argument(["file"], type=click.File("rb"))
    required = parameter.default is parameter.empty
    return click.Argument([parameter.name], required=required, **_ARGUMENTS.get(parameter.name, {}))
