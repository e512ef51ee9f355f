"""Most users only ever have chat."""

from datetime import timedelta

import pytest
from tenacity import Retrying, stop_after_delay, wait_fixed

import doxa
from doxa.services import extraction
from doxa.store import queue
from tests.behaviour.helpers import at_once, ids, texts
from tests.service import Service, new_project

ANA = {"speaker": "Ana", "scope": {"user_id": "ana"}}
HERS = {"scope": ANA["scope"]}


def test_later_words_overtake_earlier_ones(kb):
    paris = kb.remember("Hi! I live in Paris.", at="2025-01-05", key="t1", **ANA)
    kb.remember("I have a cat called Miso.", at="2025-06-01", **ANA)
    before = kb.settle()
    lyon = kb.remember("I moved to Lyon last week!", at="2026-03-02", key="t2", **ANA)
    kb.settle()

    hits = kb.recall("Where does Ana live?", **HERS)
    assert [(hit.key, hit.text, hit.outdated) for hit in hits[:2]] == [
        ("t2", "I moved to Lyon last week!", False),
        ("t1", "Hi! I live in Paris.", True),
    ]
    assert {hit.kind for hit in hits} == {"utterance"}
    assert [hit.outdated for hit in kb.recall("Paris", as_of=before, limit=1, **HERS)] == [False]

    (claim,) = kb.recall("Where does Ana live?", kind="claim", limit=1, **HERS)
    assert (claim.extracted, claim.kind, "Lyon" in claim.text) == (True, "fact", True)
    assert [source.evidence_id for source in kb.why(claim.id).sources] == [lyon.id]
    assert claim.id in ids(kb.why(paris.id).items)


def test_history_that_is_imported_late_does_not_overtake_the_present(kb):
    now = kb.remember("I live in Lyon.", at="2026-03-02", **ANA)
    old = kb.remember("I live in Paris.", at="2020-01-01", **ANA)
    kb.settle()
    assert [(hit.id, hit.outdated) for hit in kb.recall("Where does Ana live?", **HERS)] == [
        (now.id, False),
        (old.id, True),
    ]


def test_a_remark_challenges_a_fact_without_retiring_or_losing_to_it(kb):
    fact = kb.claim("Billing runs on PostgreSQL.", source="architecture.md")
    turn = kb.remember("Billing runs on MySQL.", speaker="Bo")
    kb.settle()
    (conflict,) = kb.conflicts()
    hits = kb.recall("What does billing run on?")
    assert [(hit.id, hit.conflict_ids, hit.outdated) for hit in hits] == [
        (each.id, [conflict.id], False) for each in (fact, turn)
    ]


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("I moved to Lyon.", "superseded"),
        ("Moved to Lyon last week!", "superseded"),
        ("I visited Lyon last week.", "active"),
        ("I think I live in Lyon.", "active"),
        ("I probably live in Lyon.", "active"),
    ],
)
def test_only_a_plain_update_retires_what_was_said_before(kb, later, status):
    kb.remember([{"role": "user", "content": text} for text in ("I live in Paris.", later)])
    kb.settle()
    assert kb.items(kind="claim")[0].status == status


def test_messages_are_turns_and_only_the_users_are_believed(kb):
    written = kb.remember(
        [
            {"role": "system", "content": "You are helpful."},
            {
                "role": "user",
                "content": [{"type": "text", "text": "I live in Paris."}, {"type": "image_url"}],
            },
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "assistant", "name": "Max", "content": "I live in a data centre."},
        ],
        speaker="Ana",
        key="chat",
    )
    kb.settle()
    turns = kb.items(kind="utterance")
    assert ids(turns) == ids(written)
    assert [(turn.key, turn.speaker) for turn in turns] == [("chat/1", "Ana"), ("chat/3", "Max")]
    assert texts(kb.items(kind="claim")) == ["Ana lives in Paris."]
    with pytest.raises(doxa.InvalidArgument, match="Message 0 has no role"):
        kb.remember(["I live in Rome."])


def test_extraction_can_be_left_out(kb):
    kb.remember("I live in Paris.", extract=False)
    kb.remember("I live in a data centre.", speaker="Assistant")
    assert kb.settle() == 2


def test_retracting_a_turn_takes_what_was_drawn_from_it(kb):
    first = kb.remember("I live in Paris.", speaker="Ana")
    kb.settle()
    second = kb.remember("I work at Globex.", speaker="Ana")
    kb.retract(second.id)
    kb.retract(first.id)
    kb.settle()
    assert kb.items(status="active") == kb.recall("Paris Globex", kind=["claim", "utterance"]) == []


def test_a_claim_that_a_caller_also_makes_stands_without_the_turn(kb):
    turn = kb.remember("I live in Paris.", speaker="Ana")
    kb.settle()
    claim = kb.claim("Ana lives in Paris.", speaker="Ana")
    assert ids(kb.recall("Paris")) == [claim.id]
    kb.retract(turn.id)
    assert ids(kb.recall("Paris")) == [claim.id]


def test_the_user_is_one_source_by_role_or_by_default(kb):
    kb.remember("I live in Paris.")
    kb.remember([{"role": "human", "content": "I live in Lyon."}])
    kb.settle()
    assert texts(kb.items(kind="claim", status="active")) == ["The user lives in Lyon."]


def test_the_queue_runs_by_itself_for_every_agent(service, kb, monkeypatch):
    monkeypatch.setattr(queue, "DELAY", timedelta())
    for name in ("Ana", "Bo", "Cy"):
        service.client(kb.project, agent=name).remember("I live in Paris.", speaker=name)
    for attempt in Retrying(stop=stop_after_delay(100), wait=wait_fixed(0.2), reraise=True):
        with attempt:
            assert len(kb.items(kind="claim")) == 3


def test_queued_work_outlives_the_service_and_runs_once(service, replica, new_settings):
    project = new_project()
    with Service(new_settings()) as brief:
        brief.client(project).remember_many(
            {"text": "I live in Paris.", "speaker": name} for name in ("Ana", "Bo")
        )
    here, there = service.client(project), replica.client(project)
    assert here.items(kind="claim") == []
    assert at_once([here.settle, there.settle]) == [4, 4]
    assert texts(here.items(kind="claim")) == ["Ana lives in Paris.", "Bo lives in Paris."]


def test_a_turn_that_keeps_failing_is_given_up_and_the_rest_go_on(service, kb, monkeypatch):
    drawn_from = extraction._drawn_from

    def fragile(extractor, turn):
        return drawn_from(extractor, turn) if "Paris" not in turn.text else 1 / 0

    monkeypatch.setattr(extraction, "_drawn_from", fragile)
    bad, _ = kb.remember_many(
        {"text": text, "speaker": "Ana"} for text in ("I live in Paris.", "I work at Globex.")
    )
    kb.settle()
    assert texts(kb.items(kind="claim")) == ["Ana works at Globex."]
    left = service.cypher(
        "MATCH (t:Task {project: $name}) RETURN t.target, t.failures, t.error", name=kb.project
    )
    assert [tuple(row.values()) for row in left] == [(bad.id, 3, "ZeroDivisionError")]


def test_a_turn_gives_way_only_on_the_point_that_was_overtaken(kb):
    old = kb.remember("I live in Paris. I am allergic to peanuts.", speaker="Ana", at="2025")
    new = kb.remember("I live in Lyon.", speaker="Ana", at="2026")
    kb.settle()
    assert ids(kb.recall("Where does Ana live?")) == [new.id, old.id]
    (hit,) = kb.recall("What is Ana allergic to?", limit=1)
    assert (hit.id, hit.outdated_claims) == (old.id, ["Ana lives in Paris."])
    (then,) = kb.recall("Where did Ana live in 2025?", limit=1)
    assert (then.id, then.factors["current"], hit.factors["current"] < 1) == (old.id, 1, True)
    assert 'which is superseded; that gives way to "Ana lives in Lyon."' in str(kb.why(old.id))


def test_one_of_several_retires_nothing_said_of_another(kb):
    kb.remember("My brother lives in Rome.", speaker="Ana")
    kb.remember("I have two brothers. My brother lives in Oslo.", speaker="Ana")
    kb.settle()
    assert (kb.items(status="superseded"), len(kb.conflicts())) == ([], 1)
