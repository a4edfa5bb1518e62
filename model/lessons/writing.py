"""Writing a translation step by step, and keeping what each step saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from ..core.decoding import Stepper
from ..core.sampling import GREEDY, Strategy, chances, darts, draw, tempered
from ..core.tap import ALL_ON, Switches, Trace
from ..core.translator import Output, Sentence, Translator, output_limit
from .candidates import Candidates, candidates, without_padding

type Picks = tuple[tuple[int, int], ...]
"""(step, token id) for each token that a person chose in the model's place."""

CANDIDATES = 8


@dataclass(frozen=True)
class Steps:
    """What the decoder computed on the way to `ids`."""

    ids: tuple[int, ...]
    logits: Tensor
    """(steps, vocabulary)"""
    cross: Tensor
    """Cross-attention weights: (layers, heads, steps, source tokens)."""


@dataclass(frozen=True)
class Writing:
    """A translation, and each choice in it. Tensors have a row for each step."""

    translation: Output
    cross: Tensor
    candidates: Candidates
    probability: Tensor
    """The model's own, for the written token."""
    log_probability: float
    """Of the whole translation."""
    so_far: Tensor
    """The log probability of the tokens up to each step."""
    chances: Tensor
    """The candidates' chances of being drawn."""
    kept: Tensor
    """How many tokens had any chance."""
    darts: list[float]
    tempered: Tensor
    """The candidates' probabilities at the strategy's temperature, or at 1 if it is greedy."""
    kept_share: Tensor
    """What all the kept tokens add up to, at that temperature."""
    total: Tensor
    """The denominator of that softmax, with the largest logit moved to 0."""


def stepper_for(translator: Translator, sentence: Sentence, switches: Switches) -> Stepper:
    return Stepper(translator.model, torch.tensor([sentence.ids]), switches)


def _cross(translator: Translator, trace: Trace, queries: int | slice = slice(None)) -> Tensor:
    return torch.cat([trace[f"{site}.weights"][:, :, queries] for site in translator.model.config.sites()["cross"]])


@torch.inference_mode()
def write(
    translator: Translator,
    sentence: Sentence,
    switches: Switches = ALL_ON,
    strategy: Strategy = GREEDY,
    picks: Picks = (),
    limit: int | None = None,
) -> Steps:
    """One token a step, until ⟨end⟩ or the limit."""
    stepper, picked = stepper_for(translator, sentence, switches), dict(picks)
    stepper.tap = replace(stepper.tap, record={})
    ids, logits, cross = [translator.tokenizer.start(sentence.target_language)], [], []
    for step, dart in enumerate(darts(strategy.seed, limit or output_limit(sentence))):
        logits.append(without_padding(stepper.next_logits(torch.tensor([ids])))[0])
        cross.append(_cross(translator, stepper.tap.trace(), -1))
        if step in picked:
            ids.append(picked[step])
        else:
            ids.append(draw(chances(logits[-1], strategy), dart) if strategy.temperature else int(logits[-1].argmax()))
        if ids[-1] == translator.tokenizer.end:
            break
    return Steps(tuple(ids[1:]), torch.stack(logits), torch.stack(cross, dim=2))


def traced(translator: Translator, trace: Trace, ids: Sequence[int]) -> Steps:
    """With the causal mask on, one teacher-forced pass holds every step."""
    return Steps(tuple(ids), without_padding(trace["logits"][0]), _cross(translator, trace))


def replay(translator: Translator, sentence: Sentence, ids: Sequence[int], switches: Switches = ALL_ON) -> Steps:
    """The steps that would write `ids`. No step sees a later token, even with the mask off."""
    if switches.mask:
        return traced(translator, translator.trace(sentence, ids, switches), ids)
    return write(translator, sentence, switches, picks=tuple(enumerate(ids)), limit=len(ids))


def describe(translator: Translator, steps: Steps, strategy: Strategy = GREEDY) -> Writing:
    likeliest = candidates(translator.tokenizer, steps.logits, steps.ids, CANDIDATES)
    chosen = torch.tensor(steps.ids)[:, None]
    chance, warmed = chances(steps.logits, strategy), tempered(steps.logits, strategy.temperature or 1)
    log_probabilities = steps.logits.log_softmax(dim=-1).gather(1, chosen)[:, 0]
    return Writing(
        translator.spell(steps.ids),
        steps.cross,
        likeliest,
        probability=log_probabilities.exp(),
        log_probability=float(log_probabilities.sum()),
        so_far=log_probabilities.cumsum(0),
        chances=chance.gather(1, likeliest.ids),
        kept=chance.count_nonzero(dim=-1),
        darts=darts(strategy.seed, len(steps.ids)),
        tempered=warmed.gather(1, likeliest.ids),
        kept_share=(warmed * (chance > 0)).sum(dim=-1),
        total=1 / warmed.amax(dim=-1),
    )


def written(
    translator: Translator, sentence: Sentence, switches: Switches, strategy: Strategy, picks: Picks
) -> Writing:
    return describe(translator, write(translator, sentence, switches, strategy, picks), strategy)


@dataclass(frozen=True)
class Score:
    """How likely the model finds a translation."""

    text: str
    labels: tuple[str, ...]
    each: Tensor
    """Each token's probability, given those before it."""
    score: float
    """The log of their product."""
    so_far: Tensor
    best: list[str]
    """The likeliest token of each step."""
    places: Tensor
    """0 where the translation has that token."""


def score_of(writing: Writing) -> Score:
    best, places = [labels[0] for labels in writing.candidates.labels], writing.candidates.written
    text, labels = writing.translation.text, writing.translation.labels
    return Score(text, labels, writing.probability, writing.log_probability, writing.so_far, best, places)


def score(translator: Translator, sentence: Sentence, ids: Sequence[int], switches: Switches) -> Score:
    return score_of(describe(translator, replay(translator, sentence, ids, switches)))


def samples(translator: Translator, sentence: Sentence, temperature: float, count: int) -> list[Output]:
    """With the seeds from 1 on."""
    strategies = (Strategy(temperature, seed=seed) for seed in range(1, count + 1))
    return [translator.spell(write(translator, sentence, strategy=one).ids) for one in strategies]
