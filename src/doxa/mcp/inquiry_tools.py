"""The toolset `inquiry`. The calling agent is the model: each reply is a step for it to answer."""

import json
from typing import Any

from doxa.client.aio import AsyncClient
from doxa.formats.views import runs
from doxa.mcp.memory_tools import CURSOR, Scoped
from doxa.mcp.replies import Reply, quote, sliced
from doxa.mcp.tool import Tool, arg, required
from doxa.model.inquiry import Progress, Run
from doxa.model.results import LINE_BREAKS, quoted


class _Stepping(Tool):
    async def start(self, kb: AsyncClient, **options: Any) -> Run:
        raise NotImplementedError

    async def run(self, kb: AsyncClient) -> Reply:
        news: list[Progress] = []
        run = await self.start(kb, progress=news.append)
        if (step := run.step) is None:
            return _result(run, None)
        lines = [
            f"Run: {run.id}",
            *(f"Checked: {quoted(each.message)}" for each in news[1:]),
            f"Step: {step.number}",
            f"Tool: {step.tool}",
            *[f"Refused: {step.problem} One more try; after that, this step counts as failed."]
            * bool(step.problem),
            f"Instructions: {' '.join(step.instructions.split())}",
            f"Data: {_json(step.data)}",
            f"Schema: {_json(step.answer_schema)}",
            "Next: think it through yourself, then call inquiry_answer with run_id, step and answer.",
        ]
        return Reply(lines, facts=None)  # a second copy of the data would double its cost


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).translate(LINE_BREAKS)


def _result(run: Run, cursor: str | None) -> Reply:
    lead = [f"Run: {run.id}", f"Status: {run.status}"]
    reply = sliced(
        [*lead, *runs.lines(run, lambda value: quoted(str(value)))],
        cursor,
        run_id=run.id,
        status=run.status,
        ok=run.ok,
    )
    if reply.cursor:
        reply.entries = [*reply.entries, "The rest comes from inquiry_result, with run_id and this cursor."]
    return reply


class Inquire(_Stepping, Scoped):
    """Find the general principles in some material, each with quoted evidence. You do the thinking: this
    returns a first step with its data, and inquiry_answer takes your answer and returns the next, until
    there is a result. Quotes are checked, and principles are stored. A step can have 30,000 characters."""

    name_ = "inquire"

    goal: str = required("What you want to understand.")
    texts: list[str] | None = arg("The material. Without it, all that the scope holds is read.")
    depth: str | None = arg("quick (5 steps or more), standard (the default; 15 to 25) or deep (more).")

    async def start(self, kb: AsyncClient, **options: Any) -> Run:
        return await kb.inquire(**self.given(), stored=self.texts is None, agent_mode=True, **options)


class Answer(_Stepping):
    """Answer a step of an inquiry, and get the next or the result. With no answer, it repeats the step."""

    name_ = "inquiry_answer"
    spelling = {"id": "run_id"}  # noqa: RUF012

    run_id: str
    step: int | None = arg("The number of the step that you are answering.")
    answer: dict[str, Any] | str | None = arg("A JSON object that fits the step's schema.")

    async def start(self, kb: AsyncClient, **options: Any) -> Run:
        return await kb.resume(self.run_id, **self.given("step", "answer"), **options)


class Learn(_Stepping):
    """Test an inquiry's principles on new texts, refine them, predict from them, or report how predictions
    came out. It goes on by inquiry_answer."""

    name_ = "inquiry_learn"
    spelling = {"id": "run_id"}  # noqa: RUF012

    run_id: str = required("Of the inquiry.")
    texts: list[str] | None = arg("New material.")
    situation: str | None = arg("What to predict about.")
    outcomes: dict[str, str] | None = arg('What happened, like {"prd1": "It shipped late."}.')

    async def start(self, kb: AsyncClient, **options: Any) -> Run:
        return await kb.learn(
            self.run_id, **self.given("texts", "situation", "outcomes"), agent_mode=True, **options
        )


class Result(Tool):
    """Read the result of an inquiry or, with no run_id, list the newest runs."""

    name_ = "inquiry_result"
    read_only = idempotent = True

    run_id: str | None = None
    cursor: str | None = arg(CURSOR)

    async def run(self, kb: AsyncClient) -> Reply:
        if self.run_id:
            return _result(await kb.run(self.run_id), self.cursor)
        found, _ = await kb.runs(include_narrower=True).page()
        return sliced(
            [f"{each.id} {each.kind}, {each.status}: {quote(each.goal)}" for each in found] or ["No runs."],
            self.cursor,
        )


TOOLS = (Inquire, Answer, Learn, Result)
