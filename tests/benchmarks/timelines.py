"""Who held the office then? DyKnow's terms arrive in shuffled order, with no end dates."""

import random

from tests.benchmarks.harness import records, share, stack, table


def run(data):
    shuffle, right = random.Random(0).shuffle, {"now": [], "at a date": []}
    with stack() as doxa:
        for record in records(data, "updates/dyknow"):
            rows = [
                {name: fact[name] for name in ("text", "subject", "predicate", "object")}
                | {"valid_from": fact["time"], "exclusive": True}
                for fact in record["facts"]
            ]
            shuffle(rows)
            with doxa.client() as kb:
                kb.claim_many(rows)
                for question in record["questions"]:
                    hits = kb.recall(question["question"], valid_at=question.get("as_of"))
                    found = bool(hits) and hits[0].object in question["answers"]
                    right["at a date" if "as_of" in question else "now"].append(found)
    right["all"] = right["now"] + right["at a date"]
    rows = [(name, len(flags), share(flags)) for name, flags in right.items()]
    table("DyKnow", ["Questions", "Count", "Right holder first"], rows)
