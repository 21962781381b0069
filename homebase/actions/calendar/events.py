"""What the calendar's tools share: finding an event, its guests and its times."""

from datetime import datetime, timedelta
from typing import Any

from homebase.actions.calendar import CALENDAR, PickEvent
from homebase.actions.toolkit.tool import Call
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.matching import meant
from homebase.common.records import Attendee, Event
from homebase.common.text import listed
from homebase.common.times import DAY, HOUR, Moment, day_of, instant, say_moment
from homebase.storage.calendar import Change
from homebase.visibility.view import attendees

YEAR = timedelta(days=366)


class Revertible:
    """For a tool whose memo is the change that it made to the folder."""

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.calendar.revert(Change(**memo))


def span(
    start: Moment, end: Moment | None, call: Call, length: timedelta | None = None
) -> tuple[Moment, Moment]:
    """Both ends on the household's clock and of one kind."""
    start = call.local(start)
    if not isinstance(start, datetime):
        return start, max(day_of(end) if end else start + (length or DAY), start + DAY)
    if end is None:
        end = start + (HOUR if length is None else length)  # on the clock, as lengths are measured
    end = instant(end, call.household.zone)
    if end.timestamp() < start.timestamp():
        raise BadInput(f"It would end ({say_moment(end)}) before it starts ({say_moment(start)}).")
    return start, end


def moved_span(event: Event | None, start: Moment, end: Moment | None, call: Call) -> tuple[Moment, Moment]:
    """With no `end`, an event keeps its length, unless it changes between timed and all day."""
    if event is None or isinstance(start, datetime) == event.all_day:
        return span(start, end, call)
    zone = call.household.zone
    return span(start, end, call, instant(event.end, zone) - instant(event.start, zone))


def guests(event: Event, call: Call) -> list[Attendee]:
    """The attendees besides the person asking, under the names that the household uses."""
    return [guest for guest in attendees(event, call.household) if guest.name != call.person]


def emailed_by_the_server(event: Event, call: Call) -> str:
    """Whom the CalDAV server may email about a change. Telling it not to would make it cancel on them."""
    if not (names := [guest.name for guest in guests(event, call) if guest.email]):
        return ""
    from homebase.connectors.calendar_sync.state import Links  # most events have no guests

    link, copies = Links.load(call.folder.root).events.get(event.uid), call.calendar.index().copies(event.uid)
    return listed(names) if link and not link.quiet and copies and not copies[0][1].invites_nobody else ""


def pick(args: PickEvent, call: Call) -> Event:
    """The event that `args` names; by title alone, its next occurrence."""
    call.require_reading(CALENDAR)
    if args.uid:
        found = call.view.event(args.uid, args.occurrence)
        if found is None:
            raise HomebaseError(f"“{args.event}” is no longer on the calendar.")
        return found
    events = meant(args.event, call.view.events(call.now, call.now + YEAR), lambda e: e.title, at_least=0.7)
    if len({event.uid for event in events}) != 1:
        amount = "more than one event" if events else "no event"
        raise BadInput(
            f"There is {amount} like “{args.event}” coming up. Say which one, by its title and day."
        )
    return events[0]


def occurrences_meant(args: dict[str, Any], event: Event, call: Call) -> list[Event]:
    """The one that was picked; and, if its whole series is meant, the coming year's others."""
    if not (event.repeat and args.get("uid")) or args.get("occurrence"):
        return [event]
    ahead = call.calendar.between(call.now, call.now + YEAR)
    return [event, *(one for one in ahead if one.uid == event.uid and one.occurrence != event.occurrence)]


def pointer(event: Event) -> dict[str, Any]:
    """Enough for a later "move it", or a screen, to find the event again."""
    return event.as_args() | {"day": str(day_of(event.start))}
