"""Faster linear layers for short inputs, still in float32.

A plain matrix product rearranges its weights on every call, which for a dozen tokens is most of the work.
oneDNN can do that once.
"""

from typing import Any

import torch
from torch import Tensor, nn

_TYPICAL_TOKENS = 32


class PackedLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach().contiguous(), _TYPICAL_TOKENS)
        self.bias = None if bias is None else bias.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x.contiguous(), self.weight, self.bias, "none", [], "")


def pack_linear_layers(model: nn.Module) -> None:
    """In place, on processors where it helps."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return
    for name in [name for name, _ in model.named_modules()]:
        layer: Any = model.get_submodule(name)
        if isinstance(layer, nn.Linear):
            model.set_submodule(name, PackedLinear(layer.weight, layer.bias))
        elif type(layer).__name__ == "Conv1D":  # GPT-2's linear layer, stored transposed.
            model.set_submodule(name, PackedLinear(layer.weight.T, layer.bias))
