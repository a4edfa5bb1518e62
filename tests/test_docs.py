"""The manual's Python runs as it is printed, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from tests.driver import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("assets/*.md")])


def snippets(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", list(filter(snippets, PAGES)), ids=lambda page: page.name)
def test_the_snippets_run(page, tmp_path):
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n" + "\n".join(snippets(page))
    run = subprocess.run([sys.executable, "-X", "utf8", "-"], input=script.encode(), cwd=tmp_path, capture_output=True)
    assert run.returncode == 0 and run.stdout, run.stderr.decode()


def test_links_between_pages_lead_somewhere():
    def leads_somewhere(page, file, anchor):
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target))

    pattern = re.compile(r"\]\(([\w./-]*)(?:#([^)]*))?\)")
    prose = {page: re.sub(r"`[^`\n]*`", "", page.read_text(encoding="utf-8")) for page in PAGES}
    links = [(page, *link) for page in PAGES for link in pattern.findall(prose[page])]
    assert links and not [link for link in links if not leads_somewhere(*link)]
