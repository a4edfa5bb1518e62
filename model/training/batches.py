"""Examples as tensors of one fixed shape, with many short sentences packed into each row."""

import json
from random import Random

import numpy as np
import torch
from torch import Tensor

from ..tokenizer import Tokenizer
from .augment import Augmenter
from .settings import Settings

ROW_TOKENS = 144
"""Room for the longest sentence that the translator accepts."""
CHANNELS = ("source", "source_position", "source_owner", "input", "target", "target_position", "target_owner")
"""A token's owner is the number of its example within the batch, from 1. Padding is 0 in every channel."""
_MOST_MISFITS = 30


class Batches:
    """Batch n depends on the seed and n alone, so a resumed run sees what an unbroken one would."""

    def __init__(self, augmenter: Augmenter, tokenizer: Tokenizer, settings: Settings) -> None:
        self.augmenter, self.tokenizer, self.settings = augmenter, tokenizer, settings
        bpe = json.loads(tokenizer.backend.to_str())["model"]
        ids = bpe["vocab"]
        self.halves = {ids[left + right]: (ids[left], ids[right]) for left, right in bpe["merges"]}

    def __getitem__(self, step: int) -> Tensor:
        """(channels, rows, ROW_TOKENS)"""
        random = Random(f"{self.settings.seed} {step}")
        rows: list[tuple[list[tuple[int, ...]], list[tuple[int, ...]]]] = [([], []) for _ in range(self.settings.rows)]
        owner = misfits = 0
        while misfits < _MOST_MISFITS:
            source, target = self._example(random)
            # Each example goes where it leaves the fuller side emptiest, so that both sides fill up together.
            read, written = min(rows, key=lambda row: max(len(row[0]) + len(source), len(row[1]) + len(target)))
            if max(len(read) + len(source), len(written) + len(target) - 1) > ROW_TOKENS:
                misfits += 1
                continue
            owner += 1
            read += [(token, position, owner) for position, token in enumerate(source)]
            written += [(target[position], token, position, owner) for position, token in enumerate(target[1:])]
        batch = np.zeros((len(CHANNELS), self.settings.rows, ROW_TOKENS), dtype=np.int64)
        for row, (read, written) in enumerate(rows):
            batch[:3, row, : len(read)] = np.transpose(read)
            batch[3:, row, : len(written)] = np.transpose(written)
        return torch.from_numpy(batch)

    def _example(self, random: Random) -> tuple[list[int], list[int]]:
        while True:
            example = self.augmenter.draw(random)
            source = [*self._split_some(self.tokenizer.encode(example.source), random), self.tokenizer.end]
            start = self.tokenizer.start(example.target_language)
            target = [start, *self.tokenizer.encode(example.target), self.tokenizer.end]
            if max(len(source), len(target) - 1) <= ROW_TOKENS:
                return source, target

    def _split_some(self, ids: list[int], random: Random) -> list[int]:
        """BPE dropout: undo a few merges, so that the model also knows words by their parts."""
        split: list[int] = []
        for token in ids:
            if random.random() < self.settings.bpe_dropout and token in self.halves:
                split += self._split_some(list(self.halves[token]), random)
            else:
                split.append(token)
        return split
