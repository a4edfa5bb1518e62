"""A lesson's settings live in the URL. A value that makes no sense falls back to the default, with a notice."""

from collections.abc import Callable, Collection

import streamlit as st


def read[T](name: str, default: T, parse: Callable[[str], T], valid: Callable[[T], bool] = lambda _: True) -> T:
    """`parse` may raise ValueError or LookupError."""
    if (typed := st.query_params.get(name)) is None:
        return default
    try:
        if valid(value := parse(typed)):
            return value
    except ValueError, LookupError:
        pass
    st.session_state.setdefault("stale_params", set()).add(name)
    return default


def integer(name: str, default: int, low: int, high: int) -> int:
    return read(name, default, int, lambda value: low <= value <= high)


def number(name: str, default: float, low: float, high: float) -> float:
    return read(name, default, float, lambda value: low <= value <= high)


def option[T](name: str, default: T, options: Collection[T]) -> T:
    return read(name, default, {str(choice): choice for choice in options}.__getitem__)


def flag(name: str, default: bool) -> bool:
    return read(name, default, lambda typed: {"true": True, "false": False}[typed.lower()])


def text(name: str, default: str = "") -> str:
    return read(name, default, str)


def take_stale() -> list[str]:
    """The names that fell back since the last call."""
    return sorted(st.session_state.pop("stale_params", ()))
