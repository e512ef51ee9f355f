"""Makes every model that the service needs ready to run: `python -m doxa.language.prepare`."""

import sys

from doxa.language import judge, reranker
from doxa.language.runtime import exported
from doxa.model.errors import DoxaError
from doxa.settings import Settings


def prepare(settings: Settings) -> None:
    """Download and export what is missing. With nothing missing it uses neither the network nor torch."""
    exported(settings, settings.embedder, "embedder")
    judge.prepare(settings)
    reranker.prepare(settings)


def main() -> None:
    try:
        prepare(Settings())
    except DoxaError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("error: Interrupted. Run the command again to carry on.")


if __name__ == "__main__":
    main()
