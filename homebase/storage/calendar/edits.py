"""Making, changing and cancelling events. Each function returns a new entry and touches no file."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from icalendar import Event as VEvent
from icalendar import vCalAddress, vRecur

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Attendee, split_from
from homebase.common.repeats import checked_rule, occurrences
from homebase.common.text import one_line
from homebase.common.times import Moment, day_of, instant, say_day, say_moment
from homebase.storage.calendar.changes import Details
from homebase.storage.calendar.description import Description
from homebase.storage.calendar.entries import (
    ORGANISERS_SEQUENCE,
    Entry,
    attendee_of,
    description_of,
    organisers_sequence,
    people_of,
    text_of,
)
from homebase.storage.calendar.event_times import (
    FIRST_YEAR,
    HORIZON,
    changed,
    changes_later_ones,
    end_of,
    first,
    linked,
    on_clock,
    start_of,
    values,
    zone_of,
)
from homebase.storage.calendar.rrules import ending_before, read_rule, rule_text
from homebase.storage.calendar.series_shift import Shift

_ON_THE_MAP = ("GEO", "X-APPLE-STRUCTURED-LOCATION")


def created(
    title: str,
    start: Moment,
    end: Moment,
    home: ZoneInfo,
    now: datetime,
    repeat: str | None,
    location: str,
    attendees: Sequence[Attendee],
    organizer: Attendee | None,
    description: Description,
) -> Entry:
    uid, (start, end) = str(uuid.uuid4()), _span(start, end, home)
    event = changed(
        VEvent(),
        UID=uid,
        SUMMARY=one_line(title),
        DTSTART=start,
        DTEND=end,
        LOCATION=one_line(location) or None,
        DESCRIPTION=description.text() or None,
        ORGANIZER=organizer and _address(organizer),
        ATTENDEE=[_address(attendee) for attendee in attendees],
        SEQUENCE=0,
        **dict.fromkeys(("CREATED", "DTSTAMP", "LAST_MODIFIED"), now.astimezone(UTC)),
    )
    return Entry(uid, [_repeating(event, start, end, repeat, home) if repeat else event], home)


def _repeating(event: VEvent, start: Moment, end: Moment, repeat: str, home: ZoneInfo) -> VEvent:
    """Start on the rule's first day, because programs disagree about a DTSTART that is off the pattern."""
    try:
        rule = read_rule(checked_rule(repeat), start, home)
    except ValueError:
        raise BadInput(f"{repeat!r} is not a repeat like FREQ=WEEKLY;BYDAY=TU.") from None
    if rule and "COUNT" in rule and "UNTIL" in rule:  # only one is allowed: the one that is reached first
        count = rule.pop("COUNT")
        if sum(1 for _ in occurrences(rule_text(rule), start)) >= count[0]:
            rule["COUNT"] = count
            del rule["UNTIL"]
    begins = next(occurrences(rule_text(rule), start), None) if rule else None
    if not begins or day_of(begins) >= HORIZON:
        raise BadInput(f"{repeat!r} gives no day from {say_day(start)} on. Change the repeat or the start.")
    return changed(event, DTSTART=begins, DTEND=end + (day_of(begins) - day_of(start)), RRULE=rule)


def moved(entry: Entry, occurrence: VEvent, start: Moment, end: Moment, now: datetime) -> Entry:
    """Move one occurrence, or a single event."""
    slot, (start, end) = entry.slot_of(occurrence), _span(start, end, entry.home)
    if slot in entry.overrides and changes_later_ones(entry.overrides[slot]):
        raise _too_intricate(entry, "carries a change to all later ones")
    new = changed(occurrence, DTSTART=start, DTEND=end, RECURRENCE_ID=None, EXDATE=None)
    if not entry.is_series:
        return _revised(entry, [new], now)
    return _revised(entry, [*filter(None, [entry.main]), linked(new, entry.written(slot))], now)


def moved_series(entry: Entry, occurrence: VEvent, start: Moment, end: Moment, now: datetime) -> Entry:
    """Move the whole series in the way that takes `occurrence` to `start`."""
    main, (start, end) = entry.parts[0], _span(start, end, entry.home)
    length = instant(end, entry.home) - instant(start, entry.home)
    # A series keeps its own zone, so that it still changes its clocks when its organiser does.
    target = on_clock(start, zone_of(start_of(main)) or entry.home)
    try:
        shift = Shift(main, entry.slot_of(occurrence), target)
    except ValueError:
        raise _too_intricate(entry, "repeats in a pattern that cannot be moved in this way") from None

    def along(part: VEvent, old: Moment) -> VEvent:
        return changed(part, DTSTART=shift(old), DTEND=shift(old) + length)

    series = changed(
        along(main, start_of(main)),
        RRULE=[shift.rule(rule) for rule in values(main, "RRULE")],
        RDATE=[shift(extra) for extra, _ in main.rdates],
        EXDATE=[shift(excluded) for excluded in main.exdates],
    )
    # One that was only renamed goes along. One that was given its own time keeps it.
    overrides = [
        linked(along(part, old) if on_clock(start_of(part), UTC) == old else part, shift(old))
        for old, part in entry.overrides.items()
    ]
    return _revised(entry, [series, *overrides], now, keep=[])


def split(entry: Entry, occurrence: VEvent, now: datetime) -> tuple[Entry | None, Entry]:
    """What comes before `occurrence`, as a series of its own; and the rest, which keeps the UID."""
    main, cut = entry.parts[0], entry.slot_of(occurrence)
    begins, start = start_of(main), entry.written(cut)
    if entry.slot(begins) == cut or instant(begins, entry.home) >= now:
        return None, entry
    if (
        len(values(main, "RRULE")) != 1
        or main.rdates
        or any(map(changes_later_ones, entry.overrides.values()))
    ):
        raise _too_intricate(entry, "repeats in a pattern that cannot be changed from here on")
    [rule] = values(main, "RRULE")
    ended, going_on = ending_before(rule, cut), vRecur(rule)
    if "COUNT" in rule:
        going_on["COUNT"] = [sum(entry.slot(at) >= cut for at in occurrences(rule_text(rule), begins))]

    def half(uid: str, earlier: bool, **properties: object) -> Entry:
        excluded = [moment for moment in main.exdates if (entry.slot(moment) < cut) == earlier]
        overrides = [part for slot, part in entry.overrides.items() if (slot < cut) == earlier]
        parts = [changed(main, EXDATE=excluded, **properties), *overrides]
        return Entry(uid, [changed(part, UID=uid, DTSTAMP=now.astimezone(UTC)) for part in parts], entry.home)

    past = half(split_from(entry.uid), True, RRULE=ended)
    rest = half(entry.uid, False, RRULE=going_on, DTSTART=start, DTEND=start + (end_of(main) - begins))
    return past if past.find(None) else None, rest


def amended(entry: Entry, occurrence: VEvent | None, details: Details, now: datetime) -> Entry:
    """Change one occurrence; with none, all of them, though one keeps a title or notes of its own."""
    if occurrence is None or not entry.is_series:
        parts = [(part, _with(part, _sparing_its_own(details, part, entry))) for part in entry.parts]
        return _revised(entry, [new for old, new in parts if new != old], now)
    slot = entry.slot_of(occurrence)
    if slot in entry.overrides and changes_later_ones(entry.overrides[slot]):
        raise _too_intricate(entry, "carries a change to all later ones")
    new = changed(_with(occurrence, details), RECURRENCE_ID=None, EXDATE=None)
    return _revised(entry, [*filter(None, [entry.main]), linked(new, entry.written(slot))], now)


def _sparing_its_own(details: Details, part: VEvent, entry: Entry) -> Details:
    usual_title = text_of(part, "SUMMARY") in ("", entry.title)
    usual_notes = description_of(part).notes in ("", description_of(entry.parts[0]).notes)
    return replace(
        details, title=details.title if usual_title else None, notes=details.notes if usual_notes else None
    )


def _with(part: VEvent, details: Details) -> VEvent:
    """Lines that the details do not touch stay as their author wrote them."""
    lines: dict[str, object] = {}
    if details.title is not None:
        lines["SUMMARY"] = one_line(details.title)
    if details.location is not None and details.location != text_of(part, "LOCATION"):
        # A phone would go on giving directions to the old place.
        lines |= {"LOCATION": one_line(details.location) or None} | dict.fromkeys(_ON_THE_MAP)
    old = description_of(part)
    new = old._replace(**{name: value for name, value in details.given().items() if name in old._fields})
    if new != old:  # Outlook shows its HTML copy in preference
        lines |= {"DESCRIPTION": new.text() or None, "X-ALT-DESC": None}
    if details.invited or details.uninvited:
        there, organiser = people_of(part), first(part, "ORGANIZER")
        if organiser and attendee_of(organiser) in details.uninvited:
            if organiser.params.get("SCHEDULE-AGENT") != "CLIENT":
                raise BadInput(
                    f"{attendee_of(organiser).name} sent the invitation, and cannot be taken off it."
                )
            lines["ORGANIZER"] = None
        lines["ATTENDEE"] = [
            *(one for one in values(part, "ATTENDEE") if attendee_of(one) not in details.uninvited),
            *(_address(guest) for guest in details.invited if guest not in there),
        ]
    return changed(part, **lines)


def with_people_renamed(entry: Entry, renamed: dict[str, str], now: datetime) -> Entry | None:
    """None if it names none of them. A guest with an address is known by that, and stays as they are."""

    def is_renamed(person: vCalAddress) -> bool:
        return "@" not in person and str(person.params.get("CN")) in renamed

    def respelt(part: VEvent, key: str) -> list[vCalAddress]:
        return [
            vCalAddress(one, params={**one.params, "CN": renamed[one.params["CN"]]})
            if is_renamed(one)
            else one
            for one in values(part, key)
        ]

    def changes(part: VEvent) -> dict[str, object]:
        keys = (key for key in ("ORGANIZER", "ATTENDEE") if any(map(is_renamed, values(part, key))))
        old = description_of(part)
        described = {"DESCRIPTION": old.renamed(renamed).text()} if old.renamed(renamed) != old else {}
        return {**{key: respelt(part, key) for key in keys}, **described}

    new = [changed(part, **news) for part in entry.parts if (news := changes(part))]
    return _revised(entry, new, now) if new else None


def with_people_kept(theirs: Entry, ours: Entry) -> Entry:
    """An organiser's update knows nothing of whose it is here or who drives, and must not wipe that out."""

    def keeping(new: VEvent, old: VEvent | None) -> VEvent:
        theirs_says, people = description_of(new), description_of(old or new)._replace(notes="")
        is_silent = theirs_says == Description(theirs_says.notes) and any(people)
        return changed(new, DESCRIPTION=people._replace(notes=theirs_says.notes).text()) if is_silent else new

    parts = [keeping(theirs.main, ours.main)] if theirs.main else []
    for slot, part in theirs.overrides.items():
        parts.append(keeping(part, ours.overrides.get(ours.slot(slot), ours.main)))
    for slot, old in ours.overrides.items():
        usual = theirs.find(slot.isoformat()) if theirs.slot(slot) not in theirs.overrides else None
        if usual and (new := keeping(usual, old)) is not usual:
            parts.append(linked(changed(new, RECURRENCE_ID=None, EXDATE=None), theirs.written(slot)))
    return Entry(theirs.uid, parts, theirs.home)


def without(entry: Entry, occurrence: VEvent, now: datetime) -> Entry | None:
    """Cancel one occurrence. None means that nothing is left."""
    main, slot = entry.main, entry.slot_of(occurrence)
    kept = [part for at, part in entry.overrides.items() if at != slot or (main and changes_later_ones(part))]
    new = [changed(main, EXDATE=[*main.exdates, entry.written(slot)])] if main else []
    rest = _revised(entry, new, now, keep=kept)
    return rest if rest.parts and rest.find(None) else None


def _revised(entry: Entry, new: list[VEvent], now: datetime, keep: list[VEvent] | None = None) -> Entry:
    """`new` is marked as newer than anything that the entry held, so it wins over what it replaces."""
    stamp, sequence = now.astimezone(UTC), entry.version[0] + 1
    marked = [
        changed(
            part,
            SEQUENCE=sequence,
            DTSTAMP=stamp,
            LAST_MODIFIED=stamp,
            **{ORGANISERS_SEQUENCE: str(organisers_sequence(part)) if "ORGANIZER" in part else None},
        )
        for part in new
    ]
    return Entry(entry.uid, [*(entry.parts if keep is None else keep), *marked], entry.home)


def _span(start: Moment, end: Moment, home: ZoneInfo) -> tuple[Moment, Moment]:
    if isinstance(start, datetime) != isinstance(end, datetime):
        raise BadInput("Give an event a time for both its start and its end, or for neither.")
    for moment in (start, end):
        if not FIRST_YEAR < moment.year < HORIZON.year:
            raise BadInput(f"The year {moment.year} is off the calendar. Check the date.")
    if instant(end, home).timestamp() < instant(start, home).timestamp():
        raise BadInput(f"The end, {say_moment(end)}, is before the start, {say_moment(start)}. Change one.")
    if isinstance(start, datetime):
        return instant(start, home), instant(end, home)
    return start, max(end, start + timedelta(days=1))


def _address(person: Attendee) -> vCalAddress:
    email = one_line(person.email).replace("%", "%25")
    # SCHEDULE-AGENT stops a CalDAV server from emailing invitations that nobody approved.
    parameters = {"CN": one_line(person.name), "SCHEDULE-AGENT": "CLIENT"}
    return vCalAddress(f"mailto:{email}" if email else "invalid:nomail", params=parameters)  # as Apple does


def _too_intricate(entry: Entry, why: str) -> HomebaseError:
    return HomebaseError(
        f"“{entry.title}” {why}. Change it in the app that made it, or cancel it and add it again."
    )
