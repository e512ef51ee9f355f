"""A home's gRPC service, as a background process."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from pydantic import ValidationError

from doxa.client.health import serving
from doxa.local import processes, python
from doxa.local.neo4j import RunningNeo4j
from doxa.local.processes import Exited
from doxa.model.errors import Unavailable
from doxa.settings import Endpoint, Settings

MODULE = "doxa.server"
EMBEDDED = "DOXA_EMBEDDED_NEO4J"  # marks a service whose Neo4j is the home's own
START_SECONDS = 600  # it may have an index to rebuild
RECONNECT_SECONDS = 60


@dataclass(frozen=True)
class RunningService:
    settings: Settings = field(repr=False)
    process: psutil.Process
    neo4j_uri: str | None
    embedded: bool
    adopted: bool  # it was found running, not started by this caller

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def address(self) -> str | None:
        """None until this very process serves: the endpoint file may be an earlier one's, or a copy."""
        try:
            endpoint = Endpoint.read(self.settings)
        except ValidationError:
            return None
        return endpoint.address if endpoint and endpoint.pid == self.pid else None

    def serves(self) -> bool:
        # DOXA_ADDRESS and DOXA_TOKEN steer clients to another service. This question is about the home's.
        local = self.settings.model_copy(update={"address": None, "token": None})
        return self.address is not None and serving(local)

    def settings_in_use(self) -> dict[str, Any]:
        """Those that it was started with, less the embedded Neo4j's address and login."""
        found = {
            name.removeprefix(python.PREFIX).lower(): value
            for name, value in self.process.environ().items()
            if name.startswith(python.PREFIX) and not (self.embedded and name.startswith("DOXA_NEO4J_"))
        }
        found |= {name: json.loads(found[name]) for name in found.keys() & {"llm_prices"}}
        return {name: value for name, value in found.items() if name in Settings.model_fields}

    def stop(self) -> None:
        processes.stop(self.process)

    def check_alive(self) -> None:
        if processes.alive(self.process):
            return
        log = log_file(self.settings)
        last = (processes.log_lines(log) or [""])[-1]
        if last.startswith("error: "):
            raise Exited(last.removeprefix("error: "), transient=self.adopted)
        cause = f" ({last})" if re.match(r"[\w.]+(Error|Exception)\b", last) else ""  # a traceback's end
        message = f"The service has stopped{cause}. See {log}, then run `doxa up`."
        raise Exited(message, transient=self.adopted)

    def wait(self, graph: RunningNeo4j | None) -> None:
        """Return once the health check passes. Fail as soon as this process or `graph` ends."""

        def serves() -> bool:
            if graph:
                graph.check_alive()
            self.check_alive()
            return self.serves()

        seconds = RECONNECT_SECONDS if self.adopted and self.address else START_SECONDS
        if not processes.wait_until(serves, seconds):
            raise Unavailable(
                f"The service or its Neo4j did not answer within {seconds} s. "
                f"See {log_file(self.settings)}, then run `doxa down` and `doxa up`."
            )


def find(settings: Settings) -> RunningService | None:
    home = settings.home.resolve()

    def matches(process: psutil.Process) -> bool:
        if process.cmdline()[-2:] != ["-m", MODULE]:
            return False
        its_home = process.environ().get("DOXA_HOME")
        return its_home is not None and Path(its_home).resolve() == home

    process = processes.find(matches)
    if process is None:
        return None
    try:
        env = process.environ()
    except psutil.Error:  # it ended this moment
        return None
    return RunningService(settings, process, env.get("DOXA_NEO4J_URI"), EMBEDDED in env, adopted=True)


def launch(settings: Settings, graph: RunningNeo4j | None) -> RunningService:
    """Start the process, without waiting. The caller holds the home's lock."""
    try:
        Endpoint.read(settings)
    except ValidationError:  # the service looks there for its last port
        settings.endpoint_file.unlink()
    env = python.environment(settings)
    if graph:
        env |= {
            "DOXA_NEO4J_URI": graph.uri,
            "DOXA_NEO4J_USER": graph.user,
            "DOXA_NEO4J_PASSWORD": graph.password,
            EMBEDDED: "1",
        }
    process = processes.spawn(python.command(MODULE), env=env, cwd=settings.home, log=log_file(settings))
    return RunningService(settings, process, env["DOXA_NEO4J_URI"], EMBEDDED in env, adopted=False)


def log_file(settings: Settings) -> Path:
    return settings.home / "logs" / "service.log"
