"""Imports run one way: app.py → pages/ → pages/ui/ → model/."""

import ast

import pytest

from pages.ui.course import LESSONS
from tests.driver import ROOT

LESSON_MODULES = tuple(f"pages.{lesson.name}" for lesson in LESSONS)


def imported(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # A relative import is marked with a dot, since model/ may name itself in no other way.
            base = ["", *package[: len(package) - node.level + 1]] if node.level else []
            yield from (".".join([*base, *filter(None, [node.module, alias.name])]) for alias in node.names)


@pytest.mark.parametrize(
    ("files", "forbidden"),
    [
        ("model/**/*.py", ("streamlit", "plotly", "pages", "app", "model")),
        ("pages/**/*.py", ("app", *LESSON_MODULES, *(f".{module}" for module in LESSON_MODULES))),
    ],
)
def test_imports_run_one_way(files, forbidden):
    found = [(path.name, name) for path in ROOT.glob(files) for name in imported(path)]
    assert found
    assert not [(file, name) for file, name in found if f"{name}.".startswith(tuple(f"{one}." for one in forbidden))]
