"""Add, normalise, feed forward."""

from functools import cached_property
from typing import Any

import torch

from model.core.messages import entry
from model.core.transformer import AddAndNorm, DecoderLayer, EncoderLayer, FeedForward
from model.core.translator import Sentence
from model.lessons import block, depth, mixed_scales, norms
from model.lessons.change import ROUNDING

from .common.cache import cached
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.run import Run, SentenceSettings, translator
from .common.translation import translation
from .common.view import View, figure
from .lanes import Lane, require
from .link import option

PARTS = ("residual", "norm", "feed_forward")
LAYERS = {"encoder": EncoderLayer.forward, "decoder": DecoderLayer.forward}
NOTICEABLE = 0.01
"""A change in similarity that shows in the figure's two decimals."""


def _blocks(side: str) -> list[str]:
    return [site.removesuffix(".self") for site in translator().model.config.sites()[side]]


def _first_at_work(normal: Run, side: str) -> int:
    return block.first_at_work(normal.trace, _blocks(side))


class Settings(SentenceSettings):
    side = option("encoder", LAYERS)
    stack = option("untrained", ["untrained", "trained"])

    @cached_property
    def layer(self) -> int:
        layers = range(len(_blocks(self.side)))
        return self.read("layer", cached(_first_at_work, self.normal, self.side), int, layers.__contains__)

    @property
    def block_name(self) -> str:
        return f"{self.side}.{self.layer}"

    @property
    def where(self) -> dict[str, Any]:
        labels = self.sentence.labels if self.side == "encoder" else self.normal.decoder_labels
        on = {part: getattr(self, part) for part in PARTS}
        return {"labels": labels, "side": self.side, "layer": self.layer, "on": on}


def _batches(sentence: Sentence) -> dict[str, Any]:
    mates = {name: tuple(texts) for name, texts in entry(sentence.language, "block.mates").items()} | {"alone": ()}
    return dict(zip(mates, cached(norms.compare, translator(), sentence, tuple(mates.values())), strict=True))


def _profiles(settings: Settings) -> list[depth.Profile]:
    run, trained = settings.normal, settings.stack == "trained"
    require(Lane.HEAVY)
    return cached(depth.profiles, translator(), run.sentence, run.target.ids, trained=trained)


def flow(settings: Settings) -> View:
    run, name, heads = settings.run, settings.block_name, translator().model.config.heads
    sites_off = [head.site for head in run.switches.heads_off]
    return figure(
        "block/flow",
        "block.flow",
        stages=block.stages(run.trace, name),
        sides=list(LAYERS),
        layers=len(_blocks(settings.side)),
        mask=run.switches.mask,
        reading={kind: sites_off.count(f"{name}.{kind}") < heads for kind in ("self", "cross")},
        **settings.where,
    )


def units(settings: Settings) -> View:
    firing = block.firing(settings.run.trace, settings.block_name)
    return figure("block/units", "block.units", firing=firing, **settings.where)


def two_norms(settings: Settings) -> View:
    scales = mixed_scales.SCALES
    toy = {"accuracies": mixed_scales.accuracies(), "columns": len(scales), "low": min(scales), "high": max(scales)}
    return figure("block/norms", "block.norms", batches=_batches(settings.sentence), toy=toy)


def gradients(settings: Settings) -> View:
    profiles = _profiles(settings)
    return figure(
        "block/depth",
        "block.depth",
        profiles=profiles,
        factors=[profile.factor for profile in profiles],
        fate=depth.fate(*profiles[:2]),
        stack=settings.stack,
        layers=depth.DEEP_LAYERS,
        width=depth.DEEP_WIDTH,
        on={"residual": settings.residual, "norm": settings.norm},
    )


def try_without_residuals(settings: Settings) -> View:
    tokens = len(settings.sentence.ids)

    def measure() -> Outcome:
        before, after = (profile.likeness[-1] for profile in _profiles(settings)[:2])
        answer = "same" if abs(after - before) < NOTICEABLE else "alike" if after > before else "apart"
        return Outcome(answer, {"before": before, "after": after})

    return try_it(settings, "block.try", {"residual": False, "stack": "trained"}, measure, tokens=tokens)


def try_other_mates(settings: Settings) -> View:
    sentence = settings.sentence

    def measure() -> Outcome:
        batches = _batches(sentence)
        changes = {name: getattr(batches["second"], name).change for name in ("layer_norm", "batch_norm")}
        changed = [name for name, change in changes.items() if change >= ROUNDING]
        answer = "both" if len(changed) == 2 else changed[0] if changed else "neither"
        return Outcome(answer, {**changes, "alone": batches["alone"].batch_norm.change})

    return try_it(settings, "block.swap", {"mates": "second"}, measure, any_switches=True)


def formula(settings: Settings) -> list[View]:
    return formula_and_code(
        "block.formula",
        [
            r"f(x) = \mathrm{max}(0, x W_1 + b_1)\, W_2 + b_2",
            r"z = x + f(x), \quad \partial z / \partial x = 1 + f'(x)",
            r"\mathrm{LayerNorm}(z) = \gamma \, \frac{z - \mu}{\sqrt{\sigma^2 + \varepsilon}} + \beta",
        ],
        LAYERS[settings.side],
        AddAndNorm.forward,
        FeedForward.forward,
        worked="block/worked",
        **block.last_step(translator().model, settings.run.trace, settings.block_name, settings.feed_forward),
        **settings.where,
    )


def review(settings: Settings) -> list[View]:
    trace, labels, config = settings.normal.trace, settings.sentence.labels, translator().model.config
    tokens, d_model = len(labels), config.d_model
    layer = block.first_at_work(trace, _blocks("encoder"))
    entering, attended = (trace[f"encoder.{layer}.self.{name}"][0, 0] for name in ("input", "output"))
    dimension = int(torch.minimum(entering.abs(), attended.abs()).argmax())  # With either near 0, answers look alike.
    x, update = round(entering[dimension].item(), 2), round(attended[dimension].item(), 2)
    where = {"token": labels[0], "layer": layer + 1}
    summed = where | {"dimension": dimension, "input": x, "update": update, "added": x + update}
    added, *not_added = (f"{value:z.2f}".replace("-", "−") for value in (x + update, x, update, x * update, x - update))
    count = int(block.firing(trace, f"encoder.{layer}").counts[0])
    rest = config.d_ff - count
    fired = where | {"count": count, "total": config.d_ff, "rest": rest}
    sizes = {"tokens": tokens, "d_model": d_model}
    return [
        mistake("block.average", **sizes),
        check_yourself(
            "block.quiz",
            Question("block.quiz.means", tokens, [1, d_model, tokens * d_model], sizes),
            Question("block.quiz.add", added, not_added, summed),
            Question("block.quiz.zeros", 0, [rest, count, config.d_ff // 2], fired),
        ),
    ]


SECTIONS = (translation, flow, units, two_norms, try_other_mates, try_without_residuals, gradients, formula, review)
