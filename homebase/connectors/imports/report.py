"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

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
