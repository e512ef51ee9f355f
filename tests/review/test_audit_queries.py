"""Each query in cypher/audit, on real data."""

import pytest

from doxa.settings import CYPHER
from tests.review.conftest import HOSTILE


def ids(rows, *names):
    nodes = (row[name] for row in rows for name in names)
    return {node.get("id") or node["path"] for node in nodes if node}


def column(rows, name):
    return [row[name] for row in rows]


# For each query: which item it is asked about, what is read from its rows, and what that must be.
EXPECTED = {
    "projects": lambda s: (None, lambda rows: s.kb.project in column(rows, "project"), True),
    "find": lambda s: (None, lambda rows: column(rows, "id"), [s.new.id, s.old.id]),
    "why": lambda s: (
        s.plan,
        lambda rows: {each for each in ids(rows, "n") if not each.startswith("utt")},
        {s.plan.id, "/flat/budget", s.budget.id, s.old.id},
    ),
    "version_chain": lambda s: (s.old, lambda rows: ids(rows, "version"), {s.old.id, s.new.id}),
    "open_conflicts": lambda s: (None, lambda rows: ids(rows, "c"), {each.id for each in s.kb.conflicts()}),
    "what_depends_on_this": lambda s: (
        s.old,
        lambda rows: ids(rows, "dependent"),
        {s.budget.id, "/flat/budget", s.plan.id, "/flat/plan"},
    ),
    "beliefs_on_a_date": lambda s: (
        None,
        lambda rows: column(rows, "id"),
        [s.plan.id, s.budget.id, s.old.id],
    ),
    "who_wrote_what": lambda s: (
        None,
        lambda rows: [(row["author"], row["token"], row["verb"]) for row in rows if row["text"] == HOSTILE],
        [("planner", "owner", "Claim")],
    ),
    "history": lambda s: (s.old, lambda rows: column(rows, "status"), ["active", "superseded"]),
    "in_doubt": lambda s: (None, lambda rows: ids(rows, "i"), {s.budget.id, s.plan.id}),
    "decisions": lambda s: (None, lambda rows: ids(rows, "d", "other"), {s.decision.id, s.law.id}),
    "erasures": lambda s: (None, lambda rows: column(rows, "id"), [s.erasure.id]),
    "chain": lambda s: (
        None,
        lambda rows: (set(column(rows, "follows")), sum(column(rows, "erased"))),
        ({True}, 1),
    ),
}


@pytest.mark.parametrize("path", sorted((CYPHER / "audit").glob("*.cypher")), ids=lambda path: path.stem)
def test_it_answers_its_question_and_only_reads(service, story, path):
    about, read, expected = EXPECTED[path.stem.partition("_")[2]](story)
    date = story.kb.get(story.plan.id).recorded_at.isoformat()
    with service.database.session() as session:
        result = session.run(
            path.read_text(), project=story.kb.project, id=about and about.id, date=date, words="RENT"
        )
        assert read(result.data()) == expected
        assert result.consume().query_type == "r"
