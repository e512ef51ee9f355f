"""LoCoMo: the share of a question's evidence turns that recall puts in its top 10."""

import statistics
from collections import defaultdict
from itertools import product

from tests.benchmarks.harness import records, stack, table, timed

EFFORTS = ("fast", "thorough")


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
    scores, times = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    with stack() as doxa:
        for record in records(data, "recall/locomo"):
            with doxa.client() as kb:
                kb.remember_many(turns(record))
                kb.settle()
                for effort, question in product(EFFORTS, questions(record)):
                    hits, took = timed(kb.recall, question["question"], effort=effort)
                    times[effort].append(took)
                    for category in ("all", question["category"]):
                        scores[category][effort].append(found(question, [hit.key for hit in hits]))
    rows = [
        (name, len(each["fast"]), *(f"{statistics.mean(each[effort]):.3f}" for effort in EFFORTS))
        for name, each in scores.items()
    ]
    rows.append(("p50 ms", "", *(statistics.median(times[effort]) for effort in EFFORTS)))
    table("LoCoMo, recall@10", ["Questions", "Count", *map(str.title, EFFORTS)], rows)
