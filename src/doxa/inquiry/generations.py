"""Runs an inquiry again in other ways, and keeps a run only if it scores higher."""

from typing import Any, Literal

from pydantic import Field

from doxa.inquiry import publishing
from doxa.inquiry.circuit import Brain
from doxa.inquiry.inquiry import PLANS, Brief, Inquiry
from doxa.inquiry.job import Job, World
from doxa.model.enums import Depth, Kind, RunStatus
from doxa.model.inquiry import Circuit
from doxa.model.inquiry_requests import Lens
from doxa.store.draft import Draft

_OTHER = {Depth.QUICK: Depth.STANDARD, Depth.STANDARD: Depth.DEEP, Depth.DEEP: Depth.STANDARD}


class Generations(Job):
    kind: Literal["generations"] = "generations"
    first: str  # the id of the run to beat
    brief: Brief
    learned: Circuit
    count: int
    scores: list[float]
    lenses: list[Lens] = Field(default_factory=list)
    present: Inquiry | None = None
    ceiling: float = 0.0  # the spending at which that one reaches the cap of its depth
    best: Inquiry | None = None

    def stage(self, world: World) -> str:
        number = len(self.scores)
        if self.present is None:
            # Each has a new lens, and every second one another depth.
            depth, seed = (
                self.brief.depth if number % 2 else _OTHER[self.brief.depth],
                self.brief.seed + number,
            )
            brief = self.brief.model_copy(update={"depth": depth, "seed": seed})
            self.present = Inquiry(
                brief=brief, brain=Brain(learned=self.learned, seed=seed), earlier_lenses=self.lenses
            )
            self.ceiling = world.asker.purse.spent + PLANS[depth].cap
        world.asker.ceiling, run = self.ceiling, self.present
        message = f"Generation {number}. {run.stage(world)}"
        if run.status == RunStatus.RUNNING:
            return message
        if run.status == RunStatus.COMPLETED and run.findings.score > max(self.scores):
            self.best = run
        self.scores.append(run.findings.score if run.status == RunStatus.COMPLETED else 0.0)
        self.lenses, self.present = [*self.lenses, *filter(None, [run.lens])], None
        if run.status == RunStatus.OUT_OF_BUDGET and self.ceiling >= world.asker.purse.budget:
            return self.end(
                RunStatus.OUT_OF_BUDGET, f"The budget ran out in generation {number}. {self._verdict()}"
            )
        if number < self.count:
            return message
        if not any(self.scores[1:]):
            return self.end(RunStatus.FAILED, f"No generation was completed. {run.reason}")
        return self.end(RunStatus.COMPLETED, self._verdict())

    def _verdict(self) -> str:
        if self.best is None:
            return f"None scored above {self.first}, whose principles stand."
        number = self.scores.index(max(self.scores))
        return f"Generation {number} scored highest, and replaces the proposals of {self.first}."

    def shown(self) -> dict[str, Any]:
        best = self.best.shown() if self.best and self.status != RunStatus.RUNNING else {}
        return {"domain": self.brief.data.domain, **best, "scores": self.scores}

    def conclude(self, world: World, draft: Draft) -> list[str]:
        if self.best is None:
            return []
        for item in publishing.standing(draft, self.first, (Kind.PROPOSED_BELIEF, Kind.PATTERN)):
            publishing.withdraw(world, draft, item.id, f"The run {world.run_id} scored higher.")
        return self.best.conclude(world, draft)
