"""What stands around every lesson: the course rail, the bar, the headline and the way on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from model.messages import ASSETS

from . import bar, params
from .ahead import AHEAD
from .course import LESSONS, Lesson
from .run import NoSentence
from .server import classroom_address
from .text import t
from .view import view

# Until core/mount.js has loaded the style sheets, the page would show as bare widgets.
HIDE_UNSTYLED = "<style>html:not(.styled) .stMain { visibility: hidden }</style>"
ICON = (ASSETS / "views" / "lesson" / "logo.svg").read_text()  # Streamlit's named icons come from a CDN.


@contextmanager
def around(lesson: Lesson) -> Iterator[None]:
    with AHEAD.paused():
        opening = list(bar.open_link().items())
        st.set_page_config(t(f"{lesson.name}.name") + " · Glassformer", ICON, layout="wide")
        st.html(HIDE_UNSTYLED)
        lessons = [other._asdict() | {"path": other.path} for other in LESSONS]
        view("lesson/rail", "shell.rail", lessons=lessons, current=lesson.name, classroom=classroom_address())
        bar.language_control()
        bar.draw(lesson)
        view("lesson/headline", lesson.name)
        with suppress(NoSentence):
            yield
        view(
            "lesson/footer",
            "shell.footer",
            lessons=lessons,
            current=lesson.name,
            stale=params.take_stale(),
            opening=opening,
        )
