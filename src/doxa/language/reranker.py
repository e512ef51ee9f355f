"""The local reranker: a cross-encoder, which reads a question and a passage together."""

from collections.abc import Sequence
from pathlib import Path

from doxa.language.protocols import Reranker
from doxa.language.runtime import Model, exported
from doxa.settings import Settings

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"

_MAX_TOKENS = 160  # of a pair; the longer side is cut first
_MAX_CHARACTERS = 1024  # there is no use in tokenising more


class LocalReranker:
    def __init__(self, folder: Path) -> None:
        self._model = Model(folder, max_tokens=_MAX_TOKENS)
        self.score("warm", ["up"])

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        if not passages:
            return []
        pairs = [(_head(question), _head(passage)) for passage in passages]
        logits, _ = self._model.run(pairs, batched=False)
        return [float(logit) for logit in logits[:, 0]]


def _head(text: str) -> str:
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


def prepare(settings: Settings) -> Path:
    return exported(settings, MODEL, "cross-encoder")


def load_reranker(settings: Settings) -> Reranker:
    return LocalReranker(prepare(settings))
