"""Family facts and dated jottings, with an index of their words."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime

from homebase.common.records import Note
from homebase.storage.database import Records
from homebase.storage.note_words import index_key, terms_of

_PAGE = 100


def _note(row: sqlite3.Row) -> Note:
    number, text, person, at, private, changed_by, changed_at = row
    changed = changed_at and datetime.fromisoformat(changed_at)
    return Note(number, text, person, datetime.fromisoformat(at), bool(private), changed_by, changed)


class Notes(Records):
    def get(self, note_id: int) -> Note | None:
        row = self._db.row("SELECT * FROM notes WHERE id = ?", note_id)
        return _note(row) if row else None

    def put(self, note: Note) -> int:
        """Store the note and return its id. Id 0 makes a new one."""
        changed_at = note.changed_at and note.changed_at.isoformat()
        number = self._db.put("notes", note, at=note.at.isoformat(), changed_at=changed_at)
        keys = " ".join(map(index_key, terms_of(note.text)))
        self._db.execute("REPLACE INTO note_index (rowid, keys) VALUES (?, ?)", number, keys)
        return number

    def remove(self, note_id: int) -> None:
        self._db.execute("DELETE FROM notes WHERE id = ?", note_id)
        self._db.execute("DELETE FROM note_index WHERE rowid = ?", note_id)

    def newest_first(self, *wanted: Iterable[str]) -> Iterator[Note]:
        """Those that may hold a term from each of `wanted`. The index only narrows: check what comes."""
        choices = (" OR ".join(f'"{index_key(term)}"' for term in terms) for terms in wanted)
        match = " AND ".join(f"({choice})" for choice in choices)
        ids = (
            "SELECT rowid FROM note_index WHERE note_index MATCH ? AND"
            if match
            else "SELECT id FROM notes WHERE"
        )
        query = (
            f"SELECT * FROM notes WHERE id IN ({ids} rowid < ? ORDER BY rowid DESC LIMIT ?) ORDER BY id DESC"
        )
        before = 2**62
        while rows := self._db.rows(query, *filter(None, [match]), before, _PAGE):
            yield from map(_note, rows)
            before = rows[-1]["id"]
