"""What repeats on the 29th, 30th or 31st has its turn on the last day of a month that is too short."""

import calendar
import sqlite3
from contextlib import closing
from datetime import date
from itertools import combinations, islice

import icalendar
import pytest
import recurring_ical_events
from routine_kit import add_routine, arrivals, tick_at

from homebase import Home
from homebase.common.repeats import checked_rule, occurrences, say_repeat, skipping_no_month
from homebase.common.times import day_of
from tests.conftest import HOUSEHOLD
from tests.core.test_old_homes import unpacked
from tests.helpers import add_event, notices, propose


def ticked_through(home, clock, title, times):
    """The days on which it is due, if it is ticked off on each."""
    days = []
    for _ in range(times):
        [task] = [task for task in home.session("Dana").look().tasks() if task.title == title]
        days.append(str(day_of(task.due)))
        clock.set(f"{days[-1]}T20:00")
        assert propose(home, "task.done", "Dana", title=title).outcome == "done"
    return days


def booked(home, until="2026-05-01"):
    """As another program reads the exported calendar, which must be as Homebase does."""
    span = date(2026, 1, 1), date.fromisoformat(until)
    exported = icalendar.Calendar.from_ical(home.session("Dana").look().calendar_export())
    theirs = sorted(str(day_of(one.start)) for one in recurring_ical_events.of(exported).between(*span))
    assert theirs == [str(day_of(event.start)) for event in home.agenda(*span)]
    return theirs


def test_every_choice_of_days_gives_each_month_its_turns():
    for days in (one for size in (1, 2, 3) for one in combinations((1, 15, 28, 29, 30, 31), size)):
        rule = skipping_no_month(f"FREQ=MONTHLY;BYMONTHDAY={','.join(map(str, days))}", date(2027, 1, 1))
        months = [(year, month) for year in (2027, 2028) for month in range(1, 13)]
        wanted = sorted(
            {date(*one, min(day, calendar.monthrange(*one)[1])) for one in months for day in days}
        )
        assert list(islice(occurrences(checked_rule(rule), date(2027, 1, 1)), len(wanted))) == wanted
        assert skipping_no_month(rule, date(2027, 2, 28)) == rule


@pytest.mark.parametrize(
    ("today", "when", "days"),
    [
        ("01-05", "on the 30th of every month", "2026-01-30 2026-02-28 2026-03-30"),
        ("02-02", "on the 30th of every month", "2026-02-28 2026-03-30 2026-04-30"),
        ("02-02", "on the 29th of every month at 5pm", "2026-02-28 2026-03-29 2026-04-29"),
        ("02-02", "monthly on the 31st", "2026-02-28 2026-03-31 2026-04-30"),
        ("01-05", "every month starting January 31", "2026-01-31 2026-02-28 2026-03-31"),
        ("01-20", "on the 15th and 30th of every month", "2026-01-30 2026-02-15 2026-02-28 2026-03-15"),
        ("03-02", "every 3 months on the 31st", "2026-03-31 2026-06-30 2026-09-30 2026-12-31"),
        ("02-02", "every year on February 29", "2026-02-28 2027-02-28 2028-02-29"),
        ("03-02", "every February 29", "2027-02-28 2028-02-29 2029-02-28"),
    ],
)
def test_a_task_in_words(home, clock, today, when, days):
    clock.set(f"2026-{today}T10:00")
    home.ask(f"remind me to pay the daycare bill {when}", "Dana")
    assert ticked_through(home, clock, "Pay the daycare bill", len(days.split())) == days.split()


@pytest.mark.parametrize(
    ("due", "repeat", "days"),
    [
        ("2026-01-30", "FREQ=MONTHLY", "2026-01-30 2026-02-28 2026-03-30"),
        ("2026-01-31", "FREQ=MONTHLY;BYMONTHDAY=31;COUNT=3", "2026-01-31 2026-02-28 2026-03-31"),
        ("2028-02-29", "FREQ=YEARLY", "2028-02-29 2029-02-28"),
        ("2026-01-30", "FREQ=YEARLY", "2026-01-30 2027-01-30"),
    ],
)
@pytest.mark.parametrize("source", ["assistant", "household.yaml"])
def test_a_task_from_a_plain_rule(make_home, clock, source, due, repeat, days):
    clock.set("2026-01-05T10:00")
    if source == "assistant":
        home = make_home()
        propose(home, "task.add", "Dana", origin="mcp", title="Rent", due=due, repeat=repeat)
    else:
        written = f'tasks:\n  - {{title: Rent, due: {due}, repeat: "{repeat}"}}\n'
        home = make_home(HOUSEHOLD.replace("tasks:\n", written))
    assert ticked_through(home, clock, "Rent", len(days.split())) == days.split()


def test_february_brings_its_reminder_and_its_routine(home, clock):
    clock.set("2026-01-05T10:00")
    home.ask("remind Sam to pay the daycare bill on the 30th of every month", "Dana")
    add_routine(home, "on the 31st of every month tell Sam to read the meter")
    tick_at(home, clock, "01-30 09:00", "01-31 09:00", "02-28 09:00", "03-30 09:00", "03-31 09:00")
    assert arrivals(home, "Sam", "Reminder: Pay") == ["01-30 09:00", "02-28 09:00", "03-30 09:00"]
    assert arrivals(home, "Sam", "meter") == ["01-31 09:00", "02-28 09:00", "03-31 09:00"]


@pytest.mark.parametrize(
    ("start", "to", "days"),
    [
        ("01-30", None, "01-30 02-28 03-30 04-30"),
        ("01-31", None, "01-31 02-28 03-31 04-30"),
        ("01-15", "01-30", "01-30 02-28 03-30 04-30"),
        ("01-30", "01-29", "01-29 02-28 03-29 04-29"),
        ("01-30", "01-15", "01-15 02-15 03-15 04-15"),
    ],
)
def test_an_event_that_is_made_or_moved(home, clock, start, to, days):
    clock.set("2026-01-05T10:00")
    uid = add_event(home, "Club", f"2026-{start}T19:00", repeat="FREQ=MONTHLY").result.data["uid"]
    if to:
        step = home.session("Dana").by_hand(
            "calendar.move", {"event": "Club", "uid": uid, "start": f"2026-{to}T19:00"}
        )
        assert step.outcome == "done", step.because
    assert booked(home) == [f"2026-{day}" for day in days.split()]


def test_a_leap_day_birthday_comes_every_year(home):
    add_event(home, "Birthday", "2028-02-29", repeat="FREQ=YEARLY")
    assert booked(home, "2030-06-01") == ["2028-02-29", "2029-02-28", "2030-02-28"]


def test_an_imported_calendar_keeps_its_own_meaning(home, tmp_path):
    event = "UID:a\nSUMMARY:Club\nDTSTART;VALUE=DATE:20260130\nRRULE:FREQ=MONTHLY;BYMONTHDAY=30"
    (tmp_path / "a.ics").write_text(f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n")
    home.session("Dana").by_hand("calendar.import", {"file": str(tmp_path / "a.ics")})
    assert booked(home) == ["2026-01-30", "2026-03-30", "2026-04-30"]


@pytest.mark.parametrize(
    ("days", "said"),
    [
        ("15", "day 15"),
        ("30", "day 30 (or the last day of a shorter month)"),
        ("15,29", "day 15 and 29 (or the last day of a shorter month)"),
        ("31", "the last day"),
        ("15,31", "day 15 and the last day"),
    ],
)
def test_the_wording_says_what_a_short_month_does(days, said):
    rule = skipping_no_month(f"FREQ=MONTHLY;BYMONTHDAY={days}", date(2026, 1, 1))
    assert say_repeat(rule) == f"every month on {said}"


@pytest.mark.parametrize(("day", "told"), [(31, 1), (28, 0)])
def test_adults_hear_once_of_an_event_from_an_earlier_version_that_skips_months(tmp_path, clock, day, told):
    root, rule = unpacked("008_indexes", tmp_path), f"FREQ=MONTHLY;BYMONTHDAY={day}"
    [file] = (root / "calendar").glob("*.ics")
    text = file.read_text().replace("FREQ=WEEKLY", rule).replace("20260303T", f"202603{day}T")
    file.write_text(text)
    (root / "calendar" / "theirs.ics").write_text(text.replace(file.stem, "theirs").replace("Swim", "Their"))
    with closing(sqlite3.connect(root / "homebase.db")) as db, db:
        db.execute("UPDATE steps SET data = replace(data, 'FREQ=WEEKLY', ?)", [rule])
    for _ in range(2):
        (home := Home(root, clock=clock)).advance()
    for person, times in {"Dana": told, "Sam": told, "Mia": 0}.items():
        heard = [notice for notice in notices(home, person) if "too short" in notice]
        assert ["Swim practice" in one and "Their" not in one for one in heard] == [True] * times
