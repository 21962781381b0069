"""Matching the people of a backup with those of today, who may have been renamed or replaced since."""

from collections.abc import Iterator
from contextlib import contextmanager

from homebase.gate.context import HomeContext
from homebase.storage.name_history import Identities, NameHistory
from homebase.storage.renaming import rename_records


def renamed_since(staged: HomeContext, history: NameHistory) -> dict[str, str]:
    """Each name in the backup whose holder is called otherwise by the end of `history`."""
    then, renamed = Identities(staged.store.db).history(), {}
    for entry in staged.signed.household().everyone:
        identity = then.identity(entry.name)
        name = history.today(*identity)
        renamed[entry.name] = name if history.identity(name) == identity else f"{entry.name} (back)"
    return {old: new for old, new in renamed.items() if old != new}


@contextmanager
def under_todays_names(staged: HomeContext, renamed: dict[str, str]) -> Iterator[None]:
    """Within it the backup's records can be joined with today's. After it, all have the backup's names."""
    if not renamed:
        yield
        return
    rename_records(staged.store, renamed)
    yield
    back = {old: f"{old} (left)" for old in renamed} | {new: old for old, new in renamed.items()}
    staged.connections.keep_secrets_through(back)
    rename_records(staged.store, back)
