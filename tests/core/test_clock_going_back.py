"""A real home on the computer's own clock, when that clock is set back."""

from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from homebase import Home, NotAllowed
from homebase.cli import app
from tests.helpers import notices, propose, state, write_rules


@pytest.fixture(autouse=True)
def computer(clock, monkeypatch):
    """The test's clock stands in for the computer's."""

    class Computer(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now.astimezone(UTC)

    monkeypatch.setattr("homebase.gate.clock.datetime", Computer)


@pytest.fixture
def home(make_home):
    home = Home(make_home(demo=False).folder.root)
    home.advance()
    return home


def jump(home, clock, **length):
    clock.skip(**length)
    home.tick()


def goal(home, until):
    grant = home.session().grants.offer_for_goal("Sam", "handle the carpool", "carpool", ["Priya"], until)
    home.session("Sam").grants.seal(grant.id)


def to_priya(home):
    return propose(home, "message.send", "Sam", to=["Priya"], body="Hi", words="tell Priya about the carpool")


def test_it_pauses_says_why_once_and_ends_when_the_clock_is_right(home, clock):
    jump(home, clock, days=-1)
    jump(home, clock, minutes=1)
    [notice] = notices(home, "Dana")
    assert "gone back from Mon 2 Mar, 10am to Sun 1 Mar, 10am" in notice and "homebase resume" in notice
    assert len(home.log.entries("Dana", kind="clock")) == 1
    assert propose(home, "shopping.add", "Sam", item="milk").outcome == "refused"
    assert propose(home, "shopping.list", "Sam").outcome == "done"
    jump(home, clock, days=1)
    assert propose(home, "shopping.add", "Sam", item="milk").outcome == "done"


def test_every_command_says_so(home, clock):
    clock.skip(hours=-1)
    result = CliRunner().invoke(app, ["agenda", "--json", "--home", str(home.folder.root)])
    assert (result.exit_code, result.stdout) == (0, "[]\n") and "clock has gone back" in result.stderr


def test_it_gets_nobody_past_a_rule_about_hours(home, clock):
    write_rules(home, "No messages after 9pm.")
    home.session("Dana").rules.sign()
    jump(home, clock, hours=12)
    jump(home, clock, hours=-3)
    assert propose(home, "message.send", "Mia", to=["Leo"], body="Psst").outcome == "refused"
    with pytest.raises(NotAllowed):
        home.session("Mia").pausing.resume()


def test_what_ran_out_stays_so(home, clock):
    goal(home, clock.now + timedelta(days=1))
    waiting = propose(home, "message.send", "Dana", to=["Tom"], body="Lunch?")
    jump(home, clock, days=3)
    jump(home, clock, days=-3)
    assert to_priya(home).outcome == "refused"
    home.session("Dana").pausing.resume()
    assert home.approve(waiting.id, "Dana").outcome == "expired"
    assert to_priya(home).outcome == "waiting" and state(home)["outbox"] == 0


def test_no_routine_runs_again(home, clock):
    [routine] = home.ask("every day at 11am tell Sam to feed the cat", "Dana").steps
    home.approve(routine.id, "Dana")
    for hours in (2, 24, 24, 24, -74):
        jump(home, clock, hours=hours)
    home.session("Dana").pausing.resume()
    for hours in (2, 24, 24, 24):
        jump(home, clock, hours=hours)
    assert len(state(home)["inboxes"]) == 4
    jump(home, clock, days=1)
    assert len(state(home)["inboxes"]) == 5


def test_a_clock_that_was_years_ahead_leaves_nothing_behind(home, clock):
    [routine] = home.ask("every day at 11am tell Sam to feed the cat", "Dana").steps
    home.approve(routine.id, "Dana")
    jump(home, clock, days=20_000)
    goal(home, clock.now + timedelta(days=1))
    waiting, before = propose(home, "message.send", "Dana", to=["Tom"], body="Lunch?"), state(home)
    jump(home, clock, days=-20_000)
    home.session("Dana").pausing.resume()
    assert not home.session().paused_by and home.session().now() == clock.now
    assert (
        home._gate.steps.get(waiting.id).outcome == "expired" and home.session("Dana").grants.in_force() == []
    )
    jump(home, clock, hours=2)
    assert (
        len(state(home)["inboxes"]) == len(before["inboxes"]) + 1 and home.session().log.first_break() is None
    )


def test_a_small_correction_is_quiet_and_revives_nothing(home, clock):
    goal(home, clock.now + timedelta(minutes=9))
    jump(home, clock, minutes=10)
    jump(home, clock, minutes=-4)
    assert not home.session().paused_by and not home.log.entries("Dana", kind="clock")
    assert to_priya(home).outcome == "waiting"


def test_the_end_of_daylight_saving_is_no_jump(home, clock):
    clock.set("2026-11-01T01:50")
    home.advance()
    clock.now = clock.now.replace(minute=10, fold=1)
    assert not home.session().paused_by and f"{home.session().now():%H:%M %Z}" == "01:10 CST"


def test_a_demo_takes_any_clock(make_home, clock):
    demo = Home(make_home(name="demo").folder.root)
    demo.advance()
    jump(demo, clock, days=-9)
    assert not demo.session().paused_by
