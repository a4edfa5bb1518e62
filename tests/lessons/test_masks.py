import math
import tomllib
from difflib import SequenceMatcher

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from model.core.messages import ASSETS
from model.core.tap import Switches
from model.core.tokenizer import FIRST_TEXT
from model.lessons import masks
from tests.headless import said, sentence_of, show, show_tried

SENTENCES = ["My sister bought a red bicycle yesterday.", "如果明天下雨，我们就在家看书。"]
words = st.integers(FIRST_TEXT, FIRST_TEXT + 2000)


@pytest.mark.weights
@pytest.mark.parametrize("text", SENTENCES)
def test_the_mask_empties_the_upper_triangle_and_without_it_weight_pours_in(text):
    on, off = (show("masks", text=text, mask=mask)["masks.causal"] for mask in (True, False))
    assert torch.equal(on["mask"], torch.nn.Transformer.generate_square_subsequent_mask(len(on["labels"])))
    assert torch.equal(on["tensors"]["masked"], on["tensors"]["scaled"] + on["mask"])
    assert not on["future"].any() and not on["tensors"]["weights"].triu(1).any() and not off["mask"].any()
    assert on["answers"][:-1] == on["labels"][1:]
    assert (on["openings"], on["row"]) == (off["openings"], off["row"])
    number, row = int(off["openings"]["decoder"].rsplit(".", 1)[1]), off["row"]
    assert_close(off["future"][number, row], off["tensors"]["weights"][number, row, row + 1 :].sum())
    assert off["future"][number].mean() > 0.15


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_without_the_mask_both_the_opening_row_and_the_first_look_at_their_answers(lang):
    shown = show("masks", lang=lang, mask=False)
    causal = shown["masks.causal"]
    on_answer = causal["tensors"]["weights"][int(causal["openings"]["decoder"].rsplit(".", 1)[1])].diagonal(1)
    assert on_answer[causal["row"]] > 0.4
    assert on_answer[0] >= 0.1  # From here on, masks/causal.js says that the answer is in plain sight.
    assert shown["masks.passes"]["passes"]["separate"][0] > 0.3


def test_a_zero_score_still_gets_weight():
    wrong = masks.multiplied_by_zero(torch.tensor([[math.log(3), 9.0], [0.0, 0.0]]))
    assert wrong["weights"][0].tolist() == pytest.approx([0.75, 0.25])
    shown = show("masks", how="multiply")
    causal = shown["masks.causal"]
    leaks = causal["multiplied"]["future"][int(causal["openings"]["decoder"].rsplit(".", 1)[1])]
    assert leaks[:-1].all() and shown["masks.zero"]["leak"] == pytest.approx(leaks[0])
    assert show("masks", how="multiply", mask=False)["masks.causal"]["multiplied"] is None


@settings(max_examples=15)
@given(st.lists(words, min_size=2, max_size=12), st.lists(words, min_size=1, max_size=3), st.data())
def test_with_the_mask_no_edit_reaches_an_earlier_prediction(translator, target, replacement, data):
    sentence = translator.read(SENTENCES[0])
    position = data.draw(st.integers(1, len(target) - 1))
    read = translator.decoder_input(sentence, target)
    assert masks.edit_effects(translator, sentence, read, position, replacement)[True].earlier_moved == 0


def test_the_movement_is_the_distance_between_two_whole_runs(translator):
    sentence = translator.read(SENTENCES[1])
    target = translator.translate(sentence).ids
    (cat,) = masks.read_replacement(translator, sentence, "cat")
    before, after = (
        translator.trace(sentence, ids, Switches(mask=False))["logits"][0].softmax(-1)
        for ids in (target, (*target[:2], cat, *target[3:]))
    )
    effect = show("masks", text=SENTENCES[1], mask=False, edit=3, word="cat")["masks.edit"]["effect"]
    assert_close(effect["moved"], (before - after).clamp(min=0).sum(-1), atol=3e-5, rtol=0)


@pytest.mark.weights
@pytest.mark.parametrize("text", SENTENCES)
def test_without_the_mask_earlier_predictions_move(text):
    shown = show_tried("masks", "masks.peek", text=text)
    values = shown["masks.peek"]["result"][1]
    assert shown["masks.peek"]["answer"] == "most" and values["masked"] == 0
    assert values["moved"] == shown["masks.edit"]["effect"]["earlier_moved"]


@pytest.mark.parametrize("word", [" ", "the " * 9, "the " * 200])
def test_a_replacement_that_is_empty_or_long_is_refused_with_the_limit(word):
    assert "1 to 8 tokens" in said(show("masks", word=word)["masks.edit"]["problem"])


def test_one_masked_pass_equals_the_separate_passes(translator):
    for text in *SENTENCES, "a", sentence_of(translator, 128):
        sentence = translator.read(text)
        target = translator.translate(sentence).ids
        passes = masks.compare_passes(translator, sentence, target)
        assert passes[True].equal.all()
        assert bool(passes[False].equal.all()) == (len(target) == 1)  # A lone position has no future to see.
        last = len(passes[True].separate) - 1
        alone = translator.trace(sentence, target[: last + 1])["logits"][0, -1].softmax(-1)[target[last]]
        assert_close(passes[True].separate[last], alone)


@pytest.mark.weights
def test_the_free_translation_barely_changes_without_the_mask(translator):
    examples = tomllib.loads((ASSETS / "examples.toml").read_text(encoding="utf-8"))
    texts = examples["en"] + examples["zh"]
    normal, unmasked = (translator.translate_many(texts, Switches(mask=mask)) for mask in (True, False))
    likeness = [SequenceMatcher(None, a.ids, b.ids).ratio() for a, b in zip(normal, unmasked, strict=True)]
    assert sum(ratio > 0.75 for ratio in likeness) > len(texts) / 2
    for index in likeness.index(min(likeness)), likeness.index(max(likeness)):
        shown = show_tried("masks", "masks.free", text=texts[index], mask=False)["masks.free"]
        assert shown["answer"] == ("same" if likeness[index] == 1 else "changed")
        assert shown["result"][1]["after"] == unmasked[index].text


@pytest.mark.weights
@pytest.mark.parametrize(("text", "shorter"), [(SENTENCES[0], 1), (SENTENCES[1], 1), ("a", 0)])
def test_the_padding_mask_hides_whole_columns_and_makes_the_batch_harmless(text, shorter):
    batch = show("masks", text=text)["masks.padding"]["batch"]
    real, weights = min(batch["lengths"]), batch["weights"]
    assert batch["shorter"] == shorter and set(batch["labels"][shorter][real:]) == {"⟨pad⟩"}
    assert batch["mask"][:, real:].isneginf().all() and not batch["mask"][:, :real].any()
    assert_close(weights["masked"][:, :real], weights["alone"], atol=1e-4, rtol=0)
    assert batch["wasted"] == pytest.approx(weights["unmasked"][:, real:].sum(-1).mean())
    assert batch["drift"]["masked"] < 1e-4 and batch["drift"]["unmasked"] > 0.05


def test_the_two_masks_are_separate_things():
    batch = show("masks", text=SENTENCES[0], other=SENTENCES[0])["masks.padding"]["batch"]
    assert not batch["mask"].any() and batch["wasted"] == 0
    shown = show("masks", mask=False)
    assert shown["masks.padding"]["batch"]["mask"].isneginf().any() and not shown["masks.causal"]["mask"].any()


def test_an_unusable_second_sentence_gets_a_message():
    assert "129 tokens" in said(show("masks", other="the " * 129)["masks.padding"]["problem"])


def test_the_quiz_counts_what_the_figures_show():
    shown = show("masks")
    hidden, first, pads = (question["right"] for question in shown["masks.quiz"]["questions"])
    assert hidden == shown["masks.causal"]["mask"].isneginf().sum() == shown["masks.one_thing"]["hidden"]
    assert first == "100%" and (shown["masks.causal"]["tensors"]["weights"][:, 0, 0] == 1).all()
    assert pads == shown["masks.padding"]["batch"]["mask"][0].isneginf().sum()
