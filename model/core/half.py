"""Quicker products for a few tokens, which mostly wait for the weights to be read. The sums are still in float32."""

import torch
from torch import Tensor, nn

from .tap import PLAIN, Tap
from .transformer import Transformer


def has_half_kernel() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm")


class HalfLinear(nn.Module):
    """Keeps its weights in 16 bits. No gradient passes through it."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.packed = torch.ops.quantized.linear_prepack_fp16(weight.float().contiguous(), bias)

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(x, self.packed)


class _ReadableHalfLinear(HalfLinear):
    """Keeps the plain weights too, for figures and for gradients."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__(weight, bias)
        self.weight, self.bias = weight, bias

    def forward(self, x: Tensor) -> Tensor:
        if x.requires_grad or not x.numel():
            return nn.functional.linear(x, self.weight, self.bias)
        return super().forward(x)


class _HalfTransformer(Transformer):
    def __init__(self, trained: Transformer) -> None:
        nn.Module.__init__(self)
        self.config = trained.config
        for name, part in trained.named_children():
            self.add_module(name, part)
        for name, part in list(self.named_modules()):
            if isinstance(part, nn.Linear):
                self.set_submodule(name, _ReadableHalfLinear(part.weight, part.bias))
        self.to_logits = _ReadableHalfLinear(self.embedding.weight)

    def logits(self, x: Tensor, tap: Tap = PLAIN) -> Tensor:
        return tap("logits", self.to_logits(x))


def quickened(trained: Transformer) -> Transformer:
    """Takes over a model that was stored in half precision. From then on, its weights may be read but not changed."""
    return _HalfTransformer(trained).eval() if has_half_kernel() else trained
