"""The daily briefing: what is ahead for each member, as far as they may read it."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta

from homebase.common.errors import NotAllowed
from homebase.common.records import Event, Task
from homebase.common.text import capitalised
from homebase.common.times import DAY, day_of, instant, say_day, say_moment, say_time
from homebase.household.driving import (
    conflicts,
    needs_a_driver,
    say_conflict,
    say_drivers,
    say_missing,
    say_whose,
)
from homebase.household.settings import DEFAULTS, briefing_time, parse_clock
from homebase.services.routines.tick import Tick, logger
from homebase.visibility.lookup import Lookup

_NEXT_IS_NEAR = timedelta(hours=4)
_MOST_LINES = 10


def brief_everyone(tick: Tick) -> None:
    day = _owed_day(tick)
    if day is None:
        return
    for member in tick.household.people:
        job = f"briefing {member.name}"
        if tick.has_run(job, day):
            continue
        body = compose(tick, member.name)
        with tick.claim(job, day) as mine:  # even when empty, or the next new event would set it off
            if mine and body:
                tick.tell(member.name, body, timed=_was_chosen(tick))
                logger.info("Briefed %s.", member.name)


def _owed_day(tick: Tick) -> date | None:
    clock, today = briefing_time(tick.household), tick.now.date()
    if clock is None:
        return None
    due = datetime.combine(today, clock, tick.household.zone)
    if not tick.has_come(due):
        # Yesterday's was missed only if anything was ticking by then, and is of no use just before today's.
        started = tick.store.db.moment("ticking_since")
        if due - tick.now < _NEXT_IS_NEAR or started is None or started > due - DAY:
            return None
        due -= DAY
    held = tick.would_disturb(due) if _was_chosen(tick) else tick.is_quiet()
    return None if held else due.date()


def _was_chosen(tick: Tick) -> bool:
    return briefing_time(tick.household) != parse_clock(DEFAULTS["briefing_time"])


def compose(tick: Tick, person: str) -> str | None:
    """The rest of today, and from noon on tomorrow too. None if there is nothing to say."""
    look, today = tick.gate.look(person), tick.now.date()
    days = [today, today + DAY] if tick.now.time() >= time(12) else [today]
    sections: dict[str, list[str]] = {}
    with suppress(NotAllowed):
        for name, day in zip(("Today", "Tomorrow"), days, strict=False):
            events = look.events(max(tick.now, instant(day, look.household.zone)), day + DAY)
            sections[name] = [_event(event, day) for event in events]
        sections |= _driving(look.events(tick.now, today + 2 * DAY), look)
        sections["The calendar may be missing something"] = look.calendar_problems()[:2]
    with suppress(NotAllowed):
        sections["To do"] = [_task(task, look) for task in look.tasks() if _is_for(task, look, days[-1])]
    waiting = (step for step in tick.store.steps.having("waiting") if step.awaits(person))
    sections["Waiting for your yes"] = [capitalised(step.summary) for step in waiting]
    parts = [_section(heading, lines) for heading, lines in sections.items() if lines]
    return "\n".join((f"Your briefing for {say_day(today)}", *parts)) if parts else None


def _section(heading: str, lines: list[str]) -> str:
    more = [f"and {len(lines) - _MOST_LINES} more"] if lines[_MOST_LINES:] else []
    return "\n  ".join((f"{heading}:", *lines[:_MOST_LINES], *more))


def _event(event: Event, day: date) -> str:
    when = "All day"
    if isinstance(event.start, datetime):
        when = say_time(event.start) if event.start.date() == day else "Continuing"
    place, drivers = f", at {event.location}" if event.location else "", say_drivers(event)
    return f"{when}: {say_whose(event)}{place}" + (f" ({drivers})" if drivers else "")


def _driving(ahead: list[Event], look: Lookup) -> dict[str, list[str]]:
    """For the adults. Even a morning's briefing looks at tomorrow, since finding a driver takes time."""
    household, today = look.household, look.now.date()
    if look.person not in household.adults:
        return {}
    unplanned = (event for event in ahead if needs_a_driver(event, household))
    doubled = (found for found in conflicts(ahead, household) if found.clash.driving)
    return {
        "Needs a driver": [
            f"{say_moment(event.start, today)}: {say_whose(event)} ({say_missing(event)})"
            for event in unplanned
        ],
        "Drivers who are double-booked": [say_conflict(found, household, today) for found in doubled],
    }


def _is_for(task: Task, look: Lookup, last_day: date) -> bool:
    if task.due is None:
        return task.assignee == look.person
    theirs = task.assignee == look.person or (task.assignee is None and look.person in look.household.adults)
    return theirs and day_of(task.due) <= last_day


def _task(task: Task, look: Lookup) -> str:
    if task.due is None:
        return task.title
    late = day_of(task.due) < look.now.date()
    return f"{task.title} ({'was due' if late else 'due'} {say_moment(task.due, look.now.date())})"
