"""The two tuned models, as the serving process runs them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from doxa.language.runtime import Model, exported
from doxa.settings import Settings

MAX_TOKENS = 128


@dataclass(frozen=True, slots=True)
class Tuned:
    """A public NLI model, and the low-rank changes to it that this package ships."""

    name: str
    base: str

    @property
    def weights(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.safetensors")

    def folder(self, settings: Settings) -> Path:
        digest = hashlib.sha256(self.weights.read_bytes()).hexdigest()[:12]
        return exported(settings, self.base, f"{self.name}-{digest}", exporter="doxa.language.judge.export")


QUICK = Tuned("quick", "cross-encoder/nli-deberta-v3-xsmall")
CAREFUL = Tuned("careful", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")
MODELS = {tuned.name: tuned for tuned in (QUICK, CAREFUL)}


@dataclass(frozen=True, slots=True)
class Opinion:
    clash: float
    same: float


class Classifier:
    def __init__(self, folder: Path) -> None:
        self._model = Model(folder)
        self._unknown = self._model.tokenizer.token_to_id("[UNK]")

    def opinion(self, first: str, second: str) -> Opinion:
        ((logits,),) = self._model.run([(first, second)], batched=False)
        odds = np.exp(logits - logits.max())
        clash, same, _ = odds / odds.sum()
        return Opinion(float(clash), float(same))

    def sees_all(self, first: str, second: str) -> bool:
        """Whether the pair reaches the model whole: nothing cut off, no character unknown."""
        ids = self._model.tokenizer.encode(first, second).ids
        return len(ids) < MAX_TOKENS and self._unknown not in ids
