"""A home's embedded Neo4j, as a background process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from doxa.local import first_start, guide, jars, java, neo4j_config, processes
from doxa.local.locks import home_locked
from doxa.local.ports import LOOPBACK, Ports, is_open
from doxa.local.processes import Exited
from doxa.model.errors import FailedPrecondition, Unavailable
from doxa.settings import Settings

START_SECONDS = 300
SECRET = "neo4j"


@dataclass(frozen=True)
class RunningNeo4j:
    settings: Settings = field(repr=False)
    process: psutil.Process
    ports: Ports
    adopted: bool  # it was found running, not started by this caller
    user: str = neo4j_config.USER

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.ports.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.ports.http}/browser/"

    @property
    def password(self) -> str:
        return self.settings.secret(SECRET)

    def stop(self) -> None:
        processes.stop(self.process)

    def check_alive(self) -> None:
        if not processes.alive(self.process):
            raise self._failure()

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Return once Bolt accepts the password and HTTP listens. `meanwhile` may raise to give up."""

        def listening() -> bool:
            self.check_alive()
            meanwhile()
            return self._listening()

        if not processes.wait_until(listening, START_SECONDS):
            raise Unavailable(
                f"Neo4j did not start within {START_SECONDS} s. "
                f"See {_log_file(self.settings)}, then run `doxa down` and `doxa up`."
            )
        self._log_in()
        first_start.finish(_folder(self.settings))

    def _listening(self) -> bool:
        """Whether this very process holds both ports: a stranger on one must not be sent the password."""
        if not is_open(self.ports.http):  # it opens last, and this look is far cheaper than the next
            return False
        try:
            sockets = self.process.net_connections("tcp")
        except psutil.Error:  # it is ending, as the next look will show
            return False
        held = {
            socket.laddr.port for socket in sockets if socket.laddr and socket.status == psutil.CONN_LISTEN
        }
        return {self.ports.bolt, self.ports.http} <= held

    def _log_in(self) -> None:
        from neo4j import GraphDatabase  # slow to import, and `status` and `down` do without
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        try:
            with GraphDatabase.driver(self.uri, auth=(self.user, self.password)) as driver:
                driver.verify_connectivity()
        except AuthError as error:
            raise FailedPrecondition(
                f"Neo4j refuses the password in {self.settings.home / 'secrets' / SECRET}. "
                "Put the password that it was last given back in that file."
            ) from error
        except (DriverError, Neo4jError) as error:
            self.stop()
            raise self._failure() from error

    def _failure(self) -> Exited:
        log = _log_file(self.settings)
        lines = processes.log_lines(log)
        errors = [line for line in lines if line.startswith(("Caused by: ", "Exception in ", "Error"))]
        cause = f" ({errors[-1].removeprefix('Caused by: ').rstrip('. ')})" if errors else ""
        # One that was found running may have been on its way out, and a free port can be taken meanwhile.
        transient = self.adopted or any("already in use" in line for line in lines)
        return Exited(f"Neo4j has stopped{cause}. See {log}, then run `doxa up`.", transient=transient)


def start(settings: Settings) -> RunningNeo4j:
    """Start this home's Neo4j alone, unless it runs already, and return once it can be used."""

    def attempt() -> RunningNeo4j:
        running = find(settings) or launch(settings)
        try:
            running.wait()
        except BaseException:
            if not running.adopted:
                running.stop()
            raise
        return running

    with home_locked(settings):
        return processes.relaunching(attempt)


def find(settings: Settings) -> RunningNeo4j | None:
    folder = _folder(settings)
    arguments = {neo4j_config.MAIN_CLASS, neo4j_config.home_argument(folder)}
    process = processes.find(lambda process: arguments <= set(process.cmdline()))
    return RunningNeo4j(settings, process, Ports.read(folder), adopted=True) if process else None


def launch(settings: Settings) -> RunningNeo4j:
    """Install what is missing and start the process, without waiting. The caller holds the home's lock."""
    folder = _folder(settings)
    library = jars.install(settings)
    browser = guide.install(library / f"neo4j-browser-{jars.BROWSER_VERSION}.jar", settings.cache)
    command = neo4j_config.command(java.find(settings), [browser, library / "*"], folder)
    first_start.begin(folder)
    ports = Ports.choose(folder)
    neo4j_config.write(folder, ports, settings.secret(SECRET))
    process = processes.spawn(command, env=java.environment(), cwd=folder, log=_log_file(settings))
    return RunningNeo4j(settings, process, ports, adopted=False)


def _log_file(settings: Settings) -> Path:
    return settings.home / "logs" / "neo4j.log"


def _folder(settings: Settings) -> Path:
    return settings.home.resolve() / "neo4j"  # resolved, so that a home has one name in the process list
