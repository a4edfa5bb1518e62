"""Bounded caches that all visitors share. A key holds everything that its result depends on."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from threading import Lock
from typing import ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached
from torch import Tensor

P = ParamSpec("P")
T = TypeVar("T")

OBJECT_BYTES = 100
"""A rough price for any small Python object."""


def weigh(value: object) -> int:
    """About how many bytes a result keeps alive."""
    if isinstance(value, Tensor):
        return 5 * OBJECT_BYTES + value.untyped_storage().nbytes()
    if isinstance(value, str | bytes):
        return OBJECT_BYTES + len(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    elif is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    return OBJECT_BYTES + (sum(map(weigh, value)) if isinstance(value, list | tuple | frozenset) else 0)


def remember(megabytes: float) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function of hashable arguments. Use it in pages/ui/: a lesson's script is defined anew on each rerun."""
    key_bytes = 4000  # A key may hold a sentence of 128 tokens.
    store: LRUCache = LRUCache(megabytes * 1e6, getsizeof=lambda value: weigh(value) + key_bytes)
    return cast(Callable[[Callable[P, T]], Callable[P, T]], cached(store, lock=Lock()))


@remember(megabytes=28)
def recall(function: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> T:
    """`function(*arguments)`, cached. For a lesson's calls into model/; the arguments must be hashable."""
    return function(*arguments, **options)
