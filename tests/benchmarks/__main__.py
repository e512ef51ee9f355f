"""Runs benchmarks through gRPC on a real stack: python -m tests.benchmarks DATA [NAME ...]"""

from importlib import import_module
from pathlib import Path

import click

NAMES = ["conversations", "timelines", "latency"]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(data, names):
    """DATA is the folder of data sets that docs/benchmarks.md describes. With no NAMES, all are run."""
    for name in names or NAMES:
        import_module(f"tests.benchmarks.{name}").run(data)


if __name__ == "__main__":
    main()
