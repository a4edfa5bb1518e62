"""The whole Transformer at a glance, its size, and the glossary."""

from dataclasses import asdict, replace
from typing import Any

import torch

from model.core.transformer import Config, Transformer
from model.lessons.candidates import Candidates, candidates
from model.lessons.overview import clearest_step, lane
from model.lessons.percents import whole_percents
from model.lessons.size import PAPER_BASE, PAPER_BIG, size_of

from .common.cache import cached
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.heads import opening_head, place
from .common.run import Run, SentenceSettings, translator
from .common.translation import translation
from .common.view import View, figure, phrase
from .course import LESSONS
from .link import one_of

LAYERS = (*range(1, 13), 16, 24, 32, 48, 96)
USUAL_SIZES = {
    "encoder_layers": LAYERS,
    "decoder_layers": LAYERS,
    "d_model": (32, 64, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 4096, 8192, 12288),
    "heads": (1, 2, 4, 6, 8, 12, 16, 32, 64, 96),
    "d_ff": (64, 128, 256, 512, 768, 1024, 1536, 2048, 3072, 4096, 8192, 16384, 32768, 49152),
    "vocab_size": (1000, 4000, 8000, 10000, 16000, 32000, 37000, 50000, 100000, 250000),
}


class Settings(SentenceSettings):
    @property
    def config(self) -> Config:
        """The model in the calculator."""
        offered = _size_options()
        return Config(**{name: self.read(name, getattr(PAPER_BASE, name), one_of(offered[name])) for name in offered})


def _wider() -> Config:
    shipped = translator().model.config
    return replace(shipped, d_model=2 * shipped.d_model, d_ff=2 * shipped.d_ff)


def _size_options() -> dict[str, list[int]]:
    own = translator().model.config, _wider()
    return {name: sorted({*usual, *(getattr(config, name) for config in own)}) for name, usual in USUAL_SIZES.items()}


def _preset(config: Config) -> dict[str, int]:
    return {name: getattr(config, name) for name in USUAL_SIZES}


def _sizes(run: Run) -> dict[str, Any]:
    config = translator().model.config
    return {**asdict(config), "d_k": config.d_k, "tokens": len(run.sentence.ids)}


def _following(run: Run) -> Candidates:
    return candidates(translator().tokenizer, run.trace["logits"][0], run.target.ids, count=5)


def _opening_step(normal: Run) -> int:
    aligned = opening_head(normal, "cross")
    cross = normal.trace[f"{aligned.site}.weights"][0, aligned.number]
    return clearest_step(cross, normal.sentence.labels, normal.target.labels)


def diagram(settings: Settings) -> View:
    run = settings.run
    trace, aligned = run.trace, opening_head(run, "cross")
    return figure(
        "overview/diagram",
        "overview.diagram",
        encoder=lane(trace, "encoder", place(opening_head(run, "encoder").site)[1], run.sentence.labels),
        decoder=lane(trace, "decoder", place(aligned.site)[1], run.decoder_labels),
        cross=trace[f"{aligned.site}.weights"][0, aligned.number],
        head=aligned.number,
        blind=aligned in run.switches.heads_off,
        next=_following(run),
        written=run.target.labels,
        finished=run.target.finished,
        parameters=size_of(translator().model.config).total,
        opening=cached(_opening_step, run.normal),
        sizes=_sizes(run),
        switches=run.switches,
        altered=run != run.normal,
        places={other.name: number for number, other in enumerate(LESSONS, start=1)},
    )


def calculator(settings: Settings) -> View:
    config, shipped = settings.config, translator().model.config
    size = size_of(config)
    return figure(
        "overview/size",
        "overview.size",
        config=config,
        options=_size_options(),
        presets={"shipped": _preset(shipped), "base": _preset(PAPER_BASE), "big": _preset(PAPER_BIG)},
        size=size,
        percents=whole_percents(torch.tensor([part.total for part in size.parts])),
        times=size.total / size_of(shipped).total,
        megabytes=4 * size.total / 1e6,
        d_k=None if config.d_model % config.heads else config.d_k,
    )


def try_widening(settings: Settings) -> View:
    before = size_of(translator().model.config).layers

    def measure() -> Outcome:
        after = size_of(_wider()).layers
        times = after / before
        answer = "fourfold" if times > 3 else "double" if times > 1.5 else "same"
        return Outcome(answer, {"after": after, "times": times})

    return try_it(settings, "overview.try", _preset(_wider()), measure, any_switches=True, before=before)


def formula(settings: Settings) -> list[View]:
    run = settings.run
    following = _following(run)
    return formula_and_code(
        "overview.formula",
        [r"Z = \mathrm{Encoder}(x)", r"P(y_t \mid y_{<t}, x) = \mathrm{softmax}(\mathrm{Decoder}(y_{<t}, Z)\, E^\top)"],
        Transformer.forward,
        Transformer.encode,
        worked="overview/formula",
        written=run.target.labels,
        probabilities=following.probabilities.gather(1, following.written[:, None])[:, 0],
        opening=cached(_opening_step, run.normal),
        masked=run.switches.mask,
        **_sizes(run),
    )


def review(settings: Settings) -> list[View]:
    sizes = _sizes(run := settings.normal)
    tokens, d_model, vocabulary = sizes["tokens"], sizes["d_model"], sizes["vocab_size"]
    bridge, *others = (phrase(f"overview.diagram.boxes.{box}.name") for box in ("cross", "embedding", "masked", "feed"))
    shapes = [f"1 × {d_model}", f"{tokens} × {tokens}", f"{tokens} × {vocabulary:,}"]
    return [
        mistake("overview.mistake", steps=len(run.target.ids), **sizes),
        check_yourself(
            "overview.quiz",
            Question("overview.quiz.shape", f"{tokens} × {d_model}", shapes, sizes),
            Question("overview.quiz.scores", f"{vocabulary:,}", [5, tokens, d_model]),
            Question("overview.quiz.bridge", bridge, others),
        ),
    ]


def glossary(_settings: Settings) -> View:
    return figure("overview/glossary", "overview.glossary")


SECTIONS = (translation, diagram, calculator, try_widening, formula, review, glossary)
