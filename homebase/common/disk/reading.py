"""Files that people save: finding one, and reading it within a limit."""

from contextlib import suppress
from pathlib import Path

from homebase.common.disk.encodings import decode
from homebase.common.errors import BadInput
from homebase.common.limits import MB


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


def read_text(path: Path, most: int) -> str:
    return decode(read_saved(path, most), str(path))


def too_large(name: str, most: int) -> BadInput:
    return BadInput(f"{name} is too large: the limit is {most // MB} MB. Check that it is the right file.")
