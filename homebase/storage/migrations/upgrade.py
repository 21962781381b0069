"""Setting a new database up, and bringing an old one to the present format."""

import sqlite3
from datetime import UTC, datetime

import sqlite_utils

from homebase.household.folder import HomeFolder
from homebase.storage.migrations import TooNew
from homebase.storage.migrations.schema import migrations


def upgrade(connection: sqlite3.Connection, folder: HomeFolder, applied: set[str]) -> None:
    if applied - set(known_migrations()):
        raise TooNew(f"{folder.database} was written by a newer Homebase. Upgrade to open it.")
    db = sqlite_utils.Database(connection, execute_plugins=False)
    if pending := migrations.pending(db):
        if applied:
            _back_up_before(pending[0].name, folder)
        db.enable_wal()
        migrations.apply(db)


def known_migrations() -> list[str]:
    empty = sqlite_utils.Database(memory=True, execute_plugins=False)
    try:
        return [migration.name for migration in migrations.pending(empty)]
    finally:
        empty.close()


def _back_up_before(migration: str, folder: HomeFolder) -> None:
    from homebase.storage.backup.create import pack_rolling  # a new home has no need of it

    pack_rolling(folder, folder.backups / f"before-{migration}.zip", "before-", datetime.now(UTC))
