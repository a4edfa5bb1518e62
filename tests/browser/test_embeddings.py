import re

import pytest
from playwright.sync_api import expect


def test_a_picked_token_and_column_reach_every_figure(visitor, translator):
    sentence = translator.read("The dog chased the cat.")
    lookup = visitor.open("embeddings", text=sentence.text, token=0).view("embeddings.lookup")
    lookup.locator("button.chip").nth(1).click()
    expect(lookup.locator(".picked")).to_contain_text(f"{sentence.ids[1]}{sentence.labels[1]}1")
    expect(visitor.view("embeddings.neighbours").locator(".centre")).to_have_text(sentence.labels[1])
    lookup.locator(".total canvas").click()
    column = int(visitor.settle().params["column"])
    value = translator.model.embedding.weight[sentence.ids[1], column].item()
    expect(lookup.locator(".tip")).to_contain_text(f"{abs(value):.3f}")
    # The line takes more than four decimals where it needs them to come out right.
    term = re.search(r"1 × \(?−?(\d\.\d{4,})", visitor.view("embeddings.formula").inner_text())[1]
    assert term == f"{abs(value):.{len(term) - 2}f}"


def test_walks_from_a_typed_word_to_a_neighbour_and_a_link_restores_it(visitor):
    figure = visitor.open("embeddings").view("embeddings.neighbours")
    figure.get_by_role("textbox").fill("猫")
    visitor.page.keyboard.press("Enter")
    expect(figure.locator(".centre")).to_have_text("猫", timeout=30_000)
    first = figure.locator("button.bar:has(.kind-0)").first
    label = first.locator("bdi").text_content().strip()
    tracks = figure.locator(".track").evaluate_all("all => all.map((track) => track.offsetWidth)")
    assert len(tracks) > 10 and len(set(tracks)) == 1
    first.click()
    figure.get_by_role("button", name="Whole vocabulary").click()
    visitor.open("embeddings", **visitor.settle().params)
    expect(figure.locator(".centre")).to_have_text(label)
    expect(figure.locator(".specks path")).to_have_count(3)
    figure.locator("button.chip").last.click()
    expect(figure.locator(".centre")).to_have_text("⟨end⟩")


@pytest.mark.weights
def test_word2vec_is_scrubbed_and_a_word_picked_on_either_map(visitor):
    figure = visitor.open("embeddings").view("embeddings.word2vec")
    toy = figure.locator("[data-map=toy]")
    expect(toy).to_contain_text("16 of 16")
    figure.locator("[data-map=translator] text", has_text="coffee").click()
    expect(toy.locator(".centre")).to_have_text("coffee")
    expect(figure.locator(".example").first.locator(".near")).to_have_text(["drink", "hot"])
    guesses = figure.locator(".bars").inner_text()
    figure.locator("[data-control=update] input").fill("0")
    visitor.open("embeddings", **visitor.settle().params)
    expect(figure.locator("output")).to_have_text("0 updates")
    expect(toy).not_to_contain_text("16 of 16")
    assert figure.locator(".bars").inner_text() != guesses


def test_the_two_uses_follow_the_window_the_switch_and_the_sentence(visitor):
    figure = visitor.open("embeddings", text="I like tea.").view("embeddings.context")
    expect(figure.locator(".mixer:has(.built)")).to_have_count(2)
    expect(figure.locator("[data-mixer=attention] .bars")).not_to_contain_text("same")
    narrow = figure.locator("[data-mixer=window] .bars").text_content()
    figure.get_by_role("button", name="±2").click()
    expect(figure.locator("[data-mixer=window] .bars")).not_to_have_text(narrow)
    visitor.flip("positions")
    expect(figure.locator("[data-mixer=attention] .bars")).to_have_text("same 1.000")
    figure.get_by_role("button", name="Your sentence").click()
    expect(figure).to_contain_text("No token occurs twice", timeout=30_000)
    visitor.type_sentence("the cat saw the dog")
    expect(figure.locator(".chosen")).to_have_text(["▁the", "▁the"])
