"""Reading what other calendars export, and deciding what of it is news."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from homebase.common.disk.encodings import decode_folded
from homebase.common.errors import BadInput
from homebase.common.limits import LARGEST_CALENDAR, MB
from homebase.common.text import counted, shorten
from homebase.storage.calendar.cancellations import Cancellation
from homebase.storage.calendar.documents import read_document
from homebase.storage.calendar.edits import with_people_kept
from homebase.storage.calendar.entries import Entry, is_cancelled, version
from homebase.storage.calendar.files import advised
from homebase.storage.calendar.index import is_calendar_name

_EXPORT_AGAIN = "Export the calendar again as an .ics file."


def read_export(
    data: bytes, source: str, home: ZoneInfo
) -> tuple[list[Entry], list[Cancellation], list[str]]:
    """The events and cancellations in an `.ics` or a `.zip`, and a sentence about each thing left out."""
    documents = {
        name: read_document(decode_folded(content, name), home, importing=True)
        for name, content in _members(data, source)
    }
    if not any(document.is_calendar for document in documents.values()):
        reasons = (f"{name}, {document.faults[0]}" for name, document in documents.items())
        raise BadInput(f"{next(reasons, f'{source} holds no .ics file')}. {_EXPORT_AGAIN}")
    entries: dict[str, Entry] = {}
    skipped = []
    for name, document in documents.items():
        skipped += [
            advised(f"{name}, {fault}", ". Fix it or export it again, then import.")
            for fault in document.faults
        ]
        if document.others:
            skipped.append(f"{name}: {counted(document.others, 'to-do or note')} left out. Add any as tasks.")
        for entry in document.entries:
            known = entries.get(entry.uid)
            entries[entry.uid] = (merged(known, entry) or known) if known else entry
    cancellations = [notice for document in documents.values() for notice in document.cancellations]
    return list(entries.values()), cancellations, skipped


def _members(data: bytes, source: str) -> Iterator[tuple[str, bytes]]:
    if not data.startswith(b"PK"):
        yield source, data
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if is_calendar_name(each.filename.split("/")[-1])]
            if sum(member.file_size for member in members) > LARGEST_CALENDAR:
                raise BadInput(
                    f"{source} is too large: the limit is {LARGEST_CALENDAR // MB} MB, unzipped. "
                    "Unzip it and import one calendar at a time."
                )
            for member in members:
                yield f"{source} ({shorten(member.filename, 120)})", archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
        raise BadInput(f"{source} is a damaged or locked .zip. {_EXPORT_AGAIN}") from None


def cancellations_in(ours: Entry, theirs: Entry) -> list[Cancellation]:
    """An update whose only news is STATUS:CANCELLED removes an event as surely as METHOD:CANCEL does."""
    parts = [theirs.main] if theirs.main else theirs.parts
    is_news = all(map(is_cancelled, parts)) and merged(ours, theirs) and ours.find(None)
    return [Cancellation.of(part) for part in parts] if is_news else []


def merged(ours: Entry, theirs: Entry) -> Entry | None:
    """`ours` with whatever is newer in `theirs`, or None when nothing is."""
    if theirs.main and ours.main and version(theirs.main) > version(ours.main):
        return with_people_kept(theirs, ours)
    # Programs date each changed occurrence by itself, and send some of them without their series.
    news = [theirs.main] if theirs.main and not ours.main else []
    for moment, part in theirs.overrides.items():
        slot = ours.slot(moment)
        if slot in ours.overrides:
            news += [part] if version(part) > version(ours.overrides[slot]) else []
        elif not ours.main or ours.find(slot.isoformat()):
            news.append(part)
    kept = with_people_kept(Entry(ours.uid, news, ours.home), ours).parts if news else []
    return Entry(ours.uid, [*ours.parts, *kept], ours.home) if news else None
