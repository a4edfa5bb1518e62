"""Text files as people save them."""

from io import StringIO
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from .messages import InputError


def encoding_of(data: bytes) -> str | None:
    """UTF-8, UTF-16 or GB18030, or None if the bytes are text in none of them."""
    # Nearly any bytes pass for UTF-16 without its mark, but of these only UTF-16 has zeros in its spaces and line ends.
    unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in data else ["utf_8", "gb18030"]
    best = from_bytes(data, cp_isolation=["utf_16", *unmarked], threshold=1.0).best()
    return None if best is None or "\0" in str(best) else best.encoding


def read_text(data: bytes, file: str) -> str:
    """`file` is the name that an error gives."""
    if not (encoding := encoding_of(data)):
        raise InputError("errors.not_text", file=file)
    return data.decode(encoding).removeprefix("\ufeff")


def read_bytes(path: Path) -> bytes:
    with open_binary(path) as file:
        return file.read()


def open_binary(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except FileNotFoundError as error:
        raise InputError("errors.missing_file", file=path) from error
    except OSError as error:
        raise InputError("errors.unreadable_file", file=path, reason=error.strerror) from error


def write_bytes(path: Path, data: bytes) -> None:
    """All or nothing: an interruption leaves the old file whole."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise InputError("errors.unwritable_file", file=path, reason=error.strerror) from error


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them. `str.splitlines` would also break at form feeds and the like."""
    return [line.removesuffix("\n") for line in StringIO(text, newline=None)]
