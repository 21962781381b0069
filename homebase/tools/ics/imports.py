"""Reading what other calendars export, and deciding what of it is news."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from homebase.disk.encodings import decode_folded
from homebase.errors import BadInput
from homebase.limits import LARGEST_CALENDAR, MB
from homebase.text import counted, shorten
from homebase.tools.ics.documents import read_document
from homebase.tools.ics.entries import Entry, version
from homebase.tools.ics.index import is_calendar_name

_EXPORT_AGAIN = "Export the calendar again as an .ics file."


def read_export(data: bytes, source: str, home: ZoneInfo) -> tuple[list[Entry], list[str]]:
    """The events in an `.ics` or a `.zip` of them, and a sentence about each thing left out."""
    documents = {
        name: read_document(decode_folded(content, name), home) for name, content in _members(data, source)
    }
    if not any(document.is_calendar for document in documents.values()):
        reasons = (f"{name}, {document.faults[0]}" for name, document in documents.items())
        raise BadInput(f"{next(reasons, f'{source} holds no .ics file')}. {_EXPORT_AGAIN}")
    entries: dict[str, Entry] = {}
    skipped = []
    for name, document in documents.items():
        skipped += [f"{name}, {fault}. Fix it or export it again, then import." for fault in document.faults]
        if document.others:
            skipped.append(f"{name}: {counted(document.others, 'to-do or note')} left out. Add any as tasks.")
        for entry in document.entries:
            known = entries.get(entry.uid)
            entries[entry.uid] = (merged(known, entry) or known) if known else entry
    return list(entries.values()), skipped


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


def merged(ours: Entry, theirs: Entry) -> Entry | None:
    """`ours` with whatever is newer in `theirs`, or None when nothing is."""
    if theirs.main and ours.main and version(theirs.main) > version(ours.main):
        return theirs
    # Programs date each changed occurrence by itself, and send some of them without their series.
    news = [theirs.main] if theirs.main and not ours.main else []
    for moment, part in theirs.overrides.items():
        slot = ours.slot(moment)
        if slot in ours.overrides:
            news += [part] if version(part) > version(ours.overrides[slot]) else []
        elif not ours.main or ours.find(slot.isoformat()):
            news.append(part)
    return Entry(ours.uid, [*ours.parts, *news], ours.home) if news else None
