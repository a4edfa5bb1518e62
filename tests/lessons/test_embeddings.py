import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from model.core.tap import ALL_ON
from model.core.transformer import Config, Transformer
from model.core.translator import Translator
from model.lessons import word2vec
from model.lessons.context import mixers, repeated, window_average
from model.lessons.embeddings import KINDS, NEIGHBOURS, flatten, look_up, neighbourhoods, vocabulary
from pages.data.embeddings import CORPORA
from tests.headless import said, show, show_tried


def cosines(**params):
    return {
        name: mixed["cosine"] for name, mixed in show("embeddings", **params)["embeddings.context"]["mixed"].items()
    }


def test_one_hot_times_the_matrix_is_the_row_even_at_its_edges(translator):
    embedding = translator.model.embedding
    ids = [0, 1, 700, 700, embedding.num_embeddings - 1]
    found = look_up(translator, ids)
    assert torch.equal(found.product, embedding(torch.tensor(ids)))
    assert torch.equal((found.one_hot[..., None] * found.rows).sum(dim=1), found.product)
    assert found.nearby[found.one_hot == 1].tolist() == ids


def test_the_worked_sum_is_what_the_encoder_is_given():
    shown = show("embeddings")["embeddings.formula"]
    by_hand = (shown["one_hot"][..., None] * shown["rows"]).sum(dim=1) * shown["d_model"] ** 0.5
    torch.testing.assert_close(shown["scaled"], by_hand)


@settings(max_examples=15)
@given(st.data())
def test_neighbours_are_the_nearest_of_each_kind(translator, data):
    matrix, kinds = translator.model.embedding.weight.detach(), vocabulary(translator).kinds
    centre = data.draw(st.integers(0, len(matrix) - 1))
    found, theirs = neighbourhoods(translator, [centre]), torch.cosine_similarity(matrix[centre], matrix, dim=-1)
    others = torch.arange(len(matrix)) != centre
    best = [theirs[others & (kinds == number)].topk(NEIGHBOURS[kind]).values for number, kind in enumerate(KINDS)]
    assert found.ids[0, 0] == centre
    torch.testing.assert_close(found.cosines[0], theirs[found.ids[0]])
    torch.testing.assert_close(found.cosines[0, 1:], torch.cat(best).sort(descending=True).values)


def test_the_map_is_the_first_two_principal_components():
    vectors = torch.randn(19, 7, generator=torch.Generator().manual_seed(0)) + 3
    points, kept = flatten(vectors)
    variances = np.linalg.eigvalsh(np.cov(vectors.numpy().T))[::-1]
    assert points.var(dim=0).tolist() == pytest.approx(variances[:2], rel=1e-4)
    assert float(kept) == pytest.approx(variances[:2].sum() / variances.sum(), rel=1e-4)


@pytest.mark.weights
@pytest.mark.parametrize(("lang", "token", "counterpart"), [("en", "▁sister", "妹妹"), ("zh", "妹妹", "▁sister")])
def test_it_opens_on_a_word_whose_translation_is_among_its_neighbours(lang, token, counterpart):
    shown = show("embeddings", lang=lang)["embeddings.neighbours"]
    centre, *near = (shown["vocabulary"]["labels"][id_] for id_ in shown["found"][0]["ids"][shown["opening"]])
    assert centre == token and counterpart in near


def test_skip_gram_pairs_a_word_with_two_on_each_side_within_its_sentence():
    found = word2vec.pairs(["abcde", "fg"])
    assert ["".join(near for centre, near in found if centre == word) for word in "acef"] == ["bc", "abde", "cd", "g"]


def test_word2vec_trains_as_pytorchs_own_layers_and_optimiser_do():
    text = CORPORA["en"]["text"]
    trained, examples = word2vec.train(text), word2vec.pairs([line.split() for line in text.splitlines()])
    centres, near = (torch.tensor([trained.words.index(word) for word in side]) for side in zip(*examples, strict=True))
    start = 0.3 * torch.randn(2, len(trained.words), 2, generator=torch.Generator().manual_seed(0))
    network = nn.Sequential(nn.Embedding(len(trained.words), 2), nn.Linear(2, len(trained.words), bias=False))
    network.load_state_dict({"0.weight": start[0], "1.weight": start[1]})
    optimiser = torch.optim.SGD(network.parameters(), word2vec.RATE)
    for _ in range(word2vec.CHECKPOINTS[8]):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(centres), near).backward()
        optimiser.step()
    torch.testing.assert_close(trained.vectors[8], network[0].weight, atol=1e-4, rtol=0)
    torch.testing.assert_close(trained.guesses[8], network(torch.arange(len(trained.words))).softmax(dim=-1))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("seed", range(3))
def test_words_with_the_same_neighbours_move_together_from_any_start(lang, seed):
    trained, groups = word2vec.train(CORPORA[lang]["text"], seed), CORPORA[lang]["groups"].values()
    rows = [trained.words.index(word) for group in groups for word in group]
    together = word2vec.beside_their_own(trained.vectors[:, rows], torch.arange(16) // 4)
    assert together[0] <= 8 and together[-1] == 16


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_counts_under_both_maps_are_those_of_their_points(lang):
    shown = show("embeddings", lang=lang)["embeddings.word2vec"]
    toy, own, groups = shown["toy"], shown["translator"], shown["groups"].tolist()
    for points, together in [*zip(toy["points"], toy["together"], strict=True), (own["points"], own["together"])]:
        places = dict(enumerate(points.tolist()))
        nearest = [min(places.keys() - {at}, key=lambda to: math.dist(places[at], places[to])) for at in places]
        assert together == sum(groups[at] == groups[to] for at, to in enumerate(nearest))
    for word, guesses in zip(shown["words"], shown["guesses"]["words"][-1], strict=True):
        assert (word, shown["vocabulary"][guesses[0]]) in word2vec.pairs(shown["sentences"])


@pytest.mark.weights
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_translator_groups_the_same_words(lang):
    shown = show("embeddings", lang=lang)["embeddings.word2vec"]
    assert len(shown["words"]) == 16 and shown["translator"]["together"] > 8


@pytest.mark.weights
@pytest.mark.parametrize(
    ("word", "alike"), [("winter", "▁summer"), ("father", "父亲"), ("bicycle", "自行车"), ("昨天", "今天")]
)
def test_tokens_that_are_used_alike_are_neighbours_and_some_across_languages(translator, word, alike):
    found = neighbourhoods(translator, translator.tokenizer.encode(word))
    assert alike in [vocabulary(translator).labels[id_] for id_ in found.ids[0]]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_experiment_names_the_nearest_token_which_the_figure_has_not_shown(translator, lang):
    shown, known = show_tried("embeddings", "embeddings.try", lang=lang), vocabulary(translator)
    asked, matrix = shown["embeddings.try"]["setup"]["token"], translator.model.embedding.weight
    row = matrix[shown["embeddings.lookup"]["ids"][asked]]
    nearest = int(torch.cosine_similarity(row, matrix, dim=-1).topk(2).indices[1])
    assert shown["embeddings.try"]["result"][1]["nearest"] == known.labels[nearest]
    assert shown["embeddings.try"]["answer"] == KINDS[known.kinds[nearest]]
    assert asked != shown["embeddings.lookup"]["opening"]


def test_a_link_names_a_neighbour_by_its_label_and_an_id_gets_a_notice(translator):
    shown = show("embeddings", near="▁father")
    assert shown["embeddings.neighbours"]["found"][1]["ids"][0, 0] == translator.tokenizer.encode("father")[0]
    assert not shown.stale
    assert show("embeddings", near=4321).stale == ["near"]


def test_a_word_that_is_too_long_is_refused_and_the_figure_stays():
    shown = show("embeddings", word="the " * 200, near=-1)["embeddings.neighbours"]
    assert "200 tokens" in said(shown["problem"]) and shown["word"] is None


@pytest.mark.weights
@pytest.mark.parametrize("example", ["saw", "flower"])
def test_only_mixers_that_see_more_than_the_token_tell_its_two_uses_apart(example):
    found = cosines(example=example)
    assert [found["embedding"], found["per_token"]] == pytest.approx([1, 1])
    assert max(found[name] for name in ("window1", "input", "attention", "encoder")) < 0.999


def test_without_positions_attention_cannot_tell_them_apart_but_a_window_can():
    found = cosines(positions=False)
    assert [found["input"], found["attention"], found["encoder"]] == pytest.approx([1, 1, 1])
    assert found["window1"] < 0.999


def test_only_attention_feels_a_distant_word(translator):
    model = Translator.load().model.double()  # The first layer's weight on a far word can be tiny.
    one, other = (
        mixers(model, translator.read(f"I saw a saw in the old {place}.").ids, ALL_ON) for place in ("house", "car")
    )
    assert [name for name in one if not torch.equal(one[name][3], other[name][3])] == ["attention", "encoder"]


def test_the_models_own_rows_are_those_of_its_run(translator):
    sentence = translator.read("I saw a saw.")
    trace, mixed = translator.trace(sentence, [1]), mixers(translator.model, sentence.ids, ALL_ON)
    assert torch.equal(mixed["attention"], trace["encoder.0.self.normed"][0])
    assert torch.equal(mixed["encoder"], trace["encoder.output"][0])


def test_a_window_averages_what_lies_inside_the_sentence():
    assert window_average(torch.tensor([[1.0], [2], [6]]), 1).flatten().tolist() == [1.5, 3, 4]
    assert window_average(torch.tensor([[1.0], [2], [6]]), 3).flatten().tolist() == [3, 3, 3]


def test_the_longest_repeated_token_is_compared():
    assert repeated([5, 7, 5, 7, 7], ["a", "saw", "a", "saw", "saw"]) == (1, 3)
    assert repeated([5, 7], ["a", "saw"]) is None


@pytest.mark.parametrize("size", [50, 500])
def test_a_larger_vocabulary_adds_rows_and_no_columns(size):
    model = Transformer(Config(size, d_model=8, heads=2, encoder_layers=1, decoder_layers=1, d_ff=8))
    assert model.embedding.weight.shape == (size, 8)
    assert mixers(model, [3, 4, 5], ALL_ON)["embedding"].shape == (3, 8)
