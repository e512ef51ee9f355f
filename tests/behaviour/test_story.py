def test_the_main_job(kb):
    turn = kb.remember(
        "Moved to Lyon last week!", speaker="Ana", session="s1", key="turn-7", scope={"user_id": "ana"}
    )
    fact = kb.claim("Billing runs on PostgreSQL.")
    kb.assert_at("/infra/cloud", "Hetzner")
    plan = kb.assert_at(
        "/db/backup",
        "pg_dump, nightly",
        arc="LOCAL",
        falsifiable_if="The cron table says otherwise",
        confidence=0.9,
        depends_on=["/infra/cloud", fact.id],
    )
    drill = kb.assert_at("/ops/drill", "Restore the dump each month", depends_on=["/db/backup"])

    update = kb.claim("Billing runs on MySQL.")

    assert update.superseded == [fact.id]
    assert set(update.affected) == {plan.id, drill.id}
    assert [(c.a, c.b, c.status) for c in update.conflicts] == [
        (update.id, fact.id, "override"),
        (update.id, plan.id, "active"),
    ]
    assert [c.id for c in kb.conflicts()] == kb.get(plan.id).conflict_ids
    assert not kb.get(update.id).disputed
    assert kb.resolve("/ops/drill").winner.health == "challenged"
    assert kb.resolve("/ops/drill", as_of=drill.revision).winner.health == "live"
    assert kb.recall("What does billing run on?")[0].id == update.id
    assert kb.recall("What does billing run on?", as_of=drill.revision)[0].id == fact.id
    assert kb.recall("Where does Ana live?", scope={"user_id": "ana"})[0].id == turn.id
    assert f"It rests on {fact.id}, which was superseded" in str(kb.why(plan.id))
    assert [item.kind for item in kb.items()] == ["fact", "assertion", "assertion", "assertion", "fact"]
    assert kb.settle() == update.revision + 1  # the claim drawn from the turn
