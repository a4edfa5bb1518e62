"""`train`: from a file of pairs to a folder that `Translator.load` reads."""

import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from threading import Event

import torch
from tqdm import tqdm

from ..core.messages import LANGUAGES, InputError
from ..core.tokenizer import Tokenizer
from ..core.translator import MAX_TOKENS, WEIGHTS_FILE, Translator
from ..evaluation.health import health
from ..evaluation.scores import score
from ..training.corpus import Corpus, Pair, read_pairs, without_examples
from ..training.run import STATE_FILE, Run
from ..training.settings import Settings
from .usable import read_usable_pairs

_SECONDS_BETWEEN_SAVES = 60
_DEV_SCORES = 10
_LEAST_WEIGHT, _MOST_WEIGHT = 0.001, 100


def run(options: Namespace) -> int:
    settings = Settings(**{setting.name: getattr(options, setting.name) for setting in fields(Settings)})
    if options.device == "cuda" and not torch.cuda.is_available():
        raise InputError("errors.no_gpu")
    device = torch.device(options.device)
    resuming = (options.out / STATE_FILE).exists()
    if not resuming and (options.out / WEIGHTS_FILE).exists():
        raise InputError("errors.would_overwrite", folder=options.out)

    start = Translator.load(options.start_from) if options.start_from else None
    corpus, tokenizer = _prepare(options, start)
    training = Run(corpus, tokenizer, settings, device, options.compile, options.only)
    if start:
        training.start_from(start.model)
    dev = read_usable_pairs(training.translator, options.dev) if options.dev else []
    if resuming:
        training.resume(options.out)
    parameters = sum(parameter.numel() for parameter in training.model.parameters())
    print(f"{parameters:,} parameters on {device}, from step {training.step}.", file=sys.stderr)

    # A folder that cannot be written should be found out now, not after the work.
    training.save(options.out)
    _train(training, dev, options.out)
    if training.step < settings.steps:
        print(f"Stopped at step {training.step}. Give the same command to resume.", file=sys.stderr)
        return 130
    print(f"Saved in {options.out}.", file=sys.stderr)
    return 0


def _prepare(options: Namespace, start: Translator | None) -> tuple[Corpus, Tokenizer]:
    weights = [_weight(text) for _, text in options.more]
    paths = [options.pairs, *(Path(path) for path, _ in options.more)]
    read = [[pair.normalised() for pair in read_pairs(path)] for path in paths]
    words = without_examples(pair.normalised() for path in options.words for pair in read_pairs(path))

    def corpus(files: list[list[Pair]]) -> Corpus:
        return Corpus(files[0], list(zip(files[1:], weights, strict=True)), words)

    unseen = [without_examples(pairs) for pairs in read]
    tokenizer = start.tokenizer if start else Tokenizer.learn(corpus(unseen).texts(), options.vocab_size)
    fitting = [
        [pair for pair in pairs if all(0 < len(tokenizer.encode(text)) <= MAX_TOKENS for text in pair)]
        for pairs in unseen
    ]
    read_count, unseen_count, count = (sum(map(len, files)) for files in (read, unseen, fitting))
    print(
        f"{count:,} pairs. Left out: {read_count - unseen_count} that are lessons' examples, "
        f"{unseen_count - count} empty or over {MAX_TOKENS} tokens.",
        file=sys.stderr,
    )
    for path, pairs in zip(paths, fitting, strict=True):
        if not pairs:
            raise InputError("errors.no_pairs", file=path)
    return corpus(fitting), tokenizer


def _weight(text: str) -> float:
    with suppress(ValueError):
        if _LEAST_WEIGHT <= float(text) <= _MOST_WEIGHT:
            return float(text)
    raise InputError("errors.bad_setting", name="--more WEIGHT", value=text, least=_LEAST_WEIGHT, most=_MOST_WEIGHT)


def _train(training: Run, dev: list[Pair], folder: Path) -> None:
    steps, saved = training.settings.steps, time.monotonic()
    scored_steps = {steps * part // _DEV_SCORES for part in range(1, _DEV_SCORES + 1)} if dev else set()
    with _polite_interrupt() as interrupted, tqdm(total=steps, initial=training.step, unit="step") as bar:
        for loss in training.steps():
            # Reading the loss waits for the GPU, so it is read only when the bar is redrawn.
            if bar.update():
                bar.set_postfix(loss=f"{float(loss):.3f}", refresh=False)
            if training.step in scored_steps:
                bar.write(f"Step {training.step}: {_report(training.translator, dev)}")
            if interrupted.is_set():
                break
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                training.save(folder)
                saved = time.monotonic()
        training.save(folder)


def _report(translator: Translator, dev: list[Pair]) -> str:
    to_chinese, to_english = score(translator, dev, "en"), score(translator, dev, "zh")
    measures = (f"{name} {value}" for name, value in health(translator, dev, LANGUAGES).summary().items())
    return "; ".join([f"BLEU {to_chinese.bleu:.1f} to Chinese, {to_english.bleu:.1f} to English", *measures])


@contextmanager
def _polite_interrupt() -> Iterator[Event]:
    """Ctrl-C waits for the step to end, since half an update cannot be resumed from."""
    interrupted = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
