"""Computes what a visitor will probably ask for next, but only while nobody is waiting for anything."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, Thread

from model import heap

from .room import ROOM
from .turns import TURNS

QUIET_SECONDS = 0.05
"""Lets the last rerun's messages leave and paint before the processor is taken again."""
LONGEST_TURN = 0.03
"""Enough for a short sentence. Nobody waits longer than this behind a guess."""
CROWD = 50
"""With this many visitors, guesses would only delay real requests and push real results out of the caches."""


class Ahead:
    def __init__(self) -> None:
        self.jobs: deque[Callable[[], object]] = deque(maxlen=9)
        self.changed = Condition()
        self.reruns = 0
        self.quiet_from = 0.0

    def start(self) -> None:
        Thread(target=self._work, name="ahead", daemon=True).start()

    def add(self, *jobs: Callable[[], object]) -> None:
        """The newest jobs run first, in the order given, and push out the oldest."""
        if ROOM.visitors >= CROWD:
            return
        with self.changed:
            self.jobs.extendleft(reversed(jobs))
            self.changed.notify()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self.changed:
            self.reruns += 1
        try:
            yield
        finally:
            with self.changed:
                self.reruns -= 1
                self.quiet_from = time.monotonic() + QUIET_SECONDS
                self.changed.notify()

    def _work(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.jobs and not self.reruns)
                wait = self.quiet_from - time.monotonic()
                job = self.jobs.popleft() if wait <= 0 else None
            if job:
                with TURNS.take(LONGEST_TURN):
                    job()
                heap.trim_now_and_then()
            else:
                time.sleep(wait)


AHEAD = Ahead()
