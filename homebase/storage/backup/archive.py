"""A backup file: an ordinary ZIP of the home, with a manifest that lists every file and its hash."""

import hashlib
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO

from pydantic import AwareDatetime, BaseModel, Field

from homebase.common.errors import BadInput
from homebase.common.text import shorten

FORMAT = 1
MANIFEST, DATABASE, HOUSEHOLD = "homebase-backup.json", "homebase.db", "household.yaml"
# Sync's memory is read before the calendar: an event that it knew and the copy lacked would count as deleted.
FOLDERS = (".sync", "calendar", "policies", "outbox", "evals", "files")

_MOST_FILES = 500_000
_LONGEST_MANIFEST = 128 * 2**20
_ALWAYS_FITS, _MOST_GROWTH = 64 * 2**20, 200
_CHUNK = 2**20


class Packed(BaseModel):
    sha256: str
    modified: float = Field(ge=-(2**33), le=2**33)


class Manifest(BaseModel):
    format: int = FORMAT
    made: AwareDatetime
    folders: list[str]  # those that it holds whole, even if empty
    files: dict[str, Packed] = {}
    left_out: list[str] = []


def pour(source: IO[bytes], target: IO[bytes]) -> str:
    """Copy in bounded memory, and return the hash of what went by."""
    digest = hashlib.sha256()
    while chunk := source.read(_CHUNK):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()


@contextmanager
def opened(path: Path) -> Iterator["BackupFile"]:
    """Raises BadInput, on opening or on reading, for anything but a sound backup that this version knows."""
    if not path.is_file():
        raise BadInput(f"There is no backup file at {path}.")
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadInput(f"{path} is not a Homebase backup, or it is damaged or cut short.") from None
    with archive:
        yield BackupFile(path, archive)


class BackupFile:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive = path, archive
        if MANIFEST not in archive.namelist():
            raise BadInput(f"{path} is not a Homebase backup. `homebase backup` makes one.")
        self._check_sizes()
        with self._reading():
            content = json.loads(archive.read(MANIFEST))
            if content["format"] > FORMAT:
                raise BadInput(f"{path} was made by a newer Homebase. Upgrade to restore it.")
            self.manifest = Manifest.model_validate(content)
        self._check_names()

    def damaged(self, why: str) -> BadInput:
        return BadInput(f"{self.path} is damaged: {why}. Try another backup.")

    def verify(self) -> None:
        for name in self.manifest.files:
            self._read(name, Path(os.devnull))

    def unpack(self, into: Path, names: Collection[str]) -> None:
        needed = sum(self._archive.getinfo(name).file_size for name in names)
        if needed > shutil.disk_usage(into).free:
            raise BadInput(f"{self.path} unpacks to {needed // 2**20:,} MB, more than this disk has free.")
        for name in names:
            for parent in reversed(PurePath(name).parents[:-1]):
                (into / parent).mkdir(mode=0o700, exist_ok=True)
            (into / name).touch(mode=0o600, exist_ok=False)
            self._read(name, into / name)
            os.utime(into / name, (self.manifest.files[name].modified,) * 2)

    def _read(self, name: str, target: Path) -> None:
        with self._reading(), self._archive.open(name) as source, target.open("wb") as file:
            if pour(source, file) != self.manifest.files[name].sha256:
                raise self.damaged(f"{shorten(name)!r} is not as it was saved")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError):
            raise self.damaged("part of it cannot be read") from None

    def _check_sizes(self) -> None:
        """zipfile reads no more than an entry declares, so the declared sizes bound the work."""
        entries = self._archive.infolist()
        known = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(entry.compress_type not in known or entry.header_offset < 0 for entry in entries):
            raise self.damaged("part of it cannot be read")
        room = max(_ALWAYS_FITS, self.path.stat().st_size * _MOST_GROWTH)
        if (
            len(entries) > _MOST_FILES
            or sum(entry.file_size for entry in entries) > room
            or self._archive.getinfo(MANIFEST).file_size > _LONGEST_MANIFEST
        ):
            raise BadInput(
                f"{self.path} is too large: a backup holds at most {_MOST_FILES:,} files, "
                f"and unpacks to at most {_MOST_GROWTH} times its size."
            )

    def _check_names(self) -> None:
        files, folders = self.manifest.files, self.manifest.folders
        for name in (*self._archive.namelist(), *(f"{folder}/…" for folder in folders)):
            path = PurePath(name)
            plain = path.as_posix() == name and ".." not in path.parts and len(path.parts) > 1
            top = path.parts[0] if plain else None
            if name not in (MANIFEST, DATABASE, HOUSEHOLD) and not (top in FOLDERS and top in folders):
                raise BadInput(
                    f"{self.path} holds {shorten(name)!r}, which is outside a home. I won't use it."
                )
        listed = sorted([MANIFEST, *files]) == sorted(self._archive.namelist())
        if not (listed and DATABASE in files and set(folders) <= set(FOLDERS)):
            raise self.damaged("it does not hold the files that it lists")
