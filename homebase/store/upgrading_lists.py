"""Bringing the shopping list and the pantry of an older home to the present format."""

from sqlite_utils import Database


def upgrade_lists(db: Database) -> None:
    db.execute("CREATE INDEX shopping_by_key ON shopping (key)")
