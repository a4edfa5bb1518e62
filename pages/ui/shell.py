"""What stands around every lesson: the course rail, the bar, the headline and the way on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from . import bar, outbox, params
from .ahead import AHEAD
from .course import LESSONS, Lesson
from .room import ROOM
from .run import NoSentence
from .server import classroom_address
from .turns import TURNS
from .view import view

# Until core/mount.js has loaded the style sheets, the page would show as bare widgets.
HIDE_UNSTYLED = "<style>html:not(.styled) .stMain { visibility: hidden }</style>"


@contextmanager
def around(lesson: Lesson) -> Iterator[None]:
    if context := get_script_run_ctx():
        ROOM.enter(context.session_id, Runtime.instance().is_active_session)
    with AHEAD.paused(), TURNS.take(), outbox.holding():
        opening = list(bar.open_link().items())
        st.html(HIDE_UNSTYLED)
        bar.language_control()  # First, since back and forward restore the language only as this is drawn.
        lessons = [other._asdict() | {"path": other.path} for other in LESSONS]
        view("lesson/rail", "shell.rail", lessons=lessons, current=lesson.name, classroom=classroom_address())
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
