import pytest

from doxa import DoxaError, Item, Outcome, Tier
from doxa.model.time import EPOCH
from doxa.model.word import Word
from doxa.rules import confidence, invariants


def word(source, tier, raw, method=1.0):
    return Word(
        source=source, evidence_id="", tier=tier, confidence=raw, method=method, at=EPOCH, last_said=EPOCH
    )


def item(id, kind, **fields):
    return Item(id=id, kind=kind, text=id, recorded_at=EPOCH, at=EPOCH, **fields)


def test_two_good_sources_promote_where_neither_would_alone():
    words = [word("a", "authoritative", 0.65, 0.85), word("b", "validated", 0.9, 0.85)]
    assert [confidence.strength(each) for each in words] == pytest.approx([0.5525, 0.6503], abs=1e-4)
    assert [confidence.appraise([each]).promoted_via for each in words] == [None, None]
    both = confidence.appraise(words)
    assert (both.promoted_via, both.confidence) == ("R2", pytest.approx(0.843, abs=1e-3))


@pytest.mark.parametrize(("count", "corroboration"), [(1, 0.393), (2, 0.632), (3, 0.777)])
def test_warrant_grows_with_distinct_sources_only(count, corroboration):
    words = [word(f"s{n}", "authoritative", 1.0) for n in range(count)] * 2
    appraisal = confidence.appraise(words)
    assert (appraisal.source_count, appraisal.confidence) == (count, 0.99)
    assert appraisal.warrant == pytest.approx(corroboration, abs=1e-3)


def test_community_sources_alone_never_promote():
    appraisal = confidence.appraise(word(f"s{n}", "community", 1.0) for n in range(20))
    assert (appraisal.promoted_via, appraisal.confidence) == (None, pytest.approx(0.7 * 0.99))


def test_a_caller_cannot_raise_its_own_tier():
    assert confidence.lower_tier(Tier.AUTHORITATIVE, Tier.COMMUNITY) == Tier.COMMUNITY
    assert confidence.lower_tier(Tier.UNKNOWN, Tier.COMMUNITY) == Tier.UNKNOWN
    assert confidence.lower_tier(None, Tier.VALIDATED) == Tier.VALIDATED


@pytest.mark.parametrize(
    ("invariant", "breach"),
    [
        ("I1", lambda: invariants.check_sourced(item("f", "fact", promoted_via="R1"), [])),
        ("I4", lambda: invariants.check_derivation(item("t", "utterance"), item("f", "fact"))),
        (
            "I4",
            lambda: invariants.check_supersession(
                item("a", "fact", superseded_by="b"), item("b", "fact"), Outcome.CONTRADICTION
            ),
        ),
        (
            "I5",
            lambda: invariants.check_supersession(item("a", "fact"), item("b", "fact"), Outcome.EXCEPTION),
        ),
    ],
)
def test_a_breach_names_its_invariant(invariant, breach):
    with pytest.raises(DoxaError, match=invariant):
        breach()
