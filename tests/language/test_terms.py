import pytest
from hypothesis import given
from hypothesis import strategies as st

from doxa.language.terms import keywords, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Running TORNADOES", ["run", "tornado"]),
        ("C++ (beta", ["c++", "beta"]),
        ("C# or C", ["c#", "or", "c"]),
        ("rack-17", ["rack", "17", "rack-17"]),
        ("/srv/app", ["srv", "app", "srv/app"]),
        ("It isn’t 3.5", ["it", "is", "not", "3", "5", "3.5"]),
        ("Ana's", ["ana"]),
        ("Đèn ＡＢＣ Straße ✓", ["den", "abc", "strass", "✓"]),
        ("每周盘点v2", ["每", "周", "盘", "点", "每周", "周盘", "盘点", "v2"]),
        ("हिन्दी", ["हिन्दी"]),
        ('"', ['"']),
        ("  ", []),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_function_words_are_searched_only_when_there_is_nothing_else():
    assert keywords("What does the cache not hold, the cache?") == ["cach", "not", "hold"]
    assert keywords("The Who") == ["the", "who"]


@given(st.text())
def test_a_text_holds_its_own_keywords(text):
    assert set(keywords(text)) <= set(terms(text))
    assert bool(keywords(text)) == bool(terms(text))
    assert "" not in terms(text)
