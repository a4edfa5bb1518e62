"""An endless supply of training examples: the corpus, varied in the ways that people's own sentences vary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import regex

from ..core.messages import LANGUAGES, Language
from ..core.text import normalise
from . import inventions
from .corpus import Corpus, Pair
from .dictionary import Words, attested
from .lexicon import WORD, Entry, Lexicon

_WEIGHTS = {
    "plain": 0.62,
    "noun": 0.15,
    "name": 0.13,
    "unknown": 0.02,
    "number": 0.11,
    "borrowed": 0.005,
    "emoji": 0.01,
}
_TO_ENGLISH_SHARE = 0.55
"""English is the harder language to write: Chinese does not mark tense, number or articles."""
_DICTIONARY_SHARE = 0.015
_ATTESTED_SHARE = 0.4
"""These examples are so short that they take an eighth of the work."""
_ATTESTED_NOUN_SHARE = 0.85
_MORE_WHEN_FINISHING = 0.5
_PHRASE_SHARE = 0.012
_NO_LANGUAGE_SHARE = 0.015
_TWO_SENTENCES_SHARE = 0.06
_PARAGRAPH_SHARE = 0.06
_LONGEST_PARAGRAPH = 13
_CAPITALISED_SHARE = 0.3
"""Of words by themselves. A capital cuts most words into other tokens, which have to be learned too."""
_CARELESS_SHARE = 0.25
_SURE_DICE = 0.45

_NUMBER = regex.compile(r"(?<![\w.,:])\d+(?:[.,:]\d+)*(?!\w)")
_NUMERALS = {
    "two": "两", "three": "三", "four": "四", "five": "五", "six": "六", "seven": "七", "eight": "八", "nine": "九",
    "ten": "十", "twelve": "十二", "fifteen": "十五", "twenty": "二十", "thirty": "三十", "forty": "四十",
    "fifty": "五十",
}  # fmt: skip
_FINAL_MARKS = ".?!。？！"


class Example(NamedTuple):
    source: str
    target: str
    target_language: Language


class Slot(NamedTuple):
    """A pair in which one thing, at these places, can be exchanged for another."""

    pair: Pair
    en: tuple[int, int]
    zh: tuple[int, int]

    def filled(self, en: str, zh: str) -> Pair:
        english = self.pair.en[: self.en[0]] + en + self.pair.en[self.en[1] :]
        chinese = self.pair.zh[: self.zh[0]] + zh + self.pair.zh[self.zh[1] :]
        return Pair(english, normalise(chinese, "zh"))


class Augmenter:
    def __init__(self, corpus: Corpus) -> None:
        self.pairs = pairs = corpus.main
        self.more = [(more, len(more) * weight) for more, weight in corpus.more]
        sentences = corpus.sentences()
        found = attested(corpus.words, sentences if corpus.words else ())
        self.attested = {language: Words(words) for language, words in found.items()}
        self.attested_nouns = {
            language: Words({pair: seen for pair, seen in words.items() if seen.is_noun})
            for language, words in found.items()
        }
        lexicon = Lexicon(pairs)
        self.entries = sorted(lexicon.entries.values(), key=lambda entry: entry.dice)
        self.best_english = {entry.zh: _singular(entry, lexicon) for entry in self.entries}
        self.phrases = {language: _phrases(pairs, language) for language in LANGUAGES}
        self.phrase_lists = {language: list(self.phrases[language].values()) for language in LANGUAGES}
        self.nouns = [entry for entry in self.entries if entry.is_noun and entry.dice >= _SURE_DICE]
        self.words = sorted({word.lower() for pair in pairs for word in WORD.findall(pair.en) if len(word) > 3})
        self.names = sorted({word.lower() for pair in pairs for word in WORD.findall(pair.en)[1:] if word.istitle()})
        self.slots: dict[str, list[Slot]] = defaultdict(list)
        for pair in pairs:
            for link in lexicon.links(pair):
                if link.entry.dice >= _SURE_DICE and (kind := _kind(link.entry)):
                    self.slots[kind].append(Slot(pair, link.en, link.zh))
            self.slots["name"] += _copied_names(pair)
            self.slots["number"] += number_slots(pair)
        for pair in sentences[len(pairs) :]:
            self.slots["number"] += number_slots(pair) if _NUMBER.search(pair.en) else []
        self.slots["unknown"] = self.slots["borrowed"] = self.slots["noun"]

    def stream(self, random: Random, paragraphs: bool = True, finishing: bool = False) -> Iterator[Example]:
        """`finishing` leans towards the main pairs."""
        shares = [share * (_MORE_WHEN_FINISHING if finishing else 1) for _, share in self.more]
        while True:
            yield self._draw(random, paragraphs, [len(self.pairs), *shares])

    def _draw(self, random: Random, paragraphs: bool, file_shares: list[float]) -> Example:
        source_language, target_language = LANGUAGES[::-1] if random.random() < _TO_ENGLISH_SHARE else LANGUAGES
        chance = random.random()
        if chance < _NO_LANGUAGE_SHARE:
            copied = self._no_language(random, source_language)
            return Example(copied, copied, target_language)
        if self.entries and chance < _NO_LANGUAGE_SHARE + _DICTIONARY_SHARE:
            pair = self._dictionary_words(random, source_language)
        elif self.phrases[source_language] and chance > 1 - _PHRASE_SHARE:
            pair = random.choice(random.choice(self.phrase_lists[source_language]))
            bare = pair.side(source_language).rstrip(_FINAL_MARKS)
            pair = pair._replace(**{source_language: bare}) if random.random() < 0.5 else pair
        elif self.attested[source_language] and random.random() < _ATTESTED_SHARE:
            pair = self._as_people_wrote(random, self.attested[source_language].draw(random), source_language)
        else:
            pair = self._passage(random, source_language, paragraphs, file_shares)
        source = pair.side(source_language)
        if random.random() < _CARELESS_SHARE:
            source = _careless(random, source, source_language)
        return Example(source, pair.side(target_language), target_language)

    def _dictionary_words(self, random: Random, source_language: Language) -> Pair:
        """A word with no sentence around it, or two nouns, which both languages put in the same order."""
        entries = random.choices(self.nouns, k=2) if self.nouns and random.random() < 0.25 else None
        entries = entries or [random.choice(self.entries)]
        english = [entry.en if source_language == "en" else self.best_english[entry.zh] for entry in entries]
        pair = Pair(" ".join(english), "".join(entry.zh for entry in entries))
        return self._as_people_wrote(random, pair, source_language)

    def _as_people_wrote(self, random: Random, pair: Pair, source_language: Language) -> Pair:
        """A sentence outranks a dictionary: 谢谢 is "Thank you.", not "thank"."""
        source = pair.side(source_language)
        written = random.choice(self.phrases[source_language].get(source.lower(), [pair]))
        if random.random() < _CAPITALISED_SHARE:
            source = source[:1].upper() + source[1:]
        return written._replace(**{source_language: source})

    def _no_language(self, random: Random, source_language: Language) -> str:
        """A name, a number or a few keys by themselves, which read the same in either language."""
        made_up = [self._name(random), self._unknown(random, source_language)]
        made_up += [inventions.number(random, "1000"), inventions.keystrokes(random)]
        return normalise(random.choices(made_up, [2, 1, 3, 3])[0], source_language)

    def _passage(self, random: Random, source_language: Language, paragraphs: bool, file_shares: list[float]) -> Pair:
        chance, count = random.random(), 1
        if paragraphs and chance > 1 - _PARAGRAPH_SHARE:
            count = random.randint(3, _LONGEST_PARAGRAPH)
        elif chance < _TWO_SENTENCES_SHARE:
            count = 2
        passage, *rest = (self._sentence(random, source_language, file_shares) for _ in range(count))
        for sentence in rest:
            passage = _joined(passage, sentence, source_language, random.random() < 0.2)
        return passage

    def _sentence(self, random: Random, source_language: Language, file_shares: list[float]) -> Pair:
        (file,) = random.choices([self.pairs, *(more for more, _ in self.more)], file_shares)
        return self._varied(random, source_language) if file is self.pairs else random.choice(file)

    def _varied(self, random: Random, source_language: Language) -> Pair:
        kind = random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0]
        if kind == "emoji":
            pair, emoji = random.choice(self.pairs), inventions.emoji(random)
            emoji += f" {inventions.emoji(random)}" if random.random() < 0.15 else ""
            if random.random() < 0.5 and pair.en[-1] in _FINAL_MARKS and pair.zh[-1] in _FINAL_MARKS:
                return Pair(f"{pair.en[:-1]} {emoji}{pair.en[-1]}", pair.zh[:-1] + emoji + pair.zh[-1])
            return Pair(f"{pair.en} {emoji}", pair.zh + emoji)
        if not self.slots[kind]:
            return random.choice(self.pairs)
        slot = random.choice(self.slots[kind])
        if kind == "noun":
            wide = self.attested_nouns[source_language]
            new = wide.draw(random) if wide and random.random() < _ATTESTED_NOUN_SHARE else random.choice(self.nouns)
            return _with_right_article(slot.filled(new.en, new.zh), new.en)
        if kind == "borrowed":
            # One noun stays in the other language, as in 我喜欢 coffee.
            noun = random.choice(self.nouns)
            kept = noun.en if source_language == "zh" else noun.zh
            return slot.filled(kept, kept)
        if kind == "name" and random.random() < (0.25 if source_language == "zh" else 0.08):
            # Characters have one spelling in pinyin, but pinyin does not say which characters, so it stays.
            name = inventions.chinese_name(random)
            return slot.filled(name.en, name.side(source_language))
        if kind == "number":
            old = slot.pair.en[slice(*slot.en)]
            copied = inventions.number(random, old if old[0].isdigit() else "10")
        else:
            copied = self._name(random) if kind == "name" else self._unknown(random, source_language)
        return slot.filled(copied, copied)

    def _name(self, random: Random) -> str:
        # A name that starts like a known one is the hardest to leave alone.
        return inventions.name(random, random.choice([self.words, self.names]))

    def _unknown(self, random: Random, source_language: Language) -> str:
        chance = random.random()
        if chance < (0.3 if source_language == "zh" else 0.05):
            return "".join(inventions.rare_character(random) for _ in range(random.randint(1, 2)))
        if chance > 0.75:
            return inventions.emoji(random) if chance > 0.93 else inventions.name(random, self.words)
        return inventions.word(random, self.words)


def _with_right_article(pair: Pair, noun: str) -> Pair:
    """By its first letter, which is right for nearly every noun."""
    ending = "n" if noun[0].lower() in "aeio" else ""
    return pair._replace(en=regex.sub(rf"(?<=\b[Aa])n?(?= {regex.escape(noun)}\b)", ending, pair.en))


def _singular(entry: Entry, lexicon: Lexicon) -> str:
    stem = lexicon.entries.get(entry.en.lower().removesuffix("s"), entry)
    return stem.en if stem.zh == entry.zh else entry.en


def _phrases(pairs: Sequence[Pair], language: Language) -> dict[str, list[Pair]]:
    """Greetings and other sentences of a word or two, by their text in lower case with no final mark."""
    phrases = defaultdict(list)
    for pair in pairs:
        bare = pair.side(language).rstrip(_FINAL_MARKS).lower()
        if bare and (bare.count(" ") < 2 if language == "en" else len(bare) < 4):
            phrases[bare].append(pair)
    return dict(phrases)


def _kind(entry: Entry) -> str | None:
    # A language or a day of the week has a capital too, but a name cannot stand in for it.
    if entry.en.istitle() and len(entry.zh) > 1 and not regex.search("[语文月期人节]", entry.zh):
        return "name"
    return "noun" if entry.is_noun else None


def _copied_names(pair: Pair) -> list[Slot]:
    return [
        Slot(pair, name.span(), copy.span())
        for copy in regex.finditer("[A-Z][A-Za-z]+", pair.zh)
        for name in WORD.finditer(pair.en)
        if name[0] == copy[0] and pair.en.count(name[0]) == pair.zh.count(name[0]) == 1
    ]


def number_slots(pair: Pair) -> list[Slot]:
    """Numbers in digits on both sides, and the simple ones that are spelt out."""
    candidates = [(match, match[0]) for match in _NUMBER.finditer(pair.en)]
    candidates += [(match, _NUMERALS[match[0]]) for match in WORD.finditer(pair.en) if match[0] in _NUMERALS]
    slots = []
    for match, chinese in candidates:
        alone = (
            rf"(?<![\d.,:一二两三四五六七八九十百千第]){regex.escape(chinese)}(?![\d.,:一二三四五六七八九十百千万亿])"
        )
        found = list(regex.finditer(alone, pair.zh))
        if len(found) == 1 and pair.en.count(match[0]) == 1:
            slots.append(Slot(pair, match.span(), found[0].span()))
    return slots


def _joined(first: Pair, second: Pair, source_language: Language, with_comma: bool) -> Pair:
    if with_comma and first.en[-1] in ".!" and first.zh[-1] in "。！":
        # Chinese runs sentences together with commas, where written English would stop.
        english = f"{first.en} {second.en}"
        if source_language == "en":
            english = f"{first.en[:-1]}, " + regex.sub(r"^(?!I\b).", lambda letter: letter[0].lower(), second.en)
        return Pair(english, f"{first.zh[:-1]}，{second.zh}")
    stop = "。" if first.zh[-1].isalnum() else ""
    return Pair(f"{first.en} {second.en}", first.zh + stop + second.zh)


def _careless(random: Random, text: str, language: Language) -> str:
    if random.random() < 0.7:
        text = text.rstrip(_FINAL_MARKS) or text
    if random.random() < 0.15:
        text = text.replace(",", "").replace("'", "").replace("，", " ") or text
    if language == "zh":
        return text
    cases = [text, text.lower(), text[0].lower() + text[1:], text.upper(), text.title()]
    return normalise(random.choices(cases, [25, 45, 10, 14, 6])[0], "en")
