import io

from PIL import Image
from playwright.sync_api import expect

from tests.driver import PHONE

SENTENCE = "She gave her little brother three apples."


def test_the_diagram_fits_the_first_screen_steps_and_exports(visitor, translator):
    page, diagram = visitor.open(text=SENTENCE, step=0).page, visitor.view("overview.diagram")
    width, tokens = translator.model.config.d_model, len(translator.read(SENTENCE).ids)
    expect(diagram.locator("figure")).to_be_in_viewport(ratio=1)
    expect(diagram.locator(".wire.encoder.vectors text").first).to_have_text(f"{tokens}×{width}")
    diagram.get_by_role("button", name="Forward").click()
    expect(diagram.locator(".wire.decoder.vectors text")).to_have_text(f"2×{width}")
    expect(diagram.locator(".panel .chosen")).to_have_text(translator.translate(SENTENCE).labels[1].lstrip("▁"))
    expect(visitor.view("overview.formula")).to_contain_text("t = 2")
    picture = Image.open(io.BytesIO(visitor.download("overview.diagram", "PNG")))
    assert picture.width >= 2399 and len(picture.getcolors(1 << 24)) > 500
    page.wait_for_url("**step=1**")


def test_a_box_explains_itself_and_opens_its_lesson_by_keyboard(visitor):
    page = visitor.open(text=SENTENCE).page
    page.locator('[data-box="encoder.embedding"]').hover()
    expect(page.locator(".overview .tip")).to_contain_text("Embeddings")
    page.locator('[data-box="encoder.embedding"]').focus()
    page.keyboard.press("Tab")
    expect(page.locator(".overview .tip")).to_contain_text("wave pattern")
    page.keyboard.press("Enter")
    page.wait_for_url("**/positions?*")
    assert visitor.settle().params["text"] == SENTENCE


def test_boxes_show_which_switches_are_off_on_a_phone(visit):
    visitor = visit(viewport=PHONE, has_touch=True).open(mask="false", feed_forward="false", off="encoder.0.self.1")
    off = visitor.page.locator(".overview .is-off").evaluate_all("boxes => boxes.map((box) => box.dataset.box)")
    assert set(off) == {"decoder.masked", "encoder.feed", "decoder.feed", "encoder.heads"}
    visitor.page.locator('[data-box="decoder.masked"]').tap()
    visitor.page.wait_for_url("**/masks?*")


def test_the_calculator_follows_its_sliders_and_presets(visitor, translator):
    calculator = visitor.open().view("overview.size")
    expect(calculator.locator(".count")).to_have_text("44,138,496")
    calculator.locator('[data-control="encoder_layers"] input').press("ArrowRight")
    expect(calculator.locator(".count")).to_have_text("47,290,880")
    calculator.get_by_role("button", name="This app").click()
    expect(calculator).to_contain_text(f"{sum(parameter.numel() for parameter in translator.model.parameters()):,}")


def test_the_glossary_is_searched_in_either_language_without_a_sentence(visitor):
    glossary = visitor.open().type_sentence("").view("overview.glossary")
    for typed in "交叉注意", "CROSS attention":
        glossary.locator("input").fill(typed)
        expect(glossary.locator("li").first).to_have_attribute("data-entry", "cross_attention")
    glossary.locator("input").fill("<b>zzz</b>")
    expect(glossary).to_contain_text("No term matches “<b>zzz</b>”")


def test_a_term_link_leads_to_its_entry_from_anywhere_and_again(visitor):
    page = visitor.open("heads").page
    for headline in "heads", "overview":
        visitor.view(headline).locator('[data-term="token"]').click()
        visitor.settle()
        expect(page.locator('[data-entry="token"][aria-current]')).to_be_in_viewport(ratio=1)
    expect(visitor.open(term="softmax").page.locator('[data-entry="softmax"][aria-current]')).to_be_in_viewport(ratio=1)
