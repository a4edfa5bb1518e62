"""How many visitors are at work just now."""

from collections.abc import Callable
from threading import Lock

from cachetools import TTLCache

MOST_COUNTED = 100
RECENT_SECONDS = 30
CLASS = 10
"""Fewer visitors than this seldom wait for one another."""


class Room:
    def __init__(self) -> None:
        self.recent: TTLCache = TTLCache(MOST_COUNTED, RECENT_SECONDS)
        self.lock = Lock()
        self.visitors = 0

    def enter(self, visitor: str, connected: Callable[[str], bool] = lambda _: True) -> None:
        """Each reload is a new visitor, so those who are no longer `connected` do not count."""
        with self.lock:
            self.recent[visitor] = None
            self.visitors = len(list(filter(connected, self.recent)))


ROOM = Room()
