import pytest
import torch

from model.core.tap import Head, Switches
from model.core.transformer import Config
from model.lessons.heads import attention_parameters, clearest_links, entropy, habits, probability
from model.lessons.resting import most_resting, rest
from pages.data.course import EXAMPLES
from tests.headless import sentence_of, show, show_tried

SENTENCE = "the cat saw the dog and the dog saw the cat"


def test_each_habit_is_recognised_in_a_made_up_head():
    eye, marks = torch.eye(6), torch.arange(6) == 5
    heads = torch.stack(
        [eye.roll(-1, 1), eye, eye.roll(1, 1), marks.float().expand(6, 6), torch.full((6, 6), 1 / 6), eye.roll(3, 1)]
    )
    found = habits(heads, marks, same_sentence=True)
    assert [habit.name for habit in found] == ["previous", "itself", "next", "marks", "spread", "varied"]
    assert [habit.share for habit in found] == pytest.approx([1] * 6)


def test_staring_at_one_word_is_not_an_alignment():
    staring = torch.eye(6)[0].expand(6, 6)
    found = habits(torch.stack([torch.eye(6), staring]), torch.zeros(6, dtype=torch.bool), same_sentence=False)
    assert [habit.name for habit in found] == ["aligned", "varied"]


def test_an_even_spread_over_a_short_sentence_is_no_resting_on_marks():
    marks = torch.tensor([False, False, True, True])
    heads = torch.stack([torch.full((4, 4), 0.25), torch.tensor([0.1, 0.1, 0.4, 0.4]).expand(4, 4)])
    assert [habit.name for habit in habits(heads, marks, same_sentence=True)] == ["spread", "marks"]


def test_a_head_that_links_words_is_preferred_to_a_sharper_one_on_marks_or_on_itself():
    on_end, itself = torch.eye(4)[3].expand(4, 4), torch.eye(4)
    heads = torch.stack([on_end, itself, 0.7 * on_end + 0.3 * itself.roll(-1, 1)])
    assert clearest_links({"site.weights": heads[None]}, ["site"], ["▁a", "▁red", "▁car", "⟨end⟩"]) == Head("site", 2)


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_self_attention_opens_on_one_word_reading_another(lang):
    steps = show("attention", lang=lang)["attention.steps"]
    row = steps["tensors"]["weights"][int(steps["openings"]["encoder"].rpartition(".")[2]), steps["query"]]
    assert row.max() > 0.4 and int(row.argmax()) not in (steps["query"], len(row) - 1, len(row) - 2)


def test_resting_by_hand():
    weights = torch.tensor([[[1, 0, 0], [0.2, 0.8, 0], [0.2, 0.3, 0.5]], [[1, 0, 0], [0.9, 0.1, 0], [0.7, 0.1, 0.2]]])
    values = torch.tensor([[0.0, 1], [3, 4], [0, 3]]).expand(2, 3, 2)
    trace = {"site.weights": weights[None], "site.masked": weights.log()[None], "site.v": values[None]}
    assert most_resting(trace, ["site"], 0) == Head("site", 1)
    found = rest(trace, Head("site", 1), 0)
    assert (found.share, found.even, found.length, found.other_length) == pytest.approx((0.8, 5 / 12, 1, 4))
    assert (found.kind, rest(trace, Head("site", 0), 0).kind) == ("quiet", "none")


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_opens_on_a_head_that_rests_on_the_end_and_takes_little_from_it(lang):
    place = show("heads", text=EXAMPLES[lang][0])["heads.resting"]["places"][0]
    assert place["says"] == ["heads.resting.says.quiet", {"token": "⟨end⟩"}] and place["rest"]["share"] > 0.3


@pytest.mark.weights
def test_the_probability_stays_readable_on_the_longest_sentence(translator):
    assert show("heads", text=sentence_of(translator, 128))["heads.grid"]["normal_probability"] > 0.01


def test_entropy_is_in_bits():
    assert entropy(torch.tensor([[1, 0, 0, 0], [0.25] * 4, [0.5, 0.5, 0, 0]])).tolist() == pytest.approx([0, 2, 1])


@pytest.mark.parametrize("heads", [1, 4, 16])
def test_more_heads_add_no_parameters(heads):
    theirs = sum(parameter.numel() for parameter in torch.nn.MultiheadAttention(256, heads).parameters())
    assert attention_parameters(Config(10), heads) == theirs == 4 * (256 * 256 + 256)


def test_every_repeated_token_keeps_its_row_and_column(translator):
    sentence = translator.read(SENTENCE)
    trace = translator.trace(sentence, translator.translate(sentence).ids)
    encoder = show("heads", text=SENTENCE)["heads.grid"]["groups"][0]
    assert encoder["rows"] == encoder["columns"] == list(sentence.labels)
    assert torch.equal(encoder["layers"][1]["weights"], trace["encoder.1.self.weights"][0])


def test_switching_a_head_off_zeroes_its_output_and_moves_the_probability(translator):
    shown = show("heads", text=SENTENCE, off="encoder.0.self.2")
    sentence, switches = translator.read(SENTENCE), Switches(heads_off=frozenset({Head("encoder.0.self", 2)}))
    target = translator.translate(sentence).ids
    whole = probability(translator.trace(sentence, target, switches), target)
    assert shown["heads.grid"]["probability"] == pytest.approx(whole ** (1 / len(target)), rel=1e-4)
    assert shown["heads.grid"]["probability"] != shown["heads.grid"]["normal_probability"]
    assert [bool(head.any()) for head in shown["heads.join"]["heads"][:3]] == [True, True, False]


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_opens_on_a_clear_alignment_which_a_flip_does_not_move(lang):
    grid = show("heads", lang=lang)["heads.grid"]
    site, number = grid["opening"].rsplit(".", 1)
    habit = next(layer for layer in grid["groups"][2]["layers"] if layer["site"] == site)["habits"][int(number)]
    assert habit["name"] == "aligned" and habit["share"] > 0.55
    assert show("heads", lang=lang, positions=False)["heads.grid"]["opening"] == grid["opening"]


@pytest.mark.weights
@pytest.mark.parametrize(
    ("lesson", "name", "value"),
    [
        ("attention", "head", "encoder.7.self.1"),
        ("scaling", "head", "encoder.6.self.0"),
        ("heads", "off", "encoder.7.self.3"),
        ("heads", "site", "encoder.6.self"),
        ("block", "layer", 6),
    ],
)
def test_a_link_to_a_layer_that_the_model_lacks_opens_with_a_notice(lesson, name, value):
    assert show(lesson, **{name: value}).stale == [name]


@pytest.mark.weights
def test_the_largest_weights_do_not_mark_the_most_needed_head():
    texts = [
        "My sister bought a red bicycle yesterday.",
        "我明天想去图书馆。",
        "She gave her little brother three apples.",
    ]
    assert {show_tried("heads", "heads.try", text=text)["heads.try"]["answer"] for text in texts} - {"most"}
