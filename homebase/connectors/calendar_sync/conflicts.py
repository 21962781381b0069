"""Carrying out an adult's choice between two versions of an event. It needs no network."""

from pathlib import Path

from homebase.common.errors import HomebaseError
from homebase.connectors.calendar_sync.comparison import only_entry
from homebase.connectors.calendar_sync.state import Conflict, Keep, Link, Links
from homebase.connectors.calendar_sync.two_way import keep_aside, replace_file
from homebase.storage.calendar import CalendarFolder
from homebase.storage.calendar.files import digest
from homebase.storage.calendar.index import new_name


def settle(home: Path, calendar: CalendarFolder, links: Links, conflict: Conflict, keep: Keep) -> None:
    """Link the event to the server's version that was shown, so that a still later one conflicts again."""
    index, uid, text = calendar.index(), conflict.uid, conflict.text
    file = next(iter(index.holders.get(uid, [])), None)
    if file and not only_entry(file.document):
        raise HomebaseError(f"{file.name} is broken or holds several events. Fix that first.")
    name = file.name if file else new_name(uid, {name.lower() for name in index.files})
    loser = text if keep == "mine" else file and file.data
    if loser:
        keep_aside(home, name, loser)
    if keep == "theirs" and not replace_file(home, calendar.folder, name, file.data if file else None, text):
        raise HomebaseError(f"“{conflict.title}” changed just now. Look at the conflict again.")
    old = links.events.pop(uid, None)
    if text is not None:
        links.events[uid] = Link(
            href=conflict.href,
            etag=conflict.etag,
            file=name,
            digest=digest(text.encode()) if keep == "theirs" else "",  # no file has this, so ours is pushed
            title=conflict.title,
            quiet=keep == "mine" and bool(old and old.quiet),
        )
    del links.conflicts[uid]
    links.save(home)
