"""The parts of the index, behind one lock."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from homebase.tools.file_index.contents import Contents
from homebase.tools.file_index.folders import Folders
from homebase.tools.file_index.names import Names


class FileIndex:
    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._lock = root, RLock()
        self._contents = Contents(root, cache / "files.db")
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._names = Names()
        self._folders = Folders(self._root, self._take_in)

    def _take_in(self, folder: str, files: tuple[str, ...]) -> None:
        self._contents.doubt(self._names.update(folder, files))

    def refresh(self) -> None:
        """Take in whatever has changed on the disk."""
        with self._lock:
            try:
                self._contents.doubt(self._folders.refresh())
            except BaseException:  # stopped midway, it would never hear of those changes again
                self._start_afresh()
                raise

    @contextmanager
    def names(self) -> Iterator[Names]:
        """As of the last refresh. No other thread can change them meanwhile."""
        with self._lock:
            yield self._names

    def containing(self, stems: Collection[str]) -> set[str]:
        """The text files that now hold every one of these."""
        with self._lock:
            self.refresh()
            found = self._contents.holding(stems, self._names)
            return self._names.among(found)
