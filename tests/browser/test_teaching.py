"""Every link in the teacher's guides opens the slide that it promises."""

import re
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from tests.driver import ROOT


@pytest.mark.parametrize("guide", ["teaching.md", "teaching.zh.md"])
def test_the_plans_open(visitor, guide):
    text = (ROOT / "docs" / guide).read_text(encoding="utf-8")
    plans = [
        re.findall(r"^\| (\d+) \| \[.+?\]\(http://localhost:8501/(\w*)\?(.+?)\)", part, re.M)
        for part in text.split("## ")[2:]
    ]
    assert [sum(int(minutes) for minutes, _, _ in plan) for plan in plans] == [45, 90]
    for path, query in dict.fromkeys((path, query) for plan in plans for _, path, query in plan):
        params = dict(parse_qsl(query))
        page = visitor.open(path, **params).page
        expect(page.locator("[data-shown] > figure")).to_be_visible()
        assert page.locator("[data-shown]").get_attribute("data-view").startswith(path or "overview")
        assert params.items() <= visitor.params.items()
        assert not page.locator(".notices").inner_text()
