"""A fact is replaced, and Doxa shows what rested on it. Needs a running service: `doxa up`."""

import secrets

import doxa

with doxa.Client(f"demo-{secrets.token_hex(3)}") as kb:
    print("\n1. The team records a fact, a plan that rests on it, and a drill that rests on the plan.")
    fact = kb.claim("Billing runs on PostgreSQL.", source="platform team")
    plan = kb.assert_at("/billing/backup", "Back up with pg_dump every night.", depends_on=fact.id)
    drill = kb.assert_at("/billing/drill", "Restore the dump once a month.", depends_on="/billing/backup")
    for item in kb.items():
        print(f"   {item.text}  [{item.kind}, {item.health}]")

    print("\n2. The same source says something else. Doxa notices, and supersedes the old fact.")
    update = kb.claim("Billing runs on MySQL.", source="platform team")
    print(f"   New: {kb.get(update.id).text}")
    for id in update.superseded:
        print(f"   Superseded: {kb.get(id).text}")

    print("\n3. Everything that rested on it is flagged, to any depth.")
    for id in update.affected:
        print(f"   {kb.get(id).text}  [{kb.get(id).health}]")

    print("\n4. `why` explains.")
    for id in (update.id, plan.id):
        print("   " + str(kb.why(id)).replace("\n", "\n   "))

    question = "What does billing run on?"
    print(f"\n5. Recall gives today's answer, and `as_of` the earlier one. {question}")
    print(f"   Now: {kb.recall(question)[0].text}")
    print(f"   As of revision {drill.revision}: {kb.recall(question, as_of=drill.revision)[0].text}")
    print(f"   The plan was then {kb.get(plan.id, as_of=drill.revision).health}.")
