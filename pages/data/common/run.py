"""The visitor's sentence, run through the shipped model with the visitor's switches."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

from model.core.half import quickened
from model.core.messages import InputError
from model.core.tap import ALL_ON, Head, Switches, Trace
from model.core.translator import Output, Sentence, Translation, Translator

from ..course import EXAMPLES
from ..lanes import Lane, require
from ..link import Link, flag, text
from .cache import cached, keeping

BAR_SWITCHES = ("mask", "scale", "positions")


class NoSentence(Exception):
    """Ends a section that needs a sentence. Its cause is the InputError that the bar shows."""


@cache
def translator() -> Translator:
    shipped = Translator.load()
    return Translator(quickened(shipped.model), shipped.tokenizer)


@keeping(megabytes=8)
def _translate(sentence: Sentence, switches: Switches) -> Translation:
    return translator().translate(sentence, switches)


@keeping(megabytes=24)
def _short_trace(sentence: Sentence, target: tuple[int, ...], switches: Switches) -> Trace:
    return translator().trace(sentence, target, switches)


@keeping(megabytes=130)  # The longest sentence's normal trace fits beside one more.
def _long_trace(sentence: Sentence, target: tuple[int, ...], switches: Switches) -> Trace:
    return translator().trace(sentence, target, switches)


def trace_of(sentence: Sentence, target: tuple[int, ...], switches: Switches) -> Trace:
    return (_long_trace if "long" in sentence.notices else _short_trace)(sentence, target, switches)


def read_sentence(typed: str) -> Sentence:
    """Raises InputError if the text is empty or too long, or the model's files are damaged."""
    sentence = cached(translator().read, typed)
    if "long" in sentence.notices:
        require(Lane.HEAVY)
    return sentence


@dataclass(frozen=True)
class Run:
    """Hashable, so it serves as a cache key."""

    sentence: Sentence
    switches: Switches = ALL_ON

    @property
    def normal(self) -> Run:
        return Run(self.sentence)

    @property
    def translation(self) -> Output:
        """What the model writes with these switches."""
        return _translate(self.sentence, self.switches)

    @property
    def target(self) -> Translation:
        """What it writes with everything on. Figures keep to this, so a flip changes their numbers, not their rows."""
        return _translate(self.sentence, ALL_ON)

    @property
    def trace(self) -> Trace:
        """The teacher-forced pass over `target`, with these switches."""
        return trace_of(self.sentence, self.target.ids, self.switches)

    @property
    def decoder_labels(self) -> list[str]:
        """What the decoder reads in that pass: the language tag, then `target` without its last token."""
        return translator().tokenizer.labels(translator().decoder_input(self.sentence, self.target.ids))

    def switched(self, **changes: bool | frozenset[Head]) -> Run:
        return replace(self, switches=replace(self.switches, **changes))  # type: ignore[arg-type]


def head_id(head: Head) -> str:
    """How a link names a head: `decoder.1.cross.2`."""
    return f"{head.site}.{head.number}"


def shipped_heads() -> dict[str, Head]:
    return {head_id(head): head for head in translator().model.config.all_heads()}


class LessonSettings(Link):
    """What every lesson has."""

    tried = text()
    mask, scale, positions = flag(True), flag(True), flag(True)

    @property
    def bar_switches(self) -> Switches:
        return Switches(self.mask, self.scale, self.positions)

    def heads(self, name: str, known: Mapping[str, Head]) -> frozenset[Head]:
        """A parameter that lists heads with commas, or says `all`."""

        def parse(typed: str) -> frozenset[Head]:
            return frozenset(known.values() if typed == "all" else (known[one] for one in typed.split(",") if one))

        return self.read(name, frozenset(), parse)


class SentenceSettings(LessonSettings):
    """For a lesson on the learner's sentence. A section that reads only `normal` is spared when a switch flips."""

    lang = text()
    residual, norm, feed_forward = flag(True), flag(True), flag(True)

    @cached_property
    def sentence(self) -> Sentence:
        typed = self.read("text", None, str)
        try:
            return read_sentence(EXAMPLES.get(self.lang, EXAMPLES["en"])[0] if typed is None else typed)
        except InputError as error:
            raise NoSentence from error

    @property
    def switches(self) -> Switches:
        block = {"residual": self.residual, "norm": self.norm, "feed_forward": self.feed_forward}
        return Switches(self.mask, self.scale, self.positions, **block, heads_off=self.heads("off", shipped_heads()))

    @property
    def normal(self) -> Run:
        return Run(self.sentence)

    @cached_property
    def run(self) -> Run:
        return Run(self.sentence, self.switches)
