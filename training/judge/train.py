"""Tunes one of the judge's models with LoRA and writes the weights that the package ships.

python -m training.judge.train quick
python -m training.judge.train careful
"""

import argparse
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from doxa.language.judge.classifier import MAX_TOKENS, MODELS
from doxa.language.judge.export import base_network
from doxa.language.judge.reading import read
from doxa.language.judge.wording import aligned
from training.judge import corpus


@dataclass(frozen=True)
class Recipe:
    rank: int
    learning_rate: float
    frozen_layers: int


RECIPES = {"quick": Recipe(16, 8e-4, 0), "careful": Recipe(8, 6e-4, 3)}
EPOCHS = 2
BATCH = 16
# The share of the derived pairs that each epoch sees, drawn afresh: they repeat the written ones' words.
DERIVED_SHARE = 0.4
# In the base model's order: contradiction, entailment, neutral.
TARGETS = {
    corpus.CLASH: (1.0, 0.0, 0.0),
    corpus.LIKELY: (0.8, 0.0, 0.2),
    corpus.SAME: (0.0, 1.0, 0.0),
    corpus.COMPATIBLE: (0.0, 0.0, 1.0),
}

Row = tuple[list[int], tuple[float, ...]]


def as_served(example: corpus.Example, chance: random.Random) -> tuple[str, str]:
    """The pair as the judge would hand it to the model, in either order and at times as a terse note."""
    texts = [example.old, example.new]
    if chance.random() < 0.15:
        texts = [text.removeprefix("The ").removesuffix(".") for text in texts]
    old, new = read(texts[0]), read(texts[1])
    if len(old) == len(new) == 1:
        texts = list(aligned(old[0], new[0]))
    chance.shuffle(texts)
    return texts[0], texts[1]


def epoch(examples: Sequence[corpus.Example], tokenizer: Any, chance: random.Random) -> list[list[Row]]:
    rows = [
        (
            tokenizer(*as_served(example, chance), truncation=True, max_length=MAX_TOKENS)["input_ids"],
            TARGETS[example.label],
        )
        for example in examples
        if example.written or example.source == "relations" or chance.random() < DERIVED_SHARE
    ]
    # Rows of like length share a batch, so that little of it is padding.
    rows.sort(key=lambda row: len(row[0]) + 2 * chance.random())
    batches = [rows[at : at + BATCH] for at in range(0, len(rows), BATCH)]
    chance.shuffle(batches)
    return batches


def save(model: Any, path: Path) -> None:
    tensors = {}
    for name, layer in model.base_model.model.named_modules():
        if hasattr(layer, "lora_A"):
            tensors[f"{name}.down"] = layer.lora_A["default"].weight.detach().half()
            tensors[f"{name}.up"] = (
                layer.lora_B["default"].weight.detach() * layer.scaling["default"]
            ).half()
    save_file(tensors, path, metadata={"base_model": model.config.name_or_path})


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", choices=MODELS)
    options.add_argument("--out", type=Path, help="write the weights here, and not into the package")
    options.add_argument("--checkpoint", type=Path, help="save the run here as it goes, and resume from it")
    options.add_argument("--minutes", type=float, default=float("inf"), help="pause after this long")
    given = options.parse_args()
    target, recipe = MODELS[given.model], RECIPES[given.model]

    torch.manual_seed(0)
    chance = random.Random(0)
    tokenizer = AutoTokenizer.from_pretrained(target.base)
    examples = [example for example in corpus.examples() if not example.held_out]
    batches = [batch for _ in range(EPOCHS) for batch in epoch(examples, tokenizer, chance)]
    tuned_layers = "|".join(map(str, range(recipe.frozen_layers, 12)))
    layers = rf".*layer\.({tuned_layers})\..*(_proj|dense)|pooler\.dense|classifier"
    model = get_peft_model(
        base_network(target.base), LoraConfig(r=recipe.rank, lora_alpha=16, target_modules=layers)
    )
    model.eval()  # no dropout, which is slow on a CPU
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.bfloat16()  # once, and not by autocast at every step
    tuned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(tuned.values(), lr=recipe.learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    if given.checkpoint and given.checkpoint.exists():
        state = torch.load(given.checkpoint)
        model.load_state_dict(state["tuned"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        schedule.load_state_dict(state["schedule"])

    began, losses = time.monotonic(), []
    for step, batch in list(enumerate(batches, 1))[schedule.last_epoch :]:
        inputs = tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, return_tensors="pt")
        with torch.autocast("cpu", dtype=torch.bfloat16):
            logits = model(**inputs).logits
        loss = torch.nn.functional.cross_entropy(
            logits.float(), torch.tensor([target for _, target in batch])
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(batches):
            minutes = (time.monotonic() - began) / 60
            print(f"{step}/{len(batches)} loss {sum(losses) / len(losses):.3f} {minutes:.1f} min", flush=True)
            losses.clear()
            if given.checkpoint:
                state = {
                    "tuned": tuned,
                    "optimizer": optimizer.state_dict(),
                    "schedule": schedule.state_dict(),
                }
                torch.save(state, given.checkpoint)
            if minutes > given.minutes and step < len(batches):
                return
    save(model, given.out or target.weights)


if __name__ == "__main__":
    main()
