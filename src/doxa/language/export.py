"""Turns a sentence-transformers model into int8 ONNX. Imports torch, so only `runtime.exported` runs it."""

import logging
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

from doxa.language.checksums import verify
from doxa.language.runtime import FAILURE_FILE, LEXICON_FILE, MODEL_FILE, TOKENIZER_FILE

__all__ = ["Features", "main", "verify", "write"]

Features = dict[str, torch.Tensor]
Forward = Callable[[Features], tuple[torch.Tensor, ...]]

_LEXICON_DIMENSIONS = 128


def embedder(name: str, folder: Path) -> None:
    """One output, `vector`, pooled as the model's authors chose and of unit length; and the lexicon."""
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    verify(name)

    def forward(features: Features) -> tuple[torch.Tensor, ...]:
        return (torch.nn.functional.normalize(model(features)["sentence_embedding"], dim=1),)

    write(model, forward, ["vector"], model.tokenizer, model.max_seq_length or 512, folder)
    np.save(folder / LEXICON_FILE, _lexicon(model[0].auto_model.get_input_embeddings().weight.detach()))


def _lexicon(table: torch.Tensor) -> Any:
    """The model's vector for each token, along the table's main axes, as int8 of length 127."""
    table = torch.nn.functional.normalize(table - table.mean(0), dim=1)
    axes = torch.linalg.eigh(table.T @ table).eigenvectors[:, -_LEXICON_DIMENSIONS:]
    return (127 * torch.nn.functional.normalize(table @ axes, dim=1)).round().to(torch.int8).numpy()


def cross_encoder(name: str, folder: Path) -> None:
    """Two outputs: `logits`, and `state`, the last layer's vector for the first token."""
    model = CrossEncoder(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    verify(name)
    network: Any = model.model

    def forward(features: Features) -> tuple[torch.Tensor, ...]:
        result = network(**features, output_hidden_states=True)
        return result.logits, result.hidden_states[-1][:, 0]

    write(network, forward, ["logits", "state"], model.tokenizer, model.max_seq_length or 512, folder)


def write(
    network: torch.nn.Module,
    forward: Forward,
    outputs: Sequence[str],
    tokenizer: Any,
    max_tokens: int,
    folder: Path,
) -> None:
    """Save `forward`, which runs `network` and gives one row a text, for `runtime.Model` to load."""
    # Imported after `runtime`, which turns onnxruntime's telemetry off.
    from onnxruntime.quantization import QuantType, quantize_dynamic

    sample = dict(tokenizer(["A sample.", "A longer one, for padding."], padding=True, return_tensors="pt"))
    inputs = list(sample)

    class Traced(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
            return forward(dict(zip(inputs, tensors, strict=True)))

    full_precision = folder / "float.onnx"
    torch.onnx.export(
        Traced().eval(),
        tuple(sample.values()),
        full_precision,
        input_names=inputs,
        output_names=outputs,
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs}
        | {name: {0: "batch"} for name in outputs},
        opset_version=17,
        dynamo=False,
    )
    cpu = torch.cpu.get_capabilities()
    quantize_dynamic(
        full_precision,
        folder / MODEL_FILE,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QInt8,
        # Without VNNI, x86 sums products in 16 bits, which weights of 8 bits can overflow.
        reduce_range=cpu.get("avx2", False) and not (cpu.get("avx512_vnni") or cpu.get("avx_vnni")),
    )
    full_precision.unlink()

    fast = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    fast.enable_truncation(max_tokens)
    fast.enable_padding(pad_id=tokenizer.pad_token_id, pad_token=tokenizer.pad_token)
    fast.save(str(folder / TOKENIZER_FILE))


def main(kinds: Mapping[str, Callable[[str, Path], None]]) -> None:
    """The body of an exporter: reads KIND NAME FOLDER, and leaves the cause of a failure in the folder."""
    kind, name, folder = sys.argv[1:]
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()
    try:
        kinds[kind](name, Path(folder))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # the hub, torch and onnx have no common base
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        Path(folder, FAILURE_FILE).write_text(cause, "utf-8")
        with suppress(Exception):
            verify(name)  # a damaged download would otherwise fail in the same way every time
        sys.exit(1)


if __name__ == "__main__":
    main({"embedder": embedder, "cross-encoder": cross_encoder})
