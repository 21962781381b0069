"""An event's place, people, drivers and notes: from a step's arguments, and into words."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from homebase.actions.calendar import AddEvent, EditEvent
from homebase.actions.toolkit.tool import Call
from homebase.common.records import Attendee, Event
from homebase.common.text import listed, shorten
from homebase.common.times import Moment
from homebase.household.event_people import whose_is
from homebase.household.model import Household
from homebase.storage.calendar import Details
from homebase.visibility.view import as_known, attendees

A = TypeVar("A", AddEvent, EditEvent)


def with_known_names(args: A, call: Call) -> A:
    """A guest may be a stranger. An owner or a driver is a member or a contact."""
    people = [known.name if (known := call.household.known(name)) else name for name in args.people]
    return args.model_copy(
        update={
            "people": people,
            "whose": args.whose and list(dict.fromkeys(call.contact(name).name for name in args.whose)),
            "dropoff": args.dropoff and call.contact(args.dropoff).name,
            "pickup": args.pickup and call.contact(args.pickup).name,
        }
    )


def as_attendee(name: str, call: Call) -> Attendee:
    known = call.household.known(name)
    return Attendee(name, known.email or "" if known else "")


def details_in(args: dict[str, Any], events: Sequence[Event], call: Call) -> Details:
    """What the arguments change of `events`. A guest whom those have already stays as spelt there."""
    guests = (one for event in events for one in event.attendees)
    there = {as_known(one, call.household).name: one for one in dict.fromkeys(guests)}
    whose = args.get("whose")
    return Details(
        **{name: args.get(name) for name in ("location", "notes", "dropoff", "pickup")},
        whose=None if whose is None else tuple(whose),
        invited=tuple(there.get(name) or as_attendee(name, call) for name in args.get("people") or ()),
        uninvited=tuple(there[name] for name in args.get("uninvited") or () if name in there),
    )


def new_event(args: dict[str, Any], start: Moment, end: Moment, call: Call) -> Event:
    """The event that adding would make. It has no UID yet."""
    return details_in(args, (), call).applied_to(Event("", args.get("title") or "", start, end))


def editable_details(event: Event, household: Household) -> dict[str, Any]:
    """What the form for editing it starts from."""
    said = {name: getattr(event, name) for name in ("location", "notes", "dropoff", "pickup")}
    return said | {"whose": list(event.whose) or whose_is(event, household)}


def described(event: Event, call: Call) -> dict[str, str]:
    """By label, for a preview."""
    return {
        "Where": event.location,
        "For": listed(event.whose),
        "With": listed(guest.name for guest in attendees(event, call.household)),
        "Drop-off": event.dropoff,
        "Pick-up": event.pickup,
        "Notes": event.notes,
    }


def in_words(details: Details) -> Iterator[str]:
    """A phrase for each change, such as "at the library" or "Sam drives"."""
    if details.location is not None:
        yield f"at {details.location}" if details.location else "no place"
    if details.whose is not None:
        yield f"for {listed(details.whose) or 'nobody in particular'}"
    if details.invited:
        yield f"with {listed(guest.name for guest in details.invited)}"
    if details.uninvited:
        yield f"without {listed(guest.name for guest in details.uninvited)}"
    legs = {"drops off": details.dropoff, "picks up": details.pickup}
    for verb, driver in ({"drives": details.pickup} if details.dropoff == details.pickup else legs).items():
        if driver is not None:
            yield f"{driver or 'nobody'} {verb}"
    if details.notes is not None:  # a new note goes under the old ones
        yield f"note “{shorten(details.notes.strip().splitlines()[-1])}”" if details.notes else "no notes"
