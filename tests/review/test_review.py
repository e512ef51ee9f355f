"""`doxa review`, and undoing a verdict."""

import pytest

import doxa
from tests.behaviour.helpers import facts, rent, sound
from tests.behaviour.test_wisdom import weak
from tests.review.conftest import ANA, BO, tell


def state(kb, as_of=None):
    """All that a verdict may change, but for the ids of conflicts."""
    fields = {"id", "status", "health", "arc", "depends_on", "disputed", "superseded_by", "proposal_status"}
    standing = [each.model_dump(include=fields) for each in kb.items(status="active", as_of=as_of)]
    return standing, sorted(
        (each.a, each.b, each.status, each.detection) for each in kb.conflicts(as_of=as_of)
    )


def rivals(kb):
    first = rent(kb, 900, source="lease")
    kb.assert_at("/budget", "Fits", depends_on=first.id)
    second = rent(kb, 950, source="bank")
    kb.assert_at("/alarm", "Set", depends_on=second.id)


def assertions(kb):
    kb.assert_at("/api", "REST")
    kb.assert_at("/api", "gRPC")
    kb.assert_at("/docs", "Generated", depends_on="/api")


def flag(kb):
    kb.assert_at("/budget", "Fits", depends_on=rent(kb, 900).id)
    kb.assert_at("/plan", "Stay", depends_on="/budget")
    rent(kb, 950)


def moved(kb):
    assertions(kb)
    kb.resolve_conflict(kb.conflicts()[0].id, "dismiss")
    (rival,) = (each for each in kb.assert_at("/api", "SOAP").conflicts if not each.cause)
    kb.resolve_conflict(rival.id, "dismiss")


def proposal(kb):
    weak(kb, "Ana")
    kb.settle()


CASES = {rivals: "abdf", assertions: "abdf", flag: "ardf", moved: "ar", proposal: "ad"}


@pytest.mark.parametrize("make", CASES)
def test_every_verdict_does_something_and_can_be_undone(kb, run, make):
    make(kb)
    before, revision = state(kb), kb.settle()
    assert kb.docket().total == 1
    for key in CASES[make]:
        output = run("review", keys=f"{key}u").output
        assert ("Undone:" in output, "Not possible" in output, "Nothing was" in output) == (
            True,
            False,
            False,
        ), output
        assert state(kb) == before, key
        assert state(kb, kb.overview().revision - 1) != before, key
    assert kb.overview().revision == revision + 2 * len(CASES[make])
    kb.settle()
    assert state(kb) == before
    sound(kb)


def test_the_most_consequential_comes_first_with_what_would_fall(kb, run):
    s = tell(kb)
    docket = kb.docket()
    assert [({each.item.id for each in case.sides}, case.weight) for case in docket.cases] == [
        ({s.east.id, s.west.id}, 11),
        ({s.new.id, s.budget.id}, 1),
        ({s.rest.id, s.grpc.id}, 0),
    ]
    first = run("review", keys="q").output
    for words in (
        "Source: contract",
        "Source: invoice",
        "flags /legal: Local law applies",
        "decision /legal/forms",
    ):
        assert words in first
    assert kb.docket().revision == docket.revision

    assert run("review", "--agent", "eve", keys="f?ab").output.endswith("1 deferred, 2 settled.\n")
    assert (kb.get(s.plan.id).health, kb.resolve("/api").winner.id) == ("live", s.rest.id)
    assert kb.history(s.budget.id).moments[-1].author == "eve"
    kb.assert_at("/api", "SOAP")
    assert [case.conflict.status for case in kb.docket().cases] == ["active", "deferred"]


def test_a_dismissed_pair_is_not_raised_again(kb, run):
    rivals(kb)
    kb.assert_at("/api", "REST")
    kb.assert_at("/api", "gRPC")
    kb.claim("Billing runs on PostgreSQL.", source="wiki")
    kb.claim("Billing runs on MySQL.", source="chat")
    assert run("review", keys="ddd").output.endswith("3 dismissed.\n")
    rent(kb, 900, source="agent")
    kb.assert_at("/api", "REST")
    kb.claim("Billing runs on MySQL.", source="mail")
    kb.reconcile()
    kb.settle()
    assert run("review").output == "Nothing waits for review.\n"
    assert len(kb.items(kind="claim", status="active")) == 4


def test_a_persons_dispute_does_not_take_what_others_share(kb, run):
    shared = kb.assert_at("/api", "REST", arc="LOCAL", falsifiable_if="It is not")
    kb.assert_at("/api", "gRPC", scope=ANA)
    assert "Not possible" in run("review", "--scope", "user_id=ana", keys="b").output
    assert kb.resolve("/api").winner.id == shared.id


def test_what_would_fall_includes_narrower_scopes_and_a_reader_is_refused(kb, run):
    kb.assert_at("/budget", "Fits", depends_on=rent(kb, 900, source="lease").id, scope=BO)
    rent(kb, 950, source="bank")
    assert "flags /budget: Fits" in run("review").output
    reader = kb.create_token(f"{kb.project}-reader", projects=kb.project)
    with pytest.raises(doxa.PermissionDenied, match="role review"):
        run("review", DOXA_TOKEN=reader.secret)


def test_an_undo_leaves_a_true_history_and_the_conflict_as_it_was(kb, run):
    flag(kb)
    kb.resolve_conflict(kb.conflicts()[0].id, "defer", note="Wait for May")
    budget = kb.resolve("/budget").winner
    before = [link for link in kb.why(budget.id).links if link.origin == budget.id]
    run("review", keys="au")
    health = [
        [each for each in moment.changes if each.startswith(("Live", "Chall"))]
        for moment in kb.history(budget.id).moments
    ]
    assert health[-2:] == [["Live again."], ["Challenged."]]
    assert [link for link in kb.why(budget.id).links if link.origin == budget.id] == before
    assert [(each.status, each.resolution_note) for each in kb.conflicts()] == [("deferred", "Wait for May")]


def test_flags_whose_grounds_are_erased_or_back_are_reopened_rightly(service, kb, run):
    grounds = facts(kb, "kiln")
    kb.assert_at("/plan", "Fire it", depends_on=[each.id for each in grounds])
    kb.erase(grounds[0].id)
    kb.erase(grounds[1].id)
    before = state(kb)
    assert "Undone:" in run("review", keys="au").output
    assert state(kb) == before
    (lifted,) = kb.retract(grounds[2].id).conflicts
    kb.resolve_conflict(lifted.id, "accept")
    kb.reinstate(grounds[2].id)
    with pytest.raises(doxa.FailedPrecondition, match="stands again"):
        kb.reopen(lifted.id)

    source, copy = service.client(), service.client()
    assertions(source)
    source.resolve_conflict(id := source.conflicts()[0].id, "dismiss")
    copy.import_project(source.export_project())
    assert copy.conflict(copy.reopen(id).id).open


def test_what_cannot_be_undone_is_refused(kb):
    rent(kb, 1)
    by_rule = rent(kb, 2).conflicts[0]
    kb.assert_at("/api", "REST", arc="REFERENCES")
    promoted = kb.assert_at("/api", "gRPC").conflicts[0]
    kb.resolve_conflict(promoted.id, "promote", falsifiable_if="It is not")
    kb.assert_at("/db", "One")
    twice = kb.assert_at("/db", "Two").conflicts[0]
    dismissed = kb.resolve_conflict(twice.id, "dismiss")
    kb.reopen(twice.id)
    for conflict, refusal in (
        (by_rule, "No reviewer"),
        (promoted, "never falls"),
        (twice, "open again already"),
    ):
        with pytest.raises(doxa.FailedPrecondition, match=refusal):
            kb.reopen(conflict.id)
    assert list(kb.conflicts(as_of=dismissed.revision)) == []
