"""Drivers are reminded once, and the briefing says who is missing or needed twice."""

import pytest

from tests.family_week import book, keep_secret
from tests.routines.routine_kit import arrivals, inbox, restarted, stock_up, tick_at, tick_through


@pytest.fixture
def home(home):
    return stock_up(home)


def soccer(home, **more):
    return book(
        home, "Soccer", "03-02 13:00", 120, **{"whose": ("Leo",), "dropoff": "Sam", "pickup": "Dana"} | more
    )


def test_each_driver_hears_of_their_own_leg_once(home, clock):
    soccer(home)
    tick_through(home, clock, 3)
    tick_through(restarted(home, clock), clock, 2)
    assert [one.body for one in inbox(home, "Sam", "Soccer")] == ["At 1pm: your drop-off, Soccer for Leo"]
    assert arrivals(home, "Dana", "Soccer") == arrivals(home, "Dana", "your pick-up") == ["03-02 14:30"]
    assert arrivals(home, "Leo", "Soccer") == arrivals(home, "Sam", "Soccer") == ["03-02 12:30"]


def test_the_reminder_moves_with_the_event(home, clock):
    event = soccer(home)
    tick_through(home, clock, 2)
    assert (
        home.session("Dana").by_hand("calendar.move", event.as_args() | {"start": "2026-03-02T18:00"}).result
    )
    tick_through(home, clock, 9)
    assert arrivals(home, "Sam", "your drop-off") == ["03-02 17:30"]
    assert arrivals(home, "Dana", "your pick-up") == ["03-02 19:30"]


def test_the_adults_hear_of_an_outsiders_drive_and_nothing_is_sent(home, clock):
    soccer(home, pickup="Priya")
    tick_through(home, clock, 5)
    assert arrivals(home, "Dana", "Priya's pick-up") == ["03-02 14:30"]
    assert not list(home.folder.outbox.glob("*.eml"))


def test_a_pick_up_that_was_slept_through_comes_late(home, clock):
    soccer(home)
    tick_at(home, clock, "03-02 10:00", "03-02 15:10", "03-02 15:11")
    [late] = inbox(home, "Dana", "your pick-up")
    assert late.body.endswith("This reminder is late.")
    assert len(inbox(home, "Sam", "Late reminder: Soccer")) == 1


def test_a_driver_hears_nothing_of_a_secret(home, clock):
    keep_secret(home, soccer(home, dropoff="Mia"), "Mia")
    tick_through(home, clock, 7)
    assert inbox(home, "Dana", "your pick-up")
    assert not inbox(home, "Mia", "Soccer")


def test_the_briefing_names_missing_and_double_booked_drivers(home, clock):
    book(home, "Leo swim", "03-03 17:00")
    book(home, "Leo tutoring", "03-03 19:00", location="home")
    book(home, "Dana and Mia shopping", "03-03 11:00")
    book(home, "Mia piano", "03-03 15:00", dropoff="Sam", pickup="Dana")
    book(home, "Sam review", "03-03 14:30")
    tick_at(home, clock, "03-02 16:00")
    [briefing] = inbox(home, "Dana", "Your briefing")
    assert briefing.body.partition("Needs a driver:\n")[2].splitlines()[:3] == [
        "  Tue 3 Mar, 5pm: Leo swim (no driver yet)",
        "Drivers who are double-booked:",
        "  Tue 3 Mar: Sam is needed in two places: “Sam review” (2:30pm–3:30pm) "
        "and “Mia piano” (drop-off at 3pm)",
    ]
    [childs] = inbox(home, "Mia", "Your briefing")
    assert "Mia piano (Sam drops off, Dana picks up)" in childs.body
    assert "Needs a driver" not in childs.body
