import pytest

import doxa
from tests.behaviour.helpers import ids


def test_livrps_ranks_by_arc_then_confidence_then_time(kb):
    default = kb.assert_at("/db/engine", "SQLite", arc="SPECIALIZES", confidence=1)
    sure = kb.assert_at("/db/engine", "PostgreSQL", arc=40, confidence=0.9)
    older = kb.assert_at("/db/engine", "MySQL", arc="references")
    newer = kb.assert_at("/db/engine", "MariaDB", arc=doxa.Arc.REFERENCES)
    kb.assert_at("/db", "A parent does not compete", arc="LOCAL", falsifiable_if="It does")

    resolution = kb.resolve("/db/engine")
    assert ids([resolution.winner, *resolution.shadowed]) == [sure.id, newer.id, older.id, default.id]
    assert (resolution.depth, resolution.requires_negotiation) == (4, True)
    assert kb.resolve("/db/engine", as_of=default.revision).winner.id == default.id
    assert kb.resolve("/db/enginex").winner is None


def test_an_assertion_keeps_its_fields(kb):
    written = kb.assert_at(
        "/a", " x ", arc="LOCAL", author="user", falsifiable_if="y", evidence=["seen"], depends_on="/b"
    )
    item = kb.get(written.id)
    assert (item.text, item.arc, item.author, item.falsifiable_if, item.confidence) == (
        "x",
        "LOCAL",
        "user",
        "y",
        0.5,
    )
    assert (item.evidence, item.evidence_type, item.depends_on) == (["seen"], "observed", ["/b"])
    assert (written.empty_paths, written.health) == (["/b"], "live")
    assert kb.get(kb.assert_at("/c", "z").id).arc == "INHERITS"


def test_a_disagreement_opens_one_conflict_with_the_stronger_side_first(kb):
    strong = kb.assert_at("/db/engine", "PostgreSQL", arc="INHERITS")
    weak = kb.assert_at("/db/engine", "MySQL", arc="REFERENCES")

    assert [(c.a, c.b, c.path, c.detection) for c in weak.conflicts] == [
        (strong.id, weak.id, "/db/engine", "structural")
    ]
    assert kb.assert_at("/db/engine", " postgresql! ").conflicts == []
    assert kb.assert_at("/db/engine", "mysql.", arc="SPECIALIZES").conflicts == []
    assert kb.assert_at("/db/engine", "See the wiki", arc="PAYLOADS").conflicts == []


def test_retracting_the_winner_brings_the_next_rivals_together(kb):
    first, second, third = (
        kb.assert_at("/p", text, arc=arc) for text, arc in (("x", 20), ("y", 40), ("z", 60))
    )
    retraction = kb.retract(first.id)
    assert [(c.a, c.b) for c in kb.conflicts()] == [(second.id, third.id)]
    assert retraction.conflicts == kb.conflicts()


def test_the_cascade_reaches_any_depth_and_recovers(kb):
    kb.assert_at("/n0", "v1")
    chain = [kb.assert_at(f"/n{n}", "ok", depends_on=f"/n{n - 1}") for n in range(1, 30)]
    assert kb.assert_at("/n0", "V1.").affected == []

    change = kb.assert_at("/n0", "v2")
    assert set(change.affected) == set(ids(chain))
    assert [(c.a, c.b, c.cause) for c in change.conflicts if c.effect] == [(change.id, chain[0].id, "/n0")]
    assert "something that it rests on is in doubt" in str(kb.why(chain[-1].id))

    # Asserting the direct dependent afresh clears all that was flagged only through it.
    assert set(kb.assert_at("/n1", "ok", depends_on="/n0").affected) == set(ids(chain[1:]))
    assert kb.get(chain[-1].id).health == "live"


def test_dense_diamonds_are_walked_once(kb):
    root = kb.assert_at("/l0/a", "v1")
    kb.assert_at("/l0/b", "v1")
    for level in range(1, 31):
        for side in "ab":
            last = kb.assert_at(
                f"/l{level}/{side}", "ok", depends_on=[f"/l{level - 1}/a", f"/l{level - 1}/b"]
            )
    assert len(kb.retract(root.id).affected) == 60
    assert len(kb.why(last.id).items) == 59
    with pytest.raises(doxa.InvalidArgument, match="cycle"):
        kb.assert_at("/l0/b", "v2", depends_on="/l30/a")
    assert kb.assert_at("/l0/b", "v1", depends_on="/elsewhere").empty_paths == ["/elsewhere"]


def test_an_emptied_path_orphans_and_a_refilled_one_challenges(kb):
    base = kb.assert_at("/infra/cloud", "AWS")
    dependent = kb.assert_at("/db", "RDS", depends_on="/infra/cloud")
    (flag,) = kb.retract(base.id).conflicts
    assert (kb.get(dependent.id).health, flag.a) == ("orphaned", base.id)
    assert kb.assert_at("/queue", "SQS", depends_on="/infra/cloud").health == "orphaned"

    refill = kb.assert_at("/infra/cloud", "GCP")
    updated = next(conflict for conflict in kb.conflicts() if conflict.b == dependent.id)
    assert (kb.get(dependent.id).health, updated.id, updated.a) == ("challenged", flag.id, refill.id)
    assert kb.conflicts(as_of=refill.revision - 1)[0] == flag


def test_a_cycle_is_refused_and_named(kb):
    kb.assert_at("/a", "x", depends_on="/b")
    kb.assert_at("/a", "y", arc="LOCAL", falsifiable_if="z")  # a shadowed assertion still counts
    kb.assert_at("/b", "x", depends_on="/c")
    with pytest.raises(doxa.InvalidArgument, match="/c -> /a -> /b -> /c;"):
        kb.assert_at("/c", "x", depends_on="/a")
    assert kb.resolve("/c").winner is None


def test_a_claim_can_rest_on_what_it_replaces(kb):
    old = kb.claim(subject="api", predicate="version", object="1")
    new = kb.claim(subject="api", predicate="version", object="2", depends_on=old.id)
    assert [(c.a, c.b) for c in kb.conflicts()] == [(old.id, new.id)]


def test_recall_puts_a_paths_winner_first_however_often_a_loser_is_restated(kb):
    kb.assert_at("/db/engine", "MySQL", arc="SPECIALIZES")
    winner = kb.assert_at("/db/engine", "PostgreSQL", arc="LOCAL", falsifiable_if="The DSN says otherwise")
    kb.assert_at("/db/engine", "MySQL", arc="SPECIALIZES")
    kb.assert_at("/db/engine", "PostgreSQL", arc="SPECIALIZES")
    hits = kb.recall("db engine MySQL")
    assert [(hit.text, hit.conflict_ids) for hit in hits] == [
        (text, ids(winner.conflicts)) for text in ("PostgreSQL", "MySQL")
    ]
