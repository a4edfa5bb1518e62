"""From ids to vectors."""

import tomllib
from typing import Any

import torch

from model.core.messages import ASSETS, InputError
from model.core.transformer import Transformer
from model.core.translator import Sentence
from model.lessons import word2vec
from model.lessons.context import RADII, compare, repeated
from model.lessons.embeddings import (
    KINDS,
    best_connected,
    directions,
    flatten,
    look_up,
    neighbourhoods,
    pick_rows,
    vocabulary,
)

from .common.cache import cached
from .common.cards import Outcome, Question, check_yourself, mistake, try_it
from .common.formula import formula_and_code
from .common.run import Run, SentenceSettings, read_sentence, translator
from .common.translation import translation
from .common.view import View, figure, problem
from .lanes import Lane, require
from .link import one_of, text

TWO_MEANINGS = {"saw": "I saw a saw.", "flower": "他花了钱买花。"}
CORPORA = tomllib.loads((ASSETS / "corpora.toml").read_text(encoding="utf-8"))["word2vec"]
GUESSES = 3


class Settings(SentenceSettings):
    word = text()

    @property
    def example(self) -> str:
        return self.read("example", "flower" if self.lang == "zh" else "saw", one_of([*TWO_MEANINGS, "own"]))

    @property
    def near(self) -> int:
        """A link names a token by its label, since ids change with the vocabulary."""
        return self.read("near", self.sentence.ids[0], vocabulary(translator()).labels.index)


def _featured(sentence: Sentence) -> list[int]:
    """The token that the figures open on, and another for the experiment, whose answer they would give away."""
    if len(set(sentence.ids)) <= 2:
        return [0, 0]
    return cached(best_connected, translator(), sentence.ids[:-1], Run(sentence).target.ids)[:2]


def _picker(sentence: Sentence) -> dict[str, Any]:
    config = translator().model.config
    sizes = {"size": config.vocab_size, "d_model": config.d_model}
    return {"labels": sentence.labels, "ids": sentence.ids, "opening": _featured(sentence)[0], **sizes}


def _two_maps(language: str) -> dict[str, Any]:
    """Word2Vec's vectors beside the translator's, for the grouped words that are single tokens."""
    corpus, encode = CORPORA[language], translator().tokenizer.encode
    groups = {
        word: at for at, words in enumerate(corpus["groups"].values()) for word in words if len(encode(word)) == 1
    }
    trained, numbers = word2vec.train(corpus["text"]), torch.tensor(list(groups.values()))
    rows = [trained.words.index(word) for word in groups]
    vectors, guesses = trained.vectors[:, rows], trained.guesses[:, rows].topk(GUESSES)
    points, kept = flatten(directions(translator(), [encode(word)[0] for word in groups]))
    return {
        "sentences": [line.split() for line in corpus["text"].splitlines()],
        "vocabulary": trained.words,
        "words": list(groups),
        "groups": numbers,
        "group_names": list(corpus["groups"]),
        "guesses": {"words": guesses.indices, "chances": guesses.values},
        "toy": {"points": vectors, "together": word2vec.beside_their_own(vectors, numbers)},
        "translator": {"points": points, "together": word2vec.beside_their_own(points, numbers), "kept": kept},
    }


def lookup(settings: Settings) -> View:
    found = cached(look_up, translator(), settings.sentence.ids)
    return figure("embeddings/lookup", "embeddings.lookup", **vars(found) | _picker(settings.sentence))


def neighbours(settings: Settings) -> View:
    sentence, word, refusal = settings.sentence, None, None
    try:
        word = read_sentence(settings.word) if settings.word.strip() else None
    except InputError as error:
        refusal = problem(error)
    word_ids, known = word.ids[:-1] if word else (), vocabulary(translator())
    return figure(
        "embeddings/neighbours",
        "embeddings.neighbours",
        found=[cached(neighbourhoods, translator(), ids) for ids in (sentence.ids, (*word_ids, settings.near))],
        vocabulary={name: getattr(known, name) for name in ("labels", "kinds", "points", "kept")},
        kinds=KINDS,
        word=word and {"ids": word_ids, "labels": word.labels[:-1]},
        problem=refusal,
        **_picker(sentence),
    )


def training(settings: Settings) -> View:
    require(Lane.HEAVY)
    return figure(
        "embeddings/word2vec",
        "embeddings.word2vec",
        **cached(_two_maps, settings.lang if settings.lang in CORPORA else "en"),
        updates=word2vec.CHECKPOINTS,
        window=word2vec.WINDOW,
        d_model=translator().model.config.d_model,
    )


def context(settings: Settings) -> View:
    example = settings.example
    sentence = settings.sentence if example == "own" else read_sentence(TWO_MEANINGS[example])
    pair, switches = repeated(sentence.ids, sentence.labels), settings.switches
    return figure(
        "embeddings/context",
        "embeddings.context",
        labels=sentence.labels,
        pair=pair,
        mixed=pair and cached(compare, translator().model, sentence.ids, pair, switches),
        example=example,
        examples=TWO_MEANINGS,
        radii=RADII,
        layers=translator().model.config.encoder_layers,
        switches=switches,
    )


def try_nearest(settings: Settings) -> View:
    sentence, known = settings.sentence, vocabulary(translator())
    asked = _featured(sentence)[1]

    def measure() -> Outcome:
        own = cached(neighbourhoods, translator(), sentence.ids)
        ranked = list(zip(own.ids[asked].tolist(), own.cosines[asked].tolist(), strict=True))[1:]
        values = {"nearest": known.labels[ranked[0][0]], "cosine": ranked[0][1]}
        for id_, cosine in reversed(ranked):
            kind = KINDS[int(known.kinds[id_])]
            values |= {kind: known.labels[id_], f"{kind}_cosine": cosine}
        return Outcome(KINDS[int(known.kinds[ranked[0][0]])], values)

    setup, others = {"token": asked, "near": None, "word": None}, len(known.labels) - 1
    return try_it(
        settings,
        "embeddings.try",
        {},
        measure,
        pointing=setup,
        any_switches=True,
        token=sentence.labels[asked],
        others=others,
    )


def formula(settings: Settings) -> list[View]:
    found = cached(look_up, translator(), settings.sentence.ids)
    return formula_and_code(
        "embeddings.formula",
        [r"x = \mathrm{onehot}(\mathrm{id})\, E \cdot \sqrt{d_\text{model}}"],
        pick_rows,
        Transformer.embed,
        worked="embeddings/sum",
        one_hot=found.one_hot,
        rows=found.rows,
        scaled=settings.normal.trace["encoder.embedding"][0],
        **_picker(settings.sentence),
    )


def review(settings: Settings) -> list[View]:
    sentence, config = settings.sentence, translator().model.config
    size, d_model, tokens = config.vocab_size, config.d_model, len(sentence.ids)
    sizes: dict[str, Any] = {"size": size, "d_model": d_model, "tokens": tokens}
    different = len(set(sentence.ids))
    shapes = [f"{tokens} × {size:,}", f"{size:,} × {d_model}", f"{tokens} × {tokens}"]
    return [
        mistake("embeddings.width", **sizes),
        check_yourself(
            "embeddings.quiz",
            Question("embeddings.quiz.shape", f"{tokens} × {d_model}", shapes, sizes),
            Question("embeddings.quiz.rows", different, [tokens, 1, d_model, size], sizes | {"different": different}),
        ),
    ]


SECTIONS = (translation, lookup, neighbours, try_nearest, training, context, formula, review)
