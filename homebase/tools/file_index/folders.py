"""Which files there are, kept up to date by listing only the folders that have changed."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from homebase.disk.stamps import stamp_of
from homebase.disk.watch import Watch
from homebase.text import clean

_WORTH_WATCHING = 500  # files; fewer are looked over in less time than a watch takes to set up


def split(path: str) -> tuple[str, str]:
    """Its folder and its name. A folder is written with its last slash, and the top one is empty."""
    cut = path.rfind("/") + 1
    return path[:cut], path[cut:]


class Listing(NamedTuple):
    stamp: str = ""
    files: tuple[str, ...] = ()
    folders: frozenset[str] = frozenset()


class Folders:
    """Every file but hidden ones and links. `changed` is told of each folder whose files are now others."""

    def __init__(self, root: Path, changed: Callable[[str, tuple[str, ...]], None]) -> None:
        self._root, self._changed = f"{root}{os.sep}", changed
        self._listings: dict[str, Listing] = {}
        self._watch: Watch | None = None
        self._top: tuple[int, int] | None = None

    def refresh(self) -> set[str] | None:
        """Returns the paths that were touched since the last call, or None if any may have been."""
        heard = self._watch.changes() if self._watch else None
        top, self._top = self._top, self._identity()
        if heard is not None and top == self._top:
            touched = {path.removeprefix(self._root).replace("//", "/").lstrip("/") for path in heard}
            self._look_at({split(path)[0] for path in touched} & self._listings.keys())
            return touched
        if self._watch is None and sum(len(one.files) for one in self._listings.values()) > _WORTH_WATCHING:
            self._watch = Watch()
            self._watch.changes()  # a new watch cannot tell, and everything is about to be looked at
        self._look_at(self._listings.keys() | {""})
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
            if folder and folder not in self._listings:
                continue  # it went with its parent
            old = self._listings.get(folder, Listing())
            new = self._listings[folder] = self._listing(folder, old)
            if new is not old:
                self._changed(folder, new.files)
                for gone in old.folders - new.folders:
                    self._forget(gone)
                for come in new.folders - old.folders:
                    self._listings[come] = Listing()
                    waiting.append(come)

    def _forget(self, folder: str) -> None:
        listing = self._listings.pop(folder)
        self._changed(folder, ())
        for inner in listing.folders:
            self._forget(inner)

    def _listing(self, folder: str, old: Listing) -> Listing:
        place = self._root + folder
        if self._watch:
            self._watch.add(place)
        try:
            stamp = stamp_of(os.stat(place))  # noqa: PTH116 (a Path costs more than the call)
            if stamp and stamp == old.stamp:
                return old
            with os.scandir(place) as listing:
                entries = {folder + entry.name: entry for entry in listing if _is_shown(entry.name)}
            files = {path for path, entry in entries.items() if entry.is_file(follow_symlinks=False)}
            folders = (f"{path}/" for path, entry in entries.items() if entry.is_dir(follow_symlinks=False))
            kept = [path for path in old.files if path in files]  # the very strings that the index holds
            return Listing(stamp, (*kept, *files.difference(kept)), frozenset(folders))
        except OSError:
            return Listing()


def _is_shown(name: str) -> bool:
    """No path that a person or a rule could give leads to the others."""
    return not name.startswith(".") and "\\" not in name and (name.isprintable() or clean(name) == name)
