"""LoCoMo: the share of a question's evidence turns that recall puts in its top 10."""

import statistics
from collections import defaultdict

from tests.benchmarks.harness import records, stack, table, timed


def turns(record):
    return [
        {"text": t["text"], "speaker": t["speaker"], "at": t["time"], "session": t["session"], "key": t["id"]}
        for t in record["turns"]
    ]


def questions(record):
    return [each for each in record["questions"] if each["category"] != "adversarial" and each["evidence"]]


def found(question, keys):
    return len(set(question["evidence"]) & set(keys)) / len(set(question["evidence"]))


def run(data):
    scores, times = defaultdict(list), []
    with stack() as doxa:
        for record in records(data, "recall/locomo"):
            with doxa.client() as kb:
                kb.remember_many(turns(record))
                kb.settle()
                for question in questions(record):
                    hits, took = timed(kb.recall, question["question"])
                    times.append(took)
                    for category in ("all", question["category"]):
                        scores[category].append(found(question, [hit.key for hit in hits]))
    rows = [(name, len(each), f"{statistics.mean(each):.3f}") for name, each in scores.items()]
    table(f"LoCoMo (p50 {statistics.median(times):.1f} ms)", ["Questions", "Count", "recall@10"], rows)
