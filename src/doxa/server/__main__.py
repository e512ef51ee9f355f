"""The service's process. `doxa up` and `doxa serve` start it."""

import gc
import logging
import signal
import sys
import threading

from doxa.model.errors import DoxaError
from doxa.server import logs
from doxa.server.listener import listening
from doxa.server.tls import check_exposure
from doxa.server.wiring import assemble
from doxa.settings import Settings


def main() -> None:
    logs.set_up()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        settings = Settings()
        check_exposure(settings)
        with assemble(settings) as parts, listening(settings, parts) as endpoint:
            gc.freeze()  # what start-up made lives on; collections need not walk it
            logging.getLogger("doxa.server").info("Serving at %s", endpoint.address)
            threading.Event().wait()
    except KeyboardInterrupt:
        pass
    except (DoxaError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
