"""The loss of a packed batch."""

import math

import torch
from torch import Tensor

from ..tap import PLAIN
from ..transformer import PAD, Transformer, causal_mask, positional_encoding
from .batches import ROW_TOKENS
from .precision import has_fast_bfloat16

LABEL_SMOOTHING = 0.1
_HIDDEN = -1e9
"""Not −∞: a padding query may have no key of its own, and a softmax over nothing is NaN."""


class Objective:
    """Cross-entropy, plus R-Drop: each batch goes through twice, and the two dropouts should agree."""

    def __init__(self, model: Transformer, consistency: float, compiled: bool = False) -> None:
        self.model, self.consistency = model, consistency
        device = model.embedding.weight.device
        self.positions = positional_encoding(ROW_TOKENS, model.config.d_model, device=device)
        self.causal = causal_mask(ROW_TOKENS, device)
        self.score = torch.compile(self._score, dynamic=False) if compiled else self._score

    def __call__(self, batch: Tensor) -> Tensor:
        draws = batch.repeat(1, 2, 1) if self.consistency else batch
        with torch.autocast(
            batch.device.type, torch.bfloat16, enabled=has_fast_bfloat16(batch.device), cache_enabled=False
        ):
            return self.score(self.decoder_output(draws), batch[4])

    def decoder_output(self, batch: Tensor) -> Tensor:
        """As the model's own pass, except that each example keeps to itself and counts positions from 0."""
        source, source_position, source_owner, decoder_input, _, target_position, target_owner = batch
        memory, mask = self._embed(source, source_position), _same_owner(source_owner, source_owner)
        for layer in self.model.encoder:
            memory = layer(memory, mask, PLAIN)
        x, mask = self._embed(decoder_input, target_position), _same_owner(target_owner, target_owner) + self.causal
        memory_mask = _same_owner(target_owner, source_owner)
        for layer in self.model.decoder:
            x = layer(x, mask, memory, memory_mask, PLAIN)
        return x

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        tokens = self.model.embedding(ids) * math.sqrt(self.model.config.d_model)
        return self.model.dropout(tokens + self.positions[positions])

    def _score(self, x: Tensor, target: Tensor) -> Tensor:
        draws = [self.model.logits(draw).float().log_softmax(dim=-1) for draw in x.split(target.size(0))]
        first, second = draws[0], draws[-1]
        loss = _cross_entropy(first, target)
        if self.consistency:
            disagreement = ((first.exp() - second.exp()) * (first - second)).sum(dim=-1)
            loss = (loss + _cross_entropy(second, target) + self.consistency * disagreement) / 2
        real = target != PAD
        return (loss * real).sum() / real.sum()


def _cross_entropy(log_probabilities: Tensor, target: Tensor) -> Tensor:
    right = log_probabilities.gather(-1, target.unsqueeze(-1)).squeeze(-1)
    return -((1 - LABEL_SMOOTHING) * right + LABEL_SMOOTHING * log_probabilities.mean(-1))


def _same_owner(queries: Tensor, keys: Tensor) -> Tensor:
    return torch.where(queries[:, None, :, None] == keys[:, None, None, :], 0.0, _HIDDEN)
