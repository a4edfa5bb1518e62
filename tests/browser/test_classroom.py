"""Presenter mode, sharing and exports."""

import csv
import io
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

import pytest
import segno
from PIL import Image
from playwright.sync_api import expect

from pages.data.common import run
from tests.driver import PHONE


def shown_slide(visitor):
    return visitor.page.locator("[data-shown]")


def test_a_figure_fills_the_screen_and_keys_flip_the_switches(visit):
    visitor = visit(viewport={"width": 1920, "height": 1080}).open("heads")
    visitor.view("heads.grid").get_by_role("button", name="Present this figure").click()
    visitor.settle()
    box = shown_slide(visitor).bounding_box()
    assert box["width"] > 1500 and box["y"] + box["height"] <= 1080
    expect(visitor.view("heads.join")).to_be_hidden()
    for key, name in ("m", "Causal mask"), ("s", "Scaling"), ("P", "Positions"):
        visitor.page.keyboard.press(key)
        assert name in visitor.settle().translation
    visitor.page.keyboard.press("r")
    assert "Off" not in visitor.settle().translation
    expect(shown_slide(visitor)).to_have_attribute("data-view", "heads.grid")
    visitor.page.keyboard.press("Escape")
    expect(visitor.view("heads.join")).to_be_visible()


def test_a_clicker_reveals_the_prediction_and_goes_on_to_the_next_lesson_and_back(visitor):
    page = visitor.open("heads", present="true", slide="heads.try").page
    expect(shown_slide(visitor)).to_have_attribute("data-view", "heads.try")
    expect(page.locator(".outcome")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator(".outcome")).to_be_visible(timeout=60_000)
    while "/heads" in page.url:
        page.keyboard.press("PageDown")
        page.wait_for_timeout(50)
    expect(visitor.settle().view("scaling")).to_have_attribute("data-shown", "")
    page.keyboard.press("ArrowLeft")
    expect(shown_slide(visitor.settle())).to_have_attribute("data-view", "shell.recap")


def test_question_mark_lists_the_keys(visitor):
    visitor.open("heads", present="true").page.keyboard.press("?")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("Flip the causal mask")


def test_typing_and_composing_trigger_no_shortcut(visitor):
    page = visitor.open("heads", present="true", slide=1).page
    box = page.locator(".sentence input")
    box.fill("")
    box.press_sequentially("maps? ")
    keyboard = visitor.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "mao", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    keyboard.send("Input.insertText", {"text": "猫"})
    expect(box).to_have_value("maps? 猫")
    page.locator("body").dispatch_event("keydown", {"key": "m", "isComposing": True})
    assert "Off" not in visitor.settle().translation
    assert "mao" not in visitor.params.get("text", "")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_copied_link_shows_another_visitor_the_same_view_and_its_qr_code_holds_it(visit):
    teacher = visit(permissions=["clipboard-read"]).open("heads").type_sentence("Tea & 猫").flip("scale")
    teacher.page.locator('[data-head="encoder.1.self.2"]').click()
    teacher.page.get_by_role("button", name="Share this view").click()
    teacher.page.get_by_role("button", name="Copy link").click()
    link = teacher.page.evaluate("navigator.clipboard.readText()")
    assert parse_qs(urlsplit(link).query)["head"] == ["encoder.1.self.2"]

    segno.make_qr(link, error="L").save(plain := io.BytesIO(), kind="svg", light="white", omitsize=True)
    assert unquote(teacher.page.locator(".qr").get_attribute("src")).endswith(plain.getvalue().decode())

    student = visit()
    student.page.goto(link)
    assert student.settle().translation == teacher.translation
    assert student.view("heads.grid").inner_text() == teacher.view("heads.grid").inner_text()


def test_a_link_shared_on_a_slide_opens_that_figure_in_the_students_language(visit):
    teacher = visit().open("heads", present="true", slide="heads.join")
    teacher.page.get_by_role("button", name="Share this view").click()
    student = visit(locale="zh-CN", viewport=PHONE)
    student.page.goto(teacher.page.locator("input.link").input_value())
    expect(student.settle().view("heads.join")).to_be_in_viewport(ratio=0.5)
    assert "英译中" in student.translation and "present" not in student.params


@pytest.mark.parametrize(("characters", "fits"), [(400, True), (600, False), (2000, False)])
def test_a_link_is_too_long_for_a_qr_code_only_if_it_is(visitor, characters, fits):
    visitor.open("heads", text="猫" * characters).page.get_by_role("button", name="Share this view").click()
    expect(
        visitor.page.locator("dialog .qr") if fits else visitor.page.get_by_text("too long for a QR")
    ).to_be_visible()


def test_the_clicker_works_after_typing_and_after_a_slider_or_a_menu(visitor):
    page = visitor.open("heads", present="true", slide="heads.join").page
    shown_slide(visitor).locator("select").focus()
    shown_slide(visitor).locator("select").select_option(index=1)
    visitor.settle().page.keyboard.press("ArrowLeft")
    expect(shown_slide(visitor)).to_have_attribute("data-view", "heads.resting")
    visitor.type_sentence("I like tea.").page.keyboard.press("ArrowRight")
    expect(shown_slide(visitor)).to_have_attribute("data-view", "heads.join")
    page.locator(".sentence input").focus()
    page.keyboard.press("PageUp")
    expect(shown_slide(visitor)).to_have_attribute("data-view", "heads.resting")
    shown_slide(visitor.open("", present="true", slide="overview.size")).locator("[type=range]").first.click()
    visitor.settle().page.keyboard.press("ArrowRight")
    expect(shown_slide(visitor)).not_to_have_attribute("data-view", "overview.size")


@pytest.mark.parametrize("lesson", ["heads", "masks", "training"])
def test_each_question_fits_a_laptop_with_its_answer(visitor, lesson):
    page = visitor.open(lesson, present="true", slide=f"{lesson}.quiz").page
    for number in range(page.locator(".question").count()):
        for _ in range(2 if number else 1):
            page.keyboard.press("PageDown")
        expect(page.locator(".question .well").nth(number)).to_be_in_viewport(ratio=1)


def test_csv_opens_in_a_spreadsheet_with_text_as_text(visitor):
    translator = run.translator()  # The app's own: the plain model's sums differ in their last bits.
    text = '=1+1, "猫" @x -2'
    data = visitor.open("heads", text=text, head="encoder.0.self.1").download("heads.grid", "CSV")
    assert data.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    sentence = translator.read(text)
    assert [label.removeprefix("'") for label in header[1:]] == list(sentence.labels)
    assert not [label for label in header + [row[0] for row in rows] if label[0] in "=+-@0123456789"]
    weights = translator.trace(sentence, translator.translate(sentence).ids)["encoder.0.self.weights"][0, 1]
    assert [float(cell) for row in rows for cell in row[1:]] == pytest.approx(weights.flatten().tolist(), rel=1e-5)


def test_pictures_keep_chinese_and_markup_as_text(visitor, translator):
    text = "图书馆 <b>&"
    visitor.open("heads", text=text, lang="zh", head="encoder.0.self.0")
    drawing = ElementTree.fromstring(visitor.download("heads.grid", "SVG"))
    written = ["".join(node.itertext()) for node in drawing.iterfind(".//{*}text")]
    assert {*translator.read(text).labels, "每个头如何看你的句子"} <= set(written)
    assert drawing.find(".//{*}foreignObject") is None
    picture = Image.open(io.BytesIO(visitor.download("heads.grid", "PNG")))
    assert picture.width == 2400 and len(picture.convert("RGB").getcolors(10**7)) > 200


def test_a_matrix_works_by_keyboard_and_by_touch(visit):
    visitor = visit(has_touch=True).open("heads", head="encoder.0.self.0", text="I like tea.")
    matrix = visitor.view("heads.grid").locator(".matrix")
    for key in "ArrowDown", "ArrowDown", "ArrowRight":
        matrix.press(key)
    expect(matrix.locator(".tip")).to_contain_text("▁like → ▁like")
    corner = matrix.locator("canvas").bounding_box()
    visitor.page.touchscreen.tap(corner["x"] + 3, corner["y"] + 3)
    expect(matrix.locator(".tip")).to_contain_text("▁I → ▁I")
