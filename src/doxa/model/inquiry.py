"""What the calls of inquiry return. Ids like obs3 and pat1 are a run's own."""

from datetime import datetime
from typing import Any

from pydantic import Field

from doxa.model.enums import Depth, Layer, RunStatus
from doxa.model.inquiry_requests import Lens
from doxa.model.results import Item, Result

OWN_COPY = (
    "inquiry:"  # begins the origin of a file that was stored for an inquiry, so as not to replace an import
)
OPEN_RUNS = (RunStatus.RUNNING, RunStatus.WAITING, RunStatus.CANCELLED, RunStatus.INTERRUPTED)


class Quote(Result):
    """An observation, and the words of the data that bear it out."""

    id: str
    observation: str = ""
    text: str  # as the data has it
    source_id: str  # a passage, or another stored item
    start: int = 0  # in that item's text
    origin: str | None = None
    line: int | None = None


class Insight(Result):
    """A pattern, analogy, contradiction, hypothesis, perspective, discovery or derived observation."""

    id: str
    kind: str
    text: str = ""
    confidence: float = 0.0
    based_on: list[str] = Field(default_factory=list)
    against: list[str] = Field(default_factory=list)
    detail: dict[str, Any] = Field(default_factory=dict)


class Principle(Result):
    id: str  # its proposed belief, if it is supported
    statement: str
    confidence: float = 0.0
    pattern_ids: list[str] = Field(default_factory=list)
    evidence: list[Quote] = Field(default_factory=list)
    counter_evidence: list[Quote] = Field(default_factory=list)
    supported: bool = False
    replicated: bool = False  # two rounds reached it apart


class Findings(Result):
    principles: list[Principle] = Field(default_factory=list)
    patterns: list[Insight] = Field(default_factory=list)
    analogies: list[Insight] = Field(default_factory=list)
    contradictions: list[Insight] = Field(default_factory=list)
    others: list[Insight] = Field(default_factory=list)
    limitations: list[str] = Field(default_factory=list)
    key_insight: str | None = None
    observations: int = 0
    coverage: float = 0.0  # measured: the share of those that some principle reaches
    coverage_estimate: float | None = None  # the model's own
    model_accuracy: float | None = None
    convergence: float | None = None
    rounds: int = 0
    score: float = 0.0
    chain_id: str | None = None  # read it with the run's id as the session


class Firing(Result):
    """One step of the circuit. With no tool, none was ready."""

    round: int
    tool: str | None = None
    added: int = 0
    cost: float = 0.0
    notes: list[str] = Field(default_factory=list)  # what failed, or was dropped
    rates: dict[str, float] = Field(default_factory=dict)  # of every population but the senses
    inputs: dict[str, float] = Field(default_factory=dict)  # the winner's largest
    runners_up: list[str] = Field(default_factory=list)


class Lesson(Result):
    """What the learning loop did to one principle."""

    id: str
    statement: str
    confidence: float = 0.0
    before: float = 0.0
    tests: int = 0
    passes: int = 0
    changes: list[str] = Field(default_factory=list)
    evidence: list[Quote] = Field(default_factory=list)
    counter_evidence: list[Quote] = Field(default_factory=list)
    dropped: bool = False


class Prediction(Result):
    id: str
    principle_id: str
    statement: str
    settled_by: str = ""
    deadline: str = ""
    confidence: float = 0.0
    verdict: str | None = None  # right, partly_right or wrong
    explanation: str | None = None


class Fix(Result):
    """A change that optimisation proposed, to a prompt, a weight or a threshold."""

    id: str
    target: str
    change: str
    reason: str = ""
    verdict: str  # safe, risky or reject
    applied: bool = False


class Step(Result):
    """What an agent is asked."""

    number: int
    tool: str
    instructions: str
    data: dict[str, Any] = Field(default_factory=dict)
    answer_schema: dict[str, Any] = Field(default_factory=dict)
    problem: str | None = None  # with the last answer to it


class Run(Result):
    id: str
    kind: str  # inquiry, learning, generations or optimization
    status: RunStatus
    reason: str | None = None
    goal: str
    scope: dict[str, str] = Field(default_factory=dict)
    domain: str | None = None
    depth: Depth | None = None
    lens: Lens | None = None
    started_at: datetime
    budget: float = 0.0  # dollars, like the next two
    cost: float = 0.0
    costs: dict[str, float] = Field(default_factory=dict)  # by tool
    tokens: int = 0
    step: Step | None = None
    findings: Findings | None = None
    trace: list[Firing] = Field(default_factory=list)
    scores: list[float] = Field(default_factory=list)  # of the first run, and then of each generation
    lessons: list[Lesson] = Field(default_factory=list)
    predictions: list[Prediction] = Field(default_factory=list)
    diagnosis: list[Insight] = Field(default_factory=list)
    fixes: list[Fix] = Field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.status == RunStatus.COMPLETED

    @property
    def principles(self) -> list[Principle]:
        return self.findings.principles if self.findings else []


class Progress(Result):
    run_id: str
    message: str
    cost: float = 0.0
    run: Run | None = None  # in the last one


class Circuit(Result):
    """What inquiries in one domain of a project have learned. Version 0 is how it ships."""

    domain: str
    version: int = 0
    made_by: str | None = None  # a run, or a rollback
    weights: dict[str, float] = Field(default_factory=dict)  # by "source>target"
    thresholds: dict[str, float] = Field(default_factory=dict)
    baselines: dict[str, float] = Field(default_factory=dict)
    success: dict[str, float] = Field(default_factory=dict)  # of each tool that has run
    reward: float = 0.0  # from outcomes; the next run's dopamine starts here
    prompts: dict[str, str] = Field(default_factory=dict)  # those that differ from the shipped ones
    drift: dict[str, float] = Field(
        default_factory=dict
    )  # of weights from version 0, where it is 0.01 or more


def from_inquiry(item: Item) -> bool:
    """Its origin is then the id of the run."""
    return item.origin is not None and item.layer in (Layer.WISDOM, Layer.INTELLIGENCE)
