"""What a model's slips, other runs and erasure must not do to an inquiry."""

import threading

import pytest

import doxa
from doxa.inquiry import answers, corpus
from doxa.inquiry.asking import Asker, Interrupted, Journal, Purse, Question, Spent
from tests.behaviour.helpers import facts, sound
from tests.inquiry.script import LAWS, TEXTS, Scripted


def changing(kind, change):
    def twist(asked, data, answer):
        if asked is kind:
            change(answer)
        return answer

    return twist


@pytest.mark.parametrize(
    ("text", "quote", "kept"),
    [
        ("Sales moved -15 percent.", "15 percent", None),
        ("Sales moved \N{MINUS SIGN}15 percent.", "moved -15 percent", "moved \N{MINUS SIGN}15 percent."),
        ("They cost $1.50 each", "cost 150 each", None),
        ("They cost $1.50 for each one", "50 for each one", None),
        ("unsafe deploys; Safe deploys win", "safe deploys", "Safe deploys"),
        ("- 15 people (in 10 minutes) left", "15 people in 10 minutes", "15 people (in 10 minutes)"),
    ],
)
def test_a_quote_keeps_its_numbers(text, quote, kept):
    span = corpus._span(text, "".join(letter for _, letter in corpus._letters(quote)))
    assert (span and text[slice(*span)]) == kept


def test_replies_that_wait_in_the_journal_count_against_the_budget():
    model, journal = Scripted(), Journal()
    model.greedy = True
    model.twist = lambda kind, data, answer: data["n"] != 0 and answer
    questions = [Question("observe", "", {"n": n, "items": []}, answers.Observations) for n in range(8)]
    for _ in range(8):
        asker = Asker(model.sizes(), 20_000, Purse(budget=1.0), journal, lambda: None)
        with pytest.raises((Interrupted, Spent)):
            list(asker.each(questions, last=True))
        journal.lost += 0.1 * (journal.cost < 0.9)
    assert (len(journal.replies) > 0, journal.cost <= 1) == (True, True)


def test_a_run_that_waits_for_the_model_is_not_taken_over(kb, inquire, model):
    asked, go, ended = threading.Event(), threading.Event(), []
    model.twist = changing(answers.Patterns, lambda _: (asked.set(), go.wait(30)))
    thread = threading.Thread(target=lambda: ended.append(inquire()))
    thread.start()
    asked.wait(30)
    with pytest.raises(doxa.FailedPrecondition, match="still waits"):
        kb.resume(kb.runs()[0].id)
    go.set()
    thread.join()
    assert ended[0].ok


def test_erasing_an_uncited_passage_takes_the_key_insight_and_spares_other_runs(kb, inquire, model):
    secret = "Ana Zanzibar was dismissed in May."
    model.twist = changing(answers.Synthesis, lambda answer: answer.update(key_insight=secret))
    first = inquire(texts=["\n\n".join(TEXTS), secret])
    model.twist = lambda kind, data, answer: answer
    other = inquire(texts="\n\n".join(TEXTS).replace("Report", "Note"), depth="standard")
    assert first.findings.chain_id in kb.erase(kb.recall(secret, kind="passage")[0].id).ids
    kb.erase(source=first.id)
    assert kb.learn(other.id, situation="May").ok
    sound(kb)


def test_a_failed_test_caps_a_principle_whose_id_is_left_out(inquire, model):
    model.twist = changing(
        answers.Synthesis, lambda answer: [each.pop("id") for each in answer["principles"]]
    )
    run = inquire(depth="standard")
    assert {each.statement: each.confidence for each in run.principles}[LAWS["caches"]] == 0.6
    assert not [each for each in run.findings.limitations if "got through" in each]


def test_fields_that_a_model_leaves_empty_do_no_harm(kb, inquire, model):
    def sloppy(kind, data, answer):
        for each in answer.get("checks", ()):
            del each["accuracy"]
            each["evidence"] = [sighting | {"text": ""} for sighting in each["evidence"]]
        for each in answer.get("predictions", ()):
            each.update(deadline="", settled_by="")
        return answer

    first, model.twist = inquire(), sloppy
    run = kb.learn(first.id, texts="The queues filled up again.")
    assert ({each.statement: each.confidence for each in run.lessons}[LAWS["queues"]], run.ok) == (
        0.895,
        True,
    )


def test_what_was_read_as_stored_is_no_new_test(kb, model):
    document = kb.ingest("\n\n".join(TEXTS), extract=False)
    first = kb.inquire("Why?", stored=True, depth="quick")
    assert "counted before" in kb.learn(first.id, documents=[document.id]).reason


def test_an_accepted_principle_keeps_its_record_and_predictions(kb, inquire):
    first = inquire()
    made = kb.learn(first.id, texts="The queues filled up again.").predictions
    prediction = next(each for each in made if kb.get(each.principle_id).text == LAWS["queues"])
    assert "Report 0 blames the queues" in " ".join(kb.why(prediction.principle_id).reasons)
    for fact in facts(kb, "queue"):
        kb.link(fact.id, prediction.principle_id, "supports")
    belief = kb.accept(prediction.principle_id)
    run = kb.learn(first.id, outcomes={prediction.id: "right strengthen"})
    (lesson,) = (each for each in run.lessons if each.id == belief.id)
    assert (lesson.tests, lesson.confidence > lesson.before) == (1, True)


def test_generations_read_only_what_still_stands(kb, inquire, model):
    first = inquire()
    gone = first.principles[0].evidence[0]
    kb.retract(gone.source_id)
    model.asked.clear()
    assert kb.generations(first.id, count=2).findings
    assert gone.source_id not in repr(model.asked)
    with pytest.raises(doxa.FailedPrecondition, match="the run that replaced it"):
        kb.generations(first.id)


def test_a_run_does_not_undo_a_rollback_that_came_meanwhile(kb, inquire, model):
    domain = inquire().domain
    model.twist = changing(answers.Synthesis, lambda _: kb.roll_back_circuit(domain, version=0))
    assert (inquire().ok, kb.circuit(domain).made_by) == (True, "a rollback to version 0")
