import io
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch

from model.__main__ import main
from model.commands.lines import line_batches
from model.core.messages import ASSETS
from model.core.tap import PARTS
from model.core.translator import Translator
from model.training.run import STATE_FILE, Run

TINY = [
    "--dropout=0.2",
    "--consistency=1",
    "--steps=6",
    "--rows=2",
    "--d-model=16",
    "--d-ff=16",
    "--encoder-layers=1",
    "--decoder-layers=1",
]


def train(pairs_file, folder, *options):
    return main(["train", str(pairs_file), "--out", str(folder), "--device=cpu", *TINY, *options])


def state(folder):
    return safetensors.torch.load_file(folder / STATE_FILE)


@pytest.fixture(scope="module")
def trained(pairs_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert train(pairs_file, folder, "--dev", str(pairs_file)) == 0
    return folder


@pytest.mark.parametrize("command", ["translate", "evaluate", "train"])
def test_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: python -m model {command}" in capsys.readouterr().out


def test_translate_through_a_pipe(translator):
    done = subprocess.run(
        [sys.executable, "-m", "model", "translate"],
        input="I like tea.\n\n我喜欢猫。".encode(),
        capture_output=True,
        cwd=Path(__file__).parents[2],
    )
    first, second = translator.translate_many(["I like tea.", "我喜欢猫。"])
    assert (done.returncode, done.stdout.decode()) == (0, f"{first.text}\n\n{second.text}\n")


def test_bad_lines_are_named_and_keep_their_places(translator, tmp_path, capsys):
    # With only a line or so of Chinese, the damaged file could pass for Western text.
    good = ["我喜欢猫。", "他不在家。", "我们明天去学校。"]
    (tmp_path / "in.txt").write_bytes(b"the " * 200 + b"\nbad \xff\n" + "\n".join(good).encode())
    assert main(["translate", str(tmp_path / "in.txt")]) == 1
    out, err = capsys.readouterr()
    assert out.splitlines() == ["", "", *(each.text for each in translator.translate_many(good))]
    assert "line 1: That is 200 tokens, and the limit is 128" in err
    assert "line 2: These bytes are not text" in err


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
def test_lines_in_any_encoding_across_many_reads(encoding, ending):
    lines = ["plain English"] * 6000 + ["我明天想去上海的图书馆𠮷。", "", "a\fb"] * 6000
    batches = list(line_batches(io.BytesIO(ending.join(lines).encode(encoding)), "file"))
    assert len(batches) > 2
    assert [line.removeprefix("\ufeff") for batch in batches for line in batch] == lines


def test_evaluate_gives_full_marks_to_the_models_own_output(translator, tmp_path, capsys):
    english = "My sister bought a red bicycle yesterday."
    (tmp_path / "own.tsv").write_text(f"{english}\t{translator.translate(english).text}\n{'a ' * 200}\t长", "utf-8")
    assert main(["evaluate", str(tmp_path / "own.tsv")]) == 0
    out, err = capsys.readouterr()
    assert "| 1 pairs |" in out
    assert "| BLEU | 100.0 |" in out
    assert "Not scoring" in err


def test_evaluate_prints_every_table(trained, pairs_file, capsys):
    extras = ["--switches", "--forms", "--copying", "--alignment", str(pairs_file)]
    assert main(["evaluate", str(pairs_file), "--model", str(trained), *extras]) == 0
    out = capsys.readouterr().out
    for row in [
        *PARTS,
        "all capitals",
        "two sentences at once",
        "names",
        "numbers",
        "idle encoder heads",
        "decoder.0.cross, head 3",
    ]:
        assert f"| {row} |" in out


def test_a_resumed_run_equals_an_unbroken_one(trained, pairs_file, tmp_path, monkeypatch):
    steps = Run.steps

    def interrupted_at_step_3(run):
        for loss in steps(run):
            if run.step == 3:
                signal.raise_signal(signal.SIGINT)
            yield loss

    monkeypatch.setattr(Run, "steps", interrupted_at_step_3)
    assert train(pairs_file, tmp_path) == 130
    assert not torch.equal(state(tmp_path)["model/embedding.weight"], state(trained)["model/embedding.weight"])
    assert train(pairs_file, tmp_path) == 0
    torch.testing.assert_close(state(tmp_path), state(trained), atol=0, rtol=0)
    assert Translator.load(tmp_path).model.config.d_model == 16


def test_training_logs_health_and_takes_further_files(pairs_file, tmp_path, capsys):
    (tmp_path / "more.tsv").write_text("The zebra is here.\t斑马在这里。\n" * 3, encoding="utf-8")
    (tmp_path / "words.tsv").write_text("zebra\t斑马", encoding="utf-8")
    files = ["--more", str(tmp_path / "more.tsv"), "2", f"--words={tmp_path / 'words.tsv'}"]
    assert train(pairs_file, tmp_path / "out", *files, f"--dev={pairs_file}", "--steps=1") == 0
    assert "; idle encoder heads " in capsys.readouterr().out
    assert len(Translator.load(tmp_path / "out").tokenizer.encode("zebra")) == 1
    assert train(pairs_file, tmp_path / "out", *files[:2], "3", *files[3:], "--steps=1") == 1
    assert "other sentence pairs" in capsys.readouterr().err


def test_a_stored_run_from_before_the_scales_resumes(pairs_file, tmp_path, capsys):
    shutil.copy(Path(__file__).parent / "unscaled-run.safetensors", tmp_path / STATE_FILE)
    assert train(pairs_file, tmp_path) == 1
    was = capsys.readouterr().err.partition("begun with ")[2].partition(". Give")[0].split()
    assert "--token-scale" in was
    assert train(pairs_file, tmp_path, *was) == 0
    assert "from step 3." in capsys.readouterr().err


def test_another_seed_gives_another_model(trained, pairs_file, tmp_path):
    assert train(pairs_file, tmp_path, "--seed=1") == 0
    assert not torch.equal(state(tmp_path)["model/embedding.weight"], state(trained)["model/embedding.weight"])


def test_a_run_resumes_only_as_it_began(trained, pairs_file, tmp_path, capsys):
    assert train(pairs_file, trained, "--steps=7") == 1
    assert "was begun with --steps 6" in capsys.readouterr().err
    (tmp_path / "other.tsv").write_text("Hi.\t你好。", encoding="utf-8")
    assert train(tmp_path / "other.tsv", trained) == 1
    assert "other sentence pairs" in capsys.readouterr().err
    (tmp_path / STATE_FILE).write_bytes(b"cut short")
    assert train(pairs_file, tmp_path) == 1
    assert f"{STATE_FILE} is damaged" in capsys.readouterr().err


def test_a_run_can_start_from_a_trained_model(trained, tmp_path):
    (tmp_path / "other.tsv").write_text("Good night.\t晚安。", encoding="utf-8")
    assert train(tmp_path / "other.tsv", tmp_path / "out", f"--start-from={trained}", "--learning-rate=0") == 0
    before, after = Translator.load(trained), Translator.load(tmp_path / "out")
    assert after.tokenizer.backend.get_vocab() == before.tokenizer.backend.get_vocab()
    torch.testing.assert_close(after.model.state_dict(), before.model.state_dict(), atol=0, rtol=0)


def test_a_run_from_a_trained_model_needs_its_shape_and_resumes_only_with_it(trained, pairs_file, tmp_path, capsys):
    start = f"--start-from={trained}"
    assert train(pairs_file, tmp_path, start, "--heads=2", "--d-ff=8") == 1
    assert "was made with --heads 4 --d-ff 16." in capsys.readouterr().err
    assert train(pairs_file, tmp_path, start) == train(pairs_file, tmp_path, start) == 0
    assert train(pairs_file, tmp_path) == train(pairs_file, trained, start) == 1
    assert capsys.readouterr().err.count("begun from other weights") == 2


def test_a_run_can_change_one_part_alone_and_resumes_only_with_it(trained, pairs_file, tmp_path, capsys):
    start, only = f"--start-from={trained}", "--only=encoder.0.self_attention"
    assert train(pairs_file, tmp_path, start, only) == train(pairs_file, tmp_path, start, only) == 0
    before, after = (Translator.load(folder).model.state_dict() for folder in (trained, tmp_path))
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed == [f"encoder.0.self_attention.w_{letter}.weight" for letter in "qkvo"]
    assert train(pairs_file, tmp_path, start) == 1 and "another part" in capsys.readouterr().err
    for part in "encoder.9", "enc", "embedding":
        assert train(pairs_file, tmp_path / "new", f"--only={part}") == 1
        assert f"“{part}” is no part" in capsys.readouterr().err


def test_training_will_not_overwrite_a_model_that_it_did_not_start(pairs_file, tmp_path, capsys):
    Translator.load(ASSETS).save(tmp_path)
    assert train(pairs_file, tmp_path) == 1
    assert "already holds a model" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["translate", "nowhere.txt"], "nowhere.txt is missing"),
        (["translate", "."], "cannot be read"),
        (["translate", "picture"], "not a text file"),
        (["translate", "empty", "--model", "."], "translator.safetensors is missing"),
        (["evaluate", "empty"], "no sentence pairs"),
        (["evaluate", "pair", "--sentences=sentence"], "line 2: expected a sentence, then a tab"),
        (["evaluate", "pair", "--sentences=pattern"], "pattern, line 1: missing )"),
        (["train", "pair", "--more", "pair", "often"], "--more WEIGHT must be between"),
        (["train", "pair", "--more", "nowhere.tsv", "1"], "nowhere.tsv is missing"),
        (["train", "picture"], "not a text file"),
        (["train", "pair", "--steps=0"], "--steps must be between 1"),
        (["train", "pair", "--dropout=nan"], "--dropout must be between"),
        (["train", "pair", "--heads=3"], "multiple of --heads"),
        (["train", "pair", "--out=empty/run", *TINY], "cannot be written"),
    ],
)
def test_mistakes_get_a_message(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty").touch()
    Path("pair").write_text("Hi.\t你好。", encoding="utf-8")
    Path("sentence").write_text("\nHi.", encoding="utf-8")
    Path("pattern").write_text("Hi.\t(你", encoding="utf-8")
    Path("picture").write_bytes(b"\x89PNG" + bytes(100))
    assert main(arguments) == 1
    assert message in capsys.readouterr().err
