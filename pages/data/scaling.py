"""Why divide by √d_k."""

import math
from typing import Any

import torch

from model.core.tap import Head
from model.core.transformer import attention
from model.lessons import random_scores
from model.lessons.change import typical_probability
from model.lessons.heads import is_mark
from model.lessons.scaling import BothWays, every_site, most_sharpened, same_winners

from .common.cache import cached, keeping
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.heads import all_sites, axes, head_name
from .common.run import Run, SentenceSettings, head_id, shipped_heads, translator
from .common.translation import translation
from .common.view import View, figure, phrase
from .link import integer

MOST_WEIGHTS_SENT = 100_000
"""Beyond this, only the chosen layer's matrices go to the browser, and picking another layer asks for its own."""
NOTICEABLE_BITS = 0.01


class Settings(SentenceSettings):
    seed = integer(0, 0, 2**31)

    @property
    def head(self) -> Head:
        return self.read("head", _opening(self.normal)[0], shipped_heads().__getitem__)


@keeping(megabytes=32)
def _both_ways(run: Run) -> dict[str, BothWays]:
    return every_site(run.trace, translator().model.config)


@keeping(megabytes=4)
def _opening(normal: Run) -> tuple[Head, int]:
    """The head that the division softens most, and in it the word's row."""
    head = most_sharpened(_both_ways(normal), translator().model.config.sites()["encoder"])
    divided, undivided = _both_ways(normal)[head.site].row_entropy[:, head.number]
    return head, int((divided - undivided).masked_fill(is_mark(normal.sentence.labels), -1).argmax())


def _layout(run: Run) -> dict[str, Any]:
    config = translator().model.config
    kinds = {kind: axes(run, kind) for kind in config.sites()}
    head, row = _opening(run.normal)
    opening = {"opening": head_id(head), "row": row}
    return {"sites": all_sites(), "axes": kinds, "heads": config.heads, **opening}


def _entropies(run: Run) -> torch.Tensor:
    """(sites, with the division and without, heads)"""
    return torch.stack([both.entropy for both in _both_ways(run).values()])


def heads(settings: Settings) -> View:
    sites, head, entropy = _both_ways(settings.run), settings.head, _entropies(settings.run)
    send_all = sum(both.weights.numel() for both in sites.values()) <= MOST_WEIGHTS_SENT
    return figure(
        "scaling/heads",
        "scaling.heads",
        entropy=entropy,
        mean={"scaled": entropy[:, 0].mean(), "unscaled": entropy[:, 1].mean()},
        matrices={
            site: {"weights": sites[site].weights, "entropy": sites[site].row_entropy}
            for site in (sites if send_all else [head.site])
        },
        on=settings.scale,
        **_layout(settings.run),
    )


def toys(settings: Settings) -> list[View]:
    toy = {"widths": cached(random_scores.sweep, settings.seed), "d_k": translator().model.config.d_k}
    draws = {"count": random_scores.DRAWS * random_scores.KEYS, "keys": random_scores.KEYS}
    return [
        figure("scaling/toy", "scaling.toy", seed=settings.seed, **draws, **toy),
        figure("scaling/sweep", "scaling.sweep", **toy),
        figure("scaling/additive", "scaling.additive", **toy),
    ]


def try_without(settings: Settings) -> View:
    on, config = settings.normal, translator().model.config

    def measure() -> Outcome:
        off = on.switched(scale=False)
        before, after = _entropies(off).unbind(dim=1)
        measured = phrase(
            "scaling.try.measured",
            before=before.mean(),
            after=after.mean(),
            sharper=(after < before).sum(),
            count=before.numel(),
            probability_before=typical_probability(on.trace, on.target.ids),
            probability_after=typical_probability(off.trace, on.target.ids),
        )
        change = (after - before).mean()
        answer = "same" if abs(change) < NOTICEABLE_BITS else "sharper" if change < 0 else "flatter"
        return Outcome(answer, {"measured": measured})

    sizes: dict[str, Any] = {"d_k": config.d_k, "root": math.sqrt(config.d_k), "count": len(config.all_heads())}
    return try_it(settings, "scaling.try", {"scale": False}, measure, **sizes)


def formula(settings: Settings) -> list[View]:
    return formula_and_code(
        "scaling.formula",
        [
            r"\mathrm{weights} = \mathrm{softmax}\left(\frac{\Q{Q}\K{K}^\top}{\sqrt{d_k}}\right)",
            r"\mathrm{Var}(\Q{q} \cdot \K{k}) = \sum_{i=1}^{d_k} \mathrm{Var}(\Q{q_i} \K{k_i}) = d_k",
        ],
        attention,
        worked="scaling/worked",
        rivals={site: both.rivals for site, both in _both_ways(settings.run).items()},
        d_k=translator().model.config.d_k,
        **_layout(settings.run),
    )


def mistakes(settings: Settings) -> list[View]:
    opening, root = _opening(settings.normal)[0], math.sqrt(translator().model.config.d_k)
    both = _both_ways(settings.run)[opening.site]
    (scaled, unscaled), weights = both.entropy[:, opening.number], both.weights[:, opening.number]
    winners = {"head": head_name(opening), "same": same_winners(weights), "rows": weights.size(1)}
    return [
        mistake("scaling.winner", scaled=scaled, unscaled=unscaled, **winners),
        mistake("scaling.learning", root=root),
    ]


def review(settings: Settings) -> View:
    """Keeps to the opening head with every switch on, so that neither a pick nor a flip changes a question."""
    opening, _ = _opening(settings.normal)
    labels, d_k = settings.sentence.labels, translator().model.config.d_k
    both, root = _both_ways(settings.normal)[opening.site], math.sqrt(d_k)
    best, keys = (opening.number, 0, 0), len(labels)
    score, even = round(both.rivals.scores[best].item(), 1), math.log2(keys)
    pair = {"query": labels[0], "key": labels[int(both.rivals.keys[best])]}
    scaled, *unscaled = (f"{score / divisor:.1f}".replace("-", "−") for divisor in (root, 1, d_k, 1 / root))
    not_even = ["0.00", f"{1 / keys:.2f}", f"{keys:.2f}"]
    return check_yourself(
        "scaling.quiz",
        Question("scaling.quiz.divide", scaled, unscaled, {"score": score, "scaled": scaled, "d_k": d_k, **pair}),
        Question("scaling.quiz.wider", 2, [1, 4, 16], {"d_k": d_k, "wider": 4 * d_k}),
        Question("scaling.quiz.even", f"{even:.2f}", not_even, {"keys": keys, "bits": even}),
    )


SECTIONS = (translation, heads, toys, try_without, formula, mistakes, review)
