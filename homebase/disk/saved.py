"""Files that people save: finding one, reading it within a limit, and writing it back as it was saved."""

from contextlib import suppress
from pathlib import Path

from homebase.errors import BadInput
from homebase.limits import MB
from homebase.text import BYTE_ORDER_MARK, encoding_of


def in_any_case(path: Path) -> Path:
    """`path`, or else the file beside it whose name differs only in letter case."""
    with suppress(OSError):
        if not path.exists():
            return min((one for one in path.parent.iterdir() if one.name.lower() == path.name), default=path)
    return path


def read_saved(path: Path, most: int) -> bytes:
    """Raises BadInput if it cannot be read or is over `most` bytes. A pipe or a device has no size to ask."""
    data = bytearray()
    try:
        with path.open("rb") as file:
            while len(data) <= most and (more := file.read(MB)):
                data += more
    except OSError as error:
        raise BadInput(f"I can't read {path}: {error.strerror}.") from None
    if len(data) > most:
        raise too_large(str(path), most)
    return bytes(data)


def too_large(name: str, most: int) -> BadInput:
    return BadInput(f"{name} is too large: the limit is {most // MB} MB. Check that it is the right file.")


def encoded_like(text: str, old: bytes) -> bytes:
    """`text` in the encoding of the file that it replaces, or in UTF-8 if that one lacks a letter."""
    encoding = encoding_of(old)
    mark = BYTE_ORDER_MARK if old.startswith(BYTE_ORDER_MARK.encode(encoding)) else ""
    try:
        old.decode(encoding)
    except UnicodeDecodeError:
        with suppress(UnicodeEncodeError):
            return text.encode("cp1252")
    return (mark + text).encode(encoding)
