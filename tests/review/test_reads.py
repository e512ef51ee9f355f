"""Pictures, histories and holdings."""

import pytest

import doxa
from doxa.formats.views import layout, words
from tests.behaviour.helpers import facts
from tests.review.conftest import ANA, HOSTILE


def shown(picture):
    return {each.item.id for each in picture.holdings}


def arrows(picture):
    return {(link.origin, link.kind, link.target) for link in picture.links}


def test_a_small_project_is_drawn_whole(story):
    s, picture = story, story.kb.picture(include_narrower=True)
    every = [s.old, s.new, s.budget, s.plan, s.east, s.west, s.law, s.decision, s.rest, s.grpc, s.hers, s.his]
    assert shown(picture) >= {each.id for each in every}
    assert arrows(picture) >= {
        (s.new.id, "supersedes", s.old.id),
        (s.budget.id, "depends_on", s.old.id),
        (s.plan.id, "depends_on", s.budget.id),
        (s.decision.id, "cites", s.law.id),
    }
    assert {each.id for each in picture.conflicts} == {each.id for each in s.kb.conflicts()}
    assert (picture.beyond, picture.omitted) == ({}, [])
    assert [each.item.id for each in picture.holdings if each.shadowed] == [s.rest.id]


def test_a_picture_keeps_to_its_moment_scope_and_focus(story):
    s, kb = story, story.kb
    then = kb.picture(as_of=s.plan.revision)
    assert shown(then) == {s.old.id, s.budget.id, s.plan.id}
    assert ({each.item.health for each in then.holdings}, then.conflicts) == ({"live"}, [])
    assert shown(kb.picture(scope=ANA)) & {s.hers.id, s.his.id} == {s.hers.id}
    assert shown(kb.picture("/flat")) == {s.old.id, s.new.id, s.budget.id, s.plan.id}
    assert shown(kb.picture("/legal/forms", depth=1, include_narrower=True)) >= {s.decision.id, s.law.id}
    near = kb.picture(s.plan.id, depth=1)
    assert (shown(near), near.beyond) == ({s.plan.id, s.budget.id}, {s.budget.id: 2})
    for wrong in ({"focus": "/fla"}, {"focus": s.his.id, "scope": ANA}):
        with pytest.raises(doxa.NotFound):
            kb.picture(**wrong)


def test_a_large_project_shows_its_conflict_and_says_what_is_left_out(kb):
    sides = {kb.assert_at("/api", text).id for text in ("REST", "gRPC")}
    facts(kb, "kiln", 40)
    picture = kb.picture(limit=10)
    assert (len(picture.holdings), shown(picture) >= sides) == (10, True)
    assert picture.omitted == ["Memories, and what is older or retired: 32 claims."]


def test_a_history_tells_each_version_and_who_made_it(story):
    s = story
    told = [
        (each.revision, each.id, each.author, each.token, each.changes[0])
        for each in s.kb.history(s.old.id).moments
    ]
    assert told == [
        (s.old.revision, s.old.id, "planner", "owner", "Recorded as a fact, confidence 0.90."),
        (s.new.revision, s.new.id, "planner", "owner", "Recorded as a fact, confidence 0.90."),
        (s.new.revision, s.old.id, "planner", "owner", f"Superseded by {s.new.id}."),
    ]
    assert s.kb.history(s.new.id) == s.kb.history(s.old.id)
    assert len(s.kb.history(s.old.id, as_of=s.plan.revision).moments) == 1
    assert "Outranked at /api." in s.kb.history("/api").moments[-1].changes
    assert s.kb.history(s.plan.id).moments[-1].changes == ["Challenged."]


def test_holdings_are_what_stood_newest_first_in_pages(story):
    s, kb = story, story.kb
    for view in ({}, {"as_of": s.plan.revision}, {"scope": ANA}, {"include_narrower": True}):
        standing = kb.items(kind=["claim", "assertion"], status="active", **view)
        assert [each.item for each in kb.holdings(page_size=2, **view)] == list(standing)[::-1]
    (hers,) = (each for each in kb.holdings(scope=ANA) if each.item.scope)
    assert (hers.author, hers.token, hers.sources[0].source) == ("planner", "owner", HOSTILE)
    assert kb.holdings(kind="decision")[0].quotes == {s.law.id: "Local law applies"}


def test_the_many_leaves_of_a_hub_share_a_frame_and_an_arrow():
    leaves = [f"leaf{n}" for n in range(30)]
    (group,) = layout.groups(
        ["hub", *leaves], [words.Arrow(each, "hub", "rests on", "plain") for each in leaves]
    )
    assert (len(group.frames), len(group.curves), len(set(group.corners.values()))) == (1, 1, 31)


def test_the_terminal_shows_a_tree_and_a_timeline_and_only_text(story, run):
    tree = run("why", story.plan.id, project=story.kb.project).output
    assert f"│   └── rests on flat rent 900  [{story.old.id}, superseded]" in tree
    assert "│       └── sourced to lease" in tree
    for command in (["why", story.hers.id], ["history", story.hers.id], ["holdings", "--include-narrower"]):
        output = run(*command, project=story.kb.project).output
        assert "[bold]&amp; \\x1b[2J\\u202e 家" in output
        assert not {"\x1b", "\u202e"} & set(output)


def test_mermaid_keeps_text_as_text(story, run):
    chart = run("graph", "--mermaid", project=story.kb.project).output
    assert f"{story.new.id} -.->|supersedes| {story.old.id}" in chart
    (line,) = (each for each in chart.splitlines() if each.strip().startswith(story.hers.id))
    text = line.partition("<br>")[2].removesuffix('"]:::live')
    assert text.startswith("#60;script#62;")
    assert not set('<>"`%[]{}&\x1b') & set(text)


@pytest.mark.parametrize("command", ["graph", "report", "review"])
def test_a_misspelt_project_is_refused(run, command):
    with pytest.raises(doxa.NotFound, match="no project"):
        run(command)
