"""Doxa beside Graphiti, Mem0 and Hindsight in their no-LLM modes, on the same data and embedder."""

import json
import os
import sys
from datetime import UTC, datetime

from doxa.settings import Settings
from tests.benchmarks.peers import environments, measures, report, workload


def run(data, *, hindsight=False, quick=False, plot=None):
    work = workload.load(data, workload.QUICK if quick else workload.FULL)
    peers = {"graphiti": measures.graphiti, "mem0": measures.mem0}
    if hindsight:
        peers["hindsight"] = measures.hindsight
    for name in [*peers, *(["plot"] if plot else [])]:
        environments.python(name)  # nothing is installed while a clock runs

    file = Settings().cache / "peers" / f"results-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"
    results = {"quick": quick, "cores": os.cpu_count(), "facts": len(work.facts), "systems": {}}
    for name, measure in {"doxa": measures.doxa, **peers}.items():
        print(f"Measuring {name}...", file=sys.stderr)
        results["systems"] |= measure(work)
        file.write_text(json.dumps(results))
    print(f"Results are in {file}", file=sys.stderr)
    report.show(file, plot)
