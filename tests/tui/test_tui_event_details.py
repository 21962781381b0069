"""The forms for an event's details, and the removal dialog over the conversation."""

from datetime import date

import pytest
from tui_driver import running

from homebase.actions.calendar import EDIT_EVENT
from homebase.actions.calendar.details import editable_details
from homebase.tui.dialogs.step_form import hand_form
from tests.helpers import add_event
from tests.scripted_planner import sure


def swims(home):
    return home.agenda(date(2026, 3, 1), date(2026, 4, 1))


@pytest.fixture
def home(home):
    add_event(home, "Swim", "2026-03-03T17:00", repeat="FREQ=WEEKLY;COUNT=3", location="Pool", whose=["Leo"])
    return home


async def test_the_form_erases_what_is_emptied_and_spreads_nothing_untouched(home):
    home.session("Dana").by_hand("calendar.edit", swims(home)[0].as_args() | {"dropoff": "Ruth"})
    event = swims(home)[0]
    async with running(home) as app:
        host, args = app.page.host, {"event": "Swim", "uid": event.uid}
        args |= editable_details(event, host.status.household)
        app.app.push_screen(hand_form(host.session, host.status, "Edit", EDIT_EVENT, args, "Save"))
        await app.settle()
        print("\n".join(app.lines))
        await app.fill(location="", pickup="zed")
        await app.press("enter")
        assert "don't know anyone called “zed”" in app.text("#problem")
        await app.fill(pickup="dad")
        await app.press("enter")
    assert [(e.location, e.dropoff, e.pickup) for e in swims(home)] == [
        ("", "Ruth", "Sam"),
        *[("", "", "Sam")] * 2,
    ]


@pytest.mark.parametrize(("keys", "left"), [("x", 2), ("X", 0), ("yes", 3), ("ok", 3), ("sure", 3)])
async def test_only_the_dialogs_own_key_removes_an_event(home, planner_reads, keys, left):
    async with running(home) as app:
        await app.say(planner_reads(sure("calendar.cancel: cancel [event swim]")))
        assert (app.page.title, app.dialog) == ("Home", "Question")
        print("\n".join(app.lines))
        await app.press(*keys, "enter")
        assert app.dialog is None
    assert len(swims(home)) == left
