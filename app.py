"""Glassformer: start it with `streamlit run app.py`."""

from copy import copy
from functools import cache

import streamlit as st

from pages.ui import server
from pages.ui.course import LESSONS, Lesson
from pages.ui.text import t


@cache  # Making a page looks for its file. A rerun marks the page that it runs, so each takes copies.
def page_of(lesson: Lesson, name: str) -> st.Page:
    title = f"{name} · Glassformer"
    return st.Page(f"pages/{lesson.name}.py", title=title, url_path=lesson.path, default=not lesson.path)


def main() -> None:
    server.warm_up()
    from pages.ui import shell  # Late, because it needs PyTorch, which the server does not wait for.

    pages = {lesson: copy(page_of(lesson, t(f"{lesson.name}.name"))) for lesson in LESSONS}
    chosen = st.navigation(list(pages.values()), position="hidden")
    with shell.around(next(lesson for lesson, page in pages.items() if page is chosen)):
        chosen.run()


# Given a callable, Streamlit does not scan pages/ itself, so a cold deep link cannot bypass the shell.
app = st.App(main, lifespan=server.lifespan, routes=server.routes())

if __name__ == "__main__":  # AppTest runs this file as a script; the server imports it.
    main()
