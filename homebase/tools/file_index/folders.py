"""Which files there are, kept up to date by listing only the folders that have changed."""

import os
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from homebase.text import clean
from homebase.watch import Watch

_COARSEST_CLOCK_NS = 2 * 10**9  # some disks keep time in steps of two seconds
_WORTH_WATCHING = 500  # files; fewer are looked over in less time than a watch takes to set up


def stamp_of(status: os.stat_result) -> str:
    """What tells a file or folder from its earlier self. Empty while a change could still leave no trace."""
    if abs(time.time_ns() - status.st_ctime_ns) < _COARSEST_CLOCK_NS:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def split(path: str) -> tuple[str, str]:
    """Its folder and its name. A folder is written with its last slash, and the top one is empty."""
    cut = path.rfind("/") + 1
    return path[:cut], path[cut:]


@dataclass
class Listing:
    stamp: str = ""
    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)


class Folders:
    """Every file but hidden ones and links. `changed` is told which files have come, and which have gone."""

    def __init__(self, root: Path, changed: Callable[[Collection[str], Collection[str]], None]) -> None:
        self._root, self._changed = f"{root}{os.sep}", changed
        self.listings: dict[str, Listing] = {}
        self._watch: Watch | None = None
        self._top: tuple[int, int] | None = None

    def refresh(self) -> set[str] | None:
        """Returns the paths that were touched since the last call, or None if any may have been."""
        heard = self._watch.changes() if self._watch else None
        top, self._top = self._top, self._identity()
        if heard is not None and top == self._top:
            touched = {path.removeprefix(self._root).lstrip(os.sep).replace("//", "/") for path in heard}
            self._look_at({split(path)[0] for path in touched} & self.listings.keys())
            return touched
        if self._watch is None and sum(len(one.files) for one in self.listings.values()) > _WORTH_WATCHING:
            self._watch = Watch()
            self._watch.changes()  # a new watch cannot tell, and everything is about to be looked at
        self._look_at(self.listings.keys() | {""})
        return None

    def _identity(self) -> tuple[int, int] | None:
        """`files/` may be a link that is pointed elsewhere, or have a disk mounted on it."""
        with suppress(OSError):
            status = os.stat(self._root)  # noqa: PTH116
            return status.st_dev, status.st_ino
        return None

    def _look_at(self, folders: Iterable[str]) -> None:
        waiting = sorted(folders, reverse=True)  # parents come off first
        while waiting:
            folder = waiting.pop()
            if folder and folder not in self.listings:
                continue  # it went with its parent
            old = self.listings.get(folder, Listing())
            new = self.listings[folder] = self._listing(folder, old)
            if new is not old:
                self._changed(new.files - old.files, old.files - new.files)
                for gone in old.folders - new.folders:
                    self._forget(gone)
                for come in new.folders - old.folders:
                    self.listings[come] = Listing()
                    waiting.append(come)

    def _forget(self, folder: str) -> None:
        listing = self.listings.pop(folder)
        self._changed((), listing.files)
        for inner in listing.folders:
            self._forget(inner)

    def _listing(self, folder: str, old: Listing) -> Listing:
        place = self._root + folder
        if self._watch:
            self._watch.add(place)
        try:
            new = Listing(stamp_of(os.stat(place)))  # noqa: PTH116 (a Path costs more than the call)
            if new.stamp and new.stamp == old.stamp:
                return old
            with os.scandir(place) as entries:
                for entry in entries:
                    path = folder + entry.name
                    if entry.is_file(follow_symlinks=False) and (path in old.files or _is_shown(entry.name)):
                        new.files.add(path)
                    elif entry.is_dir(follow_symlinks=False) and _is_shown(entry.name):
                        new.folders.add(f"{path}/")
        except OSError:
            return Listing()
        return new


def _is_shown(name: str) -> bool:
    """No path that a person or a rule could give leads to the others."""
    return not name.startswith(".") and "\\" not in name and clean(name) == name
