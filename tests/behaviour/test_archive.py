"""Exporting and importing a project."""

import copy
import json

import pytest

import doxa
from doxa.services import imports, indexer
from doxa.store.staging import Staging
from tests.behaviour.helpers import decide, ids, local, rent, round_trip, texts
from tests.service import new_project

A, B, C, CONFLICT, DECISION = (
    "ast_00000000000a",
    "ast_00000000000b",
    "ast_00000000000c",
    "cfl_000000000001",
    "dec_000000000001",
)
K, L = "clm_00000000000a", "clm_00000000000b"
EVENT = {"id": "evt_000000000001", "event_type": "project_loaded"}
MINIMAL = {
    "version": "3.0",
    "assertions": {
        A: {"topic_path": "/db", "arc": 20, "content": "MySQL", "created_at": "2025-01-02T10:00:00"},
        B: {"topic_path": "/db", "arc": 20.0, "content": "SQLite", "created_at": "2024-01-02T10:00:00Z"},
    },
    "conflicts": {CONFLICT: {"assertion_a_id": A, "assertion_b_id": B}},
}


def changed(*edits):
    document = copy.deepcopy(MINIMAL)
    for place, value in edits:
        *parents, last = place.split(".")
        holder = document
        for name in parents:
            holder = holder[name]
        holder[last] = value
    return document


@pytest.mark.long
def test_a_whole_stage_goes_on_in_its_copy(service, kb):
    kb.create_project(name="Shop")
    turn = kb.remember("The mirror moved.", extract=False)
    lease, mirror = rent(kb, 900, valid_from="2020"), kb.claim("The mirror is in Oslo.", evidence=turn.id)
    kb.claim("Nothing rests on this.")
    budget = kb.assert_at("/budget", "Fits", depends_on=[lease.id, mirror.id, turn.id], tags="money")
    holiday = kb.assert_at("/holiday", "Yes", depends_on="/budget", scope={"user_id": "ana"})
    rent(kb, 950, valid_from="2024")
    kb.falsify(local(kb, "/net", "Fast").id, "It was slow")
    local(kb, "/ttl", "90 s")
    kb.assert_at("/ttl", "1.5 minutes")
    (conflict,) = kb.assert_at("/ttl", "1 hour").conflicts
    kb.resolve_conflict(conflict.id, "propose_experiment", experiment_protocol="Wait")
    kb.add_evidence(kb.create_variants("/slow", "Why", {"x": "X", "y": "Y"}).id, "x", evidence_for="Seen")
    decide(kb, "/db", "New", supersedes=decide(kb, "/db", "Old").id, assertion_ids=budget.id)
    kb.tune(exploration_budget=7)
    kb.probe("entropy", 0.9)

    twin = round_trip(service, kb)
    ours, theirs = kb.overview(), twin.overview()
    assert (theirs.name, theirs.parameters, theirs.kernel, theirs.pinned) == (
        "Shop",
        ours.parameters,
        ours.kernel,
        ours.pinned,
    )
    assert (twin.get(holiday.id).health, twin.get(budget.id).at) == ("challenged", kb.get(budget.id).at)
    assert twin.recall("Where is the mirror?")[0].id == mirror.id
    assert "Nothing rests on this." not in texts(twin.items())
    assert (twin.events()[-1].event_type, twin.items(as_of=0)) == ("project_loaded", [])
    (flag,) = (each for each in twin.conflicts() if each.cause)
    written = twin.resolve_conflict(flag.id, "accept")
    assert (written.affected, len(written.decisions), twin.get(holiday.id).health) == ([budget.id], 1, "live")
    assert twin.claim("The mirror is in Bergen.").superseded == [mirror.id]
    assert kb.get(mirror.id).status == "active"
    with pytest.raises(doxa.FailedPrecondition, match="already exists"):
        service.client(twin.project).import_project(MINIMAL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_defaults_are_filled_and_the_document_names_the_project(service, encoding):
    name = new_project()
    text = json.dumps(changed(("project_id", name), ("unknown", 1)), indent=2).replace("\n", "\r\n")
    with doxa.Client(home=service.settings.home) as nameless:
        assert nameless.import_project(text.encode(encoding)).project == name
    resolution = service.client(name).resolve("/db")
    assert (ids(resolution.ranked), resolution.active_conflicts, resolution.winner.confidence) == (
        [A, B],
        [CONFLICT],
        0.5,
    )


def test_what_is_tolerated_gets_a_warning(service, kb):
    decision = {
        "id": DECISION,
        "topic_path": "DB Layer",
        "decision": "x",
        "rationale": "y",
        "reversibility": "easy",
    }
    document = changed(
        (f"assertions.{A}.arc", 10),
        (f"assertions.{A}.depends_on_paths", ["/c"]),
        (f"assertions.{C}", {"topic_path": "/c", "arc": 40, "content": "c", "depends_on_paths": ["/db"]}),
        (f"conflicts.{CONFLICT}.status", "experiment"),
        (f"conflicts.{CONFLICT}.resolved_at", "2025-02-01"),
        ("decisions", [decision | {"assertion_ids": ["ast_ffffffffffff"]}]),
    )
    warnings = "\n".join(kb.import_project(document).warnings)
    for expected in (
        "stored as INHERITS",
        "ast_ffffffffffff",
        "'easy'",
        "stored as /db_layer",
        "open again",
        "a cycle",
    ):
        assert expected in warnings
    assert (kb.get(A).arc, ids(kb.conflicts()), kb.get(DECISION).decision.reversibility) == (
        "INHERITS",
        [CONFLICT],
        "unknown",
    )
    assert set(kb.assert_at("/c", "d").affected) == {A, C}
    assert (kb.why(DECISION).item.id, kb.retract(DECISION).status) == (DECISION, "retracted")
    assert service.client().import_project(kb.export_project()).items == 5


@pytest.mark.parametrize(
    ("document", "place"),
    [
        ('{"version": "3.0",\n "events": [}', "line 2, column 13"),
        (b"\xff\x00\x81", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "expected a dict"),
        ('{"version": "3.0", "exchange_count": NaN}', "NaN"),
        ('{"version": "3.0", "project_name": "\\ud800"}', "project_name is not valid Unicode"),
        ('{"version": "3.0", "kernel": {"id": "\\ud800"}}', "kernel.id"),
        ('{"version": "3.0", "claims": {"a": {}, "a": {}}}', "'a' twice"),
        ('{"version": "3.0", "project_name": "é"}'.encode("cp1252"), "save it in that encoding"),
        ("shop.json", "read a file first"),
        (changed(("events", [EVENT | {"detail": {"x": "\ud800"}}])), "events.0.detail"),
        (
            changed(("events", [EVENT | {"detail": {"x": json.loads("[" * 300 + "]" * 300)}}])),
            "events.0.detail",
        ),
        (
            changed(
                ("claims", {K: {"content": "k", "superseded_by": L}, L: {"content": "l", "superseded_by": K}})
            ),
            "leads back",
        ),
        (changed(("version", "2.0")), "version"),
        (changed((f"assertions.{B}.arc", 15)), f"assertions.{B}.arc"),
        (changed((f"assertions.{B}.topic_path", "/DB")), f"assertions.{B}.topic_path"),
        (changed((f"assertions.{B}.content", "")), f"assertions.{B}.content is required"),
        (changed((f"assertions.{B}.id", C)), f"assertions.{B}: its id is"),
        (changed((f"assertions.{B}.depends_on_paths", [C])), f"assertions.{B}.depends_on_paths"),
        (changed((f"conflicts.{CONFLICT}.assertion_b_id", C)), f"conflicts.{CONFLICT}.assertion_b_id"),
        (changed(("decisions", [{"id": A, "decision": "x", "rationale": "y"}])), "decisions.0: assertions"),
        (changed(("events", [{"id": "evt_000000000001", "event_type": "party"}])), "events.0.event_type"),
        (changed(("parameters", {"exploration_budget": 99})), "parameters.exploration_budget"),
    ],
    ids=range(23),
)
def test_a_malformed_document_names_the_place_and_stores_nothing(kb, document, place):
    with pytest.raises(doxa.InvalidArgument, match=place):
        kb.import_project(document)
    assert kb.project not in [project.name for project in kb.projects()]


@pytest.mark.parametrize("crash", [False, True])
def test_an_import_that_fails_midway_is_never_seen(service, kb, monkeypatch, crash):
    def fail(*_, **__):
        assert (kb.items(), kb.conflicts(), kb.resolve_tree(), kb.events()) == ([], [], [], [])
        if crash:
            patch.setattr(Staging, "purge", lambda *_, **__: None)
        raise doxa.Unavailable("injected")

    with monkeypatch.context() as patch:
        patch.setattr(imports, "found_project", fail)
        with pytest.raises(doxa.Unavailable, match="injected"):
            kb.import_project(MINIMAL)
    if crash:
        with pytest.raises(doxa.FailedPrecondition, match="cut short"):
            kb.assert_at("/db", "Other")
        kb.import_project({"version": "3.0"})
    kb.assert_at("/db", "Other")
    assert (texts(kb.items()), texts(kb.resolve("/db").ranked), kb.conflicts()) == (["Other"], ["Other"], [])


def test_a_document_larger_than_a_message_is_stored_and_indexed_in_pieces(kb, monkeypatch):
    monkeypatch.setattr(imports, "_AT_ONCE", 7)
    monkeypatch.setattr(indexer, "ITEMS", 8)
    assertions = {
        f"ast_{n:012x}": {
            "topic_path": f"/n{n}",
            "arc": 20,
            "content": f"Value {n}",
            "depends_on_paths": [f"/n{n + 1}"],
        }
        for n in range(30)
    }
    kb.import_project({"version": "3.0", "assertions": assertions, "padding": "x" * 17 * 2**20})
    assert len(kb.recall("Value", limit=50)) == 30
    assert kb.assert_at("/n29", "Other", confidence=1).affected_depths == list(range(1, 30))


def test_what_a_person_edits_or_leaves_loose_is_taken_as_meant(service, kb):
    kb.assert_at("/db", "Oracle")
    backup = kb.assert_at("/backup", "Nightly", depends_on="/db")
    document = json.loads(kb.export_project().replace('"Oracle"', '"DB2"'))
    document["kernel"] = {"last_probed": "2025-01-01T00:00:00"}
    document["parameters"]["exploration_budget"] = None
    document["events"].append(EVENT | {"target_id": "cascade/2"})
    document["claims"] = {K: {"content": "It is over.", "active": False}}

    edited = service.client()
    edited.import_project(document)
    assert edited.assert_at("/db", "Oracle").affected == [backup.id]
    assert (edited.overview().kernel.last_probed.year, edited.get(K).status) == (2025, "retracted")
    assert edited.events()[-1].event_type == "assertion_challenged"


def test_a_conflict_between_two_scopes_that_meet_in_a_third_is_imported(service, kb):
    for text, scope in (("A", {"user": "ana"}), ("B", {"team": "x"}), ("C", {"user": "ana", "team": "x"})):
        last = kb.assert_at("/p", text, scope=scope)
    assert len(kb.retract(last.id).conflicts) == len(round_trip(service, kb).conflicts(scope=scope)) == 1
