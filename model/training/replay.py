"""Running one training step many times on a GPU, without Python launching each of its kernels."""

from collections.abc import Callable

import torch
from torch import Tensor

_REHEARSALS = 3


class Replayed:
    """Calls `step` a few times as usual, so that it has compiled and allocated, then records it as a CUDA graph."""

    def __init__(self, step: Callable[[Tensor], Tensor]) -> None:
        self.step, self.calls = step, 0
        self.graph, self.stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self, batch: Tensor) -> Tensor:
        self.calls += 1
        if self.calls <= _REHEARSALS:
            torch.cuda.synchronize()
            with torch.cuda.stream(self.stream):
                loss = self.step(batch)
            torch.cuda.synchronize()
            return loss
        if self.calls == _REHEARSALS + 1:
            self.batch = batch.clone()
            with torch.cuda.graph(self.graph, stream=self.stream, capture_error_mode="thread_local"):
                self.loss = self.step(self.batch)
        self.batch.copy_(batch)
        self.graph.replay()
        return self.loss
