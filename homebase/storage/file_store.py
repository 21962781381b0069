"""The family's `files/` folder. Nothing here reaches outside it, and nothing here deletes."""

import os
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING

from homebase.common.disk.encodings import start_of_text
from homebase.common.disk.file_identity import file_digest
from homebase.common.disk.writing import make_folder, move_file
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import FileEntry
from homebase.common.text import clean, shorten

if TYPE_CHECKING:
    from homebase.storage.file_index.index import FileIndex

ARCHIVE = "archive"


class FileStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def resolve(self, path: str) -> str:
        """Where `path` really leads, after links and dots, relative to `files/`."""
        outside = BadInput(f"{shorten(path)!r} is outside files/. Give a path inside it, like notes/list.md.")
        if PureWindowsPath(path).anchor or path.startswith("~"):
            raise outside
        if clean(path) != path or "\n" in path or any(len(part.encode()) > 200 for part in path.split("/")):
            raise BadInput(f"{shorten(path)!r} cannot be a file's name. Use a short, plain one.")
        root = self._root.resolve()
        try:
            real = (root / path.replace("\\", "/")).resolve()
        except (OSError, RuntimeError):
            raise outside from None
        if not real.is_relative_to(root):
            raise outside
        return real.relative_to(root).as_posix()

    def locate(self, path: str) -> Path:
        return self._root.resolve() / self.resolve(path)

    @cached_property
    def index(self) -> "FileIndex":
        from homebase.storage.file_index.index import FileIndex  # most commands never look for a file

        return FileIndex(self._root, self._root.parent / ".cache")

    def paths(self) -> list[str]:
        """Every file, straight from the disk."""
        found = (Path(folder, name) for folder, _, names in os.walk(self._root) for name in names)
        return [path.relative_to(self._root).as_posix() for path in found if not path.is_symlink()]

    def entry(self, path: str) -> FileEntry:
        status = (self._root / path).stat()
        return FileEntry(path, status.st_size, date.fromtimestamp(status.st_mtime))

    def read(self, path: str) -> str | None:
        """The start of the file's text, or None if it is not text."""
        if not (place := self.locate(path)).is_file():
            raise HomebaseError(f"There is no file {path} in files/.")
        return start_of_text(place)

    def fingerprint(self, path: str) -> str:
        return file_digest(place) if (place := self.locate(path)).is_file() else ""

    def archive_name(self, path: str) -> str:
        """A free place in the archive for this file."""
        wanted = PurePosixPath(ARCHIVE, path)
        names = (wanted if n == 1 else wanted.with_stem(f"{wanted.stem} ({n})") for n in count(1))
        return next(str(name) for name in names if not os.path.lexists(self.locate(str(name))))

    def move_all(self, moves: list[tuple[str, str]]) -> None:
        """Never replaces a file. If one move fails, the caller's transaction takes back the others."""
        for old, new in moves:
            source, target = self.locate(old), self.locate(new)
            if not source.is_file():
                raise HomebaseError(f"There is no file {old} in files/.")
            if os.path.lexists(target):
                raise HomebaseError(f"There is another file at {new} now. Move that one first.")
            make_folder(target.parent)
            move_file(source, target)
