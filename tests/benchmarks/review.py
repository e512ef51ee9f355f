"""What each of the reviewer's commands takes from start to end, as a project grows."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import stack, table, timed

SIZES, ROUNDS = (2_000, 100_000), 5


def _fill(kb, size):
    """Assertions in chains of five, a few in dispute, and a rent that has changed."""
    assertions = {
        f"ast_{n:012x}": {
            "topic_path": f"/area{n // 500}/part{n}",
            "arc": 20,
            "content": f"Part {n} takes {n % 97} ms",
            "depends_on_paths": [f"/area{n // 500}/part{n - 1}"] * bool(n % 5),
        }
        for n in range(size)
    }
    kb.import_project({"version": "3.0", "assertions": assertions})
    for n in range(0, 100, 5):
        kb.assert_at(f"/area0/part{n}", "It is gone")
    rents = kb.claim_many(
        {"subject": "flat", "predicate": "rent", "object": n, "exclusive": True} for n in range(20)
    )
    kb.settle()
    return rents[-1].id


def run(_):
    columns = []
    with stack() as doxa, tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            id = _fill(kb := doxa.client(), size)
            env = os.environ | {"DOXA_HOME": str(doxa.settings.home), "DOXA_PROJECT": kb.project}
            commands = (
                "graph",
                "graph /area1",
                f"graph {id}",
                f"why {id}",
                f"history {id}",
                "review",
                "report",
            )
            options = {"env": env, "cwd": folder, "input": b"q", "capture_output": True, "check": True}
            program = Path(sys.executable).with_name("doxa")
            columns.append(
                {
                    f"`{command.replace(id, 'ID')}`": statistics.median(
                        timed(subprocess.run, [program, *command.split()], **options)[1] / 1000
                        for _ in range(ROUNDS)
                    )
                    for command in commands
                }
            )
    rows = [(name, *(each[name] for each in columns)) for name in columns[0]]
    table("The reviewer's commands, seconds", ["Command", *(f"{size:,} items" for size in SIZES)], rows)
