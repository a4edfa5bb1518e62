"""Names, words, numbers and symbols that no corpus holds. The only way to get one right is to copy it."""

import string
from collections.abc import Sequence
from random import Random

_ONSETS = [*"bcdfghjklmnpqrstvwxyz", *"lmnrs", "ch", "sh", "zh", "th", "br", "kr", "pr", "st", "ph", "ng", ""]
_VOWELS = [*"aeiou" * 4, "y", "ia", "ei", "ao", "ou", "ie", "ee", "ua"]
_CODAS = [*"nnrlsmhkxt", "ng", "ll", *[""] * 14]
_ACCENTED = "áàäçéèêëíïñóöøùúüßł"
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾田董潘袁蔡蒋余杜叶程苏魏吕丁沈姚卢姜"
_GIVEN_NAMES = (
    "小明华伟芳娜敏静丽强磊军洋勇艳杰娟涛超秀英霞平刚文玉兰红梅建国志海晓雨欣子轩浩然思婷雪宇晨佳俊天一三四龙飞"
)
_EMOJI_BLOCKS = [(0x1F600, 0x1F64F), (0x1F600, 0x1F64F), (0x1F330, 0x1F3FA), (0x1F400, 0x1F4FC), (0x1F90D, 0x1F9FF)]


def word(random: Random, real_words: Sequence[str]) -> str:
    """Random syllables, or the front of one real word on the back of another."""
    if real_words and random.random() < 0.5:
        front, back = random.choices(real_words, k=2)
        return front[: random.randint(2, 8)] + back[-random.randint(2, 6) :]
    syllables = random.choice([1, 2, 2, 2, 3, 3])
    return "".join(random.choice(part) for _ in range(syllables) for part in (_ONSETS, _VOWELS, _CODAS))


def name(random: Random, real_words: Sequence[str]) -> str:
    first, second = (word(random, real_words).capitalize() for _ in range(2))
    capitals = "".join(random.choices(string.ascii_uppercase, k=random.randint(2, 4)))
    accented = first[:-1] + random.choice(_ACCENTED) + random.choice(["", first[-1].lower()])
    forms = [first, f"{first} {second}", first[:4] + second, capitals, first + capitals, accented]
    return random.choices(forms, [62, 23, 4, 5, 3, 3])[0]


def chinese_name(random: Random) -> str:
    given = [random.choice(_GIVEN_NAMES) if random.random() < 0.9 else rare_character(random) for _ in range(2)]
    return random.choice(_SURNAMES) + "".join(given[: random.randint(1, 2)])


def rare_character(random: Random) -> str:
    """Most of the first block is missing from a small vocabulary, and all of the second."""
    return chr(random.randint(0x4E00, 0x9FA5) if random.random() < 0.9 else random.randint(0x20000, 0x2A6D6))


def number(random: Random, like: str) -> str:
    """Often as long as `like`, so that years stay years and hours stay hours."""
    if random.random() < 0.5:
        return "".join(
            random.choice(string.digits[place == 0 :]) if digit.isdigit() else digit for place, digit in enumerate(like)
        )
    whole = random.randint(2, 10 ** random.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 11]))
    if random.random() < 0.25:
        # Runs of one digit are where a copy loses its place.
        whole = int("".join(random.choices(str(whole)[:2] + "0", k=len(str(whole))))) or whole
    return random.choices([str(whole), f"{whole:,}", f"{whole % 100}.{random.randint(0, 9999) % whole}"], [8, 1, 1])[0]


def keystrokes(random: Random) -> str:
    """What people type to see if the box works: a letter, a few keys, a sum."""
    letters = "".join(random.choices(string.ascii_lowercase, k=random.randint(1, 6)))
    keys = "".join(
        random.choices(string.ascii_letters + string.digits * 3 + string.punctuation, k=random.randint(1, 8))
    )
    one, two, three = (random.randint(0, 12) for _ in range(3))
    sum_ = random.choice(["", "="]) + f"{one}{random.choice('+-*/')}{two}" + random.choice(["", "=", f"={three}"])
    return random.choice([letters, keys, sum_])


def emoji(random: Random) -> str:
    one, two, three = (chr(random.randint(*random.choice(_EMOJI_BLOCKS))) for _ in range(3))
    flag = "".join(chr(random.randint(0x1F1E6, 0x1F1FF)) for _ in range(2))
    symbol = chr(random.choice([0x2764, random.randint(0x2600, 0x27BF)])) + "\ufe0f"
    family = "\u200d".join(chr(random.randint(0x1F466, 0x1F469)) for _ in range(random.randint(2, 3)))
    return random.choices([one, one + two, f"{one}\u200d{three}", family, flag, symbol], [12, 2, 1, 1, 2, 2])[0]
