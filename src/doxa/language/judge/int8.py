"""Reshapes a DeBERTa network so that it is small and stays accurate in int8. Imports torch."""

from typing import Any

import torch

_LOUD_CHANNELS = 32
# Any ordinary text finds the loud channels, which are a property of the weights.
_SAMPLES = [
    ("The north gate opens at 6 am on weekdays.", "Nobody can enter before 8:30, says Marta."),
    ("I've been learning the cello for 3 years and I love it!", "My sister doesn't play anything."),
    ("report-api v3 stores 250 GB in Frankfurt", "Should we move it to Oregon next year?"),
    ("The author of the novel is Ingrid Solheim.", "The novel was written by Ingrid Solheim."),
]


class _SplitLinear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer as two, so that a few very large inputs do not set the int8 scale for the rest."""

    def __init__(self, layer: Any, peaks: torch.Tensor) -> None:
        super().__init__()
        loud = peaks.topk(_LOUD_CHANNELS).indices
        self.register_buffer("loud", loud)
        self.register_buffer("quiet", torch.ones_like(peaks).index_fill(0, loud, 0))
        # The loud channels differ widely among themselves too, so each is brought to one size.
        self.register_buffer("damping", 1 / peaks[loud].sqrt())
        self.side = torch.nn.Linear(_LOUD_CHANNELS, layer.out_features, bias=False)
        self.side.weight.data = layer.weight.data[:, loud] / self.damping
        layer.weight.data = layer.weight.data * self.quiet
        self.main = layer

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.main(inputs * self.quiet) + self.side(inputs.index_select(-1, self.loud) * self.damping)


class _ByteEmbedding(torch.nn.Module):  # type: ignore[misc]
    """The word table is most of the model's size, and quantising matrix products leaves it alone."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("scales", scales)
        self.register_buffer("rows", (table / scales).round().to(torch.int8))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.rows[ids].float() * self.scales[ids]


def shrink_embeddings(network: Any) -> None:
    embeddings = network.deberta.embeddings
    embeddings.word_embeddings = _ByteEmbedding(embeddings.word_embeddings.weight.detach())


def split_loud_channels(network: Any, tokenizer: Any) -> None:
    blocks = [
        block for layer in network.deberta.encoder.layer for block in (layer.intermediate, layer.output)
    ]
    peaks: dict[Any, torch.Tensor] = {}

    def note(layer: Any, inputs: tuple[torch.Tensor]) -> None:
        peaks[layer] = inputs[0].abs().amax((0, 1))

    hooks = [block.dense.register_forward_pre_hook(note) for block in blocks]
    with torch.no_grad():
        network(**tokenizer(*map(list, zip(*_SAMPLES, strict=True)), padding=True, return_tensors="pt"))
    for hook, block in zip(hooks, blocks, strict=True):
        hook.remove()
        block.dense = _SplitLinear(block.dense, peaks[block.dense])
