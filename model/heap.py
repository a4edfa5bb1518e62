"""Keeps glibc from holding on to the memory of freed tensors. Elsewhere it does nothing."""

import ctypes
import platform
from threading import Lock

from cachetools import TTLCache, cached

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    """One heap for all threads, where each rerun's would get its own, and large tensors kept out of it."""
    if GLIBC:
        for option, value in {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 1 << 19, M_TRIM_THRESHOLD: 1 << 24}.items():
            GLIBC.mallopt(option, value)


def trim() -> None:
    """Hand back the gaps between what is still in use. It takes up to 20 ms."""
    if GLIBC:
        GLIBC.malloc_trim(0)


@cached(TTLCache(1, ttl=0.5), lock=Lock())
def trim_now_and_then() -> None:
    """For background work to call as it goes. Long sentences would otherwise leave 200 MB of gaps."""
    trim()
