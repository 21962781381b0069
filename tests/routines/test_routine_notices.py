"""The briefing and the reminders: who is told what, and what quiet hours do to that."""

import pytest
from routine_kit import add_task, arrivals, inbox, stock_up, tick_at

from tests.helpers import add_event, edit_household, propose, write_rules


@pytest.fixture
def home(home):
    return stock_up(home)


def test_the_briefing_is_each_members_own(home, clock):
    add_event(home, "Breakfast", "2026-03-02T11:00")
    add_event(home, "Dinner", "2026-03-02T18:30", location="Rosa's")
    add_event(home, "Bake sale", "2026-03-03")
    add_event(home, "Vet", "2026-03-04T09:00")
    add_task(home, "Call the bank", "2026-03-03")
    propose(home, "config.set", "Mia", key="wifi", value="on")
    write_rules(home, "Leo may not read the calendar.")
    tick_at(home, clock, "03-02 15:59", "03-02 16:00")
    [sam], [mia] = inbox(home, "Sam", "briefing"), inbox(home, "Mia", "briefing")
    assert sam.body.splitlines()[:-1] == [
        "Your briefing for Mon 2 Mar",
        "Today:",
        "  6:30pm: Dinner, at Rosa's",
        "Tomorrow:",
        "  All day: Bake sale",
        "To do:",
        "  Call the bank (due Tue 3 Mar)",
        "Waiting for your yes:",
    ]
    assert mia.body.endswith("To do:\n  Feed Biscuit")
    assert inbox(home, "Leo") == []


@pytest.mark.parametrize(
    ("due", "repeat", "said"),
    [
        ("2026-03-02", "FREQ=DAILY", "due Thu 19 Mar"),
        ("2026-03-02T18:00", "FREQ=DAILY", "due Thu 19 Mar, 6pm"),  # the clocks have changed since
        ("2026-03-02", "FREQ=WEEKLY", "was due Mon 16 Mar"),
        ("2026-03-02", "FREQ=DAILY;COUNT=3", "was due Wed 4 Mar"),
        ("2026-03-02", None, "was due Mon 2 Mar"),
    ],
)
def test_a_missed_chore_is_briefed_as_of_its_latest_round(home, clock, due, repeat, said):
    add_task(home, "Dishes", due, repeat=repeat)
    tick_at(home, clock, "03-19 16:00")
    assert f"  Dishes ({said})" in inbox(home, "Sam", "briefing")[-1].body.splitlines()


def test_a_missed_chore_is_listed_with_the_rounds_that_are_left_and_ticked_off_once(home, clock):
    add_task(home, "Dishes", "2026-03-02", repeat="FREQ=DAILY;COUNT=5")
    clock.set("2026-03-04 10:00")
    assert "Dishes (Sam, due Wed 4 Mar, every day, 3 times)" in propose(home, "task.list", "Sam").result.lines
    propose(home, "task.done", "Sam", title="Dishes")
    assert "Dishes (Sam, due Thu 5 Mar, every day, 2 times)" in propose(home, "task.list", "Sam").result.lines


def test_with_nothing_to_say_there_is_no_briefing_that_day(home, clock):
    tick_at(home, clock, "03-02 16:00")
    add_event(home, "Dinner", "2026-03-02T19:00")
    tick_at(home, clock, "03-02 16:01")
    assert inbox(home, "Sam") == []


def test_a_new_home_is_not_owed_yesterdays_briefing(home, clock):
    tick_at(home, clock, "03-02 10:00", "03-02 10:01")
    assert inbox(home, "Mia") == []


def test_moving_the_briefing_does_not_bring_a_second_one(home, clock):
    tick_at(home, clock, "03-02 16:00")
    edit_household(home, '"16:00"', '"17:00"')
    tick_at(home, clock, "03-02 17:00", "03-03 16:00", "03-03 17:00")
    assert arrivals(home, "Mia", "briefing") == ["03-02 16:00", "03-03 17:00"]


def test_task_reminders_go_to_whoever_has_the_task(home, clock):
    add_task(home, "Pack", "2026-03-03", "Leo")
    add_task(home, "Practise", "2026-03-03", "Leo")
    add_task(home, "Bins", "2026-03-03T09:00", None)
    tick_at(home, clock, "03-03 08:59", "03-03 09:00", "03-04 09:00")
    assert [m.body for m in inbox(home, "Leo", "Reminder")] == [
        "Reminders:\n  Pack (due today)\n  Practise (due today)"
    ]
    assert [len(inbox(home, name, "Reminder: Bins")) for name in ("Dana", "Sam", "Mia")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("title", "told"),
    [("Mia's piano", ["Dana", "Sam", "Mia"]), ("Dad dentist", ["Sam"]), ("Plumber", ["Dana", "Sam"])],
)
def test_event_reminders_go_to_those_it_concerns(home, clock, title, told):
    add_event(home, title, "2026-03-02T14:00")
    tick_at(home, clock, "03-02 13:29", "03-02 13:30", "03-02 13:45")
    assert [name for name in ("Dana", "Sam", "Mia", "Leo") for _ in inbox(home, name, title)] == told


def test_a_reminder_shows_nobody_what_they_may_not_read(home, clock):
    add_event(home, "Leo surprise party", "2026-03-02T14:00")
    write_rules(home, "Leo may not read the calendar.")
    tick_at(home, clock, "03-02 13:30")
    assert inbox(home, "Leo") == []


def test_an_approver_is_reminded_once_and_the_asker_hears_of_the_expiry(home, clock):
    propose(home, "config.set", "Mia", key="wifi", value="on")
    tick_at(home, clock, "03-02 13:59", "03-02 14:00", "03-03 14:00", "03-04 10:00")
    assert arrivals(home, "Sam", "Still waiting") == ["03-02 14:00"]
    assert arrivals(home, "Mia", "Expired") == ["03-04 10:00"]


def test_a_request_expires_in_quiet_hours_but_the_news_waits(home, clock):
    tick_at(home, clock, "03-02 23:00")
    step = propose(home, "config.set", "Mia", key="wifi", value="on")
    tick_at(home, clock, "03-04 23:00")
    assert home._gate.steps.get(step.id).outcome == "expired"
    tick_at(home, clock, "03-05 08:00")
    assert arrivals(home, "Mia", "didn't come in time") == ["03-05 08:00"]
