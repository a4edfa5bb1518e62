"""Reading sentence pairs, and keeping the lessons' examples out of training."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from ..files import read_bytes, read_text, split_lines
from ..messages import ASSETS, InputError, Language
from ..text import HAN, normalise

_EXAMPLES_OUTSIDE_THE_MENU = (
    "the cat saw the dog and the dog saw the cat",
    "The animal didn't cross the street because it was too tired.",
    "The animal didn't cross the street because it was too wide.",
    "Where is my book?",
    "I don't know.",
    "I like tea.",
    "We won!",
    "hello world",
    "The cat sat on the mat.",
    "Attention is all you need.",
    "人工智能会改变世界。",
    "我们明天去学校。",
)
_QUOTED = regex.compile(r'"(?:[^"]|"")+"')


class Pair(NamedTuple):
    en: str
    zh: str

    def side(self, language: Language) -> str:
        return self.en if language == "en" else self.zh

    def normalised(self) -> Pair:
        return Pair(normalise(self.en, "en"), normalise(self.zh, "zh"))


class Corpus(NamedTuple):
    main: Sequence[Pair]
    """The kind of sentence that matters most. Names, nouns and numbers are exchanged in these."""
    more: Sequence[tuple[Sequence[Pair], float]] = ()
    """Further files, each with how often one of its pairs is drawn, where a main pair's is 1."""
    words: Sequence[Pair] = ()
    """A dictionary's rows."""

    def sentences(self) -> list[Pair]:
        return [*self.main, *(pair for pairs, _ in self.more for pair in pairs)]

    def texts(self) -> list[str]:
        """Both sides of the sentences, each file about as often as training draws on it."""
        pairs = [*self.main]
        for more, weight in self.more:
            pairs += (more[int(number / weight)] for number in range(int(len(more) * weight)))
        return [text for pair in pairs for text in pair]


def read_pairs(path: Path) -> list[Pair]:
    """English, a tab, Chinese on each line, or the other way round. Further columns and blank lines are passed over."""
    pairs = []
    for number, line in enumerate(split_lines(read_text(read_bytes(path), str(path))), 1):
        columns = [column.strip() for column in line.split("\t")[:2]]
        if len(columns) == 2 and all(columns):
            pairs.append(Pair(*columns))
        elif line.strip():
            raise InputError("errors.not_a_pair", file=path, line=number)
    if not pairs:
        raise InputError("errors.no_pairs", file=path)
    return _english_first(_unquoted(pairs))


def _unquoted(pairs: list[Pair]) -> list[Pair]:
    """A spreadsheet wraps every text that holds a quotation mark. If any is not wrapped, they were all typed."""
    if not all(_QUOTED.fullmatch(text) for pair in pairs for text in pair if '"' in text):
        return pairs
    return [Pair(*(text[1:-1].replace('""', '"').strip() if '"' in text else text for text in pair)) for pair in pairs]


def _english_first(pairs: list[Pair]) -> list[Pair]:
    """The scripts tell the columns apart, and a first row in one script only names them."""
    leanings = [bool(HAN.search(pair.zh)) - bool(HAN.search(pair.en)) for pair in pairs]
    rows = pairs[1:] if not leanings[0] and any(leanings) else pairs
    return rows if sum(leanings) >= 0 else [Pair(*reversed(pair)) for pair in rows]


def without_examples(pairs: Iterable[Pair]) -> list[Pair]:
    """What a lesson shows should be a translation, not a recital."""
    menu = tomllib.loads(read_bytes(ASSETS / "examples.toml").decode())
    examples = {_letters(example) for example in (*menu["en"], *menu["zh"], *_EXAMPLES_OUTSIDE_THE_MENU)}
    return [pair for pair in pairs if examples.isdisjoint(map(_letters, pair))]


def _letters(text: str) -> str:
    return regex.sub(r"\W", "", text).casefold()
