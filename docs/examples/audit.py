"""Fills the project `audit` with a history, to try `doxa graph`, `review`, `report` and `browser` on."""

import doxa

with doxa.Client("audit", agent="planner") as kb:
    postgres = kb.claim("Billing runs on PostgreSQL.", source="runbook.md")
    kb.assert_at("/billing/backup", "Run pg_dump every night", depends_on=postgres.id)
    kb.assert_at("/billing/drill", "Restore the dump once a month", depends_on="/billing/backup")
    kb.claim("Billing runs on MySQL.", source="runbook.md")

    region = {"subject": "shop", "predicate": "region", "exclusive": True}
    ireland = kb.claim("The shop is hosted in Ireland.", object="Ireland", source="contract", **region)
    law = kb.assert_at("/legal/data", "Customer data stays in the EU", depends_on=ireland.id)
    kb.decide(
        "/legal/transfers",
        "Sign no transfer agreement",
        rationale="No data leaves the EU",
        alternatives_rejected="Sign one to be safe",
        second_order_effects="Support must work from the EU",
        assertion_ids=law.id,
    )
    kb.claim("The shop is hosted in Virginia.", object="Virginia", source="invoice", **region)

    kb.assert_at("/api/style", "REST for every client")
    kb.assert_at("/api/style", "gRPC inside, REST at the edge")

    kb.remember("I live in Lyon.", speaker="Ana", scope={"user_id": "ana"})
    kb.erase(kb.remember("My card ends in 4417.", speaker="Bo", scope={"user_id": "bo"}).id)
    kb.settle()
