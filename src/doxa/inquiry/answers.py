"""The shape of each answer. A model reads these as JSON schemas, so they have no docstrings."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints


def _untitled(schema: dict[str, Any]) -> None:
    for each in (schema, *schema.get("properties", {}).values()):
        each.pop("title", None)


class Answer(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, json_schema_extra=_untitled, defer_build=True)


Words = Annotated[str, StringConstraints(max_length=1_000)]
Sure = Annotated[float, Field(ge=0, le=1)]
Ids = Annotated[list[str], Field(max_length=200)]
Few = Field(max_length=60)


class NewChannel(Answer):
    name: Annotated[str, StringConstraints(min_length=1, max_length=100)]
    priority: Annotated[int, Field(ge=1, le=5, description="5 is the highest.")]


class LensAnswer(Answer):
    description: Words
    content_type: Words
    languages: list[Words]
    topics: list[Words]
    focus_questions: list[Words]
    anomaly_signs: list[Words]
    telling_absences: list[Words]
    more_channels: list[NewChannel] = []
    hints: list[Words] = []


class Cited(Answer):
    source: str = Field("", description="The id of the item that is quoted.")
    quote: Words = Field("", description="Its words, copied exactly.")


class Observation(Cited):
    channel: Words
    text: Words
    type: Literal["fact", "anomaly", "absence"] = "fact"
    confidence: Sure


class Observations(Answer):
    observations: Annotated[list[Observation], Few]


class Found(Answer):
    # Fields beyond these become the detail of its entry.
    text: Words
    based_on: Ids = []
    confidence: Sure


class Pattern(Found):
    type: Literal["recurring", "absent", "interfering"]
    against: Ids = Field([], description="Observations that are counter-examples.")


class Contradiction(Found):
    against: Ids = Field(description="The observations of the other side.")


class Patterns(Answer):
    patterns: Annotated[list[Pattern], Few]
    contradictions: Annotated[list[Contradiction], Few] = []


class Formed(Answer):
    patterns: Annotated[list[Found], Few]


class Law(Found):
    why_kept: Words = Field("", description="What would go unexplained without it.")


class Removed(Answer):
    id: str
    why: Words


class Laws(Answer):
    principles: Annotated[list[Law], Few]
    removed: Annotated[list[Removed], Few] = []


class Analogy(Found):
    mapping: Words
    prediction: Words
    breaks_at: Words


class Analogies(Answer):
    analogies: Annotated[list[Analogy], Few]


class Trial(Answer):
    id: str = Field(description="The principle's.")
    verdict: Literal["passed", "failed", "untested"]
    explains: Ids = Field([], description="Observations of the sample that follow from it.")


class Failure(Answer):
    id: str = Field(description="The observation's.")
    why: Words = Field(description="Which principle it goes against, and how.")


class Trials(Answer):
    verdicts: Annotated[list[Trial], Few]
    failures: Annotated[list[Failure], Few] = Field(
        [], description="Observations that go against the principles."
    )
    insights: Annotated[list[Words], Few] = []


class Hypothesis(Found):
    mechanism: Words
    sign_if_true: Words
    sign_if_false: Words


class Hypotheses(Answer):
    hypotheses: Annotated[list[Hypothesis], Few]


class Impression(Found):
    sense: Literal["weight", "texture", "temperature", "rhythm", "tension", "scale"]
    impression: Words


class Impressions(Answer):
    impressions: Annotated[list[Impression], Few]


class Perspective(Found):
    actor: Words
    sees: Words
    pressures: Words
    next_move: Words


class Perspectives(Answer):
    perspectives: Annotated[list[Perspective], Few]


class Recast(Found):
    before: Words
    after: Words
    result: Words


class Recasts(Answer):
    changes: Annotated[list[Recast], Few]


class Discovery(Found):
    rule_broken: Words
    effect: Words
    useful: bool
    surprise: Sure


class Discoveries(Answer):
    discoveries: Annotated[list[Discovery], Few]


class Final(Found):
    id: str | None = Field(None, description="The principle that it revises, if any.")
    against: Ids = Field([], description="Observations that go against it.")


class Synthesis(Answer):
    principles: Annotated[list[Final], Few]
    key_insight: Words
    limitations: Annotated[list[Words], Few] = []
    coverage_estimate: Sure


class Pair(Answer):
    new: str
    old: str
    similarity: Sure


class Pairs(Answer):
    pairs: Annotated[list[Pair], Few]


class Sighting(Cited):
    text: Words


class Check(Answer):
    id: str = Field(description="The principle's.")
    verdict: Literal["supported", "contradicted", "not_addressed"]
    accuracy: Sure | None = Field(None, description="The share of the relevant cases that agree.")
    evidence: Annotated[list[Sighting], Few] = []
    counter_evidence: Annotated[list[Sighting], Few] = []
    refinement: Words = ""


class Checks(Answer):
    checks: Annotated[list[Check], Few]
    unexplained: Annotated[list[Sighting], Few] = []


class Evolution(Answer):
    action: Literal["keep", "refine", "drop", "add"]
    id: str | None = Field(None, description="The principle's; none for add.")
    statement: Words = Field("", description="For refine and add.")
    based_on: Ids = Field([], description="For add: what it explains of `unexplained`.")
    reason: Words


class Evolutions(Answer):
    changes: Annotated[list[Evolution], Few]


class Forecast(Answer):
    principle_id: str
    statement: Words
    settled_by: Words
    deadline: Words
    confidence: Sure


class Forecasts(Answer):
    predictions: Annotated[list[Forecast], Few]


class Judgment(Answer):
    id: str = Field(description="The prediction's.")
    verdict: Literal["right", "partly_right", "wrong", "still_open"]
    explanation: Words
    action: Literal["strengthen", "weaken", "refine", "drop", "none"]


class Judgments(Answer):
    judgments: Annotated[list[Judgment], Field(max_length=100)]


class Ailment(Answer):
    tool: str
    quality: Sure
    problem: Words
    fix: Literal["prompt", "circuit", "none"]


class Diagnosis(Answer):
    tools: Annotated[list[Ailment], Few]
    quality: Sure
    bottleneck: Words


class Edit(Answer):
    tool: str
    find: Words = Field(
        "", description="Words of its prompt to replace; with none, `replace` is added at the end."
    )
    replace: Annotated[str, StringConstraints(min_length=1, max_length=500)]
    reason: Words


class Nudge(Answer):
    target: str = Field(description="A key of `weights` or of `thresholds`.")
    change: Annotated[float, Field(ge=-1, le=1)]
    reason: Words


class Remedies(Answer):
    edits: Annotated[list[Edit], Few] = []
    nudges: Annotated[list[Nudge], Few] = []


class Stress(Answer):
    id: str
    verdict: Literal["safe", "risky", "reject"]
    reason: Words


class Stresses(Answer):
    verdicts: Annotated[list[Stress], Few]
    safe_together: bool
