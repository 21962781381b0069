"""Keeping a task's time in step with the event that it follows, whichever program moved that event."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import takewhile

from homebase.common.records import Event, Follows, Task, series_of
from homebase.common.repeats import occurrences
from homebase.common.task_rounds import is_after, this_round
from homebase.common.times import DAY, Moment, after, day_of, instant, parse_moment
from homebase.household.model import Household
from homebase.storage.calendar import CalendarFolder

_NEARBY, _YEAR = timedelta(days=31), timedelta(days=367)


def as_it_stands(
    task: Task, calendar: CalendarFolder, household: Household, now: datetime, *, by_the_clock: bool = False
) -> Task:
    """A stored task on the household's clock, moved with its event or on to its latest round."""
    if not (task.due or task.rotate):
        return task
    due, usual = (
        instant(at, household.zone) if isinstance(at, datetime) else at for at in (task.due, task.usual)
    )
    task = replace(task, due=due, usual=usual, rotate=tuple(filter(household.member, task.rotate)))
    if not (task.follows and task.due):
        return this_round(task, now, by_the_clock=by_the_clock)
    event = event_followed(task.follows, calendar)
    moved = _moved_with(task, event, calendar) if event else task
    still_on = event and (is_after(event.start, now) or day_of(moved.due or now) >= now.date())
    return moved if still_on else with_next_event(moved, calendar, now) or moved


def edge_of(event: Event, *, from_end: bool, timed: bool) -> Moment:
    """The time, or only the day, that a task counts from."""
    edge = event.end - DAY * event.all_day if from_end else event.start
    return edge if timed else day_of(edge)


def _moved_with(task: Task, event: Event, calendar: CalendarFolder) -> Task:
    """As far from the event as it was first set. A snooze was for the old time, and ends."""
    assert task.follows and task.due
    was, usual = task.follows.at, task.usual or task.due
    at = edge_of(event, from_end=task.follows.from_end, timed=isinstance(was, datetime))
    if isinstance(was, datetime) and isinstance(at, datetime) and isinstance(usual, datetime):
        due: Moment = after(usual, timedelta(seconds=at.timestamp() - was.timestamp()))
    else:
        days = day_of(at) - instant(was, calendar.zone).date()
        due, at = usual + days, was + days
    follows = replace(task.follows, uid=event.uid, occurrence=event.occurrence, at=at)
    if due == usual:
        return replace(task, follows=follows)
    return replace(task, due=due, usual=None, follows=follows)


def with_next_event(task: Task, calendar: CalendarFolder, now: datetime) -> Task | None:
    """For "the night before every match": the task at the next match that is not over."""
    follows = task.follows
    if not (follows and follows.every):
        return None
    today = instant(now.date(), calendar.zone)
    for event in _of_series(follows.uid, today, today + _YEAR, calendar):
        if is_after(edge_of(event, from_end=follows.from_end, timed=True), follows.at):
            return _moved_with(task, event, calendar)
    return None


def event_followed(follows: Follows, calendar: CalendarFolder) -> Event | None:
    """None if it is no longer on the calendar."""
    if (event := calendar.get(follows.uid, follows.occurrence)) or follows.occurrence is None:
        return event
    # Moving a whole series renames its occurrences, and changing it from some day on splits it.
    slot = instant(parse_moment(follows.occurrence), calendar.zone)
    nearby = _of_series(follows.uid, slot - _NEARBY, slot + _NEARBY, calendar)
    if same := next((event for event in nearby if event.occurrence == follows.occurrence), None):
        return same

    def slot_of(event: Event) -> datetime:
        return instant(parse_moment(event.occurrence) if event.occurrence else event.start, calendar.zone)

    def distance(event: Event) -> tuple[bool, timedelta]:
        return slot_of(event).isocalendar()[:2] != slot.isocalendar()[:2], abs(slot_of(event) - slot)

    nearest = min((event for event in nearby if event.uid == follows.uid), key=distance, default=None)
    only_left_out = nearest and nearest.repeat and _gives_both(nearest.repeat, slot, slot_of(nearest))
    return None if only_left_out else nearest


def _of_series(uid: str, start: datetime, end: datetime, calendar: CalendarFolder) -> list[Event]:
    return [event for event in calendar.between(start, end) if series_of(event.uid) == series_of(uid)]


def _gives_both(rule: str, one: datetime, other: datetime) -> bool:
    first, last = sorted((one, other))
    endless = re.sub(r"(?:COUNT|UNTIL)=\w+", "", rule)
    times = list(takewhile(lambda at: not is_after(at, last), occurrences(endless, first)))
    return first in times and last in times
