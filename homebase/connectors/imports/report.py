"""The file that is imported, the limits on it, and the report of what an import did or would do."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from homebase.common.disk.encodings import decode_folded
from homebase.common.disk.reading import read_saved
from homebase.common.errors import BadInput
from homebase.common.limits import MB
from homebase.common.text import counted


class Unusable(Exception):
    """One row or card cannot be imported. The message is the cause; the rest of the file goes on."""

    @classmethod
    def because_of(cls, error: ValidationError) -> "Unusable":
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        return cls(f"check the {first['loc'][0]}: {cause}")


@dataclass
class Report:
    source: str
    noun: str
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: int = 0
    _skipped: list[tuple[int, str]] = field(default_factory=list)

    def skip(self, line: int, cause: object) -> None:
        self._skipped.append((line, str(cause)))

    @property
    def skipped(self) -> list[str]:
        return [f"{self.source}, line {line}: {cause}." for line, cause in sorted(self._skipped)]

    @property
    def lines(self) -> tuple[str, ...]:
        return (
            *(f"New: {entry}" for entry in self.added),
            *(f"Updated: {entry}" for entry in self.updated),
            *(f"Skipped: {cause}" for cause in self.skipped),
        )

    def headline(self, *, dry_run: bool = False) -> str:
        others = {"updated": len(self.updated), "already here": self.unchanged, "skipped": len(self._skipped)}
        tally = ", ".join(
            [counted(len(self.added), self.noun), *(f"{n} {what}" for what, n in others.items() if n)]
        )
        return f"Would import {tally}. Nothing has changed yet." if dry_run else f"Imported {tally}."

    def as_json(self) -> dict[str, Any]:
        """As for a calendar, only `imported` is always there."""
        rest = {"updated": len(self.updated), "skipped": self.skipped}
        return {"imported": len(self.added)} | {key: value for key, value in rest.items() if value}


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
