"""Visitors' reruns go one at a time.

PyTorch hands the interpreter over at every operation, so reruns that overlap all end later than they would in a line.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from threading import Condition

LONGEST_TURN = 0.5
"""After this many seconds the line moves on, so that one slow rerun does not hold up the room."""


@dataclass(frozen=True, order=True)
class Ticket:
    longest: float = field(compare=False)
    number: int = field(default_factory=count().__next__)


_OWN_TICKET: ContextVar[Ticket | None] = ContextVar("ticket", default=None)


class Turns:
    def __init__(self) -> None:
        self.changed = Condition()
        self.line: set[Ticket] = set()
        self.holder: Ticket | None = None
        self.free_at = 0.0
        self.running = 0

    @contextmanager
    def take(self, longest: float = LONGEST_TURN) -> Iterator[None]:
        token = _OWN_TICKET.set(ticket := Ticket(longest))
        self._begin(ticket)
        try:
            yield
        finally:
            self._end(ticket)
            _OWN_TICKET.reset(token)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For waiting within a turn: let others run, and then go on ahead of everyone who came later."""
        if ticket := _OWN_TICKET.get():
            self._end(ticket)
        try:
            yield
        finally:
            if ticket:
                self._begin(ticket)

    def _begin(self, ticket: Ticket) -> None:
        with self.changed:
            self.line.add(ticket)
            while (behind := ticket > min(self.line)) or (self.holder and time.monotonic() < self.free_at):
                self.changed.wait(None if behind else self.free_at - time.monotonic())
            self.line.remove(ticket)
            self.running += 1
            # Overlapping slows everyone. If turns did not lengthen with it, each overrun would cause the next.
            self.holder, self.free_at = ticket, time.monotonic() + ticket.longest * self.running
            self.changed.notify_all()

    def _end(self, ticket: Ticket) -> None:
        with self.changed:
            self.running -= 1
            if self.holder is ticket:
                self.holder = None
                self.changed.notify_all()


TURNS = Turns()
