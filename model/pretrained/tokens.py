"""Any model's tokens as readable text, in the style of our own: "▁the", "我·E688" for part of 我, "⟨CLS⟩"."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import regex
import tokenizers

from ..core.messages import InputError
from ..core.text import HAN
from ..core.tokenizer import WORD_START, Group
from .catalogue import DOWNLOADABLE
from .store import Local

MAX_TOKENS = 256
MAX_CHARACTERS = 2000
NO_TOKEN = -1
BLANK = regex.compile(r"\s*(?:[_＿]{2,}|\[MASK\])")

_LETTERS = r"[[\p{L}\p{N}\p{M}]--\p{Han}]+"
_WORD = regex.compile(rf"(?V1) *(?:{_LETTERS}(?:['’]{_LETTERS})*|\X)")
_SHORT_NAMES = {"</s>": "end", "<|endoftext|>": "end", "<|startoftranscript|>": "start"}
_CHARACTER = regex.compile(r"\X")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffd]")
# Byte-level vocabularies write printable bytes as themselves, and the others as the characters from U+0100 on.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + rank): byte for rank, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))
}


@dataclass(frozen=True)
class Tokens:
    """What one side of a model reads. Patches of a picture and frames of sound are tokens too, without ids."""

    ids: tuple[int, ...]
    labels: tuple[str, ...]
    special: tuple[bool, ...]
    words: tuple[Group, ...]


class _Piece(NamedTuple):
    spelling: bytes = b""
    name: str = ""
    """The whole label, for a token that spells nothing."""
    special: bool = False


def check_text(text: str) -> str:
    if not text.strip():
        raise InputError("pretrained.errors.empty")
    if len(text) > MAX_CHARACTERS:
        raise InputError("pretrained.errors.far_too_long", count=len(text), limit=MAX_CHARACTERS)
    return text.strip()


class Speller:
    """Text to tokens and back, for WordPiece, SentencePiece and byte-level BPE."""

    def __init__(self, backend: tokenizers.Tokenizer) -> None:
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # That is, spell them out: typed text is never a control token.
        self.backend = backend
        self.scheme = type(backend.decoder).__name__
        self.blank, self.unknown = self.id_of("[MASK]"), max(self.id_of("[UNK]"), self.id_of("<unk>"))
        self.control = set(backend.get_added_tokens_decoder()) - {self.unknown}

    def id_of(self, token: str, default: int = NO_TOKEN) -> int:
        return default if (id_ := self.backend.token_to_id(token)) is None else id_

    def encode(self, text: str) -> Tokens:
        """With the control tokens that the model expects. For BERT, ___ is a blank."""
        found: list[tuple[int, _Piece]] = []
        parts = [text] if self.blank == NO_TOKEN else BLANK.split(text)
        if len(parts) > 1 and not parts[-1].strip():
            # BERT has only seen finished sentences, so its best guess for a blank at the very end is a full stop.
            parts[-1] = "。" if HAN.search(text) else "."
        for number, part in enumerate(parts):
            if number:
                found.append((self.blank, _Piece(name="⟨MASK⟩")))
            found += self._typed(part)
        framed = self.backend.encode("a")
        own = [index for index, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        before, after = (
            [(id_, self._piece(id_)) for id_ in ids] for ids in (framed.ids[: own[0]], framed.ids[own[-1] + 1 :])
        )
        return _spell([*before, *found, *after])

    def spell(self, ids: Sequence[int]) -> Tokens:
        return _spell([(id_, self._piece(id_)) for id_ in ids])

    def decode(self, ids: Sequence[int]) -> str:
        tokens = self.spell([id_ for id_ in ids if id_ not in self.control])
        return "".join(word.text for word in tokens.words).replace(WORD_START, " ").strip()

    def _typed(self, text: str) -> list[tuple[int, _Piece]]:
        encoding = self.backend.encode(text, add_special_tokens=False)
        found = []
        for id_, (start, stop) in zip(encoding.ids, encoding.offsets, strict=True):
            typed = text[start:stop]
            if id_ in self.control:  # T5's ordinary vocabulary holds "</s>" too.
                found += [self._one(self.id_of(letter, self.unknown), letter) for letter in typed]
            elif self.scheme == "WordPiece" and id_ != self.unknown:
                # WordPiece forgets spaces, so the text says where they were.
                spaced = text[start - 1].isspace() if start else regex.match(r"\p{Latin}", typed)
                found.append((id_, _Piece(b" " * bool(spaced) + self._piece(id_).spelling.lstrip())))
            else:
                found.append(self._one(id_, typed))
        return found

    def _one(self, id_: int, typed: str) -> tuple[int, _Piece]:
        return id_, _Piece(name=f"{_readable(typed)}⟨unk⟩") if id_ == self.unknown else self._piece(id_)

    def _piece(self, id_: int) -> _Piece:
        if (token := self.backend.id_to_token(id_)) is None:  # A model may have more outputs than tokens.
            return _Piece(name=f"⟨{id_}⟩", special=True)
        if id_ in self.control or id_ == self.unknown:
            return _Piece(name=f"⟨{_SHORT_NAMES.get(token, token.strip('<|>[]'))}⟩", special=id_ != self.unknown)
        if self.scheme == "ByteLevel":
            return _Piece(bytes(BYTE_OF[character] for character in token))
        if self.scheme == "WordPiece":
            token = f" {token}" if regex.match(r"\p{Latin}", token) else token.removeprefix("##")
        return _Piece(token.replace(WORD_START, " ").encode())


def tokenise(spelling: Speller, text: str) -> Tokens:
    tokens = spelling.encode(check_text(text))
    if all(tokens.special):
        raise InputError("pretrained.errors.empty")
    if len(tokens.ids) > MAX_TOKENS:
        raise InputError("errors.too_long", count=len(tokens.ids), limit=MAX_TOKENS)
    return tokens


@lru_cache(maxsize=len(DOWNLOADABLE))
def speller(local: Local) -> Speller:
    try:
        return Speller(tokenizers.Tokenizer.from_file(str(local.folder / "tokenizer.json")))
    except Exception as error:  # `tokenizers` raises nothing more exact.
        raise local.damaged() from error


def _raw(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _hex(part: bytes) -> str:
    return f"·{part.hex().upper()}"


def _readable(text: str) -> str:
    text = text.replace(" ", WORD_START).replace("\n", "↵").replace("\t", "⇥")
    return str(_UNPRINTABLE.sub(lambda found: _hex(_raw(found[0])), text))


def _spell(found: Sequence[tuple[int, _Piece]]) -> Tokens:
    labels: list[str] = []
    words: list[Group] = []
    for name, run in groupby((piece for _, piece in found), lambda piece: piece.name):
        spellings, first = [piece.spelling for piece in run], len(labels)
        if name:
            labels += [name] * len(spellings)
            words += [Group(name, index, index + 1) for index in range(first, len(labels))]
        else:
            labels += byte_labels(spellings)
            words += _words(spellings, first)
    return Tokens(
        tuple(id_ for id_, _ in found), tuple(labels), tuple(piece.special for _, piece in found), tuple(words)
    )


def _cuts(whole: bytes, unit: regex.Pattern) -> list[int]:
    return list(accumulate((len(_raw(part)) for part in unit.findall(_text(whole))), initial=0))


def _text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def byte_labels(spellings: list[bytes]) -> list[str]:
    """A token that holds only part of a character or an emoji shows all of it, and then its own bytes."""
    whole = b"".join(spellings)
    cuts = _cuts(whole, _CHARACTER)

    def label(start: int, stop: int) -> str:
        parts = []
        for left, right in pairwise(cuts[bisect_right(cuts, start) - 1 : bisect_right(cuts, stop - 1) + 1]):
            own = whole[max(left, start) : min(right, stop)]
            parts.append(_readable(_text(whole[left:right])) + (_hex(own) if len(own) < right - left else ""))
        text = "".join(parts)
        return _hex(whole[start:stop]) if _INVISIBLE.fullmatch(text) else text

    return [label(*bounds) for bounds in pairwise(accumulate(map(len, spellings), initial=0))]


def _words(spellings: list[bytes], first: int) -> list[Group]:
    whole = b"".join(spellings)
    index_at = {offset: index for index, offset in enumerate(accumulate(map(len, spellings), initial=0), first)}
    return [
        Group(_readable(_text(whole[start:stop])), index_at[start], index_at[stop])
        for start, stop in pairwise(cut for cut in _cuts(whole, _WORD) if cut in index_at)
    ]
