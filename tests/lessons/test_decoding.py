import math
from collections import Counter
from itertools import product
from zlib import crc32

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from model.core.decoding import Stepper, greedy
from model.core.sampling import GREEDY, Strategy, chances, darts, draw
from model.core.tap import ALL_ON, Switches, Tap
from model.core.transformer import Config, Transformer
from model.core.translator import output_limit
from model.lessons.beam import beam_search, tree
from model.lessons.candidates import without_padding
from model.lessons.writing import describe, replay, samples, score, write
from tests.headless import said, sentence_of, show, show_tried

SENTENCE = "She gave her little brother three apples."
END, START = 1, 2
SHARES = torch.tensor([0.15, 0.5, 0.05, 0.3])
some_switches = pytest.mark.parametrize("switches", [ALL_ON, Switches(mask=False), Switches(positions=False)])
any_logits = st.lists(st.floats(-1e4, 1e4, width=32), min_size=2, max_size=30).map(torch.tensor)
any_strategy = st.builds(Strategy, st.floats(0, 3), st.none() | st.integers(1, 50), st.floats(0.05, 1))


def tiny(seed):
    model = Transformer(Config(5, d_model=8, heads=2, encoder_layers=1, decoder_layers=2, d_ff=8), seed)
    return model.eval(), torch.tensor([[3, 4, END]])


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        (GREEDY, [0, 1, 0, 0]),
        (Strategy(), [0.15, 0.5, 0.05, 0.3]),
        (Strategy(temperature=0.5), [0.0225 / 0.365, 0.25 / 0.365, 0.0025 / 0.365, 0.09 / 0.365]),
        (Strategy(temperature=5e-324), [0, 1, 0, 0]),
        (Strategy(top_k=2), [0, 0.625, 0, 0.375]),
        (Strategy(top_p=0.79), [0, 0.625, 0, 0.375]),
        (Strategy(top_p=0.81), [0.15 / 0.95, 0.5 / 0.95, 0, 0.3 / 0.95]),
        (Strategy(top_p=0.05), [0, 1, 0, 0]),
    ],
)
def test_chances_by_hand(strategy, expected):
    assert chances(SHARES.log(), strategy).tolist() == pytest.approx(expected, abs=1e-6)


@given(any_logits, any_strategy, st.floats(0, 1, exclude_max=True))
def test_chances_add_up_and_a_dart_never_lands_on_a_token_without_one(logits, strategy, dart):
    chance = chances(logits, strategy).double()
    assert chance.sum() == pytest.approx(1) and chance[logits.argmax()] > 0
    assert chance[draw(chance, dart)] > 0


def test_tokens_are_drawn_as_often_as_their_chances_say():
    chance = chances(SHARES.log(), Strategy(temperature=2, top_k=3))
    drawn = Counter(draw(chance, dart) for dart in darts(0, 4000))
    assert [drawn[token] / 4000 for token in range(4)] == pytest.approx(chance.tolist(), abs=0.025)


@some_switches
def test_greedy_top_k_1_a_cold_temperature_and_beam_1_all_write_the_bars_translation(translator, switches):
    sentence = translator.read(SENTENCE)
    expected = translator.translate(sentence, switches)
    for strategy in GREEDY, Strategy(top_k=1, seed=7), Strategy(temperature=1e-9):
        assert write(translator, sentence, switches, strategy).ids == expected.ids
    assert [draft.text for draft in tree(translator, sentence, switches, 1, expected.ids).results] == [expected.text]
    shown = show("decoding", text=SENTENCE, mask=switches.mask, positions=switches.positions)
    assert shown["decoding.steps"]["writing"]["translation"]["ids"] == list(expected.ids)


@settings(max_examples=5)
@given(st.integers(0, 1000), st.booleans())
@torch.inference_mode()
def test_on_a_tiny_model_a_wide_beam_is_exhaustive_search_and_beam_1_is_greedy(seed, mask):
    (model, source), switches, limit = tiny(seed), Switches(mask=mask), 3

    def by_hand(ids):
        prefixes = (torch.tensor([[START, *ids[:step]]]) for step in range(len(ids)))
        steps = (without_padding(model(source, prefix, Tap(switches))[0, -1]).log_softmax(-1) for prefix in prefixes)
        return sum(float(step[token]) for step, token in zip(steps, ids, strict=True))

    ended = [(*words, END) for length in range(limit) for words in product([2, 3, 4], repeat=length)]
    everything = {ids: by_hand(ids) for ids in [*ended, *product([2, 3, 4], repeat=limit)]}
    found = beam_search(Stepper(model, source, switches), START, END, limit, width=100).results
    assert {node.ids: node.score for node in found} == pytest.approx(everything, abs=1e-4)
    assert found[0].ids == max(ended, key=everything.get)
    (only,) = beam_search(Stepper(model, source, switches), START, END, limit, width=1).results
    assert list(only.ids) == greedy(model, source, torch.tensor([[START]]), END, limit, switches)[0].ids


def test_each_draft_is_its_path_through_the_tree_with_the_probability_that_scoring_gives(translator):
    sentence = translator.read(SENTENCE)
    stepper = Stepper(translator.model, torch.tensor([sentence.ids]))
    found = beam_search(stepper, translator.tokenizer.start("zh"), translator.tokenizer.end, output_limit(sentence), 4)
    assert len({node.ids for node in found.results}) == 4
    for before, level in zip(found.levels, found.levels[1:], strict=False):
        assert all(before[node.parent].kept and before[node.parent].ids == node.ids[:-1] for node in level)
    for node in found.results:
        scored = describe(translator, replay(translator, sentence, node.ids))
        assert node.score == pytest.approx(scored.log_probability, abs=1e-3)


@pytest.mark.parametrize("method", ["temperature", "top_k", "top_p"])
def test_the_chances_shown_are_the_ones_drawn_from(method, translator):
    writing = show("decoding", text=SENTENCE, method=method, temperature=1.2, seed=3)["decoding.steps"]["writing"]
    places, ends = writing["candidates"]["written"], writing["chances"][:, :-1].cumsum(dim=1)
    assert places.tolist() == [int((row <= dart).sum()) for row, dart in zip(ends, writing["darts"], strict=True)]
    logits = translator.trace(translator.read(SENTENCE), writing["translation"]["ids"])["logits"][0]
    probabilities = without_padding(logits).softmax(-1).gather(1, writing["candidates"]["ids"].long())
    assert torch.allclose(writing["candidates"]["probabilities"], probabilities, atol=1e-4)


def test_a_seed_repeats_and_leaves_the_global_generator_alone(translator):
    sentence, state = translator.read(SENTENCE), torch.get_rng_state()
    first = samples(translator, sentence, 2.0, 3)
    assert torch.equal(state, torch.get_rng_state())
    assert first == samples(translator, sentence, 2.0, 3) and len(set(first)) == 3


@some_switches
def test_no_step_sees_a_later_token(translator, switches):
    sentence = translator.read(SENTENCE)
    written = write(translator, sentence, switches)
    replayed = replay(translator, sentence, written.ids, switches)
    assert torch.allclose(written.logits, replayed.logits, atol=1e-3)
    assert torch.allclose(written.cross, replayed.cross, atol=1e-4)


def test_writing_stops_at_the_limit_and_says_so(translator):
    limit, token = output_limit(translator.read("a")), translator.read("a").ids[0]
    picks = "-".join(f"{step}.{token}" for step in range(limit + 5))
    translation = show("decoding", text="a", picks=picks)["decoding.steps"]["writing"]["translation"]
    assert translation["ids"] == [token] * limit and not translation["finished"]


@pytest.mark.parametrize("picks", ["0.0", "0.99999999", "x", "1.2.3", "-1.5", "999.5"])
def test_mangled_picks_fall_back(picks):
    shown = show("decoding", picks=picks)
    assert shown["decoding.steps"]["picks"] == [] and shown.stale == ["picks"]


def test_picks_made_under_another_vocabulary_are_dropped_with_a_notice():
    shown = show("decoding", text=SENTENCE, picks="1.345", picked_in=f"{crc32(SENTENCE.encode()):x}")
    assert shown["decoding.steps"]["picks"] == [] and shown.stale == ["picks"]


def test_picking_the_second_choice_keeps_what_came_before_and_holds_for_one_sentence(translator):
    setup = {name: value for name, value in show("decoding", text=SENTENCE)["decoding.pick"]["setup"].items() if value}
    shown, usual = show_tried("decoding", "decoding.pick", text=SENTENCE), translator.translate(SENTENCE).ids
    ((step, token),), after = shown["decoding.steps"]["picks"], shown["decoding.steps"]["writing"]["translation"]
    assert after["ids"][: step + 1] == [*usual[:step], token] and token != usual[step]
    assert shown["decoding.pick"]["result"][1]["told"][1]["after"] == after["text"]
    assert (shown["decoding.pick"]["answer"] == "same") == (after["ids"][step + 1 :] == list(usual[step + 1 :]))
    assert show("decoding", text="I like tea.", **setup)["decoding.steps"]["picks"] == []


@pytest.mark.weights
def test_heat_feeds_the_tail_which_top_k_cuts_off(translator):
    shown = show_tried("decoding", "decoding.heat", text=SENTENCE, method="temperature", temperature=1.5, seed=1)
    values = shown["decoding.heat"]["result"][1]
    assert values["first"] == shown["decoding.steps"]["writing"]["translation"]["text"] and values["different"] > 1
    logits = write(translator, translator.read(SENTENCE)).logits
    strategies = Strategy(1.5, top_k=10), Strategy(1.0), Strategy(1.5)
    cut, plain, hot = (1 - chances(logits, one).topk(10).values.sum(-1) for one in strategies)
    assert cut.abs().max() < 1e-9 and (plain < hot).all()


@pytest.mark.weights
def test_the_first_step_already_depends_on_the_last_word(translator):
    one, other = (write(translator, translator.read(f"I want to buy a {thing}")) for thing in ("car", "book"))
    assert not torch.allclose(one.logits[0], other.logits[0], atol=0.01)
    rest = show("decoding", text="I want to buy a car")["decoding.one_word"]["rest"]
    assert rest == pytest.approx(float(one.cross[:, :, 0, 1:].sum(-1).mean()), abs=1e-4)


def test_a_typed_target_gets_the_product_of_its_tokens_probabilities(translator):
    sentence, target = translator.read(SENTENCE), "她给了弟弟三个苹果。"
    ids = torch.tensor(translator.read_target(sentence, target))
    loss = torch.nn.functional.cross_entropy(
        translator.trace(sentence, ids.tolist())["logits"][0], ids, reduction="sum"
    )
    yours = show("decoding", text=SENTENCE, target=target)["decoding.score"]["yours"]
    assert yours["score"] == pytest.approx(-float(loss), abs=1e-2)
    assert math.exp(yours["score"]) == pytest.approx(float(yours["each"].double().prod()), rel=1e-3)


@pytest.mark.weights
def test_one_text_in_two_cuts_has_two_probabilities(translator):
    sentence, tokenizer = translator.read(SENTENCE), translator.tokenizer
    whole = translator.read_target(sentence, "弟弟")
    apart = (*tokenizer.encode("弟") * 2, tokenizer.end)
    one, other = (score(translator, sentence, ids, ALL_ON) for ids in (whole, apart))
    assert one.text == other.text and one.labels != other.labels and one.score != other.score


def test_a_target_that_is_too_long_is_refused_with_its_count():
    shown = show("decoding", text="我喜欢茶。", target="the " * 129)["decoding.score"]
    assert shown["yours"] is None and "129" in said(shown["refusal"])


def test_beam_search_waits_to_be_asked_for_switches_and_long_sentences(translator):
    normal = show("decoding", text=SENTENCE)["decoding.beam"]
    assert show("decoding", text=SENTENCE, positions=False)["decoding.beam"] == normal
    assert show("decoding", text=SENTENCE, positions=False, search=True)["decoding.beam"]["tree"] != normal["tree"]
    assert show("decoding", text=sentence_of(translator, 41))["decoding.beam"]["tree"] is None


@pytest.mark.weights
@pytest.mark.parametrize("order", ["swap", "reverse", "shuffle"])
def test_the_same_words_in_another_order_are_less_likely(order):
    shown = show("decoding", text=SENTENCE, order=order)["decoding.score"]
    own, reordered = shown["own"], shown["reordered"]
    assert own["labels"] != reordered["labels"] and sorted(own["labels"]) == sorted(reordered["labels"])
    assert reordered["score"] < own["score"]
    torch.testing.assert_close(reordered["so_far"], reordered["each"].log().cumsum(0))


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_it_opens_on_a_step_that_looks_at_a_word(lang):
    steps = show("decoding", lang=lang)["decoding.steps"]
    _, layer, _, number = steps["aligned"].split(".")
    looked_at = steps["writing"]["cross"][int(layer), int(number), steps["opening"]].argmax()
    assert steps["source"][looked_at].strip("▁").isalpha()
