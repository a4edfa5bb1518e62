"""Text files as people save them."""

from charset_normalizer import from_bytes

from .messages import InputError


def read_text(data: bytes, file: str) -> str:
    """Decode UTF-8, UTF-16 or GB18030. `file` is the name that an error gives."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030"], threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise InputError("errors.not_text", file=file)
    return str(best).removeprefix("\ufeff")
