"""Knowing a file again after another program has renamed, moved, copied or edited it."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

_START = 4000  # bytes of a text, which is enough to know it by
_ALIKE = 0.7  # the share of its words that an edited version still has
_DOCUMENTS = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pdf", ".pages", ".numbers")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _words(path: Path) -> tuple[str, ...]:
    """Empty for a file that is not text."""
    with path.open("rb") as file:
        start = file.read(_START)
    words = () if path.suffix.lower() in _DOCUMENTS else re.findall(rb"[\w\x80-\xff]{3,}", start.lower())
    return () if b"\0" in start else tuple(dict.fromkeys(word.hex() for word in words))


@dataclass(frozen=True)
class FileMark:
    inode: int  # follows the file through a rename; 0 once the file is known to be gone
    size: int
    modified: int
    digest: str  # follows its contents to a copy, or to another disk
    words: tuple[str, ...] = ()  # follow a text through an editor, which saves a new file in its place
    suffix: str = ""

    @classmethod
    def of(cls, path: Path, last: "FileMark | None" = None) -> "FileMark":
        """`last` spares reading a file that has not changed."""
        status = path.stat()
        seen = status.st_ino, status.st_size, status.st_mtime_ns
        if last and (last.inode, last.size, last.modified) == seen:
            return last
        return cls(*seen, file_digest(path), _words(path), path.suffix.lower())

    def fits(self, path: Path, *, moved: bool) -> bool:
        """Whether `path` is the marked file, a copy or a later version. `moved`: its old place is empty."""
        try:
            status, moved = os.lstat(path), moved and self.inode != 0
            if moved and self.inode == status.st_ino:
                return True
            if 0 < self.size == status.st_size and file_digest(path) == self.digest:
                return True
            if status.st_mtime_ns < self.modified or status.st_size > 3 * self.size + 200:
                return False
            if self.words:
                return len(set(self.words).intersection(_words(path))) >= _ALIKE * len(self.words)
            # A document's words cannot be read, so a new one of its type is taken for it once it has gone.
            return moved and self.suffix in _DOCUMENTS and path.suffix.lower() == self.suffix
        except OSError:
            return False
