"""Bringing the shopping list and the pantry of an older home to the present format.

The list had one row for each item, which every add overwrote, and keys ignored accents and symbols.
"""

import json
from typing import Any

from sqlite_utils import Database

from homebase.common.matching import item_key
from homebase.common.text import fold, stems


def upgrade_lists(db: Database) -> None:
    _rekey_stock_checks(db)
    _rekey_pantry(db)
    _list_by_entries(db)


def _old_key(name: str) -> str:
    return " ".join(stems(name)) or fold(name)


def _rekey_stock_checks(db: Database) -> None:
    """So that a shortage that was already reported is not reported again."""
    names = db.execute(
        "SELECT name FROM pantry UNION SELECT json_extract(data, '$.args.item') FROM steps "
        "WHERE json_extract(data, '$.action') = 'purchase.order'"
    ).fetchall()
    for name in filter(None, (name for (name,) in names)):
        db.execute(
            "INSERT OR IGNORE INTO runs SELECT ?, occasion, at FROM runs WHERE job = ?",
            [f"stock {item_key(str(name))}", f"stock {_old_key(str(name))}"],
        )


def _rekey_pantry(db: Database) -> None:
    rows = db.execute("SELECT key, name, count FROM pantry ORDER BY rowid").fetchall()
    keys = {key: item_key(name) for key, name, _ in rows}
    db.execute("DELETE FROM pantry")
    for key, name, count in rows:
        db.execute("INSERT OR REPLACE INTO pantry VALUES (?, ?, ?)", [keys[key], name, count])
    for number, key in db.execute("SELECT id, key FROM pantry_counts").fetchall():
        if keys.get(key, key) != key:
            db.execute("UPDATE pantry_counts SET key = ? WHERE id = ?", [keys[key], number])


def _list_by_entries(db: Database) -> None:
    rows = db.execute("SELECT name, quantity, added_by FROM shopping ORDER BY rowid").fetchall()
    db.execute("DROP TABLE shopping")
    db.execute(
        """CREATE TABLE shopping (
            id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, name TEXT NOT NULL, quantity TEXT,
            added_by TEXT, taken REAL NOT NULL DEFAULT 0, removed INTEGER NOT NULL DEFAULT 0,
            place INTEGER NOT NULL DEFAULT 0)"""
    )
    db.execute("CREATE INDEX shopping_listed ON shopping (key, place) WHERE NOT removed")
    _rewrite_memos(db, {_old_key(row[0]): _insert(db, *row, removed=False) for row in rows})
    db.execute("UPDATE shopping SET place = id")
    _rekey_secrets(db)


def _insert(db: Database, name: str, quantity: str | None, added_by: str | None, *, removed: bool) -> Any:
    query = "INSERT INTO shopping (key, name, quantity, added_by, removed) VALUES (?, ?, ?, ?, ?)"
    return db.execute(query, [item_key(name), name, quantity, added_by, removed]).lastrowid


def _rewrite_memos(db: Database, standing: dict[str, int]) -> None:
    """Going back in time, the row that each step replaced becomes an entry that it removed.

    `standing` is each item's entry as the step under the cursor left it.
    """
    steps = db.execute(
        "SELECT id, data FROM steps WHERE outcome = 'done' "
        "AND json_extract(data, '$.action') IN ('shopping.add', 'shopping.remove') ORDER BY id DESC"
    ).fetchall()
    for number, data in steps:
        step = json.loads(data)
        if reversal := (step["result"] or {}).get("reversal"):
            key, replaced = (
                _old_key(step["args"]["item"]),
                reversal["memo"]["old"] or reversal["memo"].get("unseen"),
            )
            added = standing.pop(key, None)
            reversal["memo"] = {"added": added if step["action"] == "shopping.add" else None, "removed": []}
            if replaced:
                standing[key] = _insert(db, **replaced, removed=True)
                reversal["memo"]["removed"] = [standing[key]]
            db.execute("UPDATE steps SET data = ? WHERE id = ?", [json.dumps(step), number])


def _rekey_secrets(db: Database) -> None:
    """A secret item was known by its name and who added it. Now it is known by its entries."""
    new_keys: dict[str, list[str]] = {}
    for number, name, added_by in db.execute("SELECT id, name, added_by FROM shopping").fetchall():
        new_keys.setdefault(f"item {_old_key(name)}, from {added_by}", []).append(f"item {number}")
    for (register,) in db.execute("SELECT value FROM meta WHERE key = 'secrets'").fetchall():
        secrets = json.loads(register)
        for secret in secrets:
            secret["things"] = {
                key: name for old, name in secret["things"].items() for key in new_keys.get(old, [old])
            }
        db.execute("UPDATE meta SET value = ? WHERE key = 'secrets'", [json.dumps(secrets)])
