"""Seeded random histories must leave the service and the plain model in the same state."""

import os
import random

import pytest

import doxa
from tests.reference import ARCS, TIERS, Reference, Refused, Thing, Word

SEEDS = int(os.environ.get("DOXA_TEST_SEEDS", 6))
STEPS = 60
PATHS = ["/a", "/b", "/c", "/a/d"]
SCOPES = [frozenset(), frozenset({("user_id", "ana")})]


class History:
    def __init__(self, seed, kb):
        self.random, self.kb, self.model = random.Random(seed), kb, Reference()
        # Some histories dwell on claims and some on the stage, so that each gets deep.
        self.weights = self.random.choice([(6, 1, 1), (1, 6, 2), (3, 3, 2)])

    def step(self):
        """Make one write on both sides. Returns the service's reply, or None if both refused it."""
        (make,) = self.random.choices([self.claim, self.assertion, self.retraction], self.weights)
        in_model, in_service = make()
        try:
            thing = in_model()
        except Refused:
            with pytest.raises((doxa.InvalidArgument, doxa.NotFound, doxa.FailedPrecondition)):
                in_service()
            return None
        written = in_service()
        print(written.revision, written.id, make.__name__, thing.value, thing.words)  # shown on a failure
        thing.id = thing.id or written.id
        assert written.id == thing.id
        return written

    def common(self, counts):
        scope = self.random.choices(SCOPES, [3, 1])[0]
        targets = self.random.sample([*PATHS, *self.model.things[-4:]], self.random.choice(counts))
        thing = Thing(scope, self.random.choice("xyz"), depends_on=targets)
        return thing, {"scope": dict(scope), "depends_on": [getattr(each, "id", each) for each in targets]}

    def claim(self):
        choice = self.random.choice
        thing, options = self.common([0, 0, 0, 1])
        thing.slot = choice(["flat", "flat", "shop"]), choice(["rent", "rent", "rent", "likes"])
        thing.said = self.random.randint(2005, 2020)
        thing.valid_from = choice([None, None, self.random.randint(2000, 2020), choice([2010, 2090, 2095])])
        tier, source, confidence = (
            choice([*TIERS, *["authoritative"] * 4]),
            choice("pqr"),
            choice([0.5, 0.9, 0.9]),
        )
        word = Word(source, TIERS[tier], confidence, thing.said, None if thing.valid_from else thing.said)
        exclusive = thing.slot[1] == "rent"
        options |= {"subject": thing.slot[0], "predicate": thing.slot[1], "object": thing.value}
        options |= {"source": source, "tier": tier, "confidence": confidence, "exclusive": exclusive}
        options |= {"at": str(thing.said), "valid_from": thing.valid_from and str(thing.valid_from)}
        return lambda: self.model.claim(thing, word, exclusive=exclusive), lambda: self.kb.claim(**options)

    def assertion(self):
        thing, options = self.common([0, 1, 1, 2])
        thing.path, thing.arc = self.random.choice(PATHS), self.random.choice(ARCS)
        thing.stated_confidence = self.random.choice([0.5, 0.5, 0.8])
        text = self.random.choice([thing.value, f"{thing.value.upper()}."])
        options |= {"arc": thing.arc, "confidence": thing.stated_confidence, "falsifiable_if": "It is not so"}
        return lambda: self.model.assert_at(thing), lambda: self.kb.assert_at(thing.path, text, **options)

    def retraction(self):
        if not self.model.things:
            return self.assertion()
        active = [thing for thing in self.model.things if thing.status == "active"]
        thing = self.random.choice(self.model.things + active * 3)
        return lambda: self.model.retract(thing), lambda: self.kb.retract(thing.id)

    def expected(self):
        model = self.model
        items = {
            t.id: (t.status, model.health(t), pytest.approx(t.confidence), t.valid_from, t.valid_to)
            for t in model.things
        }
        held = {t.id for t in model.things if (t.valid_from or 0) <= 2012 < t.ends}
        facts = {t.id for t in model.things if t.slot and t.is_fact}
        stacks = {
            (path, scope): [t.id for t in model.ranked(path, scope)] for path in PATHS for scope in SCOPES
        }
        return {
            "items": items,
            "facts": facts,
            "held in 2012": held,
            "stacks": stacks,
            "conflicts": model.open_conflicts(),
        }

    def observed(self, as_of):
        listed = list(self.kb.items(include_narrower=True, as_of=as_of))
        conflicts = list(self.kb.conflicts(include_narrower=True, as_of=as_of))
        for item in listed:
            assert item.conflict_ids == sorted(c.id for c in conflicts if item.id in (c.a, c.b))
        disputes = {frozenset((c.a, c.b)) for c in conflicts if not c.cause}
        flags = {(c.b, c.cause) for c in conflicts if c.cause}
        assert len(disputes) + len(flags) == len(conflicts)
        return {
            "items": {
                i.id: (i.status, i.health, i.confidence, year(i.valid_from), year(i.valid_to)) for i in listed
            },
            "facts": {item.id for item in listed if item.kind == "fact"},
            "held in 2012": {
                item.id for item in self.kb.items(include_narrower=True, as_of=as_of, valid_at="2012")
            },
            "stacks": {(path, scope): self.stack(path, scope, as_of) for path in PATHS for scope in SCOPES},
            "conflicts": (disputes, flags),
        }

    def stack(self, path, scope, as_of):
        resolution = self.kb.resolve(path, scope=dict(scope), as_of=as_of)
        return [item.id for item in (resolution.winner, *resolution.shadowed) if item]


def year(moment):
    return moment and moment.year


def assert_same(observed, expected):
    for part in expected:
        assert observed[part] == expected[part]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_service_agrees_with_the_model_live_and_as_of_every_revision(kb, seed):
    history = History(seed, kb)
    states = {0: history.expected()}
    for _ in range(STEPS):
        if written := history.step():
            before, now = states[max(states)]["items"], history.expected()
            assert written.revision > max(states)  # background work takes revisions too
            states[written.revision] = now
            assert_same(history.observed(None), now)

            others = [id for id in before if id != written.id]
            fallen = {
                id for id in others if before[id][0] == "active" and now["items"][id][0] == "superseded"
            }
            assert set(written.superseded) == fallen
            scope = next(thing.scope for thing in history.model.things if thing.id == written.id)
            seen = [thing.id for thing in history.model.things if thing.scope <= scope and thing.id in before]
            assert set(written.affected) == {id for id in seen if before[id][1] != now["items"][id][1]}

    for revision, state in states.items():
        assert_same(history.observed(revision), state)
