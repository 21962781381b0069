"""Everything that is scheduled happens exactly once, whatever befalls the machine.

The first two tests stand for faults reported elsewhere: a scheduler that oversleeps a suspend
(agronholm/apscheduler#794), and a catch-up that repeats a job after a restart (openclaw/openclaw#42640).
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from unittest.mock import patch

import pytest
from routine_kit import (
    add_routine,
    add_task,
    arrivals,
    inbox,
    restarted,
    runs,
    set_quiet_hours,
    stock_up,
    tick_at,
    tick_through,
)

from homebase.common.times import say_time
from homebase.storage.database import Database
from tests.helpers import add_event, edit_household


def routine(home, day, clock):
    add_routine(home, f"every day at {clock}am tell Sam to stretch")
    return "Please stretch"


def briefing(home, day, clock):
    edit_household(home, '"16:00"', f'"{clock}"')
    add_task(home, "Mow", None)
    return "Your briefing"


def task(home, day, clock):
    add_task(home, "Stretch", f"{day}T{clock}", repeat="FREQ=DAILY")
    return "Reminder: Stretch"


def event(home, day, clock):
    start = datetime.fromisoformat(f"{day}T{clock}") + timedelta(minutes=30)
    add_event(home, "Yoga", start.isoformat(), repeat="FREQ=DAILY")
    return f"At {say_time(start)}: Yoga"


def message(home, day, clock):
    home.session("Dana").by_hand("message.send", {"to": ["Sam"], "body": "Wake up", "at": f"{day}T{clock}"})
    return "Wake up"


DAILY = [routine, briefing, task, event]
EVERY_KIND = [*DAILY, message]


@pytest.fixture
def home(home):
    set_quiet_hours(home, "off")
    return stock_up(home)


def prepare(kind, home, clock, at="07:30", day="2026-03-03", eve="2026-03-02T21:00"):
    clock.set(eve)
    words = kind(home, day, at)
    home.tick()
    home._gate.context.store.db.execute("DELETE FROM messages")
    return words


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_what_fell_due_during_sleep_comes_once_on_waking(home, clock, kind):
    words = prepare(kind, home, clock)
    tick_at(home, clock, "03-03 07:00", "03-03 07:50", "03-03 07:50:01", "03-03 07:51")
    assert arrivals(home, "Sam", words) == ["03-03 07:50"]


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_a_restart_repeats_nothing(home, clock, kind):
    words = prepare(kind, home, clock, "07:00")
    tick_at(home, clock, "03-03 07:00")
    tick_at(restarted(home, clock), clock, "03-03 07:20", "03-03 23:59", "03-04 06:59", "03-04 07:00")
    assert arrivals(home, "Sam", words) == ["03-03 07:00", *(["03-04 07:00"] if kind in DAILY else [])]


@pytest.mark.parametrize("kind", DAILY)
def test_missed_days_coalesce_even_if_the_clock_is_then_set_back(home, clock, kind):
    words = prepare(kind, home, clock)
    tick_at(home, clock, "03-06 07:40", "03-06 06:40", "03-06 07:30", "03-06 07:45")
    assert arrivals(home, "Sam", words) == ["03-06 07:40"]


@pytest.mark.parametrize("kind", [routine, briefing, task, message])
@pytest.mark.parametrize(
    ("eve", "day", "at", "expected"),
    [
        ("2026-03-07T23:00", "2026-03-08", "02:30", "03:30:00-05:00"),
        ("2026-10-31T23:00", "2026-11-01", "01:30", "01:30:00-05:00"),
    ],
    ids=["an hour that is skipped", "an hour that comes twice"],
)
def test_once_on_the_night_that_the_clocks_change(home, clock, kind, eve, day, at, expected):
    words = prepare(kind, home, clock, at, day, eve)
    tick_through(home, clock, hours=6, every=30)
    assert [one.at.isoformat() for one in inbox(home, "Sam", words)] == [f"{day}T{expected}"]


@pytest.mark.parametrize("kind", DAILY)
def test_the_hour_stays_put_after_the_clocks_change(home, clock, kind):
    words = prepare(kind, home, clock)
    tick_at(home, clock, "03-08 07:45", "03-09 06:30", "03-09 07:29", "03-09 07:30", "03-09 08:30")
    assert arrivals(home, "Sam", words) == ["03-08 07:45", "03-09 07:30"]


@pytest.mark.parametrize("kind", DAILY)
def test_nothing_runs_while_paused_and_what_was_missed_comes_once(home, clock, kind):
    words = prepare(kind, home, clock)
    home.session("Mia").pausing.pause()
    tick_at(home, clock, "03-03 07:30", "03-04 07:30", "03-04 07:40")
    home.session("Dana").pausing.resume()
    tick_at(home, clock, "03-04 07:41", "03-05 07:30")
    assert arrivals(home, "Sam", words) == ["03-04 07:41", "03-05 07:30"]


def test_several_tickers_at_once_share_the_work(home, clock):
    clock.set("2026-03-02T21:00")
    every = [kind(home, "2026-03-03", "07:30") for kind in EVERY_KIND]
    edit_household(home, "count: 140", "count: 14")
    clock.set("2026-03-03T07:30")
    homes, together = [restarted(home, clock) for _ in range(4)], threading.Barrier(4)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda one: (together.wait(), one.tick()), homes))
    assert [len(inbox(home, "Sam", words)) for words in every] == [1] * len(every)
    assert len(inbox(home, "Dana", "Running low")) == len(home.session("Dana").look().orders()) == 1
    assert home.session().log.first_break() is None


class Killed(BaseException):
    pass


def killed_at_write(number):
    """Die at the nth write. Whatever transaction is open rolls back, as it would after a real kill."""
    execute, writes = Database.execute, iter(range(number, -1, -1))

    def dying(db, sql, *values):
        if (
            not sql.startswith(("SELECT", "BEGIN", "SAVEPOINT", "RELEASE", "ROLLBACK"))
            and next(writes, 0) == 0
        ):
            raise Killed
        return execute(db, sql, *values)

    return patch.object(Database, "execute", dying)


def test_a_kill_at_any_write_neither_loses_nor_repeats(home, clock):
    clock.set("2026-03-02T21:00")
    every = [kind(home, "2026-03-03", "07:30") for kind in DAILY]
    clock.set("2026-03-03T07:30")
    for survived in range(200):  # a new day each time, and one write further into it
        finished = False
        with suppress(Killed), killed_at_write(survived):
            restarted(home, clock).tick()
            finished = True
        home.tick()
        assert [len(runs(home)), *(len(inbox(home, "Sam", words)) for words in every)] == [survived + 1] * 5
        if finished:
            break
        clock.skip(days=1)
    assert finished
    assert survived > 10


def test_an_idle_tick_reads_two_values_and_writes_nothing(home, clock):
    prepare(routine, home, clock)
    home.tick()
    statements = []
    home._gate.context.store.db._connection.set_trace_callback(statements.append)
    clock.skip(seconds=1)
    home.tick()
    assert len(statements) <= 2


def test_a_message_for_between_two_minutes_is_not_late(home, clock):
    home.session("Dana").by_hand("message.send", {"to": ["Sam"], "body": "Now", "at": "2026-03-02T10:00:20"})
    tick_at(home, clock, "03-02 10:00:00", "03-02 10:00:19", "03-02 10:00:20")
    assert [one.at.second for one in inbox(home, "Sam", "Now")] == [20]


def test_one_failing_job_costs_the_others_nothing(home, clock):
    words = prepare(task, home, clock)
    routine(home, "2026-03-03", "07:30")
    failing = patch("homebase.agent.routine_requests.plan_run", side_effect=RuntimeError)
    with failing, pytest.raises(RuntimeError):
        tick_at(home, clock, "03-03 07:30")
    assert len(inbox(home, "Sam", words)) == 1
    home.tick()
    assert len(inbox(home, "Sam", "Please stretch")) == 1
