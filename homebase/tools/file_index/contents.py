"""The words inside text files. They are too many for memory, so they have a database of their own."""

import os
import sqlite3
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from homebase.disk.stamps import stamp_of
from homebase.store.copies import BUSY_SECONDS, is_damage
from homebase.text import stems
from homebase.tools.shelf import start_of_text

_TEXT_FILES = (".txt", ".md", ".csv")
_TABLES = (
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL)",
    "CREATE VIRTUAL TABLE words USING fts5(stems, detail=none, tokenize=ascii)",
)
_HOLDING = "SELECT path FROM words JOIN files ON id = words.rowid WHERE words MATCH ?"


def _texts(paths: Iterable[str]) -> Iterator[str]:
    return (path for path in paths if path.lower().endswith(_TEXT_FILES))


class Contents:
    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._cache = root, cache
        self._doubted: set[str] | None = None  # None: every file
        self._linked: set[str] = set()  # these can be changed under another name, unheard

    def doubt(self, paths: Iterable[str] | None) -> None:
        """Have these files, or with None all of them, looked at before the next search."""
        if paths is None or self._doubted is None:
            self._doubted = None
        else:
            self._doubted.update(_texts(paths))

    def holding(self, wanted: Collection[str], every: Iterable[str]) -> set[str]:
        """Of `every` file, the text files that hold each of these stems."""
        try:
            return self._search(wanted, every)
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, sqlite3.Error) and is_damage(error):
                self._cache.unlink(missing_ok=True)
            return {path for path in _texts(every) if self._stems_in(path).issuperset(wanted)}

    def _search(self, wanted: Collection[str], every: Iterable[str]) -> set[str]:
        self._cache.parent.mkdir(mode=0o700, exist_ok=True)
        self._cache.touch(mode=0o600)
        with closing(sqlite3.connect(self._cache, timeout=BUSY_SECONDS, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
                self._doubted = None
                for statement in _TABLES:
                    db.execute(statement)
            self._catch_up(db, every)
            query = " ".join(f'"{stem}"' for stem in wanted)
            found = {path for (path,) in db.execute(_HOLDING, [query])} if query else set()
            db.execute("COMMIT")
        self._doubted = set(self._linked)
        return found

    def _catch_up(self, db: sqlite3.Connection, every: Iterable[str]) -> None:
        doubted = self._doubted
        if doubted is None:
            doubted = set(_texts(every))
            doubted.update(path for (path,) in db.execute("SELECT path FROM files"))
        for path in doubted:
            stamp = self._stamp(path)
            known = db.execute("SELECT id, stamp FROM files WHERE path = ?", [path]).fetchone()
            if known and stamp and known[1] == stamp:
                continue
            if known:
                db.execute("DELETE FROM files WHERE id = ?", known[:1])
                db.execute("DELETE FROM words WHERE rowid = ?", known[:1])
            if stamp is not None:
                number = db.execute("INSERT INTO files VALUES (NULL, ?, ?)", [path, stamp]).lastrowid
                words = " ".join(self._stems_in(path))
                db.execute("INSERT INTO words (rowid, stems) VALUES (?, ?)", [number, words])

    def _stamp(self, path: str) -> str | None:
        try:
            status = os.lstat(f"{self._root}/{path}")  # a Path costs more than the call
        except OSError:
            return None
        if status.st_nlink > 1:
            self._linked.add(path)
        return stamp_of(status) if stat.S_ISREG(status.st_mode) else None

    def _stems_in(self, path: str) -> set[str]:
        with suppress(OSError):
            return set(stems(start_of_text(self._root / path) or ""))
        return set()
