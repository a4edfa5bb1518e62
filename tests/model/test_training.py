from itertools import islice
from random import Random

import pytest
import regex
import torch

from model.core.messages import InputError
from model.core.text import normalise
from model.core.tokenizer import Tokenizer
from model.training.augment import Augmenter
from model.training.corpus import Corpus, Pair, read_pairs, without_examples
from model.training.dictionary import Sightings, Words, attested
from model.training.dropout import ByteDropout
from model.training.lexicon import Lexicon
from model.training.muon import Muon
from model.training.objective import sample_vocabulary
from model.training.run import Run
from model.training.settings import Settings


@pytest.fixture(scope="module")
def pairs(pairs_file):
    return read_pairs(pairs_file)


def start(pairs, **settings):
    tokenizer = Tokenizer.learn([text for pair in pairs for text in pair], 500)
    small = {"d_model": 32, "heads": 2, "encoder_layers": 1, "decoder_layers": 1, "d_ff": 32, "rows": 2}
    return Run(
        Corpus(pairs),
        tokenizer,
        Settings(**small | {"dropout": 0.2, "consistency": 1.0} | settings),
        torch.device("cpu"),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_pairs_are_read_as_people_save_them(tmp_path, encoding):
    (tmp_path / "pairs").write_bytes("Hi.\t你好。\tcredit\r\n\r\nRun!\t快跑！\rGo.\t走吧。".encode(encoding))
    assert read_pairs(tmp_path / "pairs") == [("Hi.", "你好。"), ("Run!", "快跑！"), ("Go.", "走吧。")]


@pytest.mark.parametrize(
    "text",
    [
        'Say "hi".\t说你好。\nGo.\t走。',
        '"Say ""hi""."\t说你好。\nGo.\t走。',
        '"Say ""hi""."\t"说你好。"\n"Go."\t"走。"',
        '说你好。\tSay "hi".\n走。\tGo.',
        'English\tChinese\nSay "hi".\t说你好。\nGo.\t走。',
        '中文\t英文\n说你好。\t"Say ""hi""."\n走。\tGo.',
    ],
)
def test_pairs_are_read_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "pairs").write_text(text, encoding="utf-8")
    assert read_pairs(tmp_path / "pairs") == [('Say "hi".', "说你好。"), ("Go.", "走。")]


def test_typed_quotation_marks_are_kept(tmp_path):
    (tmp_path / "pairs").write_text('"Go."\t“走。”\n"Hi," he said.\t他说：“你好。”', encoding="utf-8")
    assert [pair.en for pair in read_pairs(tmp_path / "pairs")] == ['"Go."', '"Hi," he said.']


def test_a_line_that_is_no_pair_is_named(tmp_path):
    (tmp_path / "pairs").write_bytes("Hi.\t你好。\n\nRun! 快跑！\nGo.\t走。".encode())
    with pytest.raises(InputError, match="pairs: Line 3 has only one side: “Run! 快跑！”"):
        read_pairs(tmp_path / "pairs")


def test_the_lessons_examples_are_left_out():
    kept = Pair("The dog chased the ball.", "狗追球。")
    assert without_examples([Pair("the dog chased the cat!", "狗追猫。"), kept, Pair("?", "老师在等学生")]) == [kept]


def test_the_lexicon_matches_words(pairs):
    links = Lexicon(pairs).links(Pair("Mary likes the piano.", "玛丽喜欢钢琴。"))
    assert [(link.entry.zh, link.entry.is_noun, link.en, link.zh) for link in links] == [
        ("玛丽", False, (0, 4), (0, 2)),
        ("喜欢", False, (5, 10), (2, 4)),
        ("钢琴", True, (15, 20), (4, 6)),
    ]


def test_augmentation_puts_the_same_new_things_on_both_sides(pairs):
    examples = list(islice(Augmenter(Corpus(pairs)).stream(Random(0)), 2000))
    numbers = set()
    for source, target, language in examples:
        assert regex.findall(r"\d", source) == regex.findall(r"\d", target)
        assert regex.findall(r"\p{ExtPict}", source) == regex.findall(r"\p{ExtPict}", target)
        if language == "zh":
            assert all(name.lower() in source.lower() for name in regex.findall("[A-Za-z]+", target))
        numbers |= set(regex.findall(r"\d+", target))
    assert len(numbers) > 30
    assert any(source.startswith("tom ") for source, _, _ in examples)
    assert sum(normalise(source) == source for source, _, _ in examples) > 0.95 * len(examples)


def test_a_chinese_name_is_written_in_pinyin_and_pinyin_is_copied():
    pairs = [Pair("Ann is here.", "Ann 在这里。")]
    examples = list(islice(Augmenter(Corpus(pairs)).stream(Random(0), paragraphs=False), 10_000))
    surnames = {"王": "Wang", "李": "Li", "张": "Zhang", "刘": "Liu", "陈": "Chen", "杨": "Yang", "黄": "Huang"}
    written = [(surnames[source[0]], target) for source, target, _ in examples if source[0] in surnames]
    copied = [(source.split()[0], target) for source, target, _ in examples if source.split()[0] in surnames.values()]
    assert written and copied
    assert all(target.startswith(surname) for surname, target in written + copied)


@pytest.mark.parametrize(("finishing", "share"), [(False, 0.75), (True, 0.6)])
def test_a_further_file_is_drawn_by_its_weight(finishing, share):
    corpus = Corpus(
        [Pair("They all went home.", "他们都回家了。")] * 4, [([Pair("It is a fine day.", "天气很好。")] * 6, 2)]
    )
    examples = islice(Augmenter(corpus).stream(Random(0), False, finishing), 4000)
    written = "".join(example.target for example in examples)
    further, main = written.count("天气很好"), written.count("他们都回家了")
    assert further / (further + main) == pytest.approx(share, abs=0.04)
    assert corpus.texts().count("天气很好。") == 12


def test_a_dictionary_row_is_taught_only_if_sentences_bear_it_out():
    rows = [Pair("pump", "泵"), Pair("pump", "帮浦"), Pair("book", "书"), Pair("to read", "读"), Pair("zebra", "斑马")]
    rows += [Pair("library", "图书馆")]
    sentences = [Pair("The pumps broke.", "泵坏了。")] * 3 + [Pair("A pump.", "帮浦。")] * 2
    sentences += [Pair("I read in the library, not a book.", "我在图书馆读。")] * 2 + [Pair("A zebra.", "斑马。")]
    found = attested(rows, sentences)
    assert set(found["en"]) == {("pump", "泵"), ("read", "读"), ("library", "图书馆")}
    assert set(found["zh"]) == {*found["en"], ("pump", "帮浦")}


def test_a_word_is_drawn_as_often_as_it_is_seen_up_to_a_limit():
    words = Words({Pair(str(count), "字"): Sightings(count, False) for count in (2, 8, 40, 4000)})
    random = Random(0)
    drawn = [words.draw(random).en for _ in range(9000)]
    assert [drawn.count(count) for count in ("2", "8", "40", "4000")] == pytest.approx([200, 800, 4000, 4000], rel=0.15)


def test_only_a_dictionarys_nouns_are_put_into_sentences_and_with_the_right_article(pairs):
    rows = [Pair("owl", "猫头鹰"), Pair("sleepy", "困倦")]
    seen = [Pair("I heard the owl.", "我听见了猫头鹰。"), Pair("A sleepy child came.", "来了个困倦的孩子。")] * 2
    main = [*pairs, Pair("Tom needs a piano.", "汤姆需要钢琴。")]
    examples = islice(Augmenter(Corpus(main, [(seen, 0.001)], rows)).stream(Random(0), False), 20_000)
    written = " ".join(example.target for example in examples)
    assert "Tom needs an owl." in written and "汤姆需要猫头鹰。" in written
    assert " a owl" not in written and "需要困倦" not in written


def test_a_weights_scale_sets_its_start_and_its_steps(pairs):
    plain, scaled = (start(pairs, token_scale=one, output_scale=one, weight_decay=0, steps=40) for one in (1, 0.25))
    scales = {"embedding": 0.25, "encoder.0.feed_forward.w_2": 0.25, "encoder.0.self_attention.w_q": 2}
    scales["decoder.0.feed_forward.w_1"] = 1

    def weights(run):
        return [run.model.get_parameter(f"{name}.weight").clone() for name in scales]

    first = [weights(run) for run in (plain, scaled)]
    for run in plain, scaled:
        next(run.steps())
    for name, before, scaled_before in zip(scales, *first, strict=True):
        after, scaled_after = (run.model.get_parameter(f"{name}.weight") for run in (plain, scaled))
        torch.testing.assert_close(scaled_before, scales[name] * before)
        assert ((scaled_after - scaled_before).norm() / (after - before).norm()).item() == pytest.approx(
            scales[name], rel=0.15
        )


def test_a_sample_of_the_vocabulary_holds_every_target_and_estimates_the_softmaxs_total():
    torch.manual_seed(0)
    target, powers = torch.randint(50, (300,)), torch.randn(1000).exp()
    samples = [sample_vocabulary(target, 1000) for _ in range(200)]
    assert all(len(ids) == 180 and torch.isin(target, ids).all() for ids, _ in samples)
    totals = torch.stack([(powers[ids] * log_weights.exp()).sum() for ids, log_weights in samples])
    assert totals.mean().item() == pytest.approx(powers.sum().item(), rel=0.02)
    assert sample_vocabulary(target, 100) is None and sample_vocabulary(torch.arange(300), 1000) is None


@pytest.mark.parametrize("step", [0, 1], ids=["long rows", "short rows"])
def test_a_packed_row_equals_its_examples_one_by_one(pairs, step):
    run = start(pairs)
    batch, model = run.batches[step], run.model.eval()
    row = max(range(batch.size(1)), key=lambda row: len(batch[2, row].unique()))
    packed = model.logits(run.objective.decoder_output(batch))[row]
    source, _, source_owner, decoder_input, target, _, target_owner = batch[:, row]
    owners = set(source_owner.tolist()) - {0}
    assert len(owners) > 1
    for owner in owners:
        own = target_owner == owner
        alone = model(source[source_owner == owner][None], decoder_input[own][None])[0]
        torch.testing.assert_close(packed[own], alone, atol=1e-4, rtol=1e-4)
        assert target[own].tolist() == [*decoder_input[own][1:].tolist(), Tokenizer.end]


@pytest.mark.parametrize("step", [0, 1], ids=["long rows", "short rows"])
def test_rows_are_packed_nearly_full(pairs, step):
    _, _, source_owner, _, _, _, target_owner = start(pairs, rows=8).batches[step]
    # More examples go to English, whose sentences here are longer, so the target side fills first.
    assert (source_owner > 0).float().mean() > 0.8 and (target_owner > 0).float().mean() > 0.9


@pytest.mark.parametrize("share", [0.0, 0.125, 0.5])
def test_byte_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    ones = torch.ones(333, 1001)
    dropped = ByteDropout(share)(ones)
    assert (dropped == 0).float().mean().item() == pytest.approx(share, abs=0.005)
    assert dropped.max().item() == pytest.approx(1 / (1 - share))
    assert ByteDropout(share).eval()(ones).equal(ones)


def test_muon_moves_as_torchs_does():
    generator = torch.Generator().manual_seed(0)
    shapes = [(8, 16), (16, 8), (8, 16)]
    ours, theirs = ([torch.ones(shape, requires_grad=True) for shape in shapes] for _ in range(2))
    optimisers = (
        Muon([(one, 1.0) for one in ours], 0.1, 0.1),
        torch.optim.Muon(theirs, 0.1, 0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = torch.randn(one.shape, generator=generator)
            other.grad = one.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    torch.testing.assert_close(ours, theirs, atol=0.005, rtol=0)


def test_training_learns_to_translate(pairs):
    run = start(pairs, steps=220, dropout=0.0, consistency=0.0, learning_rate=0.01)
    for _ in run.steps():
        pass
    translations = run.translator.translate_many(text for pair in pairs for text in pair)
    wanted = [text for pair in pairs for text in reversed(pair)]
    assert sum(each.text == text for each, text in zip(translations, wanted, strict=True)) > 0.8 * len(wanted)
