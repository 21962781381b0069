"""Turning a file's bytes into text, and back. chardet says which encoding they are in, if not UTF-8."""

import re
from contextlib import suppress
from pathlib import Path

from homebase.common.errors import BadInput

_LONGEST_READ = 200_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Western first, since homes hold it.
_OLDER = (
    "cp1252",
    "mac-roman",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "cp949",
    "gb18030",
)
# A word with a letter that is not ASCII. Shown a whole file, chardet goes by its English keys and
# headings, and misses the one Russian name. A sign that stands alone only misleads it.
_TELLING_WORD = re.compile(rb"(?<![@-~])(?=[@-~\x80-\xff]{2})[@-~]*+[\x80-\xff][@-~\x80-\xff]*")


class NotText(BadInput):
    cause = "it is not text, or is in an encoding that I can't make out"

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} cannot be read: {self.cause}. Save it as UTF-8.")


def decode(data: bytes, name: str = "The file", declared: str = "") -> str:
    """`declared` is the encoding that the file claims to be in, if any. Raises NotText."""
    try:
        return data.decode(_encoding(data, declared))
    except (UnicodeError, LookupError):
        raise NotText(name) from None


def decode_folded(data: bytes, name: str = "The file", declared: str = "") -> str:
    """For iCalendar and vCard, which fold lines by the byte, sometimes in the middle of a character."""
    whole = data if data.isascii() else re.sub(rb"(\r?\n[ \t])([\x80-\xbf]+)", rb"\2\1", data)
    return decode(whole, name, declared)


def encoded_like(text: str, old: bytes) -> bytes:
    """`text` in the encoding of the file that it replaces, or in UTF-8 if it would not read back the same."""
    with suppress(UnicodeError, NotText):
        if decode(new := text.encode(_encoding(old))) == text:
            return new
    return text.encode()


def _encoding(data: bytes, declared: str = "") -> str:
    """Empty if chardet finds none."""
    # chardet would say the same, but only after taking 90 ms to load its models of languages.
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode()):
            return "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
    import chardet
    from chardet.registry import lookup_encoding

    named = lookup_encoding(declared) if declared else None
    older = (named,) if named and named not in _UNICODE else _OLDER
    words = dict.fromkeys(_TELLING_WORD.findall(data))
    ranking = chardet.detect_all(
        data if b"\0" in data else b"".join(word + b" " for word in words),  # zeros would be cut out of step
        ignore_threshold=True,
        compat_names=False,
        include_encodings=_UNICODE + older,
        no_match_encoding=older[0],
        empty_input_encoding=older[0],
    )
    # Where a file could be either, Windows-1252 wins: the fewer the words, the clearer another must be.
    lead = 3 + 12 / max(len(words), 1) ** 2
    best = max(ranking, key=lambda one: one["confidence"] * (lead if one["encoding"] == older[0] else 1))
    return best["encoding"] or ""


def start_of_text(path: Path) -> str | None:
    """The text of a file's first 200 kB, or None if it is not text."""
    with path.open("rb") as file:
        data = file.read(_LONGEST_READ)
    if len(data) == _LONGEST_READ:  # half a character at the end would pass for another encoding
        data = data[: next((end for end in range(len(data), 0, -2) if data[end - 1] < 0x80), None)]
    try:
        text = decode(data)
    except NotText:
        return None
    return None if "\x00" in text else text
