"""Muon: momentum whose update to each matrix is made nearly orthogonal.

torch.optim.Muon goes matrix by matrix, and always in bfloat16, which is very slow on a CPU that lacks it. This one
takes all the matrices of one shape at once, in the type that the machine is quick at.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from .precision import has_fast_bfloat16

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ADAM_UPDATE_SIZE = 0.2
"""Scaling to this lets one learning rate serve Muon and AdamW."""


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[tuple[Tensor, float]], lr: float, weight_decay: float) -> None:
        """Each matrix comes with its scale, which multiplies its update but not its decay."""
        alike = defaultdict(list)
        for matrix, scale in matrices:
            alike[matrix.shape, scale].append(matrix)
        groups = [{"params": same, "scale": scale} for (_, scale), same in alike.items()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradient = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
            state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
            update = _orthogonalise(gradient.lerp(state["momentum"], _MOMENTUM))
            update *= group["scale"] * _ADAM_UPDATE_SIZE * max(gradient.shape[1:]) ** 0.5
            update += group["weight_decay"] * torch.stack(matrices)
            torch._foreach_sub_(matrices, list(group["lr"] * update))


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Move every singular value close to 1."""
    if matrices.size(1) > matrices.size(2):
        return _orthogonalise(matrices.mT).mT.contiguous()
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16() if has_fast_bfloat16(x.device) else x
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), x, beta=a)
    return x.float()
