import pytest

import doxa
from tests.behaviour.helpers import ids, rent

ANA, BO = {"user_id": "ana"}, {"user_id": "bo"}


def test_a_read_sees_its_own_scope_and_broader_ones(kb):
    scopes = [{}, ANA, BO, ANA | {"team": "x"}, {"team": "x"}]
    everyone, ana, bo, ana_in_x, x = ids(
        kb.remember_many({"text": "Tea, please", "scope": s} for s in scopes)
    )
    expected = [
        ({}, {everyone}),
        ({"scope": {"userId": " ana "}}, {everyone, ana}),
        ({"scope": ANA | {"team": "x"}}, {everyone, ana, ana_in_x, x}),
        ({"scope": [ANA, BO]}, {everyone, ana, bo}),
        ({"scope": ANA, "include_narrower": True}, {everyone, ana, ana_in_x}),
        ({"include_narrower": True}, {everyone, ana, bo, ana_in_x, x}),
    ]
    for view, visible in expected:
        assert set(ids(kb.items(**view))) == set(ids(kb.recall("tea", **view))) == visible


def test_an_id_needs_no_scope_but_obeys_one_that_is_given(kb):
    secret, shared = rent(kb, 900, scope=ANA), kb.remember("For all")
    assert kb.get(secret.id).scope == ANA
    for reach in (kb.get, kb.why, kb.retract):
        with pytest.raises(doxa.NotFound):
            reach(secret.id, scope=BO)
    with pytest.raises(doxa.NotFound):
        kb.assert_at("/budget", "Fits", depends_on=secret.id)
    with pytest.raises(doxa.PermissionDenied):
        kb.retract(shared.id, scope=ANA)


def test_users_do_not_clash_with_each_other(kb):
    assert kb.claim("The rent is 900.", scope=ANA).conflicts == []
    assert kb.claim("The rent is 700.", scope=BO).conflicts == []
    assert rent(kb, 900, scope=ANA).conflicts == rent(kb, 700, scope=BO).conflicts == []


@pytest.mark.parametrize(("tier", "exception_leads"), [("authoritative", True), ("community", False)])
def test_a_narrower_claim_is_an_exception_unless_its_tier_is_lower(kb, tier, exception_leads):
    policy = rent(kb, 900)
    special = rent(kb, 500, scope=ANA, tier=tier)

    assert [(c.outcome, c.open) for c in special.conflicts] == [("exception", False)]
    order = [special.id, policy.id] if exception_leads else [policy.id, special.id]
    for query in ("flat rent 900", "flat rent 500"):
        assert ids(kb.recall(query, scope=ANA)) == order
        assert ids(kb.recall(query, scope=ANA, limit=1)) == order[:1]
    assert ids(kb.recall("rent")) == [policy.id]
    assert rent(kb, 500, scope=ANA, tier=tier).conflicts == []
    assert kb.why(policy.id).conflicts == []


def test_a_broad_write_flags_narrower_dependents_without_revealing_them(kb):
    kb.assert_at("/plan", "Free")
    anas = kb.assert_at("/quota", "1 GB", depends_on="/plan", scope=ANA)
    kb.assert_at("/plan", "Gold", arc="LOCAL", falsifiable_if="No invoice", scope=BO)
    bos = kb.assert_at("/quota", "1 TB", depends_on="/plan", scope=BO)

    change = kb.assert_at("/plan", "Basic")
    assert (change.affected, len(change.conflicts)) == ([], 1)
    assert kb.get(change.id).conflict_ids == ids(kb.conflicts()) == ids(change.conflicts)
    assert (kb.get(anas.id).health, kb.get(bos.id).health) == ("challenged", "live")
    assert [kb.resolve("/plan", scope=scope).winner.text for scope in (None, ANA, BO)] == [
        "Basic",
        "Basic",
        "Gold",
    ]
    assert anas.id not in kb.why(change.id).model_dump_json()


def test_a_broad_claim_is_linked_with_narrower_ones_that_came_first(kb):
    remark = rent(kb, 500, scope=ANA, tier="community")
    for amount in (900, 950):
        policy = rent(kb, amount)
        assert all(remark.id not in (conflict.a, conflict.b) for conflict in policy.conflicts)
        kb.settle()
        assert ids(kb.recall("flat rent 500", scope=ANA)) == [policy.id, remark.id]
    assert kb.settle() == kb.settle() == 5
