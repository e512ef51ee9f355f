import random
from collections import Counter

import pytest

from doxa.inquiry import circuit, wiring
from doxa.inquiry.circuit import Brain
from doxa.inquiry.notebook import Entry, Notebook

ORDER = {
    "observe": {},
    "recognize_patterns": {"observation": 20},
    "abstract": {"observation": 20, "pattern": 8},
    "analogize": {"observation": 20, "pattern": 8, "principle": 4},
    "synthesize": {"observation": 20, "pattern": 8, "principle": 4, "analogy": 8},
}
RATES = dict(zip(ORDER, (0.49, 0.48, 0.53, 0.45, 0.45), strict=True))


def senses(counts):
    book = Notebook()
    book.add(
        Entry(kind=kind, text=str(n), confidence=0.8) for kind, count in counts.items() for n in range(count)
    )
    return book.senses(0, 0)


def stepped(state, **options):
    brain = Brain(learned=circuit.shipped("general"), **options)
    brain.step(state)
    return brain


def test_its_size():
    assert (len(wiring.NAMES), len(wiring.WEIGHTS) + len(wiring.FIXED)) == (32, 92)


@pytest.mark.parametrize("tool", ORDER)
def test_the_order_of_the_tools_emerges(tool):
    state = senses(ORDER[tool])
    brains = [stepped(state, seed=seed) for seed in range(1_000)]
    assert Counter(each.ranked(wiring.TOOLS)[0] for each in brains)[tool] >= 950
    assert sum(each.rate(tool) for each in brains) / 1_000 == pytest.approx(RATES[tool], abs=0.02)


def test_weights_stay_in_bounds_over_a_hundred_runs():
    chance, learned, states = random.Random(0), circuit.shipped("general"), list(map(senses, ORDER.values()))
    for seed in range(100):
        brain = Brain(learned=learned, seed=seed)
        for state in states * 2:
            brain.step(state)
            brain.reward(brain.ranked(wiring.TOOLS)[0], succeeded=chance.random() < 0.7)
        learned = brain.learned
        for name, first in wiring.WEIGHTS.items():
            assert 0.01 <= learned.weights[name] * first / abs(first) <= 1
            assert abs(learned.weights[name] - first) <= 0.15 + 1e-9
        assert all(0.1 <= each <= 0.9 for each in learned.thresholds.values())
        assert all(0 <= each <= 0.3 for each in learned.baselines.values())
    assert max(abs(learned.weights[name] - first) for name, first in wiring.WEIGHTS.items()) > 0.1


def test_each_ablation_changes_only_its_own_part():
    state = senses(ORDER["analogize"])
    whole = stepped(state)
    assert stepped(state).rates == whole.rates != stepped(state, seed=1).rates
    assert stepped(state, ablated=["stdp", "homeostasis"]).learned == circuit.shipped("general")
    assert stepped(state, ablated=["homeostasis"]).learned.thresholds == wiring.THRESHOLDS
    for name in ("dopamine", "norepinephrine", "acetylcholine", "stdp", "homeostasis"):
        assert stepped(state, ablated=[name]).learned != whole.learned, name
