"""Many facts in one project, as text only: do true ones stand, and do stale ones give way?"""

from tests.benchmarks.harness import records, share, stack, table


def all_true(kb, data):
    """The distinct facts of every MQuAKE case before its edits."""
    facts = {
        fact["text"]: None
        for case in records(data, "updates/mquake_hard")
        for before in [min(question["as_of"] for question in case["questions"] if "as_of" in question)]
        for fact in case["facts"]
        if fact["order"] <= before
    }
    kb.claim_many({"text": text} for text in facts)
    items = list(kb.items())
    sides = {id for conflict in kb.conflicts(include_closed=True) for id in (conflict.a, conflict.b)}
    yield "MQuAKE: true facts in a conflict", len(items), share(item.id in sides for item in items)
    yield "MQuAKE: true facts retired", len(items), share(item.status != "active" for item in items)


def consolidation(kb, data):
    (record,) = records(data, "updates/factconsolidation")
    facts = sorted(record["facts"], key=lambda fact: fact["order"])
    written = kb.claim_many({"text": fact["text"]} for fact in facts)
    id_of = {fact["order"]: each.id for fact, each in zip(facts, written, strict=True)}
    items = {item.id: item for item in kb.items()}
    newest = {(fact["subject"], fact["predicate"]): id_of[fact["order"]] for fact in facts}.values()
    slot = {id_of[fact["order"]]: (fact["subject"], fact["predicate"]) for fact in facts}
    caught = {id for c in kb.conflicts(include_closed=True) if slot[c.a] == slot[c.b] for id in (c.a, c.b)}
    stale = [item for item in items.values() if item.id not in newest]
    yield (
        "Stale facts retired or flagged",
        len(stale),
        share(item.id in caught for item in stale),
    )
    yield "Newest facts retired", len(newest), share(items[id].status != "active" for id in newest)

    def hits(question, effort):
        return [hit.id for hit in kb.recall(question["question"], effort=effort)]

    asked = [question for question in record["questions"] if not question.get("unreachable")]
    first = [hits(q, "fast")[:1] == [id_of[q["evidence"][0]]] for q in asked if q["hops"] == 1]
    yield "One hop: the newest fact first", len(first), share(first)
    for effort in ("fast", "thorough"):
        whole = [
            {id_of[each] for each in q["evidence"]} <= set(hits(q, effort)) for q in asked if q["hops"] > 1
        ]
        yield f"Several hops, {effort}: the whole chain in the top 10", len(whole), share(whole)


def run(data):
    with stack() as doxa, doxa.client() as one, doxa.client() as other:
        table("Updates", ["Measure", "Count", "Share"], [*all_true(one, data), *consolidation(other, data)])
