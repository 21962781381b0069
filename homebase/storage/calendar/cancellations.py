"""An organiser's notice that an event is off, and the entry that it leaves.

What is cancelled stays in its file, marked so, and importing the old invitation again does not bring it back.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from icalendar import Event as VEvent
from icalendar import vRecur

from homebase.common.errors import BadInput
from homebase.common.repeats import occurrences
from homebase.common.times import Moment
from homebase.storage.calendar.entries import (
    ORGANISERS_SEQUENCE,
    UNTITLED,
    Entry,
    organisers_sequence,
    text_of,
    version,
)
from homebase.storage.calendar.event_times import (
    changed,
    changes_later_ones,
    linked,
    replaces,
    start_of,
    values,
)
from homebase.storage.calendar.rrules import ending_before, rule_text


@dataclass(frozen=True)
class Cancellation:
    uid: str
    title: str
    sequence: int
    organizer: str
    moment: Moment | None  # the occurrence that it names; with none, the whole event or series
    onward: bool  # that occurrence and all later ones

    @classmethod
    def of(cls, part: VEvent) -> "Cancellation":
        title = text_of(part, "SUMMARY") or UNTITLED
        when = replaces(part), changes_later_ones(part)
        return cls(text_of(part, "UID"), title, version(part)[0], _organizer(part), *when)


def _organizer(part: VEvent) -> str:
    return text_of(part, "ORGANIZER").lower().removeprefix("mailto:")


def first_cancelled(entry: Entry, notice: Cancellation) -> VEvent:
    """The first occurrence that the notice takes away. Raises BadInput, with only the cause."""
    if notice.moment is None:
        found, part = entry.find(None), entry.parts[0]
    else:
        cut = entry.slot(notice.moment)
        found = entry.first_from(cut) if notice.onward else entry.find(cut.isoformat())
        part = entry.overrides.get(cut, entry.parts[0])
    if found is None:
        raise BadInput("it is not on the calendar")
    if notice.sequence < organisers_sequence(part):
        raise BadInput("the calendar has a newer version of it than the one that was cancelled")
    if notice.organizer and _organizer(part) not in ("", notice.organizer):
        raise BadInput("the notice is not from its organiser")
    return found


def after(entry: Entry, notice: Cancellation, occurrence: VEvent, now: datetime) -> Entry:
    """`entry` without what the notice cancels. `occurrence` is from `first_cancelled`."""
    main, cut, stamp = entry.main, entry.slot_of(occurrence), now.astimezone(UTC)

    def revised(part: VEvent, **properties: object) -> VEvent:
        """Newer than it was. A notice about some other occurrence is still weighed as before."""
        properties |= {ORGANISERS_SEQUENCE: str(organisers_sequence(part))}
        sequence = max(notice.sequence, version(part)[0])
        return changed(part, SEQUENCE=sequence, DTSTAMP=stamp, LAST_MODIFIED=stamp, **properties)

    if notice.moment is None or not entry.is_series or (notice.onward and cut == entry.slot(_begins(entry))):
        parts = [  # with the organiser's own count, which a new invitation will pass
            changed(revised(part, STATUS="CANCELLED"), SEQUENCE=notice.sequence)
            for part in ([main] if main else entry.parts)
        ]
    elif notice.onward:
        parts = [part for slot, part in entry.overrides.items() if slot < cut]
        parts += [revised(main, **_cut_short(entry, main, cut))] if main else []
    elif main and cut in entry.overrides and changes_later_ones(entry.overrides[cut]):
        parts = [revised(main, EXDATE=[*main.exdates, entry.written(cut)]), *entry.overrides.values()]
    else:
        one = revised(occurrence, STATUS="CANCELLED", RECURRENCE_ID=None, EXDATE=None)
        others = (part for part in entry.parts if part is not entry.overrides.get(cut))
        parts = [*others, linked(one, entry.written(cut))]
    return Entry(entry.uid, parts, entry.home)


def _begins(entry: Entry) -> Moment:
    return start_of(entry.main) if entry.main else min(entry.overrides)


def _cut_short(entry: Entry, main: VEvent, cut: Moment) -> dict[str, object]:
    """The series' repeats, cut short. Few phones know RANGE=THISANDFUTURE, and all know UNTIL."""

    def ended(rule: vRecur) -> vRecur:
        goes_on = any(entry.slot(moment) >= cut for moment in occurrences(rule_text(rule), start_of(main)))
        return ending_before(rule, cut) if goes_on else rule

    return {
        "RRULE": [ended(rule) for rule in values(main, "RRULE")],
        "RDATE": [[(start, end)] if end else start for start, end in main.rdates if entry.slot(start) < cut],
    }
