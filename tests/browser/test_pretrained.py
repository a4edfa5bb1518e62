import csv
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import driver, tiny_models
from tests.browser.test_every_lesson import MARKUP, assert_readable
from tests.pretrained.test_inputs import tone

PATIENT = {"timeout": driver.PATIENCE_MS}


@pytest.fixture(scope="module")
def server(browser, mirror, tmp_path_factory):
    """Every model but SmolLM2 is in its local folder."""
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(mirror.root, home / "models", ignore=shutil.ignore_patterns("SmolLM2*"))
    env = tiny_models.hub_settings(mirror, home) | {"GLASSFORMER_MODELS": str(home / "models")}
    with driver.serve(env=env) as started:
        yield started


def type_sentence(visitor, text):
    field = visitor.view("pretrained.heads").locator("[data-control=sentence] input")
    field.fill(text)
    field.press("Enter")
    return visitor.settle()


def test_a_download_waits_for_a_click_shows_progress_and_can_be_retried(visitor, mirror):
    page = visitor.open("pretrained", model="smollm2").page
    card = page.locator("[data-model=smollm2]")
    assert "has not been downloaded" in visitor.view("pretrained.family").inner_text() and not mirror.requests
    mirror.fault = "refuse"
    card.get_by_role("button", name="Download 271 MB").click()
    expect(card.get_by_role("alert")).to_contain_text(f"{mirror.url} does not offer", **PATIENT)
    mirror.fault = None
    mirror.flowing.clear()
    card.get_by_role("button", name="Try again").click()
    expect(card.locator("progress")).to_be_visible(**PATIENT)
    card.get_by_role("button", name="Cancel").click()
    card.get_by_role("button", name="Download 271 MB").click()
    expect(card.locator("progress")).to_be_visible(**PATIENT)
    mirror.flowing.set()
    expect(page.locator("[data-head]")).to_have_count(tiny_models.LAYERS * tiny_models.HEADS, **PATIENT)


def test_heads_cells_and_switches_are_live_and_a_link_restores_them(visitor):
    page = visitor.open("pretrained").page
    page.get_by_role("link", name="Open: GPT-2").click()
    heads, cell = visitor.view("pretrained.heads"), visitor.view("pretrained.cell")
    heads.wait_for()
    type_sentence(visitor.settle(), "the dog chased the cat")
    other = heads.locator("[data-head][aria-pressed=false]").first
    name = other.get_attribute("aria-label").split(":")[0]
    other.hover()
    expect(heads.locator(".head-name")).to_have_text(name)
    assert not heads.locator(".matrix text[style*=color]").count()  # A preview is rounded, so it shows no numbers.
    other.click()
    visitor.settle()
    assert heads.locator(".matrix text[style*=color]").count()
    heads.locator(".matrix").focus()
    for key in "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter":
        page.keyboard.press(key)
    weight = float(list(csv.reader(visitor.download("pretrained.heads", "CSV").decode().splitlines()))[3][2])
    expect(cell.locator(".working").last).to_contain_text(f"= {weight:.3f}")
    expect(visitor.view("pretrained.formula")).to_contain_text(f"weight is {weight:.3f}")
    heads.locator("[data-control=off]").click()
    expect(heads.locator(".altered")).to_contain_text("Off: 1 head", **PATIENT)
    visitor.flip("scale")
    expect(heads.locator(".altered")).to_contain_text("Off: Scaling, 1 head")
    page.locator("[data-control=write]").click()
    expect(page.locator("[data-output=sequence]")).to_contain_text("GPT-2, one token at a time", **PATIENT)
    before = [figure.inner_text() for figure in (heads, cell)]
    visitor.open("pretrained", **visitor.settle().params)
    assert [figure.inner_text() for figure in (heads, cell)] == before
    heads.locator("[data-head='decoder.0.self.0']").press("ArrowRight")
    expect(heads.locator("[data-head='decoder.1.self.0']")).to_be_focused()


def test_words_special_tokens_the_pronoun_and_awkward_sentences(visitor):
    page = visitor.open("pretrained", model="bert", sentence="it didn't cross", mask="false").page
    heads = visitor.view("pretrained.heads")
    assert "no causal mask" in heads.inner_text()
    for name in "words", "special":
        heads.locator(f"[data-control={name}] input").click()
        visitor.settle()
    labels = heads.locator(".matrix").text_content()
    assert "didn't" in labels and "CLS" not in labels
    visitor.view("pretrained.pronoun").locator("canvas").first.click(position={"x": 4, "y": 4}, force=True)
    expect(page.locator(".probe-name")).to_contain_text("Layer 1 · head 1")
    heads.locator("[data-control=model] select").select_option("gpt2")
    expect(heads.locator("h2")).to_contain_text("GPT-2", **PATIENT)
    assert visitor.settle().params["sentence"] == "it didn't cross"
    for text in MARKUP, "饕餮 and 𠮷 👨‍👩‍👧 مرحبا", "a", " ".join(["the"] * 250):
        assert_readable(type_sentence(visitor, text))
        assert not page.locator('.stMain :is(b:text-is("hi"), a[href="b"])').count()
    assert "the limit is 256" in type_sentence(visitor, "the " * 300).view("pretrained.heads").inner_text()


def test_a_picture_is_read_patch_by_patch_and_another_file_is_refused(visitor):
    page = visitor.open("pretrained", model="vit").page
    sample, uploader = page.locator(".patches img").get_attribute("src"), page.locator("input[type=file]")
    page.locator(".patches").click(position={"x": 3, "y": 3})
    assert visitor.settle().params["row"] == "1" and page.locator(".patches .asking").count() == 1
    uploader.set_input_files({"name": "page.png", "mimeType": "image/png", "buffer": page.screenshot()})
    expect(page.locator(".patches img")).not_to_have_attribute("src", sample, **PATIENT)
    uploader.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"words"})
    expect(visitor.view("pretrained.heads").get_by_role("alert")).to_contain_text("notes.png is damaged", **PATIENT)
    expect(page.locator(".upload").get_by_role("alert")).to_be_in_viewport()
    expect(
        visitor.open("pretrained", model="gpt2").open("pretrained", model="vit").page.locator(".upload")
    ).to_contain_text("page.png")
    page.get_by_role("button", name="Remove page.png").click()
    expect(page.locator(".patches img")).to_have_attribute("src", sample, **PATIENT)


def test_speech_is_recorded_in_the_page(visit):
    page = visit(permissions=["microphone"]).open("pretrained", model="whisper").page
    wave = page.locator(".loudness").get_attribute("d")
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop").wait_for()
    page.wait_for_timeout(1200)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".upload")).to_contain_text("Your recording", **PATIENT)
    expect(page.locator(".loudness")).not_to_have_attribute("d", wave)


def test_sound_on_a_phone_in_chinese(visit):
    visitor = visit(viewport=driver.PHONE, locale="zh-CN", has_touch=True, is_mobile=True)
    page = visitor.open("pretrained", model="whisper").page
    assert_readable(visitor)
    wave = page.locator(".loudness").get_attribute("d")
    page.locator("input[type=file]").set_input_files(
        {"name": "memo.m4a", "mimeType": "audio/mp4", "buffer": tone("ipod", "aac", 44100)}
    )
    expect(page.locator(".loudness")).not_to_have_attribute("d", wave, **PATIENT)
    assert_readable(visitor.settle())


@pytest.mark.parametrize("model", ["t5", "vit"])
def test_an_open_model_is_accessible_and_exports(visitor, model):
    page = visitor.open("pretrained", model=model, positions="false").page
    findings = Axe().run(page, context={"include": [".glass"]}).response["violations"]
    assert not [(one["id"], one["nodes"][0]["html"]) for one in findings if one["impact"] in ("serious", "critical")]
    assert b"<image" in visitor.download("pretrained.heads", "SVG")
    assert len(visitor.download("pretrained.cell", "CSV").splitlines()) > 3


def test_a_frame_or_a_cell_of_a_toy_becomes_the_query(visitor):
    toys = visitor.open("pretrained").view("pretrained.elsewhere")
    expect(toys.locator(".feature-map :is(.red, .blue, .yellow)")).to_have_count(4)
    toys.locator(".frame").last.click()
    expect(toys.locator("[data-toy=clip]")).to_contain_text("Frame 8 reads")
    toys.locator(".feature-map button").first.press("ArrowDown")
    visitor.page.keyboard.press("Enter")
    assert visitor.settle().params["cell"] == "6"
    toys.get_by_role("button", name="Draw other examples").click()
    assert visitor.settle().params["scene"] == "1" and "cell" not in visitor.params
