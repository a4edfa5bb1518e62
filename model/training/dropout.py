"""Dropout that draws one random byte for each number, where nn.Dropout on a CPU draws eight."""

import torch
from torch import Tensor, nn

_INT64 = torch.iinfo(torch.int64)


class ByteDropout(nn.Dropout):
    """The share dropped is `p` to the nearest 1/256."""

    def forward(self, x: Tensor) -> Tensor:
        dropped = round(self.p * 256)
        if not (self.training and dropped):
            return x
        words = torch.randint(_INT64.min, _INT64.max, (x.numel() // 8 + 1,), device=x.device)
        draws = words.view(torch.uint8)[: x.numel()].view(x.shape).to(x.dtype)
        # Arithmetic in place of a comparison, because masks of booleans are slow on a CPU.
        return x * draws.sub_(dropped - 1).clamp_(0, 1) * (256 / (256 - dropped))


def use_byte_dropout(model: nn.Module) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Dropout):
                setattr(module, name, ByteDropout(child.p))
