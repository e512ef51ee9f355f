"""Disputes and their seven resolutions, and variant sets."""

import pytest

import doxa
from tests.behaviour.helpers import ids, local, rent

ANA = {"user_id": "ana"}


@pytest.fixture
def conflict(kb):
    kb.assert_at("/db/engine", "PostgreSQL", arc="INHERITS", confidence=0.9, depends_on="/infra")
    return kb.assert_at("/db/engine", "MySQL", arc="SPECIALIZES", depends_on="/team").conflicts[0]


def resolve(kb, conflict, choice, **options):
    written = kb.resolve_conflict(conflict.id, choice, **options)
    assert (written.id, written.conflicts[0].id) == (conflict.id, conflict.id)
    return written.conflicts[0]


def rival_claims(kb):
    rent(kb, 900, source="lease")
    return rent(kb, 950, source="landlord").conflicts[0]


def test_accepting_leaves_the_loser_shadowed_and_closes_for_good(kb, conflict):
    settled = resolve(kb, conflict, "accept", note="As agreed")
    assert (settled.status, settled.resolution_chosen, settled.open) == ("override", "accept", False)
    assert ids(kb.resolve("/db/engine").ranked) == [conflict.a, conflict.b]
    assert "settled against it. As agreed." in str(kb.why(conflict.b))
    with pytest.raises(doxa.FailedPrecondition, match="closed as override"):
        kb.resolve_conflict(conflict.id, "defer")


def test_promoting_takes_the_weakest_arc_that_wins(kb, conflict):
    with pytest.raises(doxa.FailedPrecondition, match="choose LOCAL, or retract or falsify"):
        resolve(kb, conflict, "promote", arc="INHERITS")
    with pytest.raises(doxa.InvalidArgument, match="needs falsifiable_if"):
        resolve(kb, conflict, "promote")
    assert kb.conflicts() == [conflict]
    assert (
        resolve(kb, conflict, "promote", evidence="Read the DSN", falsifiable_if="It changes").status
        == "promoted"
    )
    winner = kb.resolve("/db/engine").winner
    assert (winner.id, winner.arc, winner.evidence) == (conflict.b, "LOCAL", ["Read the DSN"])


def test_what_cannot_be_outranked_must_be_retracted(kb):
    local(kb, "/a", "x", confidence=0.9)
    with pytest.raises(doxa.FailedPrecondition, match="retract or falsify"):
        resolve(kb, kb.assert_at("/a", "y").conflicts[0], "promote", falsifiable_if="z")


def test_a_synthesis_replaces_both_sides_and_orphans_nothing(kb, conflict):
    backup = kb.assert_at("/db/backup", "Nightly", depends_on="/db/engine")
    written = kb.resolve_conflict(conflict.id, "synthesize", text="Both, by tenant", key="k")
    (merged,) = kb.resolve("/db/engine").ranked
    assert (merged.id, merged.arc, merged.depends_on) == (*written.created, "INHERITS", ["/infra", "/team"])
    assert (written.conflicts[0].status, written.effects) == ("synthesized", [(backup.id, "challenged", 1)])
    assert kb.resolve_conflict(conflict.id, "synthesize", text="Both, by tenant", key="k") == written


def test_a_synthesis_with_no_text_opens_variants_whatever_the_budget(kb, conflict):
    kb.tune(exploration_budget=1)
    kb.create_variants("/db/engine", "first", {"x": "X", "y": "Y"})
    made = kb.get(resolve(kb, conflict, "synthesize").produced_variant_set_id).variant_set
    assert [(each.name, each.content) for each in made.variants] == [("a", "PostgreSQL"), ("b", "MySQL")]
    assert (made.source_conflict_id, len(kb.resolve("/db/engine").open_variants)) == (conflict.id, 2)


def test_a_dismissed_pair_is_not_raised_again(kb, conflict):
    resolve(kb, conflict, "dismiss")
    kb.retract(conflict.b)
    assert kb.assert_at("/db/engine", "mysql", arc="REFERENCES").conflicts == []
    resolve(kb, rival_claims(kb), "dismiss")
    assert rent(kb, 950, source="agent").conflicts == []


def test_the_gates_and_what_they_store(kb, conflict):
    for choice, gate in (("challenge", "steelman_summary"), ("propose_experiment", "experiment_protocol")):
        with pytest.raises(doxa.InvalidArgument, match=gate):
            resolve(kb, conflict, choice, **{gate: " "})
    resolve(kb, conflict, "challenge", steelman_summary="The team knows MySQL")
    resolve(kb, conflict, "challenge", steelman_summary="It is cheaper")
    deferred = resolve(kb, conflict, "defer", note="After the launch")
    assert (deferred.status, deferred.open, deferred.steelman_of_opponent) == (
        "deferred",
        True,
        "It is cheaper",
    )
    logged = kb.events(target=conflict.id, event_type="conflict_challenged")
    assert [event.detail["steelman_of_opponent"] for event in logged] == [
        "The team knows MySQL",
        "It is cheaper",
    ]

    kb.retract(conflict.b)
    closed = kb.conflict(conflict.id)
    assert (closed.status, closed.resolution_chosen, closed.resolution_note) == (
        "dismissed",
        None,
        "After the launch",
    )


def test_an_experiment_closes_only_with_a_result(kb, conflict):
    assert resolve(kb, conflict, "propose_experiment", experiment_protocol="Time both").open
    with pytest.raises(doxa.FailedPrecondition, match="experiment_result"):
        resolve(kb, conflict, "accept")
    settled = resolve(kb, conflict, "promote", evidence="MySQL was faster", falsifiable_if="It slows")
    assert (settled.status, settled.open, settled.experiment_result) == (
        "experiment",
        False,
        "MySQL was faster",
    )
    assert kb.resolve("/db/engine").winner.id == conflict.b
    assert kb.events(target=conflict.id)[-1].event_type == "experiment_resolved"


@pytest.mark.parametrize(("choice", "loser"), [("accept", "b"), ("promote", "a")])
def test_with_no_rank_between_them_the_loser_goes(kb, choice, loser):
    one, other = kb.assert_at("/api/state", "Stateless"), kb.assert_at("/auth/sessions", "In memory")
    (delegated,) = kb.dispute(one.id, other.id, reason="Memory is state").conflicts
    assert (delegated.detection, delegated.path, delegated.a) == ("delegated", "/auth/sessions", one.id)
    assert kb.dispute(other.id, one.id).conflicts == [delegated]
    resolve(kb, delegated, choice)
    assert ids(kb.items(status="retracted")) == [getattr(delegated, loser)]

    claims = rival_claims(kb)
    assert kb.resolve_conflict(claims.id, choice).superseded == [getattr(claims, loser)]


def test_two_claims_can_be_merged_or_studied(kb):
    claims = rival_claims(kb)
    budget = kb.assert_at("/budget", "Fits", depends_on=claims.b)
    with pytest.raises(doxa.InvalidArgument, match="or a path"):
        resolve(kb, claims, "synthesize")
    assert kb.resolve_conflict(claims.id, "synthesize", path="/flat/rent", dry_run=True).created
    written = kb.resolve_conflict(claims.id, "synthesize", text="The rent is 900, or 950 with parking.")
    assert (set(written.superseded), written.effects) == (
        {claims.a, claims.b},
        [(budget.id, "challenged", 1)],
    )
    assert kb.recall("rent")[0].id == written.created[0]


@pytest.mark.parametrize("choice", ["accept", "promote", "dismiss"])
def test_reaffirming_a_dependent_clears_all_that_was_flagged_through_it(kb, choice):
    old = rent(kb, 900)
    direct = kb.assert_at("/budget", "Fits", depends_on=old.id)
    indirect = kb.assert_at("/holiday", "Yes", depends_on="/budget")
    rent(kb, 920)
    written = kb.resolve_conflict(kb.conflicts()[0].id, choice)
    assert written.effects == [(direct.id, "live", 1), (indirect.id, "live", 2)]
    assert kb.events(target=indirect.id)[-1].event_type == "assertion_restored"
    # It now rests on the new rent too.
    assert rent(kb, 1500).affected == [direct.id, indirect.id]


def test_synthesizing_a_cascading_conflict_replaces_only_the_dependent(kb):
    old = rent(kb, 900)
    kb.assert_at("/budget", "Fits", depends_on=old.id)
    new = rent(kb, 1500)
    (flag,) = kb.conflicts()
    with pytest.raises(doxa.InvalidArgument, match="give the text"):
        resolve(kb, flag, "synthesize")
    resolve(kb, flag, "synthesize", text="Too dear")
    (merged,) = kb.resolve("/budget").ranked
    assert (merged.text, merged.health, merged.depends_on) == ("Too dear", "live", [new.id])


def test_one_users_conflict_cannot_change_what_all_share(kb):
    shared = kb.assert_at("/tea", "Green", arc="SPECIALIZES")
    (conflict,) = kb.assert_at("/tea", "Black", scope=ANA).conflicts
    with pytest.raises(doxa.NotFound):
        resolve(kb, conflict, "dismiss", scope={"user_id": "bo"})
    for choice, options in (("promote", {}), ("synthesize", {"text": "Both"})):
        with pytest.raises(doxa.PermissionDenied, match=shared.id):
            resolve(kb, conflict, choice, scope=ANA, **options)
    with pytest.raises(doxa.InvalidArgument, match="separate scopes"):
        kb.dispute(conflict.a, kb.assert_at("/tea", "Green", scope={"user_id": "bo"}).id)
    assert resolve(kb, conflict, "accept", scope=ANA).status == "override"


def test_a_variant_set_gathers_evidence_and_freezes(kb, conflict):
    resolve(kb, conflict, "accept")
    made = kb.create_variants(
        "/slow", "Cause", {"cache": "A cold cache", "index": "No index"}, source_conflict_id=conflict.id
    )
    assert (kb.conflict(conflict.id).produced_variant_set_id, kb.conflicts(as_of=made.revision - 1)) == (
        made.id,
        [],
    )
    assert (kb.resolve("/slow").winner, ids(kb.resolve("/slow").open_variants)) == (None, [made.id])
    assert kb.recall("cold cache", kind="variant_set")[0].id == made.id
    with pytest.raises(doxa.InvalidArgument, match="use 'cache' or 'index'"):
        kb.add_evidence(made.id, "Cache", evidence_for="x")

    reply = kb.add_evidence(
        made.id, "index", evidence_for="A full scan", evidence_against="It is small", key="k"
    )
    assert reply.detail["tally"] == {"cache": {"for": 0, "against": 0}, "index": {"for": 1, "against": 1}}
    assert (
        kb.add_evidence(made.id, "index", evidence_for="A full scan", evidence_against="It is small", key="k")
        == reply
    )
    with pytest.raises(doxa.InvalidArgument, match="needs falsifiable_if"):
        kb.resolve_variants(made.id, "index", arc="LOCAL")
    assert "assert it there" in kb.resolve_variants(made.id, "index", dry_run=True).notes[0]

    done = kb.resolve_variants(made.id, "index", arc="INHERITS", evidence="The plan")
    slow, frozen = kb.resolve("/slow"), kb.get(made.id).variant_set
    assert (slow.winner.id, slow.winner.evidence, slow.open_variants) == (
        *done.created,
        ["A full scan", "The plan"],
        [],
    )
    assert (frozen.resolved_variant_name, len(frozen.variants)) == ("index", 2)
    assert not kb.get(made.id, as_of=reply.revision).variant_set.resolved
    with pytest.raises(doxa.FailedPrecondition, match="is resolved"):
        kb.add_evidence(made.id, "cache", evidence_for="Late")


def test_the_exploration_budget_counts_open_sets(kb):
    made = [kb.create_variants("/a", f"set {n}", {"x": "X", "y": "Y"}) for n in range(3)]
    with pytest.raises(doxa.FailedPrecondition, match="exploration_budget"):
        kb.create_variants("/a", "more", {"x": "X", "y": "Y"})
    kb.create_variants("/a/b", "below", {"x": "X", "y": "Y"})
    kb.resolve_variants(made[0].id, "x")
    assert kb.create_variants("/a", "more", {"x": "X", "y": "Y"}).id.startswith("var_")


def test_a_synthesis_does_not_rest_on_its_own_parts(kb):
    one, other = kb.assert_at("/x", "One"), kb.assert_at("/y", "Other", depends_on="/x")
    (merged,) = kb.resolve_conflict(
        kb.dispute(one.id, other.id).conflicts[0].id, "synthesize", text="Both"
    ).created
    assert (kb.get(merged).health, kb.get(merged).depends_on) == ("live", [])
