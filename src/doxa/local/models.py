"""Gets the models into the cache, in a child, because exporting them imports torch."""

import subprocess

from doxa.local import python
from doxa.local.console import console, say
from doxa.model.errors import Unavailable
from doxa.settings import Settings


def prepare(settings: Settings) -> None:
    # On a terminal the child draws its own progress bars. Otherwise its lines are passed on, except that
    # its error becomes ours.
    cause = "The models could not be prepared. Fix the cause shown above and run `doxa up` again."
    with subprocess.Popen(
        python.command("doxa.language.prepare"),
        env=python.environment(settings),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=None if console.is_terminal else subprocess.PIPE,
        text=True,
        errors="replace",
    ) as child:
        try:
            for line in child.stderr or ():
                if line.startswith("error: "):
                    cause = line.removeprefix("error: ").strip()
                elif line.strip():
                    say(line.rstrip())
            child.wait()
        finally:
            child.kill()
    if child.returncode:
        raise Unavailable(cause)
