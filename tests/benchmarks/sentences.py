"""Sentences that no cache has seen."""

ENGLISH = [
    [
        "My old friend",
        "Her younger brother",
        "The new teacher",
        "Our next neighbor",
        "His little sister",
        "That tall man",
    ],
    ["often buys", "never eats", "really wants", "finally found", "already sold", "still needs", "always brings"],
    ["some bread", "a fish", "the cake", "green tea", "two eggs", "an apple", "cold milk", "the rice", "hot soup"],
    ["in the morning.", "at the station.", "after the class.", "before the game.", "near the park.", "for the party."],
]
CHINESE = [
    ["我的老朋友", "她的弟弟", "新来的老师", "我们的邻居", "他的妹妹", "那个男人"],
    ["今天早上", "昨天下午", "每天晚上", "上个星期", "放学以后", "吃饭以前", "去年夏天"],
    ["在车站", "在公园里", "在学校", "在家里", "在商店", "在河边"],
    ["买面包。", "喝绿茶。", "看报纸。", "等我们。", "写信。", "唱歌。", "吃鸡蛋。", "打电话。", "学英语。"],
]


def fresh_sentence(choose):
    """About 12 tokens, in either language."""
    return " ".join(map(choose.choice, ENGLISH)) if choose.random() < 0.5 else "".join(map(choose.choice, CHINESE))


def long_text(choose, translator, tokens):
    """English sentences, one after another, up to nearly this many tokens."""
    words = " ".join(choose.choice(part) for _ in range(tokens) for part in ENGLISH).split()[:tokens]
    while len(translator.tokenizer.encode(" ".join(words))) > tokens:
        words.pop()
    return " ".join(words)
