"""Choosing, from a dictionary's many rows, those that the sentences bear out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from random import Random
from typing import NamedTuple

import regex

from ..core.messages import LANGUAGES
from .corpus import Pair
from .lexicon import stands_as_noun

_LONGEST_HEADWORD = 6
_FEWEST_MEETINGS = 2
_ENOUGH_MEETINGS = 40
"""Past this, the sentences themselves teach a word."""
_NOUN_SHARE = 0.15


class Sightings(NamedTuple):
    meetings: int
    """The sentences that hold both sides of a row."""
    is_noun: bool


class Words:
    """Draws a word about as often as the sentences use it. Most of a dictionary is words that nobody types."""

    def __init__(self, sightings: Mapping[Pair, Sightings]) -> None:
        self.pairs = list(sightings)
        self._totals = list(accumulate(min(each.meetings, _ENOUGH_MEETINGS) for each in sightings.values()))

    def __len__(self) -> int:
        return len(self.pairs)

    def draw(self, random: Random) -> Pair:
        return random.choices(self.pairs, cum_weights=self._totals)[0]


def attested(rows: Iterable[Pair], sentences: Iterable[Pair]) -> dict[str, dict[Pair, Sightings]]:
    """By source language, each word with the translation that it meets most often in the sentences.

    A dictionary lists rare and regional words beside the usual one, with nothing to tell them apart.
    """
    glosses: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        glosses[row.zh].add(row.en.removeprefix("to "))
    meetings: Counter[Pair] = Counter()
    as_noun: Counter[Pair] = Counter()
    for sentence in sentences:
        words = " ".join(regex.findall(r"[\w'-]+", sentence.en.lower()))
        english = f" {words} {regex.sub(r'(s|ed|ing)\b', '', words)} "
        for headword in _headwords(sentence.zh, glosses):
            for gloss in (gloss for gloss in glosses[headword] if f" {gloss.lower()} " in english):
                meetings[Pair(gloss, headword)] += 1
                as_noun[Pair(gloss, headword)] += stands_as_noun(gloss.lower(), words)
    rising = sorted((count, pair) for pair, count in meetings.items() if count >= _FEWEST_MEETINGS)
    return {
        language: {
            pair: Sightings(meetings[pair], as_noun[pair] >= _NOUN_SHARE * meetings[pair])
            for pair in {pair.side(language): pair for _, pair in rising}.values()
        }
        for language in LANGUAGES
    }


def _headwords(text: str, known: dict[str, set[str]]) -> set[str]:
    """The longest known word at each place, so that 图书馆 does not count as a sighting of 书."""
    found, start = set(), 0
    while start < len(text):
        pieces = (text[start : start + length] for length in range(_LONGEST_HEADWORD, 0, -1))
        word = next((piece for piece in pieces if piece in known), "")
        found.add(word)
        start += len(word) or 1
    return found - {""}
