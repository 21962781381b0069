"""What sync remembers between runs, as JSON files in the home's `.sync/` folder.

Losing a file is safe: with no memory of an event, sync compares the two copies and deletes neither.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import HomebaseError
from homebase.storage.calendar.files import digest

FORMAT = 1
FOLDER = ".sync"

Keep = Literal["mine", "theirs"]  # an adult's word on a conflict
Missing = Literal["delete", "restore"]  # and on many events that vanished at once


class Saved(BaseModel, defer_build=True):
    file_name: ClassVar[str]
    format: int = FORMAT

    @classmethod
    def path(cls, home: Path) -> Path:
        return home / FOLDER / cls.file_name

    @classmethod
    def load(cls, home: Path) -> Self:
        path = cls.path(home)
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                raise HomebaseError(f"{path} was written by a newer Homebase. Upgrade to sync again.")
            return cls.model_validate(content)
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return cls()
        except OSError as error:
            raise HomebaseError(f"I can't read {path}: {error.strerror}. Check its permissions.") from None

    def save(self, home: Path) -> None:
        write_atomically(self.path(home), self.model_dump_json())


class Link(BaseModel, defer_build=True):
    """One event as it was when both sides last agreed."""

    href: str
    etag: str
    file: str
    digest: str
    title: str
    quiet: bool = False  # Homebase put it on the server, and told the server to invite nobody


class Conflict(BaseModel, defer_build=True):
    """An event that changed on both sides. The folder holds our version, and this holds the server's."""

    uid: str
    title: str
    mine: str  # each version, in words
    theirs: str
    since: datetime
    href: str
    etag: str
    text: str | None  # None when the server's was deleted


class Links(Saved):
    file_name = "caldav.json"
    calendar: str = ""  # the collection's URL
    events: dict[str, Link] = {}  # by UID
    conflicts: dict[str, Conflict] = {}
    others: dict[str, str] = {}  # the ETags of to-dos and notes, so that they are fetched only once


def fingerprint(digests: Mapping[str, str]) -> str:
    """Of a whole folder, from each file's name and digest."""
    return digest(json.dumps(sorted(digests.items())).encode())
