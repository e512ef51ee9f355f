"""Inquiries on the real service, with a scripted model."""

import json
import re
import threading
from collections import Counter

import pytest

import doxa
from doxa.inquiry import answers, wiring
from tests.behaviour.helpers import facts, ids, sound
from tests.inquiry.script import LAWS, TEXTS, as_agent
from tests.mcp.host import label, over_stdio


def fired(run, round=1):
    return [each.tool for each in run.trace if each.tool and each.round == round]


def apart_from_ids(run):
    return re.sub(r"[a-z]{3}_[0-9a-f]{12}", "ID", run.model_dump_json(exclude={"started_at"}))


def test_a_standard_inquiry_finds_principles_with_real_quotes(kb, inquire):
    news = []
    run = inquire(depth="standard", similarity="words", progress=news.append)
    found = run.findings
    assert (run.ok, found.rounds, found.convergence, run.reason) == (
        True,
        2,
        pytest.approx(1),
        "The rounds converged, at 1.00.",
    )
    assert (fired(run)[:2], fired(run)[-1], len(fired(run))) == (
        ["observe", "recognize_patterns"],
        "synthesize",
        7,
    )
    assert {each.statement: (each.confidence, each.replicated) for each in run.principles} == {
        law: (cap, True) for law, cap in zip(LAWS.values(), (0.99, 0.6, 0.85), strict=True)
    }
    assert (found.observations, found.coverage, found.coverage_estimate, found.model_accuracy) == (
        24,
        0.875,
        1,
        1,
    )
    for quote in run.principles[0].evidence:
        assert kb.get(quote.source_id).text[quote.start :].startswith(quote.text)
        assert quote.text.startswith("Report")
    assert set(run.principles[0].pattern_ids) <= set(ids(found.patterns)) & set(ids(kb.items(kind="pattern")))
    assert [each.cost for each in news] == sorted(each.cost for each in news)
    assert run.cost == pytest.approx(sum(run.costs.values())) == news[-1].cost > 0
    assert (kb.run(run.id), ids(kb.runs())) == (run, [run.id])
    assert kb.get(found.chain_id, session=run.id).text == "What is hidden grows."
    learned = kb.circuit(run.domain)
    assert (learned.version, learned.made_by, bool(learned.drift)) == (1, run.id, True)
    sound(kb)


def test_a_deep_inquiry_uses_every_tool_and_with_no_circuit_in_order(kb, inquire):
    run = inquire(depth="deep", ablate="circuit", similarity="model")
    assert (run.ok, sorted(fired(run)), run.findings.convergence) == (
        True,
        sorted(wiring.TOOLS),
        pytest.approx(0.9),
    )
    assert fired(run)[:4] == ["observe", "body_think", "recognize_patterns", "shift_dimension"]
    assert kb.circuit(run.domain).version == 0
    assert len(fired(inquire(depth="deep", similarity="embeddings"))) >= 11


def test_what_is_invented_is_dropped(inquire, model):
    def invent(kind, data, answer):
        if kind is answers.Observations:
            first = answer["observations"][0]
            answer["observations"] += [
                first | {"text": f"Made up {n}", "quote": quote}
                for n, quote in enumerate(["It never happened", "port 0 blames", "the", ""])
            ]
        if kind is answers.Laws:
            answer["principles"].append(
                {"text": "All is one.", "based_on": ["pat99", "obs1"], "confidence": 1}
            )
        return answer

    model.twist = invent
    run = inquire()
    assert (run.findings.observations, "not in the data: 4" in run.trace[0].notes[0]) == (24, True)
    last = run.principles[-1]
    assert (last.statement, last.supported, last.confidence, last.id) == ("All is one.", False, 0.3, "pri4")


def test_principles_are_recalled_contradicted_cascaded_adopted_and_erased(service, kb, inquire):
    run = inquire()
    queues, caches, releases = (
        next(each for each in run.principles if each.statement == law) for law in LAWS.values()
    )
    assert kb.recall("What turns overload into outages?")[0].id == queues.id
    assert f"the inquiry {run.id} found" in str(kb.why(queues.id))
    rival = kb.claim("Small releases are not undone quickly.")
    assert [(each.open, {each.a, each.b}) for each in rival.conflicts] == [(True, {rival.id, releases.id})]

    with pytest.raises(doxa.FailedPrecondition, match="backed by 0 facts"):
        kb.accept(queues.id)
    for fact in facts(kb, "queue"):
        kb.link(fact.id, queues.id, "supports")
    belief = kb.accept(queues.id)
    assert (kb.get(belief.id).kind, kb.get(kb.reopen(queues.id).id).proposal_status) == ("belief", "pending")
    stance = kb.commit("We warm each cache before a restart.", evidence=caches.id)
    kb.retract(caches.evidence[0].source_id)
    assert (kb.get(caches.id).health, kb.get(stance.id).health) == ("stale", "challenged")
    sound(kb)

    receipt = kb.erase(queues.evidence[0].source_id)
    assert {queues.id, belief.id} <= set(receipt.ids)
    assert (list(kb.runs()), kb.get(caches.id).text) == ([], caches.statement)
    everything = service.cypher(
        "MATCH (n {project: $project}) OPTIONAL MATCH (n)-->(s:State|Checkpoint) RETURN n, s",
        project=kb.project,
    )
    assert [
        words
        for words in (queues.statement, "hidden grows", queues.evidence[0].text)
        if words in repr(everything)
    ] == []
    sound(kb)


def test_a_run_keeps_to_its_scope_and_goes_with_it(service, kb, model):
    ana = {"user_id": "ana"}
    kb.remember_many({"text": text, "extract": False, "scope": ana} for text in TEXTS)
    kb.remember("Report zq-bo blames the queues.", scope={"user_id": "bo"}, extract=False)
    hers, his = (
        service.client(
            kb.project,
            token=kb.create_token(
                f"{kb.project}{name}", role="write", projects=kb.project, scope={"user_id": name}
            ).secret,
        )
        for name in ("ana", "bo")
    )
    run = hers.inquire("Why?", stored=True, depth="quick")
    assert (run.ok, "zq-bo" in repr(model.asked), kb.get(run.principles[0].id).scope) == (True, False, ana)
    for call in (his.run, his.resume, his.generations):
        with pytest.raises(doxa.NotFound):
            call(run.id)
    assert (list(his.runs()), ids(kb.runs(include_narrower=True))) == ([], [run.id])
    kb.erase(scope=ana)
    assert service.cypher("MATCH (r:Run {project: $project}) RETURN r", project=kb.project) == []


def test_an_interrupted_run_equals_an_unbroken_one_and_repeats_no_call(service, model, small_chunks):
    def start(kb):
        return kb.inquire("Why?", texts="\n\n".join(TEXTS), seed=5)

    unbroken, calls = start(service.client()), len(model.asked)
    model.asked.clear()
    seen = set()

    def every_question_fails_once(kind, data, answer):
        new = (key := repr(data)) not in seen and (len(seen) % 3 == 1 or kind is not answers.Observations)
        seen.add(key)
        return False if new else answer

    model.twist, kb = every_question_fails_once, service.client()
    run, breaks = start(kb), 0
    while run.status == "interrupted":
        assert (run.ok, "The model is away." in run.reason) == (False, True)
        run, breaks = kb.resume(run.id), breaks + 1
    assert (apart_from_ids(run), len(model.asked)) == (apart_from_ids(unbroken), calls)
    assert breaks > 10
    assert service.cypher("MATCH (r:Run {id: $id}) RETURN r.state AS state", id=run.id) == [{"state": None}]


def test_chunks_are_observed_at_once(inquire, model, small_chunks):
    together = threading.Barrier(4, timeout=30)
    model.twist = lambda kind, data, answer: (kind is answers.Observations and together.wait(), answer)[1]
    assert inquire().findings.observations == 24
    assert Counter(kind for kind, *_ in model.asked)[answers.Observations] == 4


@pytest.mark.parametrize("budget", [0.01, 0.3, 0.5, 1.0, 1.5])
def test_no_run_passes_its_budget(kb, inquire, model, budget):
    model.greedy = True
    run = inquire(depth="standard", budget=budget)
    assert (run.status, run.ok, run.cost <= budget) == ("out_of_budget", False, True)
    assert bool(run.principles) == (budget >= 1)
    assert not run.principles or fired(run)[-1] == "synthesize"
    assert kb.circuit(run.domain).version == 0


@pytest.mark.parametrize(
    ("broken", "reason"), [(answers.Observations, "0 observations"), (answers.Synthesis, "no synthesis")]
)
def test_invalid_answers_end_a_run_openly(inquire, model, broken, reason):
    model.twist = lambda kind, data, answer: None if kind is broken else answer
    run = inquire()
    assert (run.status, reason in run.reason, "not one JSON" in run.reason) == ("failed", True, True)


def test_a_run_is_cancelled_by_hanging_up(kb, inquire, model):
    def impatient(news):
        if "observe" in news.message:
            raise KeyboardInterrupt

    go = threading.Event()
    model.twist = lambda kind, data, answer: (kind is answers.Patterns and go.wait(0.5), answer)[1]
    with pytest.raises(KeyboardInterrupt):
        inquire(progress=impatient)
    while (run := kb.runs()[0]).status == "running":
        go.wait(0.05)
    assert (run.status, run.ok, list(kb.items(kind="proposed_belief"))) == ("cancelled", False, [])
    assert kb.resume(run.id).ok


def test_no_model_and_no_data_are_refused_and_store_nothing(kb, run, tmp_path):
    (tmp_path / "a.md").write_text(TEXTS[0])
    for call in (lambda: kb.inquire("Why?", texts=TEXTS), lambda: run("inquire", "Why?", tmp_path)):
        with pytest.raises(doxa.FailedPrecondition, match=r"No language model.*DOXA_LLM"):
            call()
    for data in ({}, {"stored": True}):
        with pytest.raises(doxa.InvalidArgument, match="no data"):
            kb.inquire("Why?", agent_mode=True, **data)
    assert kb.settle() == 0


def test_an_agent_can_be_the_model(kb, inquire, replica):
    by_model, other = inquire(), replica.client()
    run = other.inquire("Why do we fail?", texts="\n\n".join(TEXTS), depth="quick", agent_mode=True)
    first = run.step
    run = other.resume(run.id, answer="{not json", step=1)
    assert (run.status, run.step.number, "not one JSON" in run.step.problem) == ("waiting", 1, True)
    run = other.resume(run.id, answer=as_agent(first), step=1)
    assert other.resume(run.id, answer=as_agent(first), step=1).step == run.step
    while run.step:
        run = other.resume(run.id, answer=as_agent(run.step))
    assert (run.ok, run.cost, fired(run)) == (True, 0, fired(by_model))
    assert [(each.statement, len(each.evidence)) for each in run.principles] == [
        (each.statement, len(each.evidence)) for each in by_model.principles
    ]


def test_an_agent_inquires_over_mcp(service, kb):
    with over_stdio(service.settings.home, "--tools", "inquiry", "--project", kb.project) as host:
        reply = host.call("inquire", goal="Why?", texts=["\n\n".join(TEXTS)], depth="quick")
        while "\nStep: " in reply:
            step = doxa.Step(
                number=label(reply, "Step"),
                tool="",
                instructions="",
                data=json.loads(label(reply, "Data")),
                answer_schema=json.loads(label(reply, "Schema")),
            )
            reply = host.call(
                "inquiry_answer", run_id=label(reply, "Run"), step=step.number, answer=as_agent(step)
            )
        assert (label(reply, "Status"), LAWS["caches"] in reply) == ("completed", True)
        assert label(reply, "Run") in host.call("inquiry_result")
        assert (
            label(host.call("inquiry_learn", run_id=label(reply, "Run"), situation="May"), "Tool")
            == "predict"
        )


def test_the_command_reads_folders_and_shows_its_progress(kb, run, model, tmp_path, monkeypatch):
    monkeypatch.setattr("doxa.importer.gathering._PART", 700)
    (data := tmp_path / "data" / "deep").mkdir(parents=True)
    (data / "all <b>.log").write_text("\ufeff" + "\r\n\r\n".join(TEXTS), newline="")
    (data / "picture.png").write_bytes(b"\x89PNG\0")
    done = run("inquire", "Why *so*?", data.parent, "--depth", "quick", "-o", tmp_path / "result.md")
    assert (
        done.exit_code,
        "picture.png: It is not text" in done.stderr,
        "Round 1, observe: 2" in done.stderr,
    ) == (0, True, True)
    assert len(kb.items(kind="document")) > 1
    saved = (tmp_path / "result.md").read_text()
    assert ("Why \\*so\\*?" in saved, "all \\<b\\>.log, line 3" in saved, LAWS["queues"] in done.stdout) == (
        True,
        True,
        True,
    )
    (id,) = ids(kb.runs())
    run("plot", id, "-o", tmp_path / "rates.html")
    assert (tmp_path / "rates.html").read_text().count('class="won"') == 4
    assert all(
        id in run(*command).output for command in (["runs"], ["run", id], ["circuit", kb.run(id).domain])
    )
