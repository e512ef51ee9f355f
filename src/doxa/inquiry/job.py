"""What the four kinds of run have in common."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from doxa.inquiry.asking import Asker
from doxa.inquiry.corpus import Corpus, Source
from doxa.model.enums import RunStatus
from doxa.services.claims import Claims
from doxa.store.draft import Draft


@dataclass(frozen=True)
class World:
    project: str
    run_id: str
    agent: str
    claims: Claims
    asker: Asker

    def corpus(self, source: Source) -> Corpus:
        return Corpus(self.claims.scout.graph, self.project, source)


class Job(BaseModel):
    """Its fields are its checkpoint. A stage must do the same whenever it is given the same answers."""

    status: RunStatus = RunStatus.RUNNING
    reason: str | None = None

    def stage(self, world: World) -> str:
        """Do the next piece of work, and say what that was. It changes nothing but the job."""
        raise NotImplementedError

    def shown(self) -> dict[str, Any]:
        """Its fields of a `Run`."""
        raise NotImplementedError

    def conclude(self, world: World, draft: Draft) -> list[str]:
        """Store what it has come to. Returns the ids of the items whose words the run now holds."""
        raise NotImplementedError

    def end(self, status: RunStatus, reason: str) -> str:
        self.status, self.reason = status, reason
        return reason
