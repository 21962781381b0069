"""Finding the times at which some people have nothing on."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from homebase.actions.calendar import FIND_FREE_TIME, FindFreeTime
from homebase.actions.calendar.periods import (
    at_most,
    people_called,
    require_the_listing,
    say_period,
    searched_stretch,
    unchecked,
)
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result
from homebase.common.errors import BadInput
from homebase.common.records import Event
from homebase.common.text import counted, listed
from homebase.common.times import DAY, WEEK, instant, say_day, say_time
from homebase.household.event_people import drives, kept_busy
from homebase.household.settings import Hours

Span = tuple[datetime, datetime]

_WAKING = Hours(time(8), time(22))
_EVENING = Hours(time(18), time(22))
_SHORTEST = timedelta(minutes=30)
_EACH_WAY = timedelta(minutes=15)  # of a drop-off or a pick-up
_MOST_DAYS_NAMED = 7


class ListFreeTimes(ActingTool[FindFreeTime]):
    def complete(self, args: FindFreeTime, call: Call) -> FindFreeTime:
        return args.model_copy(update={"people": people_called(args.people, call)})

    def preview(self, args: FindFreeTime, call: Call) -> Preview:
        require_the_listing(FIND_FREE_TIME, call)
        _windows(args, call)
        return Preview(summary=f"find a free time for {listed(_people(args, call))}")

    def run(self, args: FindFreeTime, call: Call) -> Result:
        people, today, (start, end) = _people(args, call), call.now.date(), searched_stretch(args, WEEK, call)
        events = call.view.events(start - _EACH_WAY, end + DAY)
        busy, windows = _busy(events, people, call), _windows(args, call)
        least = timedelta(minutes=args.minutes) if args.minutes else _SHORTEST
        lines = []
        for window in windows:
            gaps = [
                gap
                for gap in _gaps(window, busy)
                if gap[1] - gap[0] >= least or (gap == window and not args.minutes)
            ]
            day = window[0].date()
            all_day = [one.title for one in events if one.all_day and one.start <= day < one.end]
            if gaps:
                hours = ", ".join(f"{say_time(first)}–{say_time(last)}" for first, last in gaps)
                lines.append(f"{say_day(day, today)}: {hours}" + (f" ({listed(all_day)})" if all_day else ""))
        who = listed("you" if name == call.person else name for name in people)
        period = say_period(start, end, call).removeprefix("for ")
        length = f" of {_say_length(args.minutes)}" if args.minutes else ""
        within = f", {say_time((asked := _hours(args)).start)}–{say_time(asked.end)}" if args.hours else ""
        notes = [f"I can't see {name}'s own calendar." for name in people if not call.household.member(name)]
        notes += unchecked(call)
        if not lines:
            return Result(
                text=f"I found no free time{length} for {who}, {period}{within}.", lines=tuple(notes)
            )
        evenings = _evenings(args, windows, events, call) if windows[1:] and not args.hours else []
        return Result(
            text=f"Free time{length} for {who}, {period}{within}:", lines=(*evenings, *at_most(lines), *notes)
        )


def _people(args: FindFreeTime, call: Call) -> list[str]:
    return args.people or ([call.person] if call.person else list(call.household.members))


def _hours(args: FindFreeTime) -> Hours:
    try:
        return Hours.parse(args.hours) if args.hours else _WAKING
    except ValueError as error:
        raise BadInput(f"I can't use those hours: {error}.") from None


def _on(day: date, hours: Hours, call: Call) -> Span:
    first, last = (datetime.combine(day, edge, call.household.zone) for edge in (hours.start, hours.end))
    return first, last if last > first else last + DAY


def _windows(args: FindFreeTime, call: Call) -> list[Span]:
    """The hours to look in on each day, less what has passed. Hours that were named are taken whole."""
    start, end = searched_stretch(args, WEEK, call)
    soonest = call.now.replace(second=0, microsecond=0) + timedelta(minutes=-call.now.minute % 15)
    days = (start.date() + DAY * number for number in range((end - start).days + 2))
    few_hours = isinstance(args.end, datetime) and end - start < DAY and not args.hours
    spans = [(start, end)] if few_hours else [_on(day, _hours(args), call) for day in days]
    clipped = ((max(first, start, soonest), min(last, end)) for first, last in spans)
    return [(first, last) for first, last in clipped if first < last]


def _busy(events: list[Event], people: list[str], call: Call) -> list[Span]:
    """When any of them is at an event or driving, in order."""
    household, spans = call.household, list[Span]()
    has_an_adult = not set(people).isdisjoint(household.adults)
    for event in events:
        there = kept_busy(event, household)
        if event.all_day:  # a trip takes the day, and a birthday does not
            taken = bool(there & set(people)) and "YEARLY" not in (event.repeat or "")
        else:  # what is nobody's, or a pet's, falls to the adults, unless a driver has it in hand
            taken = bool(there & set(people)) or (
                has_an_adult and there <= set(household.pets) and not drives(event)
            )
        if taken:
            spans.append((instant(event.start, household.zone), instant(event.end, household.zone)))
        spans += [(at - _EACH_WAY, at + _EACH_WAY) for driver, _, at in drives(event) if driver in people]
    return sorted(span for span in spans if span[0] < span[1])


def _gaps(window: Span, busy: list[Span]) -> Iterator[Span]:
    since, until = window
    for start, end in busy:
        if start >= until:
            break
        if start > since:
            yield since, start
        since = max(since, end)
    if since < until:
        yield since, until


def _evenings(args: FindFreeTime, windows: list[Span], events: list[Event], call: Call) -> list[str]:
    """Over several days it is mostly a night that is wanted. With nobody named, it may be for everyone."""

    def free_for(people: list[str]) -> str:
        busy, today = _busy(events, people, call), call.now.date()
        evenings = ((_on(first.date(), _EVENING, call), (first, last)) for first, last in windows)
        days = [
            say_day(evening[0], today)
            for evening, (first, last) in evenings
            if first <= evening[0] and evening[1] <= last and evening in _gaps(evening, busy)
        ]
        more = [f"{len(days) - _MOST_DAYS_NAMED} more"] if days[_MOST_DAYS_NAMED:] else []
        return "every day" if len(days) == len(windows) else listed(days[:_MOST_DAYS_NAMED] + more) or "none"

    theirs = free_for(_people(args, call))
    everyones = theirs if args.people else free_for(list(call.household.members))
    return [
        f"Whole evenings: {theirs}",
        *[f"Whole evenings for everyone: {everyones}"] * (everyones != theirs),
    ]


def _say_length(minutes: int) -> str:
    return counted(minutes, "minute") if minutes % 60 else counted(minutes // 60, "hour")
