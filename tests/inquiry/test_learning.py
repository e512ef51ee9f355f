"""The learning loop, generations and optimisation."""

import pytest

import doxa
from doxa.inquiry import answers, wiring
from tests.behaviour.helpers import sound, standing, texts
from tests.inquiry.script import LAWS, TEXTS


def lessons(run):
    return {each.statement: (each.confidence, each.tests, each.passes, each.dropped) for each in run.lessons}


def test_each_batch_counts_once_and_a_drop_takes_two(kb, inquire):
    first = inquire()
    good, bad, worse = (
        "The queues filled up again.",
        "The caches were never emptied.",
        "The caches never hid a thing.",
    )
    run = kb.learn(first.id, texts=[good, bad, "The clocks were far apart."])
    assert lessons(run) == {
        LAWS["queues"]: (0.895, 1, 1, False),
        LAWS["caches"]: (0.595, 1, 0, False),
        LAWS["releases"]: (0.85, 0, 0, False),
        "Clocks drift apart.": (0.5, 0, 0, False),
    }
    assert {each.text: each.confidence for each in standing(kb, "proposed_belief")} == {
        text: each[0] for text, each in lessons(run).items()
    }
    assert all(each.confidence < kb.get(each.principle_id).confidence for each in run.predictions)

    again = kb.learn(first.id, texts=[bad, "\n\n".join(TEXTS)])
    assert (lessons(again), again.cost, "counted before" in again.reason) == (lessons(run), 0, True)
    last = kb.learn(first.id, texts=[worse, "The queues ran over."], cycles=2)
    assert lessons(last)[LAWS["caches"]][1:] == (2, 0, True)
    assert LAWS["caches"] not in texts(standing(kb, "proposed_belief"))
    assert LAWS["caches"] in texts(kb.items(kind="proposed_belief", status="retracted"))
    sound(kb)


def test_an_outcome_counts_once_and_can_call_for_a_rewrite(kb, inquire):
    first = inquire()
    one, two, three = kb.learn(first.id, situation="The sale in May").predictions
    outcomes = {one.id: "right strengthen", two.id: "wrong refine", three.id: "still_open weaken"}
    for _ in range(2):
        run = kb.learn(first.id, outcomes=outcomes)
        assert [kb.get(each.principle_id).confidence for each in (one, two, three)] == [0.88, 0.85, 0.85]
    assert [each.verdict for each in run.predictions] == ["right", "wrong", None]
    assert kb.circuit(first.domain).reward == pytest.approx(0.1)
    kb.learn(first.id, outcomes={three.id: "wrong drop"})
    assert kb.get(three.principle_id).confidence == 0.425

    run = kb.learn(first.id, texts="Nothing to see here.")
    old = kb.get(two.principle_id)
    assert (old.status, kb.get(old.superseded_by).text) == ("superseded", f"Mostly, {old.text}")
    assert run.predictions[1].principle_id == old.superseded_by
    with pytest.raises(doxa.InvalidArgument, match="no prediction"):
        kb.learn(first.id, outcomes={"prd99": "right none"})
    sound(kb)


def test_a_batch_whose_answer_was_invalid_is_not_counted(kb, inquire, model):
    first = inquire()
    model.twist = lambda kind, data, answer: None if kind is answers.Checks else answer
    assert kb.learn(first.id, texts="The queues filled up again.").status == "failed"
    model.twist = lambda kind, data, answer: answer
    assert lessons(kb.learn(first.id, texts="The queues filled up again."))[LAWS["queues"]][1] == 1


def test_a_generation_is_kept_only_if_it_scores_higher(kb, inquire):
    first = inquire()
    same = kb.generations(first.id, count=1)
    assert (same.ok, same.scores, same.findings) == (True, [first.findings.score] * 2, None)
    assert {each.origin for each in standing(kb, "proposed_belief")} == {first.id}

    better = kb.generations(first.id)
    assert (len(better.scores), better.depth, better.findings.score) == (4, "standard", max(better.scores))
    assert [each.origin for each in standing(kb, "proposed_belief")] == [better.id] * 3
    poor = kb.generations(better.id, budget=0.05)
    assert (poor.status, poor.cost <= 0.05) == ("out_of_budget", True)


def test_only_safe_fixes_are_applied_and_can_be_rolled_back(kb, inquire, model):
    first = inquire()
    before = kb.circuit(first.domain)
    dry = kb.optimize(first.id)
    assert [(each.target, each.verdict, each.applied) for each in dry.fixes] == [
        ("prompt abstract", "safe", False),
        ("obs_hunger>observe", "safe", False),
        ("play", "risky", False),
        ("model", "reject", False),
    ]
    model.twist = lambda kind, data, answer: (
        answer | {"safe_together": False} if kind is answers.Stresses else answer
    )
    assert "none was applied" in kb.optimize(first.id, apply=True).reason
    assert kb.circuit(first.domain) == before

    model.twist = lambda kind, data, answer: answer
    kb.optimize(first.id, apply=True)
    after = kb.circuit(first.domain)
    assert after.weights["obs_hunger>observe"] == pytest.approx(before.weights["obs_hunger>observe"] - 0.05)
    assert after.thresholds == before.thresholds
    inquire()
    assert [kind for kind, instructions, _ in model.asked if "Be concrete." in instructions] == [answers.Laws]

    back = kb.roll_back_circuit(first.domain, version=before.version)
    assert (back.version, back.weights, back.prompts) == (4, before.weights, {})
    assert kb.roll_back_circuit(first.domain, version=0).weights == wiring.WEIGHTS
