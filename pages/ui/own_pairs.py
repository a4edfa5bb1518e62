"""The pairs that a visitor pasted or uploaded. They are private, so they stay out of the URL."""

from dataclasses import dataclass, replace
from functools import cache

import streamlit as st

from model.files import read_text
from model.messages import InputError
from model.toy import pairs
from model.toy.tasks import Task, roman_numerals

from .text import problem
from .upload import upload
from .view import view

MEGABYTES = 1


@dataclass(frozen=True)
class OwnPairs:
    text: str
    task: Task
    """From the last text that could be read."""
    header_line: int = 0
    error: InputError | None = None

    def with_text(self, text: str, header: bool | None = None) -> OwnPairs:
        try:
            table = pairs.read_pairs(text, header)
            return OwnPairs(text, pairs.own_task(table.pairs), table.header_line)
        except InputError as error:
            return replace(self, text=text if len(text) <= pairs.MAX_TEXT else self.text, error=error)


@cache
def _sample() -> OwnPairs:
    text = roman_numerals()
    return OwnPairs(text, pairs.own_task(pairs.read_pairs(text).pairs))


def current() -> OwnPairs:
    return st.session_state.get("own_pairs") or _sample()


def _take(new: OwnPairs) -> None:
    st.session_state["own_pairs"] = new
    st.rerun()


def edit() -> None:
    own = current()
    event = view(
        "training/pairs",
        "training.pairs",
        text=own.text,
        header_line=own.header_line,
        problem=own.error and problem(own.error),
        counts={"seen": len(own.task.sources), "unseen": len(own.task.unseen)},
        sample=[(source, own.task.answers[source][0]) for source in own.task.answers][:3],
        limits={"rows": pairs.MAX_ROWS, "length": pairs.MAX_LENGTH, "text": pairs.MAX_TEXT},
    )
    if isinstance(event, dict):
        _take(own.with_text(str(event.get("text")), event.get("header")))
    try:
        file = upload("training.upload_pairs", MEGABYTES)
        if file and file.file_id != st.session_state.get("own_file"):
            text = read_text(file.getvalue(), file.name)
            st.session_state["own_file"] = file.file_id
            _take(own.with_text(text))
    except InputError as error:
        view("training/problem", "training.upload_pairs", problem=problem(error))
