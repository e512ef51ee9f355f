"""Diagnoses a finished inquiry, proposes fixes, tries to break them, and applies those that are safe."""

import math
from typing import Any, Literal

from pydantic import Field

from doxa.inquiry import answers, circuits, wiring
from doxa.inquiry.answers import Edit, Nudge
from doxa.inquiry.asking import Spent
from doxa.inquiry.job import Job, World
from doxa.inquiry.prompts import SHIPPED, Prompter
from doxa.model.enums import RunStatus
from doxa.model.inquiry import Circuit, Fix, Insight, Run
from doxa.store.draft import Draft

_WORST = 3  # tools whose prompts may be edited
_LEAST, _MOST = 0.05, 0.15  # of a change to a weight or a threshold
_LONGEST = 3_000  # characters of a prompt


def record_of(run: Run) -> dict[str, Any]:
    """What there is to diagnose."""
    assert run.findings
    found = run.findings
    return {
        "outcome": run.reason,
        "figures": found.model_dump(
            include={
                "observations",
                "coverage",
                "coverage_estimate",
                "model_accuracy",
                "convergence",
                "score",
            }
        ),
        "costs": run.costs,
        "steps": [
            each.model_dump(include={"round", "tool", "added", "notes", "runners_up"}, exclude_defaults=True)
            for each in run.trace
        ],
        "principles": [
            {"text": each.statement, "confidence": each.confidence, "quotes": len(each.evidence)}
            for each in found.principles[:10]
        ],
        **{
            name: [each.text for each in getattr(found, name)[:6]]
            for name in ("patterns", "analogies", "others")
        },
    }


class Optimization(Job):
    kind: Literal["optimization"] = "optimization"
    goal: str
    record: dict[str, Any]
    learned: Circuit
    apply: bool
    diagnosis: list[Insight] = Field(default_factory=list)
    remedies: dict[str, Edit | Nudge] | None = None
    fixes: list[Fix] = Field(default_factory=list)

    def stage(self, world: World) -> str:
        phase = (
            self._diagnose
            if not self.diagnosis
            else self._generate
            if self.remedies is None
            else self._stress_test
        )
        try:
            return phase(world) or self.end(
                RunStatus.FAILED, f"Nothing was changed. {' '.join(world.asker.notes)}"
            )
        except Spent:
            return self.end(
                RunStatus.OUT_OF_BUDGET, "The next call did not fit the budget, and nothing was changed."
            )

    def _ask(self, world: World, tool: str, answer: type[answers.Answer], **data: Any) -> Any:
        return world.asker.one(Prompter({"goal": self.goal}).question(tool, answer, **data), last=True)

    def _diagnose(self, world: World) -> str | None:
        if (answer := self._ask(world, "diagnose", answers.Diagnosis, **self.record)) is None:
            return None
        known = sorted(
            {each.tool: each for each in answer.tools if each.tool in wiring.TOOLS}.values(),
            key=lambda each: each.quality,
        )
        self.diagnosis = [
            Insight(
                id="overall", kind="diagnosis", text=answer.bottleneck or "None.", confidence=answer.quality
            ),
            *(
                Insight(
                    id=each.tool,
                    kind="diagnosis",
                    text=each.problem or "None.",
                    confidence=each.quality,
                    detail={"fix": each.fix},
                )
                for each in known
            ),
        ]
        return f"Diagnose: quality {answer.quality:.2f}."

    def _generate(self, world: World) -> str | None:
        learned = self.learned
        prompts = {
            each.id: learned.prompts.get(each.id, SHIPPED[each.id]) for each in self.diagnosis[1 : 1 + _WORST]
        }
        numbers = {
            name: {key: round(value, 2) for key, value in getattr(learned, name).items()}
            for name in ("weights", "thresholds")
        }
        diagnosis = [
            each.model_dump(include={"id", "text", "confidence", "detail"}) for each in self.diagnosis
        ]
        if (
            answer := self._ask(
                world, "generate", answers.Remedies, diagnosis=diagnosis, prompts=prompts, **numbers
            )
        ) is None:
            return None
        edits = {
            each.tool: each
            for each in answer.edits
            if each.tool in prompts and each.find in prompts[each.tool]
        }
        nudges = {
            each.target: each
            for each in answer.nudges
            if each.target in learned.weights | learned.thresholds and _LEAST <= abs(each.change) <= _MOST
        }
        self.remedies = {
            f"fix{number}": each for number, each in enumerate([*edits.values(), *nudges.values()], 1)
        }
        for id, each in self.remedies.items():
            target, change = (
                (
                    f"prompt {each.tool}",
                    f"{each.find!r} becomes {each.replace!r}" if each.find else f"add {each.replace!r}",
                )
                if isinstance(each, Edit)
                else (each.target, f"{each.change:+.2f}")
            )
            self.fixes.append(
                Fix(id=id, target=target, change=change, reason=each.reason or "None.", verdict="reject")
            )
        return (
            f"Generate: {len(self.fixes)} fixes."
            if self.fixes
            else self.end(RunStatus.COMPLETED, "No usable fix was proposed.")
        )

    def _stress_test(self, world: World) -> str | None:
        shown = [each.model_dump(include={"id", "target", "change", "reason"}) for each in self.fixes]
        if (answer := self._ask(world, "stress_test", answers.Stresses, fixes=shown)) is None:
            return None
        # One with no verdict stays rejected; of two verdicts, the worse counts.
        verdicts = {
            each.id: each.verdict for each in sorted(answer.verdicts, key=lambda each: each.verdict != "safe")
        }
        for place, fix in enumerate(self.fixes):
            verdict = verdicts.get(fix.id, "reject")
            self.fixes[place] = fix.model_copy(
                update={
                    "verdict": verdict,
                    "applied": self.apply and answer.safe_together and verdict == "safe",
                }
            )
        safe = f"{sum(each.verdict == 'safe' for each in self.fixes)} of {len(self.fixes)} fixes are safe"
        sequel = (
            "but not together, so none was applied"
            if not answer.safe_together
            else "and were applied"
            if self.apply
            else "and this was a dry run"
        )
        return self.end(RunStatus.COMPLETED, f"{safe}, {sequel}.")

    def shown(self) -> dict[str, Any]:
        return {"domain": self.learned.domain, "diagnosis": self.diagnosis, "fixes": self.fixes}

    def conclude(self, world: World, draft: Draft) -> list[str]:
        if remedies := [(self.remedies or {})[each.id] for each in self.fixes if each.applied]:
            newest = circuits.load(draft, self.learned.domain).model_dump(
                include={"weights", "thresholds", "prompts"}
            )
            for each in remedies:
                _apply(each, **newest)
            made = circuits.change(draft, self.learned.domain, world.run_id, **newest)
            self.reason = f"{self.reason} To undo it, roll {made.domain} back to version {made.version - 1}."
        return []


def _apply(
    remedy: Edit | Nudge, weights: dict[str, float], thresholds: dict[str, float], prompts: dict[str, str]
) -> None:
    if isinstance(remedy, Edit):
        prompt = prompts.get(remedy.tool, SHIPPED[remedy.tool])
        edited = (
            prompt.replace(remedy.find, remedy.replace, 1) if remedy.find else f"{prompt} {remedy.replace}"
        )
        prompts[remedy.tool] = edited[:_LONGEST]
    elif (name := remedy.target) in thresholds:
        thresholds[name] = min(max(thresholds[name] + remedy.change, 0.1), 0.9)
    else:
        low, high = wiring.bounds(name)
        weights[name] = math.copysign(min(max(abs(weights[name]) + remedy.change, low), high), weights[name])
