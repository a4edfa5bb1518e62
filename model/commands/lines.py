"""Lines from a file or a pipe of any size, in whichever encoding it was saved."""

import codecs
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import BinaryIO

from ..messages import InputError

_CHUNK_BYTES = 1 << 16
_UNDECODABLE = "\0"
"""Stands in for bad bytes. No text holds it, unlike the usual replacement character."""
codecs.register_error("glassformer.mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def line_batches(stream: BinaryIO, name: str) -> Iterator[list[str | None]]:
    """All the whole lines that have arrived so far, again and again. None is a line that cannot be decoded."""
    unfinished: list[str] = []
    for text in _decoded(stream, name):
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield [None if _UNDECODABLE in line else line for line in lines]
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield [None if _UNDECODABLE in last else last]


def _decoded(stream: BinaryIO, name: str) -> Iterator[str]:
    newlines = IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    # read1 does not wait for a full chunk, so a person at a terminal gets each answer at once.
    for chunk in chain(iter(lambda: stream.read1(_CHUNK_BYTES), b""), [b""]):  # type: ignore[attr-defined]
        # Plain ASCII says nothing about the encoding, so the choice waits for something that does.
        if decoder is None and (not chunk.isascii() or b"\0" in chunk):
            decoder = codecs.getincrementaldecoder(_encoding(chunk, name))("glassformer.mark")
        text = decoder.decode(chunk, final=not chunk) if decoder else chunk.decode()
        yield newlines.decode(text, final=not chunk)


def _encoding(sample: bytes, name: str) -> str:
    """Unlike `files.read_text`, this must judge from a part, and put up with a few bad lines."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in sample:
        encoding = "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
        if _UNDECODABLE in _attempt(sample, encoding):
            raise InputError("errors.not_text", file=name)
        return encoding
    as_utf8 = _attempt(sample, "utf-8")
    bad = as_utf8.count(_UNDECODABLE)
    good = sum(not character.isascii() for character in as_utf8)
    return "gb18030" if bad > good and _UNDECODABLE not in _attempt(sample, "gb18030") else "utf-8"


def _attempt(sample: bytes, encoding: str) -> str:
    return codecs.getincrementaldecoder(encoding)("glassformer.mark").decode(sample)
