"""Reminding a driver of a drop-off or a pick-up. The time is the event's, so the reminder moves with it."""

from datetime import UTC, timedelta

from homebase.actions.calendar import LIST_EVENTS
from homebase.common.records import Event
from homebase.common.times import HOUR, after, say_time, stamp
from homebase.household.driving import say_whose
from homebase.household.event_people import Drive, drives
from homebase.services.routines.reminders import EVENT_LEAD, EVENTS_CHECKED, SORRY, Reminder, tell_once
from homebase.services.routines.tick import Tick

_STILL_OF_USE = 2 * HOUR  # after a missed pick-up, a child may yet be waiting


def remind_drivers(tick: Tick) -> None:
    """It runs before `remind_of_events`, which notes that the calendar has been looked at."""
    now = tick.now.astimezone(UTC)
    checked = min(tick.store.db.moment(EVENTS_CHECKED) or now, now)
    since, until = max(checked, now - _STILL_OF_USE), now + EVENT_LEAD
    for event in tick.gate.context.calendar.between(since, until + timedelta(seconds=1)):
        for drive in drives(event):
            if since < drive.at <= until:
                due = after(drive.at, -EVENT_LEAD)
                _remind(event, drive, checked < due and tick.is_late(due), tick)


def _remind(event: Event, drive: Drive, late: bool, tick: Tick) -> None:
    """Writing to a driver outside the household takes a yes, so the adults hear of that drive instead."""
    member = tick.household.member(tick.household.former_names.get(drive.driver, drive.driver))
    whose = "your" if member else f"{drive.driver}'s"
    place = f", at {event.location}" if event.location else ""
    line = f"At {say_time(drive.at)}: {whose} {drive.leg}, {say_whose(event)}{place}" + SORRY * late
    timed = not (tick.has_come(drive.at) and tick.would_disturb(drive.at))
    for person in (member.name,) if member else tick.household.adults:
        reminder = Reminder(f"event {event.uid} {person}", f"{drive.leg} {stamp(drive.at)}", line, timed)
        if tick.store.runs.claimed(reminder.job, reminder.occasion):
            continue
        if tick.gate.look(person).view.shows_event(event):
            with tick.store.db.transaction():
                tell_once(tick, person, LIST_EVENTS.name, [reminder], "".join)
                if drive.at == event.start:  # it stands for the event's own reminder
                    with tick.claim(reminder.job, stamp(drive.at)):
                        pass
