"""The tuned model, as the serving process runs it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from doxa.language.runtime import Model, exported
from doxa.settings import Settings

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
WEIGHTS = Path(__file__).with_name("weights.safetensors")
MAX_TOKENS = 128
# Logits are divided by this. `training/judge/measure.py` fits it on the held-out pairs.
TEMPERATURE = 1.0


def model_folder(settings: Settings) -> Path:
    digest = hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:12]
    return exported(settings, BASE_MODEL, f"judge-{digest}", exporter="doxa.language.judge.export")


@dataclass(frozen=True, slots=True)
class Opinion:
    clash: float
    same: float


class Classifier:
    def __init__(self, folder: Path, *, temperature: float = TEMPERATURE) -> None:
        self._model = Model(folder)
        self._temperature = temperature
        self._unknown = self._model.tokenizer.token_to_id("[UNK]")

    def opinion(self, first: str, second: str) -> Opinion:
        ((logits,),) = self._model.run([(first, second)], batched=False)
        odds = np.exp((logits - logits.max()) / self._temperature)
        clash, same, _ = odds / odds.sum()
        return Opinion(float(clash), float(same))

    def sees_all(self, first: str, second: str) -> bool:
        """Whether the pair reaches the model whole: nothing cut off, no character unknown."""
        ids = self._model.tokenizer.encode(first, second).ids
        return len(ids) < MAX_TOKENS and self._unknown not in ids
