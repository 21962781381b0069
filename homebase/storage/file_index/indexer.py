"""Bringing the index up to date, by looking only at the folders and text files that have changed."""

import os
import sqlite3
import stat
from contextlib import suppress
from pathlib import Path

from homebase.common.disk.encodings import start_of_text
from homebase.common.disk.stamps import stamp_of
from homebase.common.disk.watch import Watch
from homebase.common.text import clean, stems
from homebase.storage.file_index.terms import TEXT_FILE, columns_of, directly_in, split

_WORTH_WATCHING = 500  # files; fewer are looked over in less time than a watch takes to set up
# Paths have a table of their own, since reading them out of the FTS5 table takes three times as long.
_TABLES = """
    CREATE VIRTUAL TABLE IF NOT EXISTS words
        USING fts5(name, folder, marks, text, detail=column, columnsize=0, tokenize=ascii);
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path TEXT, stamp TEXT);
    CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, stamp TEXT, subfolders TEXT);
    CREATE TABLE IF NOT EXISTS vocabulary (stem TEXT UNIQUE);
"""
MATCHING = "FROM words JOIN files ON id = words.rowid WHERE words MATCH ?"


class Indexer:
    """It holds every file but hidden ones and links. If a call is cut short, use a new indexer."""

    def __init__(self, root: Path, db: sqlite3.Connection) -> None:
        self._root, self._db, self._watch = f"{root}{os.sep}", db, Watch()
        self._watched: set[str] = set()
        self._unread: set[str] = set()  # the folders whose text files may have changed
        self._top: tuple[int, ...] | None = None
        self._is_large = False
        db.executescript(_TABLES)

    def update_names(self) -> None:
        heard, top, self._top = self._watch.changes(), self._top, None
        with suppress(OSError):  # files/ may be a link that is pointed elsewhere, or a mount point
            self._top = os.stat(self._root)[1:3]  # noqa: PTH116
        if heard is None or top != self._top:
            self._watched.clear()
        elif not heard:
            return
        for path in (path.removeprefix(self._root) for path in heard or ()):
            self._unread.add(split(path)[0])
            self._watched.discard(f"{path}/")  # another folder may have taken its name
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._walk()

    def _walk(self) -> None:
        known = {folder: rest for folder, *rest in self._db.execute("SELECT * FROM folders")}
        self._is_large |= any(self._db.execute("SELECT 1 FROM files WHERE id > ?", [_WORTH_WATCHING]))
        waiting = [""]
        for folder in waiting:
            if folder not in self._watched:
                self._unread.add(folder)
                if self._is_large:
                    self._watch.add(self._root + folder)
                    self._watched.add(folder)
            old, stamp = known.pop(folder, [None, ""]), ""
            with suppress(OSError):
                stamp = stamp_of(os.stat(self._root + folder))  # noqa: PTH116 (a Path costs more than the call)
            new = old if stamp and stamp == old[0] else [stamp, self._list(folder)]
            if new != old:
                self._db.execute("REPLACE INTO folders VALUES (?, ?, ?)", [folder, *new])
            waiting += (f"{folder}{name}/" for name in new[1].split("/") if name)
        for gone in known:
            self._set_files(gone, set())
            self._db.execute("DELETE FROM folders WHERE path = ?", [gone])

    def _list(self, folder: str) -> str:
        """Take in its files. Returns the names of its folders, with slashes between."""
        entries = []
        with suppress(OSError), os.scandir(self._root + folder) as listing:
            entries = [entry for entry in listing if _is_shown(entry.name) and not entry.is_symlink()]
        self._set_files(folder, {folder + entry.name for entry in entries if entry.is_file()})
        return "/".join(entry.name for entry in entries if entry.is_dir())

    def _set_files(self, folder: str, paths: set[str]) -> None:
        db, words = self._db, set[str]()
        rows = dict(db.execute(f"SELECT path, id {MATCHING}", [directly_in(folder)]))
        for path in rows.keys() - paths:
            db.execute("DELETE FROM files WHERE id = ?", [rows[path]])
            db.execute("DELETE FROM words WHERE rowid = ?", [rows[path]])
        for path in paths - rows.keys():
            row = db.execute("INSERT INTO files (path) VALUES (?)", [path]).lastrowid
            name, filed, marks = columns_of(path)
            db.execute(
                "INSERT INTO words (rowid, name, folder, marks) VALUES (?, ?, ?, ?)",
                [row, name, filed, marks],
            )
            words.update(stem for stem in f"{name} {filed}".split() if not stem.isdigit())
        db.executemany("INSERT OR IGNORE INTO vocabulary VALUES (?)", zip(words))

    def update_texts(self) -> None:
        unread, self._unread = self._unread, set()
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for folder in unread:
                texts = f"{directly_in(folder)} AND {TEXT_FILE}"
                for row in self._db.execute(f"SELECT id, path, stamp {MATCHING}", [texts]).fetchall():
                    self._read(*row)

    def _read(self, row: int, path: str, old_stamp: str | None) -> None:
        stamp = text = ""
        with suppress(OSError):
            status = os.lstat(self._root + path)
            if status.st_nlink > 1:  # it can be changed under another name, unheard
                self._unread.add(split(path)[0])
            if old_stamp and old_stamp == stamp_of(status):
                return
            if stat.S_ISREG(status.st_mode):
                stamp, text = stamp_of(status), start_of_text(Path(self._root, path)) or ""
        self._db.execute("UPDATE files SET stamp = ? WHERE id = ?", [stamp, row])
        self._db.execute("UPDATE words SET text = ? WHERE rowid = ?", [" ".join(set(stems(text))), row])


def _is_shown(name: str) -> bool:
    """No path that a person or a rule could give leads to the others."""
    return not name.startswith(".") and "\\" not in name and (name.isprintable() or clean(name) == name)
