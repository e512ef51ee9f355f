"""What an inquiry costs apart from its model: a firing beside a write, chunks at once, and memory."""

import statistics
import time
from itertools import cycle, islice, pairwise

from doxa.inquiry import answers
from doxa.inquiry.prompts import SHIPPED
from tests.benchmarks.harness import stack, table, timed
from tests.benchmarks.latency import Corpus
from tests.benchmarks.limits import Cap
from tests.inquiry.script import SCRIPT, TOPICS, as_agent
from tests.llm import LlmServer

SIZES = (1, 4, 16)  # documents of about 300,000 characters
SLOW = 1.0  # seconds that the model takes over a chunk
_KINDS = {
    "lens": answers.LensAnswer,
    "observe": answers.Observations,
    "recognize_patterns": answers.Patterns,
    "abstract": answers.Laws,
    "synthesize": answers.Synthesis,
}


def _answer(request):
    (kind,) = (kind for tool, kind in _KINDS.items() if SHIPPED[tool] in request.instructions)
    time.sleep(SLOW * (kind is answers.Observations))
    return SCRIPT[kind](request.data)


def _document(turns, number, passages):
    texts = (
        " ".join(each["text"].replace("\n", " ") for each in islice(turns, 5))[:900] for _ in range(passages)
    )
    return "\n\n".join(
        f"# {number}.{n}\n\n{text}\nReport {number}.{n} blames the {TOPICS[n % 3]}."
        for n, text in enumerate(texts)
    )


def _firing(kb, turns):
    """In agent mode, one call takes an answer, checks it, stores a checkpoint, and runs the circuit."""
    writes, firings = [], []
    for number in range(5):
        run = kb.inquire("Why?", texts=_document(turns, number, 100), depth="deep", agent_mode=True)
        while run.step:
            run, took = timed(kb.resume, run.id, answer=as_agent(run.step))
            firings += [took] * bool(number and run.step)
            writes.append(timed(kb.claim, subject=f"s{len(writes)}", predicate="version", object="1")[1])
    rows = [
        (name, statistics.median(each), statistics.quantiles(each, n=20)[-1])
        for name, each in (("A triple's claim", writes), ("A firing", firings))
    ]
    table("Apart from the model, ms", ["", "p50", "p95"], rows)


def run(data):
    turns, rows = cycle(Corpus(data).turns), []
    with LlmServer(_answer) as model, stack(**model.settings, llm_background=False) as doxa:
        _firing(doxa.client(), turns)
        cap = Cap(doxa.status.pids.service)
        cap.start()
        for size in SIZES:
            kb, texts, news = doxa.client(), [_document(turns, number, 400) for number in range(size)], []
            documents = [kb.ingest(text, extract=False).id for text in texts]
            kb.settle()
            model.requests.clear()
            before, cap.peak = cap.process.memory_info().rss, 0
            kb.inquire(
                "Why?",
                documents=documents,
                depth="quick",
                progress=lambda each, news=news: news.append((each, time.monotonic())),
            )
            observing = sum(
                end - start for (_, start), (each, end) in pairwise(news) if "observe" in each.message
            )
            chunks = sum(SHIPPED["observe"] in each.instructions for each in model.requests)
            rows.append((f"{sum(map(len, texts)):,}", chunks, observing, (cap.peak - before) >> 20))
    table(
        f"With a model that takes {SLOW:g} s over each chunk",
        ["Characters", "Chunks", "Seconds to observe", "Memory added, MiB"],
        rows,
    )
