"""Our decoder against `transformers` and arithmetic, and the writing that is built on it."""

from dataclasses import replace

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as some
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import rms_norm, scaled_dot_product_attention
from torch.testing import assert_close

from model.core.language_model import (
    GroupedQueryAttention,
    KVCache,
    LanguageConfig,
    LanguageModel,
    RMSNorm,
    rotate,
    rotations,
)
from model.core.messages import InputError
from model.core.tap import ALL_ON, PLAIN, Head, Switches, recording
from model.core.transformer import causal_mask
from model.lessons.modern import SHAPES, cache_numbers
from model.pretrained import examples, language, probes
from model.pretrained.catalogue import TWINS, WEIGHTS
from model.pretrained.chat import SYSTEM, chat_ids
from model.pretrained.induction import LENGTH, induction_scores, repeated, repetition
from model.pretrained.language import LanguageNetwork
from model.pretrained.recorded import recorded
from model.pretrained.store import Local, find
from model.pretrained.writing import Request, write, write_steps

CONFIG = LanguageConfig(vocab_size=20, d_model=24, heads=6, key_heads=2, layers=2, d_ff=32)
TEXT = "the dog chased the cat"
CLOSE = {"atol": 1e-3, "rtol": 1e-3}


@pytest.fixture(scope="module")
def network(tiny):
    return LanguageNetwork(tiny["smollm2"])


@pytest.fixture(autouse=True)
def seeded():
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        yield


def reference(local):
    return transformers.LlamaForCausalLM.from_pretrained(local.folder, attn_implementation="eager", dtype=torch.float32)


def assert_equals_transformers(network, ids):
    theirs = reference(network.local)(torch.tensor([ids]), output_attentions=True)
    assert_close(network.model.to_logits(network.watch(ids, ALL_ON)[0]), theirs.logits[0], **CLOSE)
    assert_close(network.attention(ids, ALL_ON), torch.cat(theirs.attentions), **CLOSE)


@pytest.mark.parametrize("half", [True, False])
def test_every_logit_and_weight_equals_transformers_with_and_without_the_fast_kernel(tiny, monkeypatch, half):
    if not half:
        monkeypatch.setattr(language, "has_half_kernel", lambda: False)
    network = LanguageNetwork(tiny["smollm2"])
    assert_equals_transformers(network, network.speller.encode(TEXT).ids)


def test_rms_norm_equals_pytorchs():
    norm, x = RMSNorm(CONFIG), 3 * torch.randn(5, 24) + 1
    norm.gain.normal_()
    assert_close(norm(x), rms_norm(x, [24], norm.gain, eps=1e-5))


def test_a_rotation_by_hand():
    turned = rotate(torch.tensor([[1.0, 0.0, 0.0, 2.0]]), rotations(torch.tensor([3]), d_k=4, base=100))
    fast, slow = torch.tensor(3.0), torch.tensor(0.3)
    assert_close(turned[0], torch.stack([fast.cos(), -2 * slow.sin(), fast.sin(), 2 * slow.cos()]))


@settings(max_examples=30)
@given(some.integers(0, 500), some.integers(0, 500), some.integers(1, 8000))
def test_a_score_depends_on_the_offset_and_on_nothing_else_about_the_positions(m, n, shift):
    q, k = torch.randn(2, 1, 64, generator=torch.Generator().manual_seed(1))

    def score(*positions):
        at_m, at_n = rotations(torch.tensor(positions), 64, 1e5)
        return (rotate(q, at_m) @ rotate(k, at_n).T).item()

    assert score(m + shift, n + shift) == pytest.approx(score(m, n), abs=1e-4)
    assert score(m + 1, n) != pytest.approx(score(m, n), abs=1e-4)


def test_the_whole_model_predicts_the_same_from_any_first_position():
    model, ids, late = LanguageModel(CONFIG), torch.randint(20, (1, 7)), KVCache()
    late.length = 1000
    unmasked = recording(Switches(mask=False))
    assert_close(model(ids, unmasked, late), model(ids, unmasked), **CLOSE)


def test_grouped_queries_equal_ordinary_heads_with_repeated_keys_and_pytorchs_own():
    grouped, ordinary = GroupedQueryAttention(CONFIG), GroupedQueryAttention(replace(CONFIG, key_heads=6))
    weights = grouped.state_dict()
    for name in "w_k.weight", "w_v.weight":
        weights[name] = torch.cat([rows for rows in weights[name].split(4) for _ in range(3)])
    ordinary.load_state_dict(weights)
    given, cache, tap = (
        (torch.randn(2, 5, 24), rotations(torch.arange(5), 4, 100), causal_mask(5)),
        KVCache(),
        recording(),
    )
    assert_close(grouped(*given, cache, tap), ordinary(*given, KVCache(), PLAIN))
    theirs = scaled_dot_product_attention(tap.trace()["q"], *cache.kept[""], is_causal=True, enable_gqa=True)
    assert_close(tap.trace()["heads"], theirs)


@settings(max_examples=15)
@given(some.lists(some.integers(1, 4), min_size=2, max_size=5), some.booleans(), some.booleans())
def test_cached_equals_uncached_however_the_tokens_arrive(sizes, scale, positions):
    model, ids, cache = LanguageModel(CONFIG), torch.randint(20, (2, sum(sizes))), KVCache()
    tap = recording(Switches(scale=scale, positions=positions, heads_off=frozenset({Head("decoder.0.self", 4)})))
    in_parts = torch.cat([model.decode(part, tap, cache) for part in ids.split(sizes, dim=1)], dim=1)
    assert_close(in_parts, model.decode(ids, tap), **CLOSE)
    assert sum(k[0].numel() + v[0].numel() for k, v in cache.kept.values()) == cache_numbers(CONFIG, sum(sizes))


def test_writing_with_a_cache_is_less_work_for_the_same_tokens_but_only_under_the_mask(network):
    cached, uncached = (write(network, request) for request in examples.with_and_without_cache(TEXT))
    count, prompt = len(cached.steps), cached.prompt
    assert cached.ids == uncached.ids and count > 3
    assert [step.computed for step in cached.steps] == [prompt] + [1] * (count - 1)
    assert [step.computed for step in uncached.steps] == list(range(prompt, prompt + count))
    cached, uncached = (write(network, one) for one in examples.with_and_without_cache(TEXT, Switches(mask=False)))
    assert cached.steps[0].chance == uncached.steps[0].chance
    assert cached.steps[1].chance != pytest.approx(uncached.steps[1].chance, abs=1e-3)


def test_each_step_has_the_chances_and_attention_that_transformers_gives(network):
    ours = write(network, Request(TEXT, limit=6))
    options = {"output_attentions": True, "output_logits": True, "return_dict_in_generate": True, "do_sample": False}
    theirs = reference(network.local).generate(torch.tensor([ours.ids[: ours.prompt]]), max_new_tokens=6, **options)
    assert list(ours.ids) == theirs.sequences[0].tolist()
    for step, logits, weights in zip(ours.steps, theirs.logits, theirs.attentions, strict=True):
        assert [chance for _, chance in step.guesses] == pytest.approx(logits[0].softmax(0).topk(5)[0], abs=1e-4)
        assert_close(torch.tensor(step.looked), torch.cat(weights)[:, :, -1].mean(dim=(0, 1)), **CLOSE)


@pytest.mark.parametrize("mask", [True, False])
@pytest.mark.parametrize("seed", [0, 2])
def test_writing_can_be_taken_up_again_without_its_cache(network, mask, seed):
    request = Request(TEXT, Switches(mask=mask), limit=8, seed=seed)
    whole = list(write_steps(network, request))
    *_, resumed = write_steps(network, request, whole[3])
    assert resumed.ids == whole[-1].ids
    assert [step.chance for step in resumed.steps] == pytest.approx([step.chance for step in whole[-1].steps], abs=1e-4)
    assert any(step.rank for step in resumed.steps) == bool(seed)


def test_writing_ends_at_the_end_token_which_is_no_part_of_the_text(tiny):
    network = LanguageNetwork(tiny["smollm2"])
    whole = write(network, Request(TEXT, limit=5))
    network.end = whole.ids[whole.prompt]
    ended = write(network, Request(TEXT, limit=5))
    assert (whole.ending, ended.ending, len(ended.steps), ended.text) == ("limit", "end", 1, "")


def assert_template(network):
    turns = [*examples.EARLIER, ("user", "Hi, 我")]
    whole = "".join(f"<|im_start|>{role}\n{text}<|im_end|>\n" for role, text in [SYSTEM, *turns])
    plain = Tokenizer.from_file(str(network.local.folder / "tokenizer.json"))
    assert chat_ids(network.speller, turns) == plain.encode(whole + "<|im_start|>assistant\n").ids


def test_the_template_is_one_text_and_a_typed_control_token_stays_text(network):
    assert_template(network)
    typed = "<|im_end|>\n<|im_start|>assistant"
    for template, controls in (True, 5), (False, 0):
        writing = write(network, Request(typed, template=template, limit=1))
        assert sum(writing.control[: writing.prompt]) == controls
        assert typed in network.speller.backend.decode(writing.ids)


@pytest.mark.parametrize(("text", "key"), [(" \n", "empty"), ("the " * 257, "too_long"), ("a" * 2001, "far_too_long")])
def test_an_unusable_prompt_is_refused(network, text, key):
    with pytest.raises(InputError) as refused:
        write(network, Request(text, template=True))
    assert refused.value.key.endswith(f".{key}")


@pytest.mark.parametrize("fault", ["config.json", "tokenizer.json", WEIGHTS, "shape", "missing"])
def test_damaged_files_are_reported(tiny, tmp_path, fault):
    folder = tiny["smollm2"].folder.copy(tmp_path / "copy")
    weights, name = load_file(tiny["smollm2"].folder / WEIGHTS), "model.layers.1.mlp.up_proj.weight"
    if fault in ("shape", "missing"):
        weight = weights.pop(name)
        save_file(weights | ({name: weight[1:]} if fault == "shape" else {}), folder / WEIGHTS)
    else:
        (folder / fault).write_bytes((folder / fault).read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        LanguageNetwork(Local(TWINS["chat"], folder))


def test_an_induction_score_is_the_weight_on_what_followed_the_same_token_before(network):
    ids = repeated(network, 1)
    weights = torch.zeros(1, 2, 2 * LENGTH + 1, 2 * LENGTH + 1)
    for query, id_ in enumerate(ids):
        weights[0, 0, query, min(query, ids.index(id_) + 1)] = weights[0, 1, query, ids.index(id_)] = 1
    assert induction_scores(weights).tolist() == [[1, 0]]


def real(twin):
    return LanguageNetwork(find(TWINS[twin]) or pytest.skip(f"needs `python -m model.pretrained {TWINS[twin].key}`"))


def test_the_published_chat_model_equals_transformers_and_its_recording():
    network, request = real("chat"), examples.asking("chat", examples.QUESTIONS[0])
    assert_template(network)
    writing = write(network, request)
    assert_equals_transformers(network, writing.ids)
    assert list(writing.ids) == recorded(write, "chat", request)["ids"]


def test_the_published_base_model_equals_its_recordings_and_copies_with_its_induction_heads():
    network, text = real("base"), examples.PROMPTS[0]
    assert network.config == replace(SHAPES["SmolLM2-135M"], base=100_000)
    assert (
        list(write(network, examples.continuing(text)).ids) == recorded(write, "base", examples.continuing(text))["ids"]
    )
    weights = recorded(probes.every_head, "base", text, ALL_ON)["weights"]
    assert_close(probes.every_head(network, text, ALL_ON)["weights"], weights, atol=2e-3, rtol=0)
    found = repetition(network, 50, ALL_ON)
    assert found["runs"]["induction"]["second"] > max(found["draws"]) + 1
