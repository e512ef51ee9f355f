"""Long turns and Wikipedia paragraphs: the share of a question's evidence that recall puts in its top 10."""

import statistics

from tests.benchmarks.conversations import EFFORTS, found, questions, turns
from tests.benchmarks.harness import records, stack, table, timed


def chats(data):
    """LongMemEval's evidence turns, all in one project. Alone, a record holds nothing but its evidence."""
    chosen = records(data, "recall/longmemeval_evidence")
    pooled = [
        {**turn, "session": f"{each['id']}/{turn['session']}"} for each in chosen for turn in turns(each)
    ]
    yield pooled, [question for each in chosen for question in questions(each)]


def pages(data):
    """A project for each TimeQA page. Its paragraphs are remembered, not claimed, so none retires another."""
    for page in records(data, "updates/timeqa"):
        paragraphs = [{"text": f["text"], "key": str(f["order"]), "extract": False} for f in page["facts"]]
        asked = [{**q, "evidence": list(map(str, q["evidence"]))} for q in page["questions"] if q["evidence"]]
        yield paragraphs, asked


def measure(doxa, projects):
    scores, times = ({effort: [] for effort in EFFORTS} for _ in range(2))
    for passages, asked in projects:
        with doxa.client() as kb:
            kb.remember_many(passages)
            kb.settle()
            for effort in EFFORTS:
                for question in asked:
                    hits, took = timed(kb.recall, question["question"], effort=effort)
                    scores[effort].append(found(question, [hit.key for hit in hits]))
                    times[effort].append(took)
    for effort, each in scores.items():
        yield effort, len(each), f"{statistics.mean(each):.3f}", statistics.median(times[effort])


def run(data):
    sets = {"LongMemEval evidence, pooled": chats(data), "TimeQA": pages(data)}
    with stack() as doxa:
        rows = [(name, *row) for name, projects in sets.items() for row in measure(doxa, projects)]
    table("Passages", ["Set", "Effort", "Questions", "recall@10", "p50 ms"], rows)
