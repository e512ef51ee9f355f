"""An exporter that needs no torch. Its KIND says how it behaves, and NAME is a file that counts its runs."""

import os
import signal
import sys
from pathlib import Path

if __name__ == "__main__":
    kind, name, folder = sys.argv[1:]
    with Path(name).open("a") as runs:
        runs.write("run\n")
    Path(folder, "first").touch()
    if kind == "dies-once" and Path(name).read_text() == "run\n":
        os.kill(os.getpid(), signal.SIGKILL)
    Path(folder, "second").touch()
