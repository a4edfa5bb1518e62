import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from model.core.tap import Switches
from model.core.transformer import positional_encoding
from model.lessons import positions
from model.lessons.change import ROUNDING, typical_probability
from model.lessons.reorder import encode_both, ready_orders, reordered, token_order, words
from pages.data.course import EXAMPLES
from tests.headless import INPUTS, show, show_tried

CHASE = "The dog chased the cat."
TEXTS = [row["text"] for row in INPUTS if row.get("text", "").strip()] + [CHASE, "It's 2024, isn't it?", "?!"]
shapes = given(st.sampled_from([8, 64, 512]), st.sampled_from([10, 1000, 100_000]))


def in_order(translator, text, name):
    sentence = translator.read(text)
    units = words(translator.tokenizer, sentence.ids)
    return reordered(translator.tokenizer, sentence, token_order(units, ready_orders(units)[name]))


def test_the_table_and_its_wavelengths_follow_the_formula():
    waves = show("positions", length=20, d_model=16, base=100)["positions.waves"]
    assert waves["values"].shape == (20, 16)
    assert waves["values"][7, 4:6].tolist() == pytest.approx([f(7 / 100**0.25) for f in (math.sin, math.cos)], abs=1e-5)
    assert waves["wavelengths"].tolist() == pytest.approx([math.tau * 100 ** (at // 2 / 8) for at in range(16)], 1e-4)


def test_two_halves_are_the_same_columns_in_another_order():
    paper, halves = (show("positions", length=20, d_model=16, layout=layout) for layout in positions.LAYOUTS)
    waves, angles = halves["positions.waves"], torch.arange(20)[:, None] / 10_000 ** (torch.arange(8) / 8)
    torch.testing.assert_close(waves["values"], torch.cat([angles.sin(), angles.cos()], dim=1))
    assert torch.equal(waves["values"][:, waves["columns"]], paper["positions.waves"]["values"])
    torch.testing.assert_close(halves["positions.similarity"], paper["positions.similarity"])


@pytest.mark.weights
def test_a_trained_model_needs_the_layout_that_it_learned_with(translator):
    def in_halves(name, tensor):
        return positions.table(*tensor.shape, layout="halves") if name.endswith(".positions") else tensor

    sentence = translator.read(CHASE)
    ids = translator.translate(sentence).ids
    usual, other = (typical_probability(translator.trace(sentence, ids, edit=edit), ids) for edit in (None, in_halves))
    assert other < usual / 2


@pytest.mark.weights
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (EXAMPLES["en"][0], "My bicycle bought a red sister yesterday."),
        (EXAMPLES["zh"][0], "我妹妹昨天买了一辆自行车的红色。"),
        (CHASE, "The cat chased the dog."),
        ("老师在等学生。", "学生在等老师。"),
        ("她给了弟弟三个苹果。", "弟弟给了她三个苹果。"),
        ("Why do cats like sleeping in boxes?", "Why do boxes like sleeping in cats?"),
    ],
)
def test_it_opens_on_a_different_sentence_with_a_different_translation(text, expected):
    shown = show("positions", text=text)["positions.reorder"]
    assert shown["texts"] == [text, expected] and len(set(shown["translations"])) == 2


@pytest.mark.parametrize("on", [True, False])
def test_the_input_is_the_sum_shown_and_the_worked_angles_give_its_encoding(on):
    shown = show("positions", text=CHASE, positions=on)
    added, angles = shown["positions.sum"], shown["positions.formula"]["angles"]
    assert added["on"] == on
    assert torch.equal(added["input"], added["embedding"] + on * added["positions"])
    torch.testing.assert_close(angles.sin(), added["positions"][:, 0::2])
    torch.testing.assert_close(angles.cos(), added["positions"][:, 1::2])


@shapes
def test_similarity_depends_on_distance_alone(d_model, base):
    distance = (torch.arange(40)[:, None] - torch.arange(40))[..., None]
    by_hand = (distance / base ** (torch.arange(0, d_model, 2) / d_model)).cos().mean(dim=-1)
    torch.testing.assert_close(positions.similarity(40, d_model, base), by_hand)


@shapes
def test_an_offset_is_one_rotation_at_every_position(d_model, base):
    for dial in positions.dials(d_model, base):
        assert torch.equal(dial.hands[:9], positional_encoding(9, d_model, base)[:, dial.dimension :][:, :2])
        for offset in range(1, positions.LARGEST_OFFSET + 1):
            degrees = math.degrees(offset / base ** (dial.dimension / d_model)) % 360
            assert dial.turns[:, offset].tolist() == pytest.approx([degrees] * len(positions.STARTS), abs=0.01)
            sine, cosine = dial.hands[offset]
            rotation = torch.tensor([[cosine, sine], [-sine, cosine]])
            torch.testing.assert_close(dial.hands[:-offset] @ rotation.T, dial.hands[offset:])


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        (CHASE, "swap", "The cat chased the dog."),
        (CHASE, "reverse", "cat the chased dog The."),
        ("It's 2024, Zoë!", "reverse", "Zoë 2024, It's!"),
        ("猫，狗。", "swap", "狗，猫。"),
        ("a", "shuffle", "a"),
    ],
)
def test_words_move_whole_with_their_capitals_and_punctuation_stays(translator, text, order, expected):
    assert in_order(translator, text, order).text == expected


@settings(max_examples=60)
@given(st.sampled_from(TEXTS) | st.text("ab Z'1,我们饕é👍", min_size=1, max_size=20).filter(str.strip))
def test_every_order_holds_exactly_the_same_tokens(translator, text):
    sentence = translator.read(text)
    for name in "swap", "reverse", "shuffle":
        other = in_order(translator, text, name)
        assert sorted(zip(other.ids, other.labels, strict=True)) == sorted(
            zip(sentence.ids, sentence.labels, strict=True)
        )
        assert other.ids[-1] == translator.tokenizer.end
        assert sorted(other.text.replace(" ", "")) == sorted(sentence.text.replace(" ", ""))


@settings(max_examples=15)
@given(st.sampled_from(TEXTS), st.randoms(use_true_random=True))
def test_without_positions_attention_does_not_know_the_order(translator, text, random):
    sentence = translator.read(text)
    units = words(translator.tokenizer, sentence.ids)
    sources = token_order(units, random.sample(range(len(units)), len(units)))
    outputs = encode_both(translator, sentence, sources, Switches(positions=False))
    torch.testing.assert_close(outputs.after, outputs.before[list(sources)], atol=1e-3, rtol=1e-3)
    assert outputs.largest < ROUNDING


@pytest.mark.weights
@pytest.mark.parametrize("text", [CHASE, "老师在等学生。"])
def test_only_positions_let_the_translation_tell_two_orders_apart(text):
    on = show("positions", text=text)
    off = show_tried("positions", "positions.try", text=text, positions=False)
    assert len(set(on["positions.reorder"]["translations"])) == 2
    assert len(set(off["positions.reorder"]["translations"])) == 1
    verdicts = [shown["positions.reorder"]["verdict"][0].rpartition(".")[2] for shown in (on, off)]
    assert verdicts == ["different", "same"]
    assert off["positions.try"]["answer"] == "nothing"
    assert on["positions.order"]["off"] < ROUNDING < 0.05 < on["positions.order"]["on"]


@pytest.mark.parametrize("order", ["0.0.1.2.3.4", "1.0", "sideways", ""])
def test_an_order_that_is_no_permutation_falls_back(order):
    shown = show("positions", text=CHASE, order=order)
    assert shown["positions.reorder"]["order"] == show("positions", text=CHASE)["positions.reorder"]["order"]
    assert shown.stale == ["order"]


def test_one_word_is_reported_as_unmoved_and_the_quiz_holds_for_it(translator):
    shown = show("positions", text="a")
    assert shown["positions.reorder"]["verdict"][0] == "positions.reorder.unmoved"
    table = positional_encoding(22, translator.model.config.d_model)
    first, _, alike = (question["right"] for question in shown["positions.quiz"]["questions"])
    assert first == f"{table[0, 0]:.0f}, {table[0, 1]:.0f}"
    assert alike == f"{torch.cosine_similarity(table[20], table[21], dim=0):.2f}"


def test_an_odd_width_ends_on_a_sine():
    table = positional_encoding(3, 7)
    assert table.shape == (3, 7)
    torch.testing.assert_close(table[:, 6], (torch.arange(3) / 10_000 ** (6 / 7)).sin())
