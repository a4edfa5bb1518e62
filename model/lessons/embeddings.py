"""The embedding matrix: looking a token up, its nearest neighbours, and maps of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor, nn

from ..core.text import HAN, LATIN_WORD
from ..core.tokenizer import WORD_START
from ..core.translator import Translator

KINDS = ("en", "zh", "other")
"""A token of Latin letters, of Chinese characters, or neither: a mark, a digit, a byte or a control token."""
ROWS_AROUND = 3
NEIGHBOURS = {"en": 6, "zh": 6, "other": 1}


@dataclass(frozen=True)
class Lookup:
    """Each tensor has one entry per token."""

    ids: Tensor
    nearby: Tensor
    """The ids of the rows around each token's own."""
    nearby_labels: list[list[str]]
    one_hot: Tensor
    """The part of the one-hot vector that meets those rows."""
    rows: Tensor
    product: Tensor


@dataclass(frozen=True)
class Vocabulary:
    labels: list[str]
    kinds: Tensor
    """Indices into KINDS."""
    lengths: Tensor
    points: Tensor
    kept: Tensor


@dataclass(frozen=True)
class Neighbourhoods:
    """Each tensor has one entry per centre. An entry lists the centre, and then its neighbours, nearest first."""

    ids: Tensor
    cosines: Tensor
    points: Tensor
    kept: Tensor


def pick_rows(ids: Tensor, matrix: Tensor) -> tuple[Tensor, Tensor]:
    """The long way. nn.Embedding just reads the rows."""
    one_hot = nn.functional.one_hot(ids, len(matrix)).float()
    return one_hot, one_hot @ matrix


def look_up(translator: Translator, token_ids: Sequence[int]) -> Lookup:
    matrix, ids, labels = _matrix(translator), torch.tensor(token_ids), vocabulary(translator).labels
    one_hot, product = pick_rows(ids, matrix)
    count = 2 * ROWS_AROUND + 1
    nearby = (ids - ROWS_AROUND).clamp(0, len(matrix) - count)[:, None] + torch.arange(count)
    nearby_labels = [[labels[id_] for id_ in row] for row in nearby.tolist()]
    return Lookup(ids, nearby, nearby_labels, one_hot.gather(1, nearby), matrix[nearby], product)


def flatten(vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Points (…, n, 2) along the two principal components of vectors (…, n, d), and the share of variance kept."""
    centred = vectors - vectors.mean(dim=-2, keepdim=True)
    left, sizes, _ = torch.linalg.svd(centred, full_matrices=False)
    return left[..., :2] * sizes[..., None, :2], sizes[..., :2].square().sum(-1) / sizes.square().sum(-1)


@lru_cache(maxsize=1)
def vocabulary(translator: Translator) -> Vocabulary:
    labels = [str(translator.tokenizer.backend.id_to_token(id_)) for id_ in range(translator.tokenizer.vocab_size)]
    kinds = [0 if LATIN_WORD.fullmatch(label.lstrip(" '")) else 1 if HAN.match(label) else 2 for label in labels]
    lengths = _matrix(translator).norm(dim=1)
    shown = [label.replace(" ", WORD_START) for label in labels]
    flat = flatten(directions(translator, torch.arange(len(labels))))
    return Vocabulary(shown, torch.tensor(kinds, dtype=torch.uint8), lengths, *flat)


def neighbourhoods(translator: Translator, centres: Sequence[int]) -> Neighbourhoods:
    """The nearest tokens of each kind, by cosine similarity, so that both languages always show."""
    known, own = vocabulary(translator), torch.tensor(centres)[:, None]
    cosines = _cosines(translator, centres)
    others = cosines.scatter(1, own, -torch.inf)
    of_each_kind = [
        others.masked_fill(known.kinds != number, -torch.inf).topk(NEIGHBOURS[kind]).indices
        for number, kind in enumerate(KINDS)
    ]
    found = torch.cat(of_each_kind, dim=1)
    ids = torch.cat([own, found.gather(1, cosines.gather(1, found).argsort(descending=True))], dim=1)
    return Neighbourhoods(ids, cosines.gather(1, ids), *flatten(directions(translator, ids)))


def best_connected(translator: Translator, ids: Sequence[int], translation: Sequence[int]) -> list[int]:
    """Each different token's first position, by how near its nearest token in the other language is.

    First come those for which the translation has that token, since the nearest is otherwise often a stranger.
    """
    known = vocabulary(translator)
    kinds = known.kinds[list(ids)][:, None]
    across = (known.kinds != kinds) & (known.kinds != KINDS.index("other")) & (kinds != KINDS.index("other"))
    cosines = _cosines(translator, ids).masked_fill(~across, -1)
    closest, nearest = (each.tolist() for each in cosines.max(dim=1))
    return sorted({ids.index(id_) for id_ in ids}, key=lambda at: (nearest[at] not in translation, -closest[at], at))


def directions(translator: Translator, ids: Tensor | list[int]) -> Tensor:
    """Embeddings at length 1, so that a dot product is a cosine."""
    return nn.functional.normalize(_matrix(translator)[ids], dim=-1)


def _cosines(translator: Translator, ids: Sequence[int]) -> Tensor:
    """(ids, vocabulary)"""
    return directions(translator, list(ids)) @ _matrix(translator).T / vocabulary(translator).lengths


def _matrix(translator: Translator) -> Tensor:
    return translator.model.embedding.weight.detach()
