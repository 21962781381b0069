"""A time that a person chose is kept through quiet hours, and what was missed arrives once, marked late."""

import subprocess
import sys

import pytest
from routine_kit import add_routine, add_task, arrivals, inbox, restarted, set_quiet_hours, stock_up, tick_at

from homebase.authority.steps import Step
from homebase.connectors.connections import Connection
from homebase.services.backups.restore import restore
from homebase.services.pausing import pause_store
from homebase.services.phones.outbox import owed
from homebase.services.phones.topics import PHONE
from tests.helpers import add_event, edit_household, write_rules


@pytest.fixture
def home(home):
    return stock_up(home)


def bodies(home, person, containing=""):
    return [message.body for message in inbox(home, person, containing)]


def on_phone(home, person):
    due = owed(home._gate.context, [Connection(PHONE, person, {"after": "0"}, "")], home.session().now())
    return [one.about.summary if isinstance(one.about, Step) else one.about.body for one in due]


def test_the_other_adults_hear_of_a_pause_at_once_even_at_night(home, clock):
    clock.set("2026-03-02T23:00")
    home.session("Leo").pausing.pause()
    home.session("Mia").pausing.pause()
    home.tick()
    for adult in ("Dana", "Sam"):
        [notice] = on_phone(home, adult)
        assert notice.startswith("Leo paused Homebase on Mon 2 Mar, 11pm.")
    assert inbox(home, "Mia") == []
    home.session("Dana").pausing.resume()
    home.session("Dana").pausing.pause()
    assert [len(inbox(home, adult, "Dana paused")) for adult in ("Dana", "Sam")] == [0, 1]


def test_a_pause_made_without_the_household_is_announced_by_the_timer(home):
    pause_store(home._gate.context.store, None, home.session().now())
    home.tick()
    assert len(inbox(home, "Sam", "Someone paused Homebase")) == 1


def pause(home, clock):
    home.session("Leo").pausing.pause()
    tick_at(home, clock, "03-02 13:30", "03-02 14:00", "03-02 14:20")
    home.session("Dana").pausing.resume()


def sleep(home, clock):
    home.tick()


def never_started(home, clock):
    assert home.session().daemon_seen() is None


@pytest.mark.parametrize("gap", [pause, sleep, never_started])
def test_what_was_missed_arrives_once_and_is_marked_late(home, clock, gap):
    add_task(home, "Antibiotics", "2026-03-02T14:00")
    add_event(home, "Dad dentist", "2026-03-02T14:00", location="Elm St")
    add_event(home, "Dad haircut", "2026-03-02T14:30")
    add_routine(home, "every day at 2pm tell Sam to stretch")
    add_routine(home, "every day at 2pm add milk to the list")
    gap(home, clock)
    tick_at(home, clock, "03-02 14:20")
    tick_at(restarted(home, clock), clock, "03-02 14:21", "03-02 15:00")
    assert [body for body in bodies(home, "Sam") if "paused" not in body] == [
        "Please stretch (late: it was due Mon 2 Mar, 2pm)",
        "Reminder: Antibiotics (due today at 2pm). This reminder is late.",
        "At 2:30pm: Dad haircut. This reminder is late.",
        "Late reminder: Dad dentist, at Elm St (began today at 2pm)",
    ]
    [notice] = bodies(home, "Dana", "milk")
    assert notice.startswith("Routine 2 (late: it was due Mon 2 Mar, 2pm): add milk")


def test_the_resume_command_delivers_it_with_no_daemon(home):
    add_task(home, "Antibiotics", "2026-03-02T14:00")
    for command, person, at in (("pause", "Leo", "13:00"), ("resume", "Dana", "14:20")):
        options = ["--home", home.folder.root, "--as", person, "--now", f"2026-03-02T{at}"]
        subprocess.run([sys.executable, "-m", "homebase", command, *options], check=True, capture_output=True)
    paused, late = bodies(home, "Sam")
    assert paused.startswith("Leo paused") and late.endswith("(due today at 2pm). This reminder is late.")


def test_a_long_gap_brings_one_notice_with_the_latest_of_each_series(home, clock):
    add_event(home, "Dad run", "2026-03-02T12:00", repeat="FREQ=DAILY")
    add_event(home, "Dad dentist", "2026-03-03T14:00")
    tick_at(home, clock, "03-02 10:00", "03-06 13:00")
    assert bodies(home, "Sam", "reminder") == [
        "Late reminders:\n  Dad dentist (began Tue 3 Mar at 2pm)\n  Dad run (began today at 12pm)"
    ]


def test_an_event_that_is_written_down_afterwards_or_at_short_notice_is_not_late(home, clock):
    tick_at(home, clock, "03-02 12:00")
    add_event(home, "Dad dentist", "2026-03-02T11:30")
    add_event(home, "Dad lunch", "2026-03-02T12:10")
    tick_at(home, clock, "03-02 12:01")
    assert bodies(home, "Sam") == ["At 12:10pm: Dad lunch"]


def test_a_late_reminder_shows_nobody_what_they_may_not_read(home, clock):
    add_event(home, "Leo surprise party", "2026-03-02T12:00")
    write_rules(home, "Leo may not read the calendar.")
    tick_at(home, clock, "03-02 10:00", "03-02 14:00")
    assert inbox(home, "Leo") == [] and len(inbox(home, "Sam", "surprise")) == 1


def test_after_a_restore_reminders_come_late_and_a_routine_is_reported_not_repeated(home, clock, tmp_path):
    add_task(home, "Antibiotics", "2026-03-02T14:00")
    add_event(home, "Dad dentist", "2026-03-02T14:00")
    add_routine(home, "every day at 2pm tell Sam to stretch")
    home.tick()
    home.session("Dana").backups.make(tmp_path / "backup.zip")
    clock.set("2026-03-02T15:00")
    restore(home.folder, tmp_path / "backup.zip", "Dana", str, clock)
    home = restarted(home, clock)
    tick_at(home, clock, "03-02 15:00", "03-02 15:01")
    assert ["late" in body.lower() for body in bodies(home, "Sam")] == [True, True]
    assert len(inbox(home, "Dana", "this may have run")) == 1 and not inbox(home, "Sam", "stretch")


def test_a_reminder_given_while_the_clock_was_ahead_comes_again_on_time(make_home, clock):
    home = make_home(demo=False, name="real")
    home._gate.context.clock.watched = True
    add_task(home, "Antibiotics", "2026-03-04T14:00")
    tick_at(home, clock, "03-02 10:00", "03-09 10:00", "03-02 11:00")
    assert [one for one in on_phone(home, "Sam") if "clock has gone back" in one]
    home.session("Dana").pausing.resume()
    tick_at(home, clock, "03-02 11:01", "03-04 14:00")
    assert arrivals(home, "Sam", "Reminder: Antibiotics") == ["03-09 10:00", "03-04 14:00"]


@pytest.mark.parametrize(
    ("prepare", "at", "words"),
    [
        (lambda home: add_task(home, "Pills", "2026-03-03T07:00"), "07:00", "Pills (due today at 7am)"),
        (lambda home: add_task(home, "Pills", "2026-03-02T23:00", repeat="FREQ=DAILY"), "23:00", "due today"),
        (lambda home: add_event(home, "Flight", "2026-03-03T07:30"), "07:00", "At 7:30am: Flight"),
        (lambda home: add_event(home, "Drive", "2026-03-03T08:15"), "07:45", "At 8:15am: Drive"),
        (lambda home: add_event(home, "Call", "2026-03-03T23:30"), "23:00", "At 11:30pm: Call"),
        (
            lambda home: add_routine(home, "every day at 6am tell me the tasks", "Sam"),
            "06:00",
            "Feed Biscuit",
        ),
        (lambda home: add_routine(home, "every day at 6am order coffee", "Sam"), "06:00", "coffee"),
        (lambda home: add_routine(home, "every day at 6am tell Priya we can drive"), "06:00", "Priya"),
    ],
)
def test_a_chosen_time_is_kept_through_quiet_hours_on_the_phone_too(home, clock, prepare, at, words):
    prepare(home)
    tick_at(home, clock, f"03-03 {at}")
    [shown] = on_phone(home, "Sam")
    assert words in shown and "late" not in shown


def test_a_briefing_that_the_family_set_for_early_comes_then(home, clock):
    edit_household(home, '"16:00"', '"06:30"')
    tick_at(home, clock, "03-03 06:30")
    assert [text.splitlines()[0] for text in on_phone(home, "Mia")] == ["Your briefing for Tue 3 Mar"]


def test_what_homebase_times_itself_waits_and_is_dropped_if_pointless(home, clock):
    set_quiet_hours(home, "08:00-17:00")
    add_task(home, "Mow", "2026-03-03")
    add_task(home, "Dishes", "2026-03-03", "Dana")
    tick_at(home, clock, "03-03 09:00", "03-03 16:00")
    assert inbox(home, "Sam") == inbox(home, "Dana") == []
    home.session("Dana").by_hand("task.done", {"title": "Dishes"})
    tick_at(home, clock, "03-03 17:00")
    firsts = [body.splitlines()[0] for body in bodies(home, "Sam")]
    assert firsts == ["Your briefing for Tue 3 Mar", "Reminder: Mow (due today)"]
    assert inbox(home, "Dana", "Dishes") == []


def test_a_laptop_that_wakes_at_night_fills_the_inbox_and_wakes_nobody(home, clock):
    add_task(home, "Pills", "2026-03-02T18:00")
    add_event(home, "Dinner", "2026-03-02T18:00")
    tick_at(home, clock, "03-02 10:00", "03-03 03:00")
    assert (len(inbox(home, "Sam")), on_phone(home, "Sam")) == (2, [])


@pytest.mark.parametrize(
    ("arrives", "mark"), [("15:00", ""), ("18:00", " (late: it was due Mon 2 Mar, 3pm)")]
)
def test_a_scheduled_message_that_is_delayed_is_marked_late(home, clock, arrives, mark):
    home.ask("at 3pm tell Mia to take the bus", "Dana")
    clock.set(f"2026-03-02T{arrives}")
    home.advance()
    [message] = [one for one in home.session("Mia").look().messages() if one.sender == "Dana"]
    assert message.body.partition("bus")[2].removeprefix(".") == mark
