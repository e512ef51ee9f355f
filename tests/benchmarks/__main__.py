"""Runs benchmarks through gRPC on a real stack: python -m tests.benchmarks DATA [NAME ...]"""

from importlib import import_module
from pathlib import Path

import click

NAMES = [
    "contradictions",
    "updates",
    "conversations",
    "passages",
    "timelines",
    "latency",
    "cascade",
    "custodian",
    "importing",
    "mcp",
    "limits",
    "review",
    "inquiry",
]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice([*NAMES, "peers", "soak"]))
@click.option("--hindsight", is_flag=True, help="For peers: run Hindsight too, on a sample.")
@click.option("--quick", is_flag=True, help="For peers: a tiny sample, to see that everything works.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="For peers: draw recall against latency."
)
def main(data, names, **options):
    """DATA is the folder that docs/benchmarks.md describes. With no NAMES, all but peers and soak run."""
    for name in names or NAMES:
        import_module(f"tests.benchmarks.{name}").run(data, **(options if name == "peers" else {}))


if __name__ == "__main__":
    main()
