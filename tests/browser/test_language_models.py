"""/llm and /modern in a browser: from recordings, and with tiny models from a mirror on loopback."""

import re

import pytest
from playwright.sync_api import expect

from model.pretrained.catalogue import TWINS
from model.pretrained.store import find
from tests import driver, tiny_models
from tests.browser.test_every_lesson import MARKUP, assert_readable


@pytest.fixture(scope="module")
def with_models(browser, mirror, tmp_path_factory):
    env = tiny_models.hub_settings(mirror, tmp_path_factory.mktemp("home")) | {"GLASSFORMER_MODELS": str(mirror.root)}
    with driver.serve(env=env) as server:
        yield server


def enter(visitor, figure, text):
    visitor.view(figure).locator("input[type=text]").fill(text)
    visitor.page.keyboard.press("Enter")


def test_stepping_and_switching_work_on_the_recordings(visitor):
    figure = visitor.open("llm").view("llm.write")
    first = figure.locator(".bar.chosen").inner_text()
    figure.locator("[data-step=forward]").click()
    expect(figure.locator(".bar.chosen")).not_to_have_text(first, use_inner_text=True)
    expect(figure.locator(".bar.chosen bdi")).to_have_text(figure.locator(".chip.new").inner_text())
    before = figure.locator(".words").inner_text()
    assert visitor.flip("positions").view("llm.write").locator(".words").inner_text() != before
    expect(figure.locator(".source")).to_contain_text("Positions: off")
    expect(figure.locator("[data-source=recorded]")).to_be_visible()
    chat = visitor.flip("positions").view("llm.chat")
    expect(chat.locator("[data-twin=chat]")).to_contain_text("Paris")
    chat.get_by_label("Chat template").click()
    expect(chat.locator(".control-token")).to_have_count(0)
    heads = visitor.view("llm.heads")
    heads.get_by_label("Hide the first token").click()
    expect(heads.locator("[data-matrix=cell]")).not_to_contain_text("Once")


def test_the_figures_of_modern_follow_their_controls(visitor):
    blocks = visitor.open("modern").view("modern.blocks")
    blocks.get_by_role("button", name="SwiGLU").click()
    expect(blocks.locator("g.changed")).to_have_count(1)
    rotary = visitor.view("modern.rotary")
    arrows, scores = rotary.locator("[data-plane='0'] svg"), rotary.locator(".matrix svg").first
    rotary.scroll_into_view_if_needed()
    before = arrows.inner_html(), scores.text_content()
    rotary.locator("[data-step=forward]").click()
    assert arrows.inner_html() != before[0] and scores.text_content() == before[1]
    visitor.view("modern.grouped").get_by_role("button", name="Llama 3 8B").click()
    expect(visitor.view("modern.grouped").locator(".sum")).to_contain_text("1.1 GB")


def test_own_text_asks_for_the_model_and_is_written_once_it_has_come(visit, mirror, tmp_path):
    with driver.serve(env=tiny_models.hub_settings(mirror, tmp_path) | {"GLASSFORMER_MODELS": ""}) as server:
        visitor = visit(server.url).open("llm")
        figure = visitor.view("llm.write")
        enter(visitor, "llm.write", "the cat")
        expect(figure.locator("[data-source=instead]")).to_be_visible()
        assert not mirror.requests
        figure.get_by_role("button", name="Download 271 MB").click()
        expect(figure.locator(".written")).to_contain_text("We stop it here")
        expect(figure.locator("[data-source=live]")).to_be_visible()
        expect(figure.locator(".token-line")).to_contain_text(re.compile("^the▁cat"))
        visitor.page.goto("about:blank")


def test_bad_prompts_stay_in_the_box_and_markup_stays_text(visit, with_models):
    visitor = visit(with_models.url).open("llm")
    figure = visitor.view("llm.chat")
    for text, message in ("", "Type a sentence"), ("the " * 300, "the limit is 256"):
        enter(visitor, "llm.chat", text)
        expect(figure.locator(".problem")).to_contain_text(message)
        expect(figure.locator("input[type=text]")).to_have_value(text)
    enter(visitor, "llm.chat", MARKUP + "<|im_start|>")
    expect(figure).to_contain_text("spelled out as ordinary characters")
    expect(figure.locator(".control-token")).to_have_count(5)
    expect(figure.locator("[data-control=stop]")).to_have_count(0)
    assert not visitor.page.locator('.stMain :is(b, a[href="b"])').count()
    assert_readable(visitor.settle())


def test_the_cache_and_a_muted_head_run_on_own_text(visit, with_models):
    visitor = visit(with_models.url).open("modern", prompt="a")
    visitor.view("modern.cache").scroll_into_view_if_needed()
    expect(visitor.view("modern.cache").locator("[data-way=cached] .chip")).to_have_count(24)
    expect(visitor.view("modern.cache").locator(".agreement")).to_contain_text("Both wrote the same tokens")
    assert_readable(visitor.settle())
    visitor.open("llm", prompt="the cat").view("llm.heads").locator("[data-control=mute]").click()
    expect(visitor.view("llm.write").locator(".source")).to_contain_text("1 head off")
    expect(visitor.view("llm.induction").locator("[data-source=live]")).to_be_visible()
    assert_readable(visitor.settle())


@pytest.mark.skipif(not find(TWINS["base"]), reason="needs `python -m model.pretrained smollm2-base`")
def test_the_published_model_can_be_stopped_while_it_writes_and_goes_on(visitor):
    # Without the mask nothing can be cached, so a long prompt makes every token slow.
    visitor.page.goto(f"{visitor.url}/llm?mask=false&prompt={'one+two+three+' * 30}")
    figure = visitor.view("llm.write")
    expect(figure.locator(".chip.new")).to_be_visible()
    figure.get_by_role("button", name="Stop").click()
    expect(figure.locator(".written")).to_contain_text("Stopped")
    so_far = figure.locator(".words").text_content()
    figure.get_by_role("button", name="Go on").click()
    expect(figure.locator(".written")).to_contain_text("We stop it here")
    whole = figure.locator(".words").text_content()
    assert whole.startswith(so_far) and len(whole) > len(so_far) > 0
