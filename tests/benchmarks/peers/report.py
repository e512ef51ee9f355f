"""The tables, the ratios against the targets, and the plot."""

import json
import statistics
import subprocess

from tests.benchmarks.harness import table
from tests.benchmarks.peers import environments
from tests.benchmarks.peers.measures import FAST, GRAPHITI, HINDSIGHT, MEM0, THOROUGH


def show(file, plot=None):
    results = json.loads(file.read_text())
    systems = results["systems"]
    print(f"\nOn {results['cores']} cores. Peers are in their no-LLM modes.")
    if results["quick"]:
        print("A quick run only shows that everything works: its figures mean nothing.")

    asked = {name: system["answers"] for name, system in systems.items()}
    whole = {name: _scores(answers) for name, answers in asked.items() if name != HINDSIGHT}
    panels = {f"LoCoMo, {len(asked[FAST])} questions": whole}
    if HINDSIGHT in systems:
        ids = {answer["id"] for answer in asked[HINDSIGHT]}
        sample = {name: _scores([a for a in answers if a["id"] in ids]) for name, answers in asked.items()}
        panels[f"Hindsight's sample: {len(ids)} questions on one conversation"] = sample
    for title, scores in panels.items():
        rows = [
            (name, f"{s['recall']:.3f}", f"{s['p50']:,.1f}", f"{s['p95']:,.1f}") for name, s in scores.items()
        ]
        table(title, ["System", "recall@10", "p50 ms", "p95 ms"], rows)

    _storing(systems)
    _writing(systems, results["facts"])
    _targets(systems, *panels.values())
    if plot:
        command = [environments.python("plot"), environments.SCRIPTS / "plot.py", plot]
        subprocess.run(command, input=json.dumps(panels), text=True, check=True)


def _storing(systems):
    stores = {"Doxa, until recallable": (FAST, "ms"), "Doxa, until settled": (FAST, "settled_ms")}
    stores |= {name: (name, "ms") for name in (GRAPHITI, MEM0, HINDSIGHT) if name in systems}
    rows = [
        (label, f"{_turns(systems[name]):,}", f"{_rate(systems[name], until):,.0f}")
        for label, (name, until) in stores.items()
    ]
    table("Storing in bulk", ["System", "Turns", "Turns a second"], rows)


def _writing(systems, facts):
    calls = {
        "Doxa `claim`, with the judge": (systems[FAST]["writes"], systems[FAST]["clashes"]),
        "Mem0 `add(infer=False)`": (systems[MEM0]["writes"], "Not checked"),
    }
    rows = [
        (name, len(times), f"{statistics.median(times):.1f}", f"{_p95(times):.1f}", clashes)
        for name, (times, clashes) in calls.items()
    ]
    table(f"One new fact among {facts:,}", ["Call", "Facts", "p50 ms", "p95 ms", "Found to clash"], rows)


def _targets(systems, whole, sample=None):
    quickest = min((GRAPHITI, MEM0), key=lambda name: whole[name]["p50"])
    bulkiest = max(systems.keys() - {FAST, THOROUGH}, key=lambda name: _rate(systems[name]))
    claim, add = (statistics.median(systems[name]["writes"]) for name in (FAST, MEM0))
    ratios = [
        ("Fast recall, p50", quickest, whole[quickest]["p50"] / whole[FAST]["p50"], 3),
        ("Storing, until recallable", bulkiest, _rate(systems[FAST]) / _rate(systems[bulkiest]), 2),
        ("One new fact, p50", MEM0, add / claim, 1),
    ]
    if sample:
        ratio = sample[HINDSIGHT]["p50"] / sample[THOROUGH]["p50"]
        ratios.insert(1, ("Thorough recall, p50", HINDSIGHT, ratio, 20))
    rows = [(*row, target, "Yes" if row[-1] >= target else "No") for *row, target in ratios]
    table("Doxa's speed against the targets", ["Measure", "Peer", "Times as fast", "Target", "Met"], rows)


def _scores(answers):
    times = [answer["ms"] for answer in answers]
    recall = statistics.mean(answer["found"] for answer in answers)
    return {"recall": recall, "p50": statistics.median(times), "p95": _p95(times)}


def _p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def _turns(system):
    return sum(store["turns"] for store in system["stores"])


def _rate(system, until="ms"):
    return _turns(system) / sum(store[until] for store in system["stores"]) * 1000
