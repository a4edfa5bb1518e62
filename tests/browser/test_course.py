"""Experiments across lessons and sentences, progress, and the way through the course."""

import shutil

import pytest
from playwright.sync_api import expect

from pages.data.course import LESSONS
from tests import driver


def run_experiment(visitor, key):
    visitor.view(key).locator(".answer").first.click()
    visitor.view(key).locator(".button.primary").click()
    expect(visitor.view(key).locator(".outcome")).to_be_visible()
    return visitor.settle()


def test_an_experiment_borrows_the_switches_and_gives_them_back(visitor):
    page = run_experiment(visitor.open("scaling", positions="false"), "scaling.try").page
    assert "Off: Scaling" in visitor.translation and "Positions" not in visitor.translation
    expect(visitor.flip("mask").view("scaling.try")).to_contain_text("Run it again")
    expect(visitor.flip("mask").page.locator(".outcome")).to_be_visible()
    page.locator("a[rel=next]").click()
    assert "Off: Positions" in visitor.settle().translation and "Scaling" not in visitor.translation
    expect(page.locator(".page > .lesson")).to_be_focused()


def test_a_new_sentence_ends_the_experiment_and_its_prediction(visitor):
    run_experiment(visitor.open("scaling"), "scaling.try").type_sentence("I like tea.")
    assert set(visitor.params) == {"text", "lang"} and not visitor.page.locator(".outcome").count()


def test_a_shorter_sentence_brings_no_notice_about_the_link(visitor):
    visitor.open("positions", text="We will read many books at home.", token=6, order="6.5.4.3.2.1.0.7")
    expect(visitor.type_sentence("Hi.").page.locator(".notices")).to_be_empty()


def test_the_rail_marks_a_finished_lesson_and_offers_a_short_way(visitor):
    page = visitor.open("attention").page
    for question in page.locator(".question").all():
        question.locator(".answer").first.click()
    page.get_by_role("button", name="20 minutes").click()
    visitor.open("attention")
    expect(page.locator(".rail nav a")).to_have_count(sum(bool(lesson.short) for lesson in LESSONS))
    expect(page.locator(".rail [aria-current] .finished")).to_have_count(1)
    expect(page.locator(".finished")).to_have_count(1)
    expect(page.locator("a[rel=next]")).to_have_attribute("data-path", "decoding")


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if lesson.short], ids=lambda lesson: lesson.name)
def test_the_short_way_shows_a_lessons_main_parts_and_unfolds_the_rest(visitor, lesson):
    page = visitor.open(lesson.path).page
    sections = page.locator(".section:has(> .glass):visible")
    whole = sections.count()
    page.get_by_role("button", name="20 minutes").click()
    expect(sections).to_have_count(len(lesson.short))
    for name in lesson.short:
        expect(visitor.view(f"{lesson.name}.{name}")).to_be_visible()
    visitor.open(lesson.path).flip("scale").page.get_by_role("button", name="Show the whole lesson").click()
    expect(sections).to_have_count(whole)
    expect(visitor.settle().page.locator(".further > .glass").first).to_be_in_viewport()


def test_a_phone_offers_the_short_way_at_once_and_a_term_still_opens_the_glossary(visit):
    visitor = visit(viewport=driver.PHONE).open()
    expect(short := visitor.page.get_by_role("button", name="20 minutes")).to_be_in_viewport(ratio=1)
    short.click()
    expect(visitor.view("overview.glossary")).to_be_hidden()
    visitor.page.locator(".headline [data-term]").first.click()
    expect(visitor.settle().view("overview.glossary")).to_be_in_viewport()


def test_switching_language_quickly_leaves_one_language(visitor):
    page, held = visitor.open("heads").page, []
    page.route("**/zh.json", lambda route: held.append(route))
    for name in "中文", "EN":
        page.get_by_role("button", name=name, exact=True).click()
    with page.expect_response("**/zh.json"):
        held[0].continue_()
    expect(visitor.settle().flip("scale").view("heads.grid")).to_contain_text("Every head")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_no_dialog_of_streamlits_shows_for_a_wrong_address_or_a_restart(visit):
    with driver.serve(port=(port := driver.free_port())) as server:
        visitor = visit(server.url, locale="zh-CN").open("nothing")
        expect(visitor.page.locator(".notices")).to_contain_text("没有对应的课程")
    page = visitor.page
    page.locator('.rail nav a[href^="/masks"]').click()
    expect(page.locator(".status")).to_contain_text("连不上服务器")
    with driver.serve(port=port):
        page.wait_for_selector('.stApp[data-test-connection-state="CONNECTED"][data-test-script-state=notRunning]')
        expect(visitor.settle().view("masks.causal")).to_be_visible()
        assert "/masks?" in page.url and not page.get_by_role("dialog").count()


def test_a_language_is_added_by_copying_a_folder(visit, tmp_path):
    for part in "assets", "labs", "model", "pages", ".streamlit":
        shutil.copytree(driver.ROOT / part, tmp_path / part)
    french = shutil.copytree(tmp_path / "assets/text/en", tmp_path / "assets/text/fr") / "shell.toml"
    french.write_text(french.read_text("utf-8").replace('"EN"', '"FR"').replace("Causal mask", "Masque"), "utf-8")
    command = driver.streamlit_command(shutil.copy(driver.ROOT / "app.py", tmp_path), port := driver.free_port())
    with driver.serve(command, port, cwd=tmp_path) as server:
        visitor = visit(server.url, locale="fr-FR").open("")
        assert "Off: Masque" in visitor.flip("mask").translation and visitor.params["lang"] == "fr"
        expect(visitor.page.get_by_role("button", name="FR", exact=True)).to_have_attribute("aria-pressed", "true")
