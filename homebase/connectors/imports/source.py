"""The file that is imported, and the limits on it."""

from pathlib import Path

from homebase.common.disk.encodings import decode_folded
from homebase.common.disk.saved import read_saved
from homebase.common.errors import BadInput
from homebase.common.limits import MB

MOST_BYTES = 50 * MB  # photos make an address book large
MOST_LINES = 1_000_000
MOST_ENTRIES = 5_000
LONGEST_NAME = 200
LONGEST_VALUE = 2_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_source(path: Path) -> bytes:
    data = read_saved(path, MOST_BYTES)
    if max(data.count(b"\n"), data.count(b"\r")) > MOST_LINES:
        raise too_many(path.name, f"{MOST_LINES:,} lines")
    if data.startswith(_WORKBOOKS):
        raise BadInput(f"{path.name} is a workbook or a .zip. Save it as CSV, or unzip it, and import that.")
    if len(data) < MB and not decode_folded(data, path.name).strip():
        raise BadInput(f"{path.name} is empty. Export it again.")
    return data


def too_many(source: str, limit: str) -> BadInput:
    return BadInput(f"{source} has more than {limit}, which is the limit. Export a smaller part of it.")
