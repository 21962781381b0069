"""Quoting a note, with who saved it and when."""

from datetime import datetime

from homebase.common.records import Note
from homebase.common.text import one_line
from homebase.common.times import say_moment


def by_and_when(person: str | None, at: datetime, now: datetime) -> str:
    return f"{person or 'someone'}, {say_moment(at.astimezone(now.tzinfo), now.date())}"


def quote(note: Note, now: datetime) -> str:
    changed = f"; changed by {by_and_when(note.changed_by, note.changed_at, now)}" if note.changed_at else ""
    return f"“{one_line(note.text)}” ({by_and_when(note.person, note.at, now)}{changed})"
