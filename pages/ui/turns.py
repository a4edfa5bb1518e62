"""Visitors' reruns go one at a time.

PyTorch hands the interpreter over at every operation, so reruns that overlap all end later than they would in a line.
"""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

LONGEST_TURN = 0.5
"""After this many seconds the line moves on, so that one slow rerun does not hold up the room."""


class Turns:
    def __init__(self) -> None:
        self.changed = Condition()
        self.line: deque[object] = deque()
        self.holder: object = None
        self.free_at = 0.0
        self.running = 0

    @contextmanager
    def take(self, longest: float = LONGEST_TURN) -> Iterator[None]:
        ticket = object()
        with self.changed:
            self.line.append(ticket)
            self.changed.wait_for(lambda: self.line[0] is ticket)
            self.changed.wait_for(lambda: self.holder is None, self.free_at - time.monotonic())
            self.running += 1
            # Overlapping slows everyone. If turns did not lengthen with it, each overrun would cause the next.
            self.holder, self.free_at = self.line.popleft(), time.monotonic() + longest * self.running
            self.changed.notify_all()
        try:
            yield
        finally:
            with self.changed:
                self.running -= 1
                if self.holder is ticket:
                    self.holder = None
                    self.changed.notify_all()


TURNS = Turns()
