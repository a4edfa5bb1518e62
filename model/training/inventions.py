"""Names, words, numbers and symbols that no corpus holds. The only way to get one right is to copy it."""

import string
from collections.abc import Sequence
from random import Random

from .corpus import Pair

_ONSETS = [*"bcdfghjklmnpqrstvwxyz", *"lmnrs", "ch", "sh", "zh", "th", "br", "kr", "pr", "st", "ph", "ng", ""]
_VOWELS = [*"aeiou" * 4, "y", "ia", "ei", "ao", "ou", "ie", "ee", "ua"]
_CODAS = [*"nnrlsmhkxt", "ng", "ll", *[""] * 14]
_ACCENTED = "áàäçéèêëíïñóöøùúüßł"
_SURNAMES = """
王wang 李li 张zhang 刘liu 陈chen 杨yang 黄huang 赵zhao 吴wu 周zhou 徐xu 孙sun 马ma 朱zhu 胡hu 郭guo 何he 林lin
高gao 罗luo 郑zheng 梁liang 谢xie 宋song 唐tang 许xu 韩han 冯feng 邓deng 曹cao 彭peng 曾zeng 田tian 董dong 潘pan
袁yuan 蔡cai 蒋jiang 余yu 杜du 叶ye 程cheng 苏su 魏wei 吕lü 丁ding 沈shen 姚yao 卢lu 姜jiang
"""
_GIVEN_NAMES = """
小xiao 明ming 华hua 伟wei 芳fang 娜na 敏min 静jing 丽li 强qiang 磊lei 军jun 洋yang 勇yong 艳yan 杰jie 娟juan 涛tao
超chao 秀xiu 英ying 霞xia 平ping 刚gang 文wen 玉yu 兰lan 红hong 梅mei 建jian 国guo 志zhi 海hai 晓xiao 雨yu 欣xin
子zi 轩xuan 浩hao 然ran 思si 婷ting 雪xue 宇yu 晨chen 佳jia 俊jun 天tian 一yi 三san 四si 龙long 飞fei
"""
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


def chinese_name(random: Random) -> Pair:
    """In pinyin and in characters."""
    surname, given = random.choice(_SURNAMES.split()), random.choices(_GIVEN_NAMES.split(), k=random.randint(1, 2))
    pinyin = f"{surname[1:]} {''.join(each[1:] for each in given)}".title()
    return Pair(pinyin, "".join(each[0] for each in (surname, *given)))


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
