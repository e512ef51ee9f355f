"""What the calls of inquiry take."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from doxa.model import limits
from doxa.model.enums import Depth
from doxa.model.gates import Id, Name, Note, Request, ScopeMap, Several, Text
from doxa.model.requests import Paged

Domain = Literal["papers", "technical", "code", "finance", "conversations", "general"]
Ablation = Literal["circuit", "dopamine", "norepinephrine", "acetylcholine", "stdp", "homeostasis"]
Dollars = Annotated[float, Field(gt=0, le=100, allow_inf_nan=False)]
Line = Annotated[str, StringConstraints(max_length=400)]
Lines = Annotated[list[Line], Field(max_length=10)]


class Channel(Request):
    name: Name
    priority: Annotated[int, Field(ge=1, le=5)] = 3


class Lens(Request):
    """What an inquiry looks for."""

    description: Note | None = None
    languages: Lines = Field(default_factory=list)
    topics: Lines = Field(default_factory=list)
    content_type: Line | None = None
    channels: Annotated[list[Channel], Field(max_length=10)] = Field(default_factory=list)
    focus_questions: Lines = Field(default_factory=list)
    anomaly_signs: Lines = Field(default_factory=list)
    telling_absences: Lines = Field(default_factory=list)
    hints: Lines = Field(default_factory=list)  # for every tool


class Start(Request):
    budget: Dollars | None = None
    agent_mode: bool = False  # the caller is the model


class Data(Request):
    texts: Annotated[Several[Text], Field(max_length=limits.ENTRIES)] = Field(default_factory=list)
    documents: Annotated[Several[Id], Field(max_length=limits.SOURCES)] = Field(default_factory=list)


class Inquire(Start, Data):
    goal: Note
    scope: ScopeMap = Field(default_factory=dict)
    stored: bool = False  # read all that the scope sees
    depth: Depth = Depth.STANDARD
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    lens: Lens | None = None
    ablate: Several[Ablation] = Field(default_factory=list)
    similarity: Literal["words", "embeddings", "model"] = "model"

    @model_validator(mode="after")
    def _one_kind_of_data(self) -> Self:
        if self.stored == bool(self.texts or self.documents):
            problem = "stored goes with no other data" if self.stored else "there is no data"
            raise ValueError(
                f"{problem}; give texts or documents, or set stored to read what the scope holds"
            )
        return self


class Named(Request):
    id: Id
    scope: ScopeMap = Field(default_factory=dict)


class Learn(Start, Data, Named):
    cycles: Annotated[int, Field(ge=1, le=20)] = 1
    situation: Note | None = None
    outcomes: Annotated[dict[Name, Note], Field(max_length=limits.LISTED)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _something_new(self) -> Self:
        if not (self.texts or self.documents or self.situation or self.outcomes):
            raise ValueError("there is nothing to learn from; give data, a situation or outcomes")
        return self


class Generations(Start, Named):
    count: Annotated[int, Field(ge=1, le=10)] = 3


class Optimize(Start):
    id: Id
    apply: bool = False


def _as_text(answer: Any) -> Any:
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False, default=str)


class Resume(Named):
    step: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    answer: Annotated[Text, BeforeValidator(_as_text)] | None = None


class ListRuns(Paged):
    page_size: Annotated[int, Field(ge=1, le=limits.PAGE)] = 50


class GetCircuit(Request):
    domain: Domain = "general"
    version: Annotated[int, Field(ge=0, lt=2**31)] | None = None


class RollBackCircuit(GetCircuit):
    pass
