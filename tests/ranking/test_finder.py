"""What the rest of Doxa relies on, whatever the weights are."""

from types import SimpleNamespace

import numpy as np
import pytest

from doxa.language.embedder import load_embedder
from doxa.rules.ranking import WEIGHTS
from doxa.services.finder import Finder
from doxa.settings import Settings


def test_nothing_relevant_gives_nothing(project):
    assert project.matches("Anything at all, on 3 May 2020?", revision=1) == []
    project.claim("The invoice total is due in thirty days.")
    assert project.matches("zebra stripes") == []


def test_scores_are_ordered_bounded_and_explained(project):
    project.claim(
        "Billing runs on PostgreSQL.", "Billing is owned by Team Fern.", "The office runs on coffee."
    )
    matches = project.matches("Which database does billing run on?")
    scores = [match.score for match in matches]
    assert 1 > scores[0] > scores[1] > scores[2] > 0
    assert scores[0] > 2 * scores[2]
    assert all(match.factors.keys() == WEIGHTS.keys() for match in matches)
    assert all(0 <= value <= 1 for match in matches for value in match.factors.values())
    assert project.matches("Which database does billing run on?") == matches


def test_ties_go_to_the_newer_item_and_then_by_id(project):
    for day in ("2025-01-01", "2025-06-01", "2025-06-01", "2025-03-01"):
        project.claim("The cache TTL is 90 s.", at=day)
    assert [match.id for match in project.matches("cache TTL")] == ["i002", "i003", "i004", "i001"]


def test_the_limit_is_filled_while_there_are_candidates(project):
    project.claim(*(f"Rack {number} is full." for number in range(90)))
    assert [len(project.matches("rack", limit)) for limit in (1, 70, 2000)] == [1, 70, 90]


def test_a_neighbour_recorded_later_is_not_seen_in_the_past(project):
    project.say(("Bob", "Which instrument did you pick?"), ("Ana", "That one."))
    assert len(project.matches("instrument")) == 2
    assert project.ask("instrument", revision=1) == ["Which instrument did you pick?"]


def test_a_long_pause_ends_the_context(project):
    project.say(("Bob", "Which instrument did you pick?"), at="2025-01-01")
    project.say(("Ana", "That one."), at="2025-02-01")
    assert [match.factors["answers"] for match in project.matches("instrument")] == [0, 0]


def test_a_claim_has_its_own_vector_whatever_its_batch(project):
    project.claim("The rent is 900.", "A much longer statement shares the batch with the one about rent.")
    items = list(project.items.values())
    point, _ = Finder(project.index, load_embedder(Settings())).points(items)
    assert np.array_equal(point.dense, load_embedder(Settings()).embed([items[0].text])[0])


def test_points_hold_no_text(project):
    project.say(("Zebulon", "The marker is zq-canary-41."))
    (point,) = project.finder.points(list(project.items.values()))
    assert not any(word in repr(point).lower() for word in ("zebulon", "canary", "marker"))


@pytest.mark.parametrize(
    "odd", ["", " ", "\ud800", "?" * 10_000, "a " * 5_000, "in 2099 " * 500, "0/0/2020, 999 years ago", "Ana"]
)
def test_odd_text_is_stored_and_asked(project, odd):
    project.say(("Ana", odd), (odd, "Hello."), at="0001-01-01")
    project.claim(odd, at="9999-12-31")
    assert all(0 < match.score < 1 for match in project.matches(odd))
    assert project.ask("hello")[0] == "Hello."


def test_an_embedder_needs_no_lexicon(project, embedder):
    bare = SimpleNamespace(name=embedder.name, dimensions=embedder.dimensions, embed=embedder.embed)
    project.finder = Finder(project.index, bare)
    project.claim("Billing runs on PostgreSQL.", "Billing is owned by Team Fern.")
    assert project.ask("Who owns billing?")[0] == "Billing is owned by Team Fern."
