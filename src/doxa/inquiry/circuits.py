"""The versions of a project's circuit and prompts, for each domain. None is ever changed."""

from typing import Any

from doxa.inquiry import circuit, wiring
from doxa.model.errors import FailedPrecondition, NotFound
from doxa.model.inquiry import Circuit
from doxa.model.search import OPEN
from doxa.store import names
from doxa.store.draft import Draft
from doxa.store.snapshot import Reader

FORMAT = 1  # of the stored JSON


def load(reader: Reader, domain: str, version: int | None = None) -> Circuit:
    before = OPEN if version is None else version + 1
    found = reader.rows("records/list", shelves=[_shelf(reader, domain)], before=before, limit=1)
    stored = Circuit.model_validate_json(found[0]["json"]) if found else circuit.shipped(domain)
    if version not in (None, stored.version):
        raise NotFound(f"The circuit for {domain} has no version {version}; its newest is {stored.version}.")
    return stored


def change(draft: Draft, domain: str, made_by: str, **changes: Any) -> Circuit:
    newest = load(draft, domain)
    made = newest.model_copy(update=changes | {"version": newest.version + 1, "made_by": made_by})
    properties = {
        "project": draft.project,
        "shelf": _shelf(draft, domain),
        "seq": made.version,
        "format": FORMAT,
    }
    uid = draft.uid(f"circuit/{domain}/{made.version}")
    draft.run(
        "records/put",
        uid=uid,
        label="Circuit",
        properties=properties | {"json": made.model_dump_json()},
        retrieved=[],
    )
    return made


def roll_back(draft: Draft, domain: str, version: int | None) -> Circuit:
    if not (newest := load(draft, domain).version):
        raise FailedPrecondition(f"The circuit for {domain} has learned nothing yet; check the domain.")
    earlier = load(draft, domain, newest - 1 if version is None else version)
    return change(
        draft,
        domain,
        f"a rollback to version {earlier.version}",
        **earlier.model_dump(exclude={"domain", "version", "made_by"}),
    )


def with_drift(stored: Circuit) -> Circuit:
    moved = {name: round(abs(stored.weights[name]) - abs(first), 4) for name, first in wiring.WEIGHTS.items()}
    return stored.model_copy(update={"drift": {name: by for name, by in moved.items() if abs(by) >= 0.01}})


def _shelf(reader: Reader, domain: str) -> str:
    return names.shelf(reader.project, domain, "Circuit")
