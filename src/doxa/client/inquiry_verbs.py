"""The verbs of inquiry. Each checks its arguments and describes a call."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from doxa.client.calls import Call, Pages, Watched
from doxa.client.describe import Scopes, Words, one, pages, reading
from doxa.model import inquiry_requests as requests
from doxa.model.gates import Request, parse
from doxa.model.inquiry import Circuit, Progress, Run
from doxa.model.inquiry_requests import Lens
from doxa.model.scope import Scope

Listener = Callable[[Progress], object]


def _watched(method: str, model: type[Request], arguments: dict[str, Any]) -> Watched:
    progress = arguments.pop("progress")
    return Watched(
        Call(
            method,
            parse(model, arguments),
            lambda reply: Progress.model_validate(reply["progress"]),
            math.inf,
        ),
        progress,
    )


def inquire(
    goal: str,
    *,
    texts: Words = (),
    documents: Words = (),
    stored: bool = False,
    scope: Scope | None = None,
    depth: str | None = None,
    budget: float | None = None,
    seed: int | None = None,
    lens: Lens | Mapping[str, Any] | None = None,
    ablate: Words = (),
    similarity: str | None = None,
    agent_mode: bool = False,
    progress: Listener | None = None,
) -> Watched:
    """Read data with a goal in mind, and find principles with evidence."""
    return _watched("Inquire", requests.Inquire, locals())


def learn(
    id: str,
    *,
    texts: Words = (),
    documents: Words = (),
    cycles: int | None = None,
    situation: str | None = None,
    outcomes: Mapping[str, str] | None = None,
    scope: Scope | None = None,
    budget: float | None = None,
    agent_mode: bool = False,
    progress: Listener | None = None,
) -> Watched:
    """Test an inquiry's principles on new data, evolve them, predict from them, and take outcomes."""
    return _watched("Learn", requests.Learn, locals())


def generations(
    id: str,
    *,
    count: int | None = None,
    scope: Scope | None = None,
    budget: float | None = None,
    agent_mode: bool = False,
    progress: Listener | None = None,
) -> Watched:
    """Run an inquiry again with other lenses and depths, and keep a run only if it scores higher."""
    return _watched("Generations", requests.Generations, locals())


def optimize(
    id: str,
    *,
    apply: bool = False,
    budget: float | None = None,
    agent_mode: bool = False,
    progress: Listener | None = None,
) -> Watched:
    """Diagnose an inquiry, and propose fixes to its prompts and its circuit."""
    return _watched("Optimize", requests.Optimize, locals())


def resume(
    id: str,
    *,
    answer: Any = None,
    step: int | None = None,
    scope: Scope | None = None,
    progress: Listener | None = None,
) -> Watched:
    """Go on with a run. In agent mode, give the answer to its step."""
    return _watched("Resume", requests.Resume, locals())


def run(id: str, *, scope: Scope | None = None) -> Call[Run]:
    """One run of inquiry, with its results."""
    return one("GetRun", parse(requests.Named, locals()), "run", Run)


def runs(
    *, scope: Scopes | None = None, include_narrower: bool = False, page_size: int | None = None
) -> Pages[Run]:
    """The runs of inquiry, newest first, without their results."""
    return pages("ListRuns", reading(requests.ListRuns, locals()), "runs", Run)


def circuit(domain: str, *, version: int | None = None) -> Call[Circuit]:
    """What inquiries in a domain have learned, and how far that has drifted."""
    return one("GetCircuit", parse(requests.GetCircuit, locals()), "circuit", Circuit)


def roll_back_circuit(domain: str, *, version: int | None = None) -> Call[Circuit]:
    """Go back to an earlier circuit and its prompts: by default the last, and with 0 the shipped ones."""
    return one("RollBackCircuit", parse(requests.RollBackCircuit, locals()), "circuit", Circuit)
