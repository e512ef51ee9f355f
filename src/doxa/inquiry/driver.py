"""Takes a run from stage to stage, with a checkpoint after each."""

from collections.abc import Generator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field

from doxa.inquiry import shelf
from doxa.inquiry.asking import Asker, Interrupted, Journal, Purse, Waiting
from doxa.inquiry.generations import Generations
from doxa.inquiry.inquiry import Inquiry
from doxa.inquiry.job import World
from doxa.inquiry.learning import Learning
from doxa.inquiry.optimization import Optimization
from doxa.language.llm import Priced, Size
from doxa.model import deadline
from doxa.model.enums import RunStatus
from doxa.model.errors import DeadlineExceeded, DoxaError, FailedPrecondition
from doxa.model.inquiry import OPEN_RUNS, Progress, Run
from doxa.services.claims import Claims
from doxa.store.draft import Draft

News = Generator[Progress, None, None]
AnyJob = Inquiry | Learning | Generations | Optimization


class Checkpoint(BaseModel):
    job: Annotated[AnyJob, Field(discriminator="kind")]
    purse: Purse
    agent: str
    agent_mode: bool
    room: int


@dataclass
class Driver:
    claims: Claims
    models: Mapping[Size, Priced] | None
    project: str
    run: Run  # as of the last checkpoint
    state: Checkpoint
    journal: Journal
    turn: int

    def drive(self, offered: tuple[int | None, str] | None = None) -> News:
        job = self.state.job
        try:
            self._mark(RunStatus.RUNNING, None)  # this also stops any other call that is driving it
            yield self._news("Begun." if not self.state.purse.questions else "Resumed.")
            while self.run.status == RunStatus.RUNNING:
                asker = Asker(
                    self.models, self.state.room, self.state.purse, self.journal, self._keep_journal, offered
                )
                world = World(self.project, self.run.id, self.state.agent, self.claims, asker)
                try:
                    message = " ".join([job.stage(world), *asker.notes[:5]])
                except Waiting as waiting:
                    self._mark(RunStatus.WAITING, "It waits for the answer to its step.")
                    self.run = self.run.model_copy(update={"step": waiting.step})
                    message = " ".join(
                        [f"Step {waiting.step.number}: {waiting.step.tool}.", *asker.notes[:5]]
                    )
                except Interrupted as failure:
                    self._mark(RunStatus.INTERRUPTED, message := f"{failure} Then resume {self.run.id}.")
                else:
                    offered = asker.offered
                    self._checkpoint(world)
                yield self._news(message)
        except (GeneratorExit, DoxaError) as end:
            if self.run.status == RunStatus.RUNNING:
                deadline.allow(None)
                cancelled = isinstance(end, GeneratorExit | DeadlineExceeded)
                with suppress(DoxaError):  # it was erased or taken over, or the graph is away
                    self._mark(
                        *(RunStatus.CANCELLED, "The caller hung up.")
                        if cancelled
                        else (RunStatus.INTERRUPTED, str(end))
                    )
            raise

    def _news(self, message: str) -> Progress:
        last = self.run.status != RunStatus.RUNNING
        return Progress(
            run_id=self.run.id, message=message, cost=self.run.cost, run=self.run if last else None
        )

    def _mark(self, status: RunStatus, reason: str | None) -> None:
        """The job may be half way through a stage, so it is not stored."""
        cost = sum(self.run.costs.values()) + self.journal.cost
        self.run = self.run.model_copy(update={"status": status, "reason": reason, "cost": cost})
        self._save(**shelf.as_stored(self.run), journal=self.journal.model_dump_json())

    def _keep_journal(self) -> None:
        self._save(journal=self.journal.model_dump_json())

    def _checkpoint(self, world: World) -> None:
        job, purse = self.state.job, self.state.purse
        if lost := self.journal.unused(purse.questions):
            purse.costs["cut_short"] = purse.costs.get("cut_short", 0.0) + lost
        if job.status in OPEN_RUNS:
            run = self._shown()
            self._save(**shelf.as_stored(run), state=self.state.model_dump_json(), journal=None)
        else:
            with self.claims.writer.writing(self.project) as draft:
                ids = job.conclude(world, draft)
                draft.run("inquiry/tie", id=self.run.id, ids=ids)
                self._save(draft, **shelf.as_stored(run := self._shown()), made=ids, state=None, journal=None)
        self.run, self.journal = run, Journal()

    def _shown(self) -> Run:
        job, purse = self.state.job, self.state.purse
        money = {"cost": purse.spent, "costs": dict(purse.costs), "tokens": purse.tokens}
        shown = {
            name: list(value) if isinstance(value, list) else value for name, value in job.shown().items()
        }
        return self.run.model_copy(update={"status": job.status, "reason": job.reason, **money, **shown})

    def _save(self, draft: Draft | None = None, **properties: Any) -> None:
        saved: dict[str, Any] = {"id": self.run.id, "turn": self.turn, "properties": properties}
        graph = self.claims.scout.graph
        if not (
            draft.run("inquiry/save", **saved) if draft else graph.run(self.project, "inquiry/save", **saved)
        ):
            raise FailedPrecondition(
                f"{self.run.id} was resumed by another call, or its data was erased; look with `doxa runs`."
            )
        self.turn += 1
