"""Examples as tensors of two fixed shapes, with many short sentences packed into each row."""

import json
from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np
import torch
from torch import Tensor

from ..tokenizer import Tokenizer
from .augment import Augmenter, Example
from .settings import Settings

ROW_TOKENS = 144
"""Room for the longest sentence that the translator accepts."""
CHANNELS = ("source", "source_position", "source_owner", "input", "target", "target_position", "target_owner")
"""A token's owner is the number of its example within the batch, from 1. Padding is 0 in every channel."""
_SHORT_ROWS_IN_ONE = 3
_LONG_EVERY = 10
_FIRST_FILL = 0.96
_MOST_MISFITS = 30

type _Ids = tuple[list[int], list[int]]


class Batches:
    """Batch n depends on the seed and n alone, so a resumed run sees what an unbroken one would."""

    def __init__(self, augmenter: Augmenter, tokenizer: Tokenizer, settings: Settings) -> None:
        self.augmenter, self.tokenizer, self.settings = augmenter, tokenizer, settings
        bpe = json.loads(tokenizer.backend.to_str())["model"]
        ids = bpe["vocab"]
        self.halves = {ids[left + right]: (ids[left], ids[right]) for left, right in bpe["merges"]}

    def __getitem__(self, step: int) -> Tensor:
        """(channels, rows, tokens). Most batches cut each row in three, which makes attention a third of the work."""
        random, long = Random(f"{self.settings.seed} {step}"), step % _LONG_EVERY == 0
        cuts = 1 if long else _SHORT_ROWS_IN_ONE
        batch = np.zeros((len(CHANNELS), self.settings.rows * cuts, ROW_TOKENS // cuts), dtype=np.int64)
        rows, width = batch.shape[1:]
        examples = self._examples(self.augmenter.stream(random, long, self.settings.is_finishing(step)), width, random)
        # Longest first, or the long ones would find no room. Further draws then fill the gaps.
        first: list[_Ids] = []
        room = int(_FIRST_FILL * rows * width)
        while room > 0:
            first.append(next(examples))
            room -= sum(map(len, first[-1])) // 2
        first.sort(key=lambda example: -max(map(len, example)))
        filled, misfits = np.zeros((2, rows), dtype=np.int64), 0
        for owner, (source, target) in enumerate(chain(first, examples), 1):
            # Each example goes where it leaves the least gap, with both sides of the row about as full.
            gaps = width - filled - [[len(source)], [len(target) - 1]]
            waste = np.where(gaps.min(axis=0) < 0, np.inf, gaps.max(axis=0) + 2 * abs(gaps[0] - gaps[1]))
            if waste[row := waste.argmin()] == np.inf:
                if (misfits := misfits + 1) >= _MOST_MISFITS and owner > len(first):
                    break
                continue
            read = source, range(len(source)), [owner] * len(source)
            written = target[:-1], target[1:], range(len(target) - 1), [owner] * (len(target) - 1)
            batch[:3, row, filled[0, row] :][:, : len(source)] = read
            batch[3:, row, filled[1, row] :][:, : len(target) - 1] = written
            filled[:, row] += len(source), len(target) - 1
        return torch.from_numpy(batch)

    def _examples(self, texts: Iterator[Example], width: int, random: Random) -> Iterator[_Ids]:
        for example in texts:
            source = [*self._split_some(self.tokenizer.encode(example.source), random), self.tokenizer.end]
            start = self.tokenizer.start(example.target_language)
            target = [start, *self.tokenizer.encode(example.target), self.tokenizer.end]
            if max(len(source), len(target) - 1) <= width:
                yield source, target

    def _split_some(self, ids: list[int], random: Random) -> list[int]:
        """BPE dropout: undo a few merges, so that the model also knows words by their parts."""
        split: list[int] = []
        for token in ids:
            if random.random() < self.settings.bpe_dropout and token in self.halves:
                split += self._split_some(list(self.halves[token]), random)
            else:
                split.append(token)
        return split
