"""Hands what Python computed to a view, which is a JavaScript module under assets/views/."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import streamlit as st
import torch
from streamlit.runtime import Runtime

from . import outbox
from .server import base_path
from .text import language

TYPED_ARRAYS = {torch.uint8: torch.uint8, torch.bool: torch.uint8, torch.int32: torch.int32, torch.int64: torch.int32}


def pack(data: object) -> bytes:
    """JSON after its 4-byte length, then each tensor's raw numbers. core/tensor.js reads it."""
    buffers: list[bytes] = []
    size = 0

    def encode(value: Any) -> object:
        nonlocal size
        if isinstance(value, torch.Tensor):
            if not value.dim():
                return value.item()
            array = value.detach().to(TYPED_ARRAYS.get(value.dtype, torch.float32)).numpy()
            reference = {"$tensor": array.dtype.name, "shape": array.shape, "offset": size}
            buffers.extend([array.tobytes(), bytes(-array.nbytes % 4)])
            size += array.nbytes + len(buffers[-1])
            return reference
        if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, set | frozenset):
            return sorted(value)
        raise TypeError(f"a view cannot be given a {type(value).__name__}")

    header = json.dumps(data, default=encode, allow_nan=False, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 4)
    return b"".join([len(header).to_bytes(4, "little"), header, *buffers])


@cache
def _component(runtime: Runtime) -> Callable[..., Any]:
    """One component serves every view. It is registered per runtime, and AppTest makes many."""
    loader = f"""const views = import(new URL("{base_path()}glass/views/core/mount.js", location.origin));
    export default async (component) => (await views).mount(component);"""
    return st.components.v2.component("glassformer", js=loader, isolate_styles=False)


def _mount(module: str, key: str, frame: str | None, data: dict[str, Any]) -> Any:
    payload = pack({"module": module, "key": key, "frame": frame, "language": language(), "data": data})
    mount = _component(Runtime.instance())
    return mount(key=f"view-{key.replace('.', '-')}", data=payload, on_event_change=lambda: None).event


def view(module: str, key: str, /, **data: Any) -> Any:
    """Draw `module` as it is. `key` is its table of text. Returns what it sent with `view.send`, once."""
    return _mount(module, key, None, data)


def figure(module: str, key: str, /, **data: Any) -> Any:
    """Draw `module` as a figure: under the `title` and `look` of `key`, with a table, exports and a slide."""
    event = _mount(module, key, "figure", data)
    outbox.send_if_on_first_screen()
    return event
