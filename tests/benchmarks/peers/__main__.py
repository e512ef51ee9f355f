"""Shows an earlier run again: python -m tests.benchmarks.peers RESULTS.json [--plot FILE.png]"""

from pathlib import Path

import click

from tests.benchmarks.peers import report


@click.command()
@click.argument("results", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw recall against latency.")
def main(results, plot):
    """RESULTS is the file that a run of the peers benchmark named at its end."""
    report.show(results, plot)


if __name__ == "__main__":
    main()
