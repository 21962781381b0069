"""One FTS5 table of the words in each file's name, folder and text, shared by every process."""

import json
import sqlite3
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from homebase.storage.file_index.indexer import MATCHING, Indexer
from homebase.storage.file_index.terms import Selection

T = TypeVar("T")
_PATIENCE_SECONDS = 2  # with another process that is filling the index
_UNUSABLE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last, for another version's tables


class FileIndex:
    """Any thread may use it."""

    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._file, self._lock = root, cache / "files.db", RLock()
        self._is_open = self._has_texts = False

    def refresh(self, *, texts: bool = False) -> None:
        """Take in the files that have come or gone, and with `texts` what is new inside them."""
        self._has_texts |= texts
        self._use(lambda: self._update(texts))

    def paths(self, selection: Selection) -> set[str]:
        [(found,)] = self._select("json_group_array(path)", selection)  # far quicker than a row for each
        return set(json.loads(found))

    def has(self, selection: Selection) -> bool:
        return bool(self._select("1", selection))

    def _select(self, what: str, selection: Selection) -> list[Any]:
        sql = f"SELECT {what} {MATCHING} LIMIT 1"
        return self._use(lambda: self._db.execute(sql, [str(selection)]).fetchall())

    def vocabulary(self) -> frozenset[str]:
        """The stems that names and folders have had, but for numbers. fts5vocab would count every text's."""
        return self._use(self._read_vocabulary)

    def _read_vocabulary(self) -> frozenset[str]:
        new = self._db.execute("SELECT stem FROM vocabulary WHERE rowid > ?", [len(self._vocabulary)])
        self._vocabulary: frozenset[str] = self._vocabulary.union(stem for (stem,) in new)
        return self._vocabulary

    def _use(self, job: Callable[[], T]) -> T:
        """An unusable file is made again. One that cannot be written gives way to an index in memory."""
        with self._lock:
            for _ in range(2):
                try:
                    return self._attempt(job, self._file)
                except (sqlite3.Error, OSError) as error:
                    if getattr(error, "sqlite_errorname", "").startswith(_UNUSABLE):
                        with suppress(OSError):
                            self._file.unlink()
            return self._attempt(job, None)

    def _attempt(self, job: Callable[[], T], file: Path | None) -> T:
        if file and not self._is_open:
            file.parent.mkdir(mode=0o700, exist_ok=True)
            file.touch(mode=0o600)
        if opening := not self._is_open:
            self._db = sqlite3.connect(file or ":memory:", timeout=_PATIENCE_SECONDS, check_same_thread=False)
            self._close, self._is_open = weakref.finalize(self, self._db.close), True
        try:
            if opening:
                self._indexer, self._vocabulary = Indexer(self._root, self._db), frozenset()
                self._update(self._has_texts)
            return job()
        except BaseException:  # stopped midway, the indexer would never hear of those changes again
            self._close()
            self._is_open = False
            raise

    def _update(self, texts: bool) -> None:
        self._indexer.update_names()
        if texts:
            self._indexer.update_texts()
