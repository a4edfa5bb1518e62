"""What must hold on every lesson, for awkward sentences and extreme switches."""

import pytest
import torch

from pages.ui.course import LESSONS
from tests.headless import INPUTS, sentence_of, show

WITH_SENTENCE = [lesson.name for lesson in LESSONS if lesson.bar == "sentence"]
ALL_OFF = dict.fromkeys(["mask", "scale", "positions", "residual", "norm", "feed_forward"], False)


def leaves(data):
    if isinstance(data, dict | list):
        return [leaf for part in (data.values() if isinstance(data, dict) else data) for leaf in leaves(part)]
    return [data]


def assert_sound(shown):
    found = leaves(shown.views)
    assert "shell.footer" in shown.views
    assert not [text for text in found if isinstance(text, str) and "\ufffd" in text]
    assert not [tensor.shape for tensor in found if isinstance(tensor, torch.Tensor) and tensor.float().isnan().any()]


@pytest.mark.parametrize("lesson", WITH_SENTENCE)
def test_awkward_sentences(lesson, translator):
    for text in [row["text"] for row in INPUTS if row.get("text", "").strip()] + [sentence_of(translator, 128)]:
        shown = show(lesson, text=text)
        assert_sound(shown)
        assert translator.translate(text).text in shown.translation


@pytest.mark.parametrize("lesson", WITH_SENTENCE)
@pytest.mark.parametrize(
    ("text", "lang", "message"),
    [("   ", "en", "Type a sentence"), ("the " * 129, "en", "129 tokens"), ("   ", "zh", "输入")],
)
def test_an_unusable_sentence_gets_a_message(lesson, text, lang, message):
    assert message in show(lesson, text=text, lang=lang).translation


@pytest.mark.parametrize("lesson", WITH_SENTENCE)
def test_extreme_switches(lesson):
    for switches in {"norm": False}, {"residual": False}, {"off": "all"}, {"norm": False, "scale": False}, ALL_OFF:
        shown = show(lesson, **switches)
        assert_sound(shown)
        assert "Off: " in shown.translation


@pytest.mark.parametrize("lesson", WITH_SENTENCE)
@pytest.mark.parametrize("text", ["a", "我明天想去图书馆。", "We won 👨‍👩‍👧 🇳🇿!"])
def test_each_experiment_gives_an_outcome_for_any_sentence(lesson, text):
    experiments = {key: data["setup"] for key, data in show(lesson, text=text).views.items() if "setup" in data}
    assert experiments
    for key, setup in experiments.items():
        settings = {name: value for name, value in setup.items() if value is not None}
        shown = show(lesson, **{"text": text, "tried": key, **settings})
        assert shown[key]["result"][0] == f"{key}.outcomes.{shown[key]['answer']}"
        assert_sound(shown)
