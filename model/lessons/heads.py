"""What attention heads do on one sentence, and how much the translation depends on each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex
import torch
from torch import Tensor

from ..core.tap import Head, Switches, Trace
from ..core.transformer import Config, MultiHeadAttention
from ..core.translator import Sentence, Translator
from .change import typical_probability

HABIT_SHARE = 0.4
"""The least average weight that makes a habit."""
SPREAD_EVENNESS = 0.75
_MARKS_BEYOND_EVEN = 0.15
"""Half of a short sentence can be marks, and an even spread over it is no liking for them."""
_MARK = regex.compile(r"⟨\w+⟩|▁?\p{P}+")


@dataclass(frozen=True)
class Habit:
    name: str
    """previous, next, itself, marks, aligned, spread or varied."""
    share: float
    """For spread, its evenness. For varied, the average largest weight. Otherwise the average weight spent so."""


def entropy(weights: Tensor) -> Tensor:
    """Of each row, in bits: 0 when one key takes all the weight, log₂ n when n keys share it evenly."""
    return torch.special.entr(weights).sum(dim=-1) / math.log(2)


def is_mark(labels: Sequence[str]) -> Tensor:
    """Which tokens are punctuation or control tokens."""
    return torch.tensor([bool(_MARK.fullmatch(label)) for label in labels])


def habits(weights: Tensor, marks: Tensor, same_sentence: bool) -> list[Habit]:
    """One habit per head of `weights` (heads, queries, keys). `marks` says which keys are marks."""
    visible = (weights > 0).any(dim=0)
    on_marks = (weights @ marks.float()).mean(dim=-1)
    if_even = ((visible & marks).sum(dim=-1) / visible.sum(dim=-1).clamp(min=1)).mean()
    shares = {"marks": on_marks.where(on_marks >= if_even + _MARKS_BEYOND_EVEN, 0.0)}
    if same_sentence:
        for name, offset in ("previous", -1), ("itself", 0), ("next", 1):
            shares[name] = weights.diagonal(offset, -2, -1).mean(dim=-1).nan_to_num()
    else:
        # Each key counts once, with the most that any query gives it, so staring at one word is no alignment.
        word_count = min(weights.size(1), max(1, int((~marks).sum())))
        shares["aligned"] = (weights.amax(dim=1) * ~marks).topk(word_count).values.mean(dim=-1)
    best, which = torch.stack(list(shares.values())).max(dim=0)
    # Against the keys that each query can see, so that a mask does not pass for focus.
    most_entropy = visible.sum(dim=-1).log2().sum().clamp(min=1e-9)
    evenness, peak = entropy(weights).sum(dim=-1) / most_entropy, weights.amax(dim=-1).mean(dim=-1)

    def habit(share: float, name: float, even: float, largest: float) -> Habit:
        if share >= HABIT_SHARE:
            return Habit(list(shares)[int(name)], share)
        return Habit("spread", even) if even >= SPREAD_EVENNESS else Habit("varied", largest)

    return [habit(*row) for row in torch.stack([best, which, evenness, peak], dim=1).tolist()]


def all_habits(trace: Trace, config: Config, source: Sequence[str], target: Sequence[str]) -> dict[Head, Habit]:
    """`source` and `target` label what the encoder and the decoder read."""
    found: dict[Head, Habit] = {}
    for kind, sites in config.sites().items():
        weights = torch.cat([trace[f"{site}.weights"][0] for site in sites])
        heads = [Head(site, number) for site in sites for number in range(config.heads)]
        measured = habits(weights, is_mark(target if kind == "decoder" else source), same_sentence=kind != "cross")
        found.update(zip(heads, measured, strict=True))
    return found


def clearest_habit(found: dict[Head, Habit], sites: Sequence[str]) -> Head:
    """The head at these sites that is most worth a first look: the one with the clearest habit that involves words."""
    interest = {"aligned": 2.0, "previous": 1.0, "next": 1.0, "varied": 1.0, "itself": 0.4, "marks": 0.2, "spread": 0.1}
    candidates = [head for head in found if head.site in sites]
    return max(candidates, key=lambda head: interest[found[head].name] * found[head].share)


def clearest_links(trace: Trace, sites: Sequence[str], labels: Sequence[str]) -> Head:
    """The self-attention head at these sites in which words give most to their favourite other word.

    Many heads rest half of their weight on ⟨end⟩, so a head's habit alone would often pick one that shows nothing.
    """
    words = ~is_mark(labels)
    between_words = (words[:, None] & words).fill_diagonal_(False)
    links = torch.stack([(trace[f"{site}.weights"][0] * between_words).amax(dim=-1).sum(dim=-1) for site in sites])
    layer, number = divmod(int(links.argmax()), links.size(1))
    return Head(sites[layer], number)


def sharpest(trace: Trace, config: Config) -> tuple[Head, float]:
    """The head whose largest weight per row is highest on average, and that average."""
    peaks = {
        Head(site, number): peak
        for sites in config.sites().values()
        for site in sites
        for number, peak in enumerate(trace[f"{site}.weights"][0].amax(dim=-1).mean(dim=-1).tolist())
    }
    return max(peaks.items(), key=lambda item: item[1])


def probability(trace: Trace, target_ids: Sequence[int]) -> float:
    """Of the whole target: the product of each token's probability."""
    chosen = trace["logits"][0].log_softmax(dim=-1).gather(1, torch.tensor(target_ids)[:, None])
    return math.exp(chosen.sum())


def probability_without_each(
    translator: Translator, sentence: Sentence, target_ids: Sequence[int]
) -> dict[Head, float]:
    """The target's probability per token with one head off, for every head."""

    def without(head: Head) -> Trace:
        return translator.trace(sentence, target_ids, Switches(heads_off=frozenset({head})))

    return {head: typical_probability(without(head), target_ids) for head in translator.model.config.all_heads()}


def attention_parameters(config: Config, heads: int) -> int:
    """How many parameters one attention sublayer would have with this many heads."""
    return sum(parameter.numel() for parameter in MultiHeadAttention(replace(config, heads=heads)).parameters())
