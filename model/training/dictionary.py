"""Choosing, from a dictionary's many rows, those that the sentences bear out."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from .corpus import Pair

_LONGEST_HEADWORD = 6
_FEWEST_MEETINGS = 2


def attested(rows: Iterable[Pair], sentences: Iterable[Pair]) -> dict[str, list[Pair]]:
    """By source language, each word with the translation that it meets most often in the sentences.

    A dictionary lists rare and regional words beside the usual one, with nothing to tell them apart.
    """
    glosses: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        glosses[row.zh].add(row.en.removeprefix("to "))
    meetings: Counter[Pair] = Counter()
    for sentence in sentences:
        words = " ".join(regex.findall(r"[\w'-]+", sentence.en.lower()))
        english = f" {words} {regex.sub(r'(s|ed|ing)\b', '', words)} "
        for headword in _headwords(sentence.zh, glosses):
            meetings.update(Pair(gloss, headword) for gloss in glosses[headword] if f" {gloss.lower()} " in english)
    rising = sorted((count, pair) for pair, count in meetings.items() if count >= _FEWEST_MEETINGS)
    return {
        "en": list({pair.en: pair for _, pair in rising}.values()),
        "zh": list({pair.zh: pair for _, pair in rising}.values()),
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
