"""Self-attention, opened up: a cell worth following, an example for paper, and the model before it was trained."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex
import torch
from torch import Tensor

from ..core.messages import InputError
from ..core.tap import Switches, Trace, recording
from ..core.transformer import Config, Transformer, attention
from ..core.translator import Sentence, Translator
from ..training.scales import apply_scales
from ..training.settings import SHIPPED_START
from .change import typical_probability
from .heads import is_mark

type Pair = tuple[float, float]
PAPER_VECTORS = {"q": "8, 4", "k1": "10, 8", "k2": "7, 10", "v1": "4, 1", "v2": "-2, 3"}
"""They give scores of 112 and 96."""
PAPER_LIMIT = 100
TELLING_WEIGHT = 0.6
"""A clear favourite that still leaves the other keys a visible share."""
_MINUS_SIGNS = str.maketrans("−－．", "--.")


def strongest_link(weights: Tensor, labels: Sequence[str]) -> tuple[int, int]:
    """A query and its favourite key in one self-attention head: two different words, if the head allows it."""
    largest, favourite = weights.max(dim=-1)
    marks = is_mark(labels)
    dull = marks.float() + marks[favourite] + (favourite == torch.arange(len(labels)))
    query = int(((largest - TELLING_WEIGHT).abs() + dull).argmin())
    return query, int(favourite[query])


def projection_terms(model: Transformer, site: str, count: int) -> dict[str, dict[str, Tensor]]:
    """The first `count` rows (heads, count, d_k) of W_Q, W_K and W_V at a self-attention site, and their biases."""
    sublayer = f"{site}_attention"
    shape = (model.config.heads, model.config.d_k)
    return {
        name: {
            "rows": model.get_parameter(f"{sublayer}.w_{name}.weight")[:, :count].unflatten(0, shape).mT,
            "bias": model.get_parameter(f"{sublayer}.w_{name}.bias").unflatten(0, shape),
        }
        for name in "qkv"
    }


def projection_levels(model: Transformer, site: str, name: str) -> Tensor:
    """Each head's W_Q, W_K or W_V, as (heads, d_model, d_k) bytes for a picture. 127 is zero."""
    weight = model.get_parameter(f"{site}_attention.w_{name}.weight")
    matrices = weight.unflatten(0, (model.config.heads, model.config.d_k)).mT
    return (127 + 127 * matrices / matrices.abs().amax(dim=(1, 2), keepdim=True)).round().byte()


def read_pair(name: str, typed: str) -> Pair:
    """Two numbers, with a comma or a space between them."""
    try:
        first, second = map(float, regex.findall(r"[^\s,，、()（）]+", typed.translate(_MINUS_SIGNS)))
    except ValueError:
        first = second = math.nan
    if not (abs(first) <= PAPER_LIMIT and abs(second) <= PAPER_LIMIT):
        raise InputError("attention.paper.not_a_pair", name=name, limit=PAPER_LIMIT)
    return first, second


def paper_example(pairs: Sequence[Pair], d_k: int, scale: bool) -> dict[str, Tensor]:
    """A query, two keys and two values through the model's own attention(). Each is filled out with zeros to d_k."""
    vectors = torch.nn.functional.pad(torch.tensor(pairs, dtype=torch.float64), (0, d_k - 2))
    queries, keys, values = vectors.split([1, 2, 2])
    tap = recording(Switches(scale=scale))
    output = attention(queries, keys, values, torch.zeros(2), tap)
    scores, scaled, weights = (tap.trace()[name][0] for name in ("scores", "scaled", "weights"))
    # Taking the larger score from both leaves the softmax as it is, and keeps the powers small enough for paper.
    shifted = scaled - scaled.max()
    return {
        "vectors": vectors[:, :2],
        "scores": scores,
        "scaled": scaled,
        "shifted": shifted,
        "powers": shifted.exp(),
        "total": shifted.exp().sum(),
        "weights": weights,
        "weighted": weights[:, None] * values[:, :2],
        "output": output[0, :2],
    }


@dataclass(frozen=True)
class Stage:
    """One model's reading of a sentence."""

    weights: dict[str, Tensor]
    """(heads, queries, keys) at each self-attention site."""
    peaks: dict[str, Tensor]
    """(heads,): a row's largest weight, on average."""
    encoder_peak: float
    """The same over all of the encoder's heads."""
    token_probability: float
    """The geometric mean, over the target's tokens."""


@lru_cache(maxsize=1)
def untrained(config: Config) -> Transformer:
    """The weights that the shipped model's training started from."""
    model = Transformer(config, SHIPPED_START.seed)
    apply_scales(model, SHIPPED_START)
    return model.eval()


def _stage(trace: Trace, config: Config, target_ids: Sequence[int]) -> Stage:
    sites = config.sites()
    weights = {site: trace[f"{site}.weights"][0] for site in sites["encoder"] + sites["decoder"]}
    peaks = {site: of_site.amax(dim=-1).mean(dim=-1) for site, of_site in weights.items()}
    encoder_peak = float(torch.stack([peaks[site] for site in sites["encoder"]]).mean())
    return Stage(weights, peaks, encoder_peak, typical_probability(trace, target_ids))


def before_and_after(
    translator: Translator, sentence: Sentence, target_ids: Sequence[int], trace: Trace
) -> list[Stage]:
    """`trace` is the trained model's, with every part on. The untrained model is given the same sentence and target."""
    config = translator.model.config
    beginner = Translator(untrained(config), translator.tokenizer)
    return [_stage(one, config, target_ids) for one in (beginner.trace(sentence, target_ids), trace)]
