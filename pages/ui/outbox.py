"""Sends a rerun's elements in bursts: one for each figure of the first screen, and then the rest.

One by one, each would wake the server's event loop, and the browser would render the whole app again for it.
Streamlit has no public way to hold elements back, so this stands in for its context's `_enqueue`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx

FIRST_SCREEN = 2
"""The first figure, and the top of the second."""


@dataclass
class Outbox:
    deliver: Callable[[ForwardMsg], None]
    held: list[ForwardMsg] = field(default_factory=list)
    figures: int = 0

    def __call__(self, message: ForwardMsg) -> None:
        self.held.append(message)


def _current() -> Outbox | None:
    context = get_script_run_ctx()
    return context._enqueue if context and isinstance(context._enqueue, Outbox) else None


@contextmanager
def holding() -> Iterator[None]:
    context = get_script_run_ctx()
    assert context
    context._enqueue = outbox = Outbox(context._enqueue)
    try:
        yield
    finally:
        try:
            send()
        finally:  # Sending raises if the visitor has already asked for something else.
            context._enqueue = outbox.deliver


def send() -> None:
    """Call it before slow work that a notice announces, and before st.stop(), after which nothing is sent."""
    if outbox := _current():
        while outbox.held:
            outbox.deliver(outbox.held.pop(0))


def send_if_on_first_screen() -> None:
    """Call it after each figure."""
    if (outbox := _current()) and outbox.figures < FIRST_SCREEN:
        outbox.figures += 1
        send()
