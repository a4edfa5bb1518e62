"""A small bilingual dictionary, found by counting which words keep turning up in the same pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from .corpus import Pair

WORD = regex.compile(r"(?<![\w'-])[A-Za-z]+(?![\w-]|'t)")
_LONGEST_CHINESE_WORD = 4
_FEWEST_MEETINGS = 3
_LEAST_DICE = 0.3
_MOST_PAIRS_COUNTED = 400
_DETERMINERS = frozenset(["a", "an", "the", "my", "your", "his", "her", "our", "this"])


class Entry(NamedTuple):
    en: str
    """In its commonest spelling, so a name has its capital."""
    zh: str
    dice: float
    """1 if each of the two appears only with the other."""
    is_noun: bool


class Link(NamedTuple):
    """Where an entry stands in a pair, as (start, stop) in each text."""

    entry: Entry
    en: tuple[int, int]
    zh: tuple[int, int]


class Lexicon:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        pieces = [_chinese_pieces(pair.zh) for pair in pairs]
        piece_counts = Counter(chain.from_iterable(pieces))
        fragments = _fragments(piece_counts)
        homes: dict[str, list[int]] = defaultdict(list)
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        noun_uses: Counter[str] = Counter()
        for index, pair in enumerate(pairs):
            words = WORD.findall(pair.en)
            for word in dict.fromkeys(map(str.lower, words)):
                homes[word].append(index)
            for before, word in pairwise(words):
                spellings[word.lower()][word] += 1
                noun_uses[word] += before.lower() in _DETERMINERS and not _leads_a_noun(word, pair.en)

        self.entries: dict[str, Entry] = {}
        for word, indices in homes.items():
            sample = indices[:: 1 + len(indices) // _MOST_PAIRS_COUNTED]
            meetings = Counter(chain.from_iterable(pieces[index] for index in sample))
            scale = 2 * len(indices) / len(sample)
            least = max(_FEWEST_MEETINGS, len(sample) / 3)
            candidates = [
                (scale * count / (len(indices) + piece_counts[piece]), piece)
                for piece, count in meetings.items()
                if count >= least and len(piece) <= _LONGEST_CHINESE_WORD and piece not in fragments
            ]
            dice, piece = max(candidates, key=_plausibility, default=(0.0, ""))
            if dice >= _LEAST_DICE:
                spelling = max(spellings[word], key=spellings[word].__getitem__, default=word)
                self.entries[word] = Entry(spelling, piece, dice, is_noun=noun_uses[word] > len(indices) / 5)

    def links(self, pair: Pair) -> list[Link]:
        """The entries that occur exactly once on each side, so that there is no doubt what matches what."""
        matches = list(WORD.finditer(pair.en))
        words = [match[0].lower() for match in matches]
        found = []
        for word, match in zip(words, matches, strict=True):
            entry = self.entries.get(word)
            if entry and words.count(word) == 1 and pair.zh.count(entry.zh) == 1:
                start = pair.zh.index(entry.zh)
                found.append(Link(entry, match.span(), (start, start + len(entry.zh))))
        return [link for link in found if not any(overlap(link.zh, other.zh) for other in found if other is not link)]


def overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _plausibility(candidate: tuple[float, str]) -> tuple[float, str]:
    """Most Chinese words have two characters. The piece itself settles a tie."""
    dice, piece = candidate
    return dice * (1.25 if len(piece) == 2 else 1.0), piece


def _chinese_pieces(text: str) -> set[str]:
    """Chinese has no spaces, so any short run of characters may be a word, unless a particle is stuck to it."""
    pieces = {
        run[start : start + length]
        for run in regex.findall(r"\p{Script=Han}+", text)
        for length in range(1, _LONGEST_CHINESE_WORD + 2)
        for start in range(len(run) - length + 1)
    }
    return {
        piece
        for piece in pieces
        if len(piece) == 1 or not (piece[0] in "的是们个了在你他她" or piece[-1] in "的是了吗我你他她")
    }


def _fragments(counts: Counter[str]) -> set[str]:
    """Pieces that are seldom seen outside one longer piece, as 图书 is outside 图书馆."""
    return {
        part
        for piece, count in counts.items()
        if count >= _FEWEST_MEETINGS
        for part in (piece[1:], piece[:-1])
        if count > 0.8 * counts[part]
    }


def stands_as_noun(phrase: str, words: str) -> bool:
    """`words` is a sentence in lower case, with no marks."""
    spaced = f" {words} "
    before = spaced.partition(f" {phrase} ")[0].rpartition(" ")[2]
    return before in _DETERMINERS and not _leads_a_noun(phrase, spaced)


def _leads_a_noun(word: str, sentence: str) -> bool:
    """Tells "a red car" from "a car is" and "a car.", roughly."""
    following = sentence.partition(f" {word} ")[2].partition(" ")[0]
    return following not in ("", "is", "was", "has", "in", "on", "to", "for", "at", "with", "and")
