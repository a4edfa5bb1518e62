from playwright.sync_api import expect

from tests.headless import sentence_of


def test_a_flip_moves_the_mark_and_every_entropy(visitor):
    heads = visitor.open("scaling").view("scaling.heads")
    expect(heads.locator(".running")).to_contain_text("Divided by")
    before = [float(bits) for bits in heads.locator("button.head").all_inner_texts()]
    visitor.flip("scale")
    expect(heads.locator(".running")).to_contain_text("Not divided")
    assert sum(float(bits) for bits in heads.locator("button.head").all_inner_texts()) < sum(before)


def test_a_picked_head_and_row_reach_the_formula(visitor):
    heads, formula = visitor.open("scaling").view("scaling.heads"), visitor.view("scaling.formula")
    heads.locator('[data-head="decoder.0.self.2"]').click()
    heads.locator('[data-matrix="unscaled"] canvas').click(position={"x": 3, "y": 3}, force=True)
    expect(formula).to_contain_text("“Decoder · layer 1 · head 3”, the best keys for ⟨zh⟩")
    expect(formula.locator("tbody tr")).to_have_count(1)  # The mask leaves the first query one key.
    assert visitor.settle().params.items() >= {("head", "decoder.0.self.2"), ("token", "0")}


def test_a_long_sentence_fetches_another_layer(visitor, translator):
    heads = visitor.open("scaling", text=sentence_of(translator, 60)).view("scaling.heads")
    heads.locator('[data-head="decoder.0.cross.1"]').click()
    expect(heads.locator(".head-name")).to_have_text("Cross-attention · layer 1 · head 2")


def test_the_width_reaches_both_toys_and_a_new_seed_draws_anew(visitor):
    toy = visitor.open("scaling").view("scaling.toy")
    toy.locator('[data-control="d_k"] input').fill("7")
    expect(visitor.view("scaling.additive")).to_contain_text("÷ √512")
    before = toy.locator(".unscaled").text_content()
    toy.get_by_role("button", name="Draw new numbers").click()
    expect(toy.locator(".unscaled")).not_to_have_text(before)
    assert visitor.settle().params.items() >= {("d_k", "512"), ("seed", "1")}
