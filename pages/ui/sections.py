"""The parts that every lesson has after its figure: try it, formula and code, a mistake, check yourself."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

import streamlit as st

from . import params
from .text import Phrase, phrase, t
from .view import view

# KaTeX cannot read our colour variables. core/theme.css turns these three names into them.
QKV_MACROS = r"\def\Q#1{\textcolor{purple}{#1}}\def\K#1{\textcolor{orange}{#1}}\def\V#1{\textcolor{green}{#1}}"


@dataclass(frozen=True)
class Outcome:
    """What an experiment measured: the key of the option that came true, and the numbers that say so."""

    answer: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """`key` holds `ask` and `because`. Wrong answers that equal the right one, or each other, are dropped."""

    key: str
    right: str | int | Phrase
    wrong: Sequence[str | int | Phrase]
    values: dict[str, Any] = field(default_factory=dict)


def try_it(key: str, setup: dict[str, Any], measure: Callable[[], Outcome | None], /, **values: Any) -> None:
    """A prediction, a button that puts `setup` in the URL, and then the outcome of `measure`.

    `key` holds `ask`, `run`, and the tables `options` and `outcomes`, which have the same keys.
    `measure` gives None while it is still at work.
    """
    outcome = measure() if params.text("tried") == key else None
    result = outcome and phrase(f"{key}.outcomes.{outcome.answer}", **values | outcome.values)
    view("lesson/try_it", key, setup=setup, values=values, answer=outcome and outcome.answer, result=result)


@cache
def _source(*objects: Any) -> str:
    """Methods stand under their class's name, since many are called `forward`."""
    blocks = []
    for owner, functions in groupby(objects, lambda function: function.__qualname__.rpartition(".")[0]):
        code = "\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
        blocks.append(f"# {owner}\n{code}" if owner else code)
    return "\n".join(blocks).strip()


def formula_and_code(key: str, latex: str, *sources: Any, worked: str = "lesson/note", **data: Any) -> None:
    r"""The formula above the running source. In `latex`, \Q{…}, \K{…} and \V{…} give the three colours.

    Beside the formula the view `worked` puts real numbers in. The default shows `key`.`note`, filled from `data`.
    """
    with st.container(key="formula-and-code"):
        st.html(f'<h2 class="section">{t("shell.formula")}</h2>')
        with st.container(key="formula", horizontal=True):
            st.latex(QKV_MACROS + latex)
            view(worked, key, **data)
        st.html(f'<h2 class="section">{t("shell.code")}</h2>')
        st.code(_source(*sources))


def mistake(key: str, /, **values: Any) -> None:
    """`key` holds the wrong `claim` and the `truth`, which `values` fill in."""
    view("lesson/mistake", key, **values)


def check_yourself(key: str, *questions: Question) -> None:
    for question in questions:
        phrase(f"{question.key}.because")
    view("lesson/quiz", key, questions=questions)
