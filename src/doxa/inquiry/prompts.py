"""Reads `prompts.toml`, and chooses the size of model for each question."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from doxa.inquiry.asking import M, Question
from doxa.language.llm import Size
from doxa.model.inquiry_requests import Channel

_FILE = tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))
SHIPPED: dict[str, str] = _FILE["prompts"]
_SMALL = (
    "observe",
    "recognize_patterns",
    "form_patterns",
    "model",
    "body_think",
    "shift_dimension",
    "transform",
    "pair",
)
_BRIEF = 40_000  # characters, or about 10,000 tokens; so little data is read by the medium model


def channels(domain: str) -> list[Channel]:
    listed = _FILE["domains"][domain].get("channels") or _FILE["domains"]["general"]["channels"]
    return [Channel(name=name, priority=priority) for name, priority in listed.items()]


@dataclass(frozen=True)
class Prompter:
    shared: Mapping[str, Any]  # in the data of every question
    domain: str = "general"
    edited: Mapping[str, str] = field(default_factory=dict)
    characters: int = _BRIEF

    def question(self, tool: str, answer: type[M], **data: Any) -> Question[M]:
        instructions = f"{self.edited.get(tool, SHIPPED[tool])}\n\n{SHIPPED['common']}"
        given = {name: value for name, value in {**self.shared, **data}.items() if value}
        return Question(tool, instructions, given, answer, self._size(tool))

    def _size(self, tool: str) -> Size:
        if tool in _FILE["domains"][self.domain].get("large", ()):
            return "large"
        careful = self.characters < _BRIEF and tool in ("observe", "recognize_patterns")
        return "small" if tool in _SMALL and not careful else "medium"
