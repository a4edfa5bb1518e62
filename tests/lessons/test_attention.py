import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import scaled_dot_product_attention
from torch.testing import assert_close

from model.core.messages import InputError
from model.lessons.attention import paper_example, read_pair, strongest_link, untrained
from model.lessons.heads import is_mark
from model.pretrained.pronoun import ENGLISH
from model.training.corpus import Corpus, Pair
from model.training.run import Run
from model.training.settings import SHIPPED_START
from tests.headless import show, show_tried

SENTENCE = "the cat saw the dog and the dog saw the cat"
SENTENCES = ["My sister bought a red bicycle yesterday.", "我明天想去图书馆。", SENTENCE]
pairs = st.tuples(*[st.floats(-100, 100)] * 2)


@pytest.mark.parametrize("site", ["encoder.1.self", "decoder.1.self"])
@pytest.mark.parametrize(("mask", "scale"), [(True, True), (False, False)])
def test_the_six_steps_are_what_torch_computes(translator, site, mask, scale):
    shown = show("attention", text=SENTENCE, head=f"{site}.2", mask=mask, scale=scale)["attention.steps"]
    x, q, k, v, scores, scaled, weights, heads = map(
        shown["tensors"].get, ("input", "q", "k", "v", "scores", "scaled", "weights", "heads")
    )
    assert shown["site"] == site and len(shown["labels"]) == len(x)
    assert_close(scores[2, 1, 3], (q[2, 1] * k[2, 3]).sum(), atol=1e-3, rtol=1e-4)
    assert_close(scaled, scores / math.sqrt(q.size(-1)) if scale else scores)
    causal = mask and site.startswith("decoder")
    theirs = scaled_dot_product_attention(q, k, v, is_causal=causal, scale=None if scale else 1)
    for ours in heads, weights @ v:
        assert_close(ours, theirs, atol=1e-3, rtol=1e-3)
    linear = translator.model.get_submodule(f"{site}_attention").w_k
    dimension = 2 * k.size(-1) + 5
    assert_close(k[2, :, 5], linear(x)[:, dimension].detach(), atol=1e-4, rtol=1e-4)
    assert torch.equal(shown["projections"]["k"]["rows"][2, :, 5], linear.weight[dimension, :2])
    assert shown["projections"]["k"]["bias"][2, 5] == linear.bias[dimension]


@pytest.mark.parametrize("name", "qkv")
def test_the_three_blocks_multiply_out(translator, name):
    shown = show("attention", text=SENTENCE, head="decoder.0.self.1", make=name)
    steps, drawn = shown["attention.steps"], shown["attention.projection"]["levels"][1].float() - 127
    d_k, linear = drawn.size(1), translator.model.get_submodule(f"decoder.0.self_attention.w_{name}")
    matrix, bias = linear.weight[d_k : 2 * d_k].T, linear.bias[d_k : 2 * d_k]
    assert_close(drawn, 127 * matrix / matrix.abs().max(), atol=0.501, rtol=0)
    assert_close(steps["tensors"]["input"] @ matrix + bias, steps["tensors"][name][1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("positions", [True, False])
def test_where_it_looks_is_the_row_that_the_first_figure_would_show(positions):
    shown = show("attention", text=ENGLISH.sentences[0], head="encoder.1.self.0", positions=positions)
    found, steps = shown["attention.pronoun"], shown["attention.steps"]
    assert found["labels"] == steps["labels"] and found["labels"][found["pronoun"]] == "▁it"
    assert_close(found["weights"][1], steps["tensors"]["weights"][:, found["pronoun"]], atol=1e-5, rtol=0)
    assert found["opening"] == show("attention")["attention.pronoun"]["on_nouns"][..., 0].argmax()


def test_a_flip_moves_neither_the_opening_nor_the_training_figure():
    normal, flipped = show("attention"), show("attention", scale=False, positions=False)
    for name in "openings", "site", "query":
        assert normal["attention.steps"][name] == flipped["attention.steps"][name]
    assert_close(normal["attention.learned"]["stages"], flipped["attention.learned"]["stages"], atol=0, rtol=0)


def test_a_head_that_is_not_self_attention_falls_back():
    shown = show("attention", head="decoder.0.cross.1", d_k=7)
    assert shown.stale == ["d_k", "head"]
    assert shown["attention.steps"]["kind"] == "encoder"


def test_the_strongest_link_joins_two_words():
    weights = torch.tensor([[0.6, 0.4, 0, 0], [0.2, 0.2, 0, 0.6], [0.1, 0.8, 0.1, 0], [0.6, 0.2, 0.2, 0]])
    assert strongest_link(weights, ["▁a", "▁red", "▁bicycle", "."]) == (2, 1)


def test_the_paper_example_opens_on_the_textbook_numbers():
    paper = show("attention")["attention.paper"]
    assert (paper["d_k"], paper["scores"].tolist(), paper["scaled"].tolist()) == (64, [112, 96], [14, 12])
    assert paper["weights"].tolist() == pytest.approx([0.88, 0.12], abs=0.005)
    assert show("attention", scale=False)["attention.paper"]["scaled"].tolist() == [112, 96]


@given(pairs, pairs, pairs, pairs, pairs, st.sampled_from([4, 64, 256]))
def test_the_paper_example_agrees_with_paper(q, k1, k2, v1, v2, d_k):
    first, second = ((q[0] * k[0] + q[1] * k[1]) / math.sqrt(d_k) for k in (k1, k2))
    share = (1 + math.tanh((first - second) / 2)) / 2
    worked = paper_example([q, k1, k2, v1, v2], d_k, scale=True)
    assert (worked["powers"] / worked["total"]).tolist() == pytest.approx([share, 1 - share], abs=1e-9)
    between = [share * one + (1 - share) * other for one, other in zip(v1, v2, strict=True)]
    assert worked["output"].tolist() == pytest.approx(between, abs=1e-6)


@pytest.mark.parametrize("typed", ["-1.5, 2", "−1.5 2", "（－１．５，２）"])
def test_a_pair_can_be_typed_in_many_ways(typed):
    assert read_pair("q", typed) == (-1.5, 2)


@pytest.mark.parametrize("typed", ["", "1", "1, 2, 3", "a, b", "nan, 1", "1, inf", "101, 0"])
def test_what_is_not_a_pair_is_refused_with_the_limit(typed):
    with pytest.raises(InputError, match="k1 needs two numbers from −100 to 100"):
        read_pair("k1", typed)


@pytest.mark.weights
@pytest.mark.parametrize("text", SENTENCES)
def test_q_k_and_v_start_random_and_are_learned(text):
    lesson = show("attention", text=text)
    shown, (before, after) = lesson["attention.random"], lesson["attention.learned"]["stages"]
    assert shown["even"] < shown["before"] < 2 * shown["even"]
    assert shown["after"] > 1.5 * shown["before"]
    assert before["probability"] < 0.01 and after["probability"] > 0.1


def test_before_is_how_training_starts_and_after_is_the_shipped_model(translator):
    config = translator.model.config
    run = Run(Corpus([Pair("Hi.", "你好。")]), translator.tokenizer, SHIPPED_START, torch.device("cpu"))
    assert_close(untrained(config).state_dict(), run.model.state_dict(), atol=0, rtol=0)
    shown = show("attention")
    assert torch.equal(
        shown["attention.learned"]["stages"][1]["weights"], shown["attention.steps"]["tensors"]["weights"]
    )


def run_experiment(key, text):
    """The outcome, and the weights of the head that the experiment puts on screen."""
    setup = {name: value for name, value in show("attention", text=text)[key]["setup"].items() if value is not None}
    shown = show_tried("attention", key, text=text)
    weights = shown["attention.steps"]["tensors"]["weights"][int(setup["head"].rsplit(".", 1)[1])]
    return shown[key]["answer"], shown[key]["result"][1], weights[setup["query"], setup["key"]]


@pytest.mark.weights
def test_attention_is_not_mutual():
    results = [run_experiment("attention.mutual", text) for text in SENTENCES]
    for _, values, on_screen in results:
        assert values["back"] == pytest.approx(on_screen)
        assert values["score"] != values["score_back"]
    assert {answer for answer, _, _ in results} - {"same"}


@pytest.mark.weights
@pytest.mark.parametrize("text", SENTENCES)
def test_the_experiment_asks_about_two_words_with_room_for_the_weight_to_move(text):
    asked = show("attention", text=text)["attention.mutual"]["values"]
    assert not is_mark([asked["query"], asked["key"]]).any() and asked["weight"] < 0.98


def test_the_quiz_is_about_the_sentence():
    shown = show("attention", text=SENTENCE)
    count, scaled, output = shown["attention.quiz"]["questions"]
    tensors = shown["attention.steps"]["tensors"]
    assert count["right"] == tensors["scores"][0].numel() and output["right"] == len(tensors["heads"][0, 0])
    expected = scaled["values"]["score"] / math.sqrt(tensors["q"].size(-1))
    assert float(scaled["right"].replace("−", "-")) == pytest.approx(expected, abs=0.005)
