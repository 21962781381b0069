"""Routines in the app."""

import asyncio
import threading
from dataclasses import replace

from routine_kit import BINS, add_routine, count, inbox

from homebase.actions.resolving.clauses import Clause
from tests.tui.tui_driver import running


async def test_a_routine_is_asked_for_approved_and_run_by_the_apps_timer(home, clock):
    async with running(home, "Dana") as app:
        await app.say(BINS)
        assert "Please put the bins out" in app.text()
        await app.press("y")
        clock.set("2026-03-09T07:00")
        await app.tick()
        await app.tick()
    assert len(inbox(home, "Sam", "bins")) == 1


async def test_pausing_resuming_and_removing(home):
    add_routine(home, BINS)
    async with running(home, "Sam") as app:
        await app.go("Routines")
        assert "Mon 9 Mar, 7am" in app.text()
        await app.press("p")
        assert "paused by Sam" in app.text()
        await app.press("p", "x", "escape")
        assert home.session("Sam").routines.listed()[0].next_run
        await app.press("x", "y")
        assert "No routines yet" in app.text()


async def test_a_child_sees_only_their_own_and_text_is_literal(home, planner_reads):
    told = Clause(
        "message.send", "tell Leo [/oops] is [b]late", (("to", "Leo"), ("body", "[/oops] is [b]late"))
    )
    weekly = replace(told, text=f"every Sunday {planner_reads(told)}")
    add_routine(home, BINS)
    add_routine(home, planner_reads(weekly), by="Mia")
    async with running(home, "Mia") as app:
        await app.go("Routines")
        assert "[/oops] is [b]late" in app.text()
        assert "bins" not in app.text()


async def test_the_pantry_shows_the_forecast(home, clock):
    for number in (84, 72, 60):
        clock.skip(days=2)
        count(home, "diapers", number)
    async with running(home, "Dana") as app:
        await app.go("Lists")
        assert "60 diapers 9–11 days" in app.text("#pantry")


async def test_a_slow_service_holds_up_neither_routines_nor_keys(home, clock, monkeypatch):
    called, released = threading.Event(), threading.Event()
    monkeypatch.setattr(home, "services", lambda: {"slow": lambda: (called.set(), released.wait(30))})
    add_routine(home, BINS)
    async with running(home, "Dana") as app:
        await app.tick()
        assert await asyncio.to_thread(called.wait, 5)
        clock.set("2026-03-09T07:00")
        await app.tick()
        await app.go("Routines")
        assert "Mon 16 Mar, 7am" in app.text()
        assert len(inbox(home, "Sam", "bins")) == 1
    released.set()
