"""The right item comes first."""

import pytest

NOTES = [
    "I adopted a cat from the shelter in Leeds last week, and we called her Miso.",
    "The spare key is under the blue flowerpot.",
    "Our quarterly review with Northwind moved to Thursday, which suits me.",
    "kiln-api is written in Go",
    "kiln-api is owned by Team Fern",
    "kiln-api depends on Redis",
    "rack-17 has a failing fan",
    "rack-71 has a failing fan",
    "Do not use the C compiler in /srv or the app store; plan b is a beta test.",
]
CHAT = [
    ("Bob", "Hey Ana! It has been ages. I finally finished the fence around my garden."),
    ("Ana", "Well done, Bob! I have been painting a lot, mostly harbours and boats."),
    ("Bob", "Lovely, Ana. Which instrument did you end up learning?"),
    ("Ana", "The second one we talked about, since my uncle had one lying around."),
    ("Bob", "I run along the river every morning to stay fit."),
    ("Ana", "I swim at the lake every morning to stay fit."),
]
LITERALS = ["TORNADO", "C++ (beta", "/srv/app", "a:b", "NOT", '"', "'", "*", "✓", "The Who"]


@pytest.fixture(params=["claims", "notes", "chat"])
def store(request, project):
    def chat(*texts):
        project.say(*((("Ana", "Bob")[n % 2], text) for n, text in enumerate(texts)))

    return {"claims": project.claim, "notes": project.say, "chat": chat}[request.param]


def test_search_syntax_is_taken_literally(project, store):
    store(*NOTES, *LITERALS)
    assert [project.ask(text)[0] for text in LITERALS] == LITERALS


def test_unrelated_neighbours_do_not_bury_the_answer(project, store):
    store(*NOTES)
    answers = {
        "Where is the spare key?": 1,
        "Who owns kiln-api?": 4,
        "Which language is kiln-api written in?": 3,
        "rack-17": 6,
        "What is wrong with rack-71?": 7,
        "What is my pet called?": 0,
    }
    assert {question: NOTES.index(project.ask(question)[0]) for question in answers} == answers


def test_chinese(project, store):
    store("会议改到周五", "仓库每周三盘点", "服务器在北京", *NOTES)
    assert project.ask("盘点")[0] == "仓库每周三盘点"


def test_keywords_reach_the_end_of_a_long_text(project, store):
    long = "The committee met and talked about the weather. " * 2000 + "The code is zq-canary-41."
    store(*NOTES, "A canary sang 41 songs.", long)
    assert long in project.ask("zq-canary-41")[:2]


def test_the_named_speaker_wins(project):
    project.say(*CHAT)
    assert project.ask("How does Ana stay fit?")[0] == CHAT[5][1]
    assert project.ask("How does Bob stay fit?")[0] == CHAT[4][1]


def test_what_another_says_about_a_speaker_counts(project):
    project.say(*CHAT)
    project.say(("Bob", "Ana works as a dentist now."), ("Cy", "I work as a plumber."), session="later")
    assert project.ask("What does Ana work as?")[0] == "Ana works as a dentist now."


def test_an_answer_is_found_by_the_question_before_it(project):
    project.say(*CHAT)
    assert CHAT[3][1] in project.ask("Which instrument is Ana learning?")[:2]


def test_roles(project):
    project.say(("user", "I like the hotel by the station."), ("assistant", "I like the hotel by the park."))
    assert "station" in project.ask("Which hotel do I like?")[0]
    assert "park" in project.ask("Which hotel did you like?")[0]


def test_turns_and_claims_compete_fairly(project):
    project.say(*CHAT)
    project.say(("Ana", "Moved to Lyon last week!"), ("Bob", "Congratulations!"), session="later")
    project.claim("Ana is allergic to peanuts.", "Ana drives a red van.", "Bob lives in Porto.", *NOTES)
    assert project.ask("What is Ana allergic to?")[0] == "Ana is allergic to peanuts."
    assert project.ask("Where does Bob live?")[0] == "Bob lives in Porto."
    assert project.ask("What does Ana paint?")[0] == CHAT[1][1]
    assert project.ask("Where does Ana live?")[0] == "Moved to Lyon last week!"


@pytest.mark.parametrize(
    ("when", "day"),
    [("on 12 May 2025", "2025-05-12"), ("in August", "2025-08-03"), ("yesterday", "2026-03-17")],
)
def test_a_named_date_finds_a_turn_that_many_others_match_better(project, when, day):
    lasagne = "It took ages to cook, but the lasagne was worth it."
    for number in range(50):
        project.say(f"What shall we cook? Dish {100 + number}.", session=str(number), at="2025-01-10")
    project.say(lasagne, session="that day", at=day)
    assert project.ask(f"What did we cook {when}?")[0] == lasagne


def test_a_year_inside_a_span_that_the_text_names(project):
    project.claim("Ito coached Kobe from 1990 to 1996.", "Ito coached Nara from 1997 to 2004.")
    assert "Kobe" in project.ask("Which team did Ito coach in 1993?")[0]
    assert "Nara" in project.ask("Which team did Ito coach in 2001?")[0]
