"""Knowing a file again after another program has renamed, moved or copied it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class FileMark:
    inode: int  # follows the file through edits; 0 once the file is known to be gone
    size: int
    modified: int
    digest: str  # follows its contents to a copy, or to another disk

    @classmethod
    def of(cls, path: Path, last: "FileMark | None" = None) -> "FileMark":
        """`last` spares reading a file that has not changed."""
        status = path.stat()
        seen = status.st_ino, status.st_size, status.st_mtime_ns
        return last if last and (last.inode, last.size, last.modified) == seen else cls(*seen, _digest(path))

    def fits(self, path: Path, *, moved: bool) -> bool:
        """Whether `path` has the same contents or, if the marked file has `moved`, is that very file."""
        try:
            status = os.lstat(path)
            same_file = moved and 0 != self.inode == status.st_ino
            return same_file or (0 < self.size == status.st_size and _digest(path) == self.digest)
        except OSError:
            return False
