"""Merges the tuned weights into the base model and exports it. Imports torch: for child processes only."""

import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from doxa.language import export
from doxa.language.judge.classifier import MAX_TOKENS, WEIGHTS

# Tokens further apart than this count as equally far. DeBERTa scores every distance that it knows for
# every token, so its own 256 would be much of the cost of a short pair.
_REACH = 64


def base_network(name: str) -> Any:
    network: Any = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
    encoder = network.deberta.encoder
    distances = encoder.rel_embeddings.weight.detach()
    middle = len(distances) // 2
    encoder.rel_embeddings.weight = torch.nn.Parameter(distances[middle - _REACH : middle + _REACH].clone())
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = _REACH
    labels = {label: row for row, label in network.config.id2label.items()}
    order = [labels[label] for label in ("contradiction", "entailment", "neutral")]
    for parameter in network.classifier.parameters():
        parameter.data = parameter.data[order]
    return network


def merge(network: Any, weights: Path) -> None:
    """Add each low-rank change, stored as `NAME.up` and `NAME.down`, to the layer of that name."""
    tuned = load_file(weights)
    with torch.no_grad():
        for key, up in tuned.items():
            layer, _, part = key.rpartition(".")
            if part == "up":
                network.get_submodule(layer).weight += up.float() @ tuned[f"{layer}.down"].float()


def judge(name: str, folder: Path, weights: Path = WEIGHTS) -> None:
    network = base_network(name)
    tokenizer = AutoTokenizer.from_pretrained(name)
    export.verify(name)
    merge(network, weights)
    export.write(network, lambda given: (network(**given).logits,), ["logits"], tokenizer, MAX_TOKENS, folder)


if __name__ == "__main__":
    # The kind carries the weights' digest, only so that each set of weights has its own folder.
    export.main({sys.argv[1]: judge})
