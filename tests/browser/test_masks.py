import re

from playwright.sync_api import expect

NOTHING = re.compile(r"^0(%| /)")


def test_the_switch_in_a_figure_is_the_bars_and_every_figure_follows(visitor):
    visitor.open("masks")
    causal, edit, passes = (visitor.view(f"masks.{name}") for name in ("causal", "edit", "passes"))
    expect(causal.locator(".wall")).to_have_count(2)
    expect(visitor.page.locator(".leaking")).to_have_count(0)
    for figure in causal, edit:
        expect(figure.locator(".mask-verdict .amount")).to_have_text(NOTHING)
    causal.get_by_label("Causal mask").click()
    expect(visitor.page.locator(".leaking")).to_have_count(3)
    expect(causal.locator(".leak")).to_have_count(2)
    expect(passes).to_contain_text("barely changes")
    expect(visitor.view("masks.formula")).to_contain_text("This key is visible")
    assert "Off: Causal mask" in visitor.settle().translation
    visitor.flip("mask")
    expect(edit.get_by_label("Causal mask")).to_be_checked()
    expect(visitor.view("masks.formula")).to_contain_text("This key is hidden")
    causal.get_by_role("button", name="Multiply by 0").click()
    expect(causal.locator(".leaking .amount")).not_to_have_text(NOTHING)


def test_stepping_uncovers_one_position_at_a_time_without_the_server(visitor):
    causal = visitor.open("masks").view("masks.causal")
    visitor.page.evaluate("addEventListener('popstate', () => (window.asked = true))")
    count = causal.locator(".chip").count()
    for step in 1, 2:
        causal.locator("[data-step=forward]").click()
        expect(causal.locator(".chip.faded")).to_have_count(count - step)
    causal.get_by_role("group", name="Head").get_by_role("button", name="1").click()
    causal.locator("[data-matrix=masked]").press("ArrowRight")
    causal.locator("[data-matrix=masked]").press("Enter")
    expect(visitor.view("masks.formula")).to_contain_text("head 1”, row i = 2")
    expect(visitor.view("masks.formula")).to_contain_text("column j = 1")
    causal.locator(".chip").last.click()
    expect(causal).to_contain_text("nothing to hide")
    assert not visitor.settle().page.evaluate("window.asked") and visitor.params["step"] == str(count)


def test_the_word_and_the_second_sentence_can_be_typed(visitor):
    edit, padding = visitor.open("masks").view("masks.edit"), visitor.view("masks.padding")
    edit.locator("button.chip").nth(1).click()
    expect(edit.locator(".mask-verdict .amount")).to_contain_text("0 / 2")
    word = edit.locator("[data-control=word] input")
    word.fill("the " * 9)
    word.press("Enter")
    expect(edit.get_by_role("alert")).to_contain_text("1 to 8 tokens")
    word.fill("<b>")
    word.press("Enter")
    expect(edit.locator(".chosen strong")).to_contain_text("<")
    expect(padding.locator(".wall")).to_have_count(1)
    padding.locator("input").fill(visitor.params["text"])
    padding.locator("input").press("Enter")
    expect(padding).to_contain_text("there is no padding")
    expect(padding.locator(".wall")).to_have_count(0)
