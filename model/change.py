"""How far an experiment moved a vector."""

from torch import Tensor

ROUNDING = 1e-3
"""A smaller relative change than this is float rounding."""


def relative_change(before: Tensor, after: Tensor) -> Tensor:
    """The distance between two vectors as a share of the first one's length, along the last axis."""
    return (after - before).norm(dim=-1) / before.norm(dim=-1).clamp(min=1e-12)
