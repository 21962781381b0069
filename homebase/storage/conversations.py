"""Each person's recent conversations, so that a follow-up works from any process."""

from homebase.storage.database import Records

_KEPT = 500


class Conversations(Records):
    def get(self, name: str, person: str | None) -> str | None:
        row = self._db.row("SELECT data FROM conversations WHERE id = ? AND person = ?", name, person or "")
        return row["data"] if row else None

    def put(self, name: str, person: str | None, data: str) -> None:
        with self._db.transaction():
            cursor = self._db.execute(
                "INSERT OR REPLACE INTO conversations VALUES (?, ?, ?)", name, person or "", data
            )
            self._db.execute("DELETE FROM conversations WHERE rowid <= ?", (cursor.lastrowid or 0) - _KEPT)
