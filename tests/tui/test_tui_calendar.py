"""The calendar's grid, and Today."""

from datetime import date

import pytest
from tui_driver import running

from tests.helpers import FRIDAY, MONDAY, TUESDAY, add_event, plan, propose, write_rules


@pytest.fixture
def family(home):
    add_event(home, "Swim", "2026-03-03T17:00", whose=["Mia"], dropoff="Sam", pickup="Sam", notes="Goggles")
    add_event(home, "Leo chess", "2026-03-03T18:30")
    add_event(home, "Recital", "2026-03-20T18:00", whose=["Mia"])
    return home


def colour_of(app, words):
    y, line = next((y, line) for y, line in enumerate(app.lines) if words in line)
    return app.app.screen.get_style_at(line.index(words), y).color


async def test_each_person_has_a_colour_and_a_name_and_can_be_shown_alone(family):
    async with running(family, size=(120, 40)) as app:
        await app.go("Calendar")
        assert "Sam drives" in app.text("DayGrid")
        assert colour_of(app, "Mia: Swim") == colour_of(app, "■ Mia") != colour_of(app, "Leo chess")
        await app.click_on("■ Leo")
        assert "Leo only" in app.text() and "chess" in app.text("DayGrid") and "Swim" not in app.text()
        await app.press("f", "3")
        assert "Sam only" in app.text() and "Swim" in app.text("DayGrid") and "chess" not in app.text()
        await app.press("f", "1")
        assert "Swim" in app.text() and "chess" in app.text()


async def test_the_arrows_cross_days_weeks_and_months(family):
    async with running(family) as app:
        await app.go("Calendar")
        await app.press("left")
        assert "Mon 23 Feb to Sun 1 Mar" in app.text() and app.page.day == date(2026, 3, 1)
        await app.press("t", "v", "down", "down", *["right"] * 4)
        assert "March 2026" in app.text() and "Mia: Recital" in app.text("Rows")
        await app.press("enter")
        assert "Mon 16 Mar to Sun 22 Mar" in app.text() and app.page.rows.row.value.title == "Recital"
        await app.press("v", "pagedown", "pagedown")
        assert "May 2026" in app.text()
        await app.click_on("‹")
        assert "April 2026" in app.text()


async def test_an_event_is_added_on_the_day_that_was_clicked(family):
    async with running(family) as app:
        await app.go("Calendar")
        await app.click_on("Fri 6 Mar", times=2)
        await app.fill(title="Piano", when="at 4")
        await app.press("enter")
        assert [(event.title, event.start.hour) for event in family.agenda(FRIDAY)] == [("Piano", 16)]
        assert app.page.rows.row.value.title == "Piano"


async def test_enter_shows_all_of_an_event_and_offers_its_changes(family):
    async with running(family) as app:
        await app.go("Calendar")
        await app.press("right", "enter")
        assert "Goggles" in app.text("#frame") and "Drop-off Sam" in app.text("#frame")
        await app.press("x", "y")
        assert [event.title for event in family.agenda(TUESDAY)] == ["Leo chess"]
        assert app.page.day == TUESDAY


async def test_a_driver_is_changed_and_that_is_undone(family):
    async with running(family) as app:
        await app.go("Calendar")
        await app.point_at("Swim")
        await app.press("e")
        await app.fill(pickup="Priya")
        await app.press("ctrl+s")
        swim = family.agenda(TUESDAY)[0]
        assert (swim.dropoff, swim.pickup, swim.notes) == ("Sam", "Priya", "Goggles")
        await app.press("ctrl+z")
        assert "Sam drives" in app.text("Rows")


async def test_the_fridge_page_is_saved_from_the_screen_without_secrets(family, tmp_path):
    secret = family._gate.secrets.start(["Leo"], "Sam")
    party = {"title": "Circus", "start": "2026-03-06T19:00"}
    [step] = plan(family, "Sam", {"action": "calendar.add", "args": party, "secret": secret})
    family.approve(step.id, "Sam")
    async with running(family) as app:
        await app.go("Calendar")
        assert "Circus" in app.text("DayGrid") and "secret" in app.text("DayGrid")
        await app.press("w")
        await app.fill(file=str(page := tmp_path / "week.html"))
        await app.press("enter")
    assert "Swim" in page.read_text() and "Circus" not in page.read_text()


async def test_a_rule_that_closes_the_calendar_is_quoted(family):
    write_rules(family, "The kids can't see the calendar.")
    async with running(family, "Leo") as app:
        await app.go("Calendar")
        await app.press("right", "v", "down", "enter", "v")
        assert "House rule" in app.text("Rows") and "Swim" not in app.text()


async def test_today_has_both_days_drivers_and_dinner_before_what_is_unread(family):
    add_event(family, "Vet", "2026-03-02T15:00")
    family.session("Dana").by_hand("meal.set", {"day": MONDAY.isoformat(), "dish": "Tacos"})
    propose(family, "message.send", "Mia", to=["Sam"], body="Hello")
    async with running(family) as app:
        today = app.text("Today")
        order = (
            "Vet",
            "Dinner Tacos",
            "Tomorrow",
            "Mia: Swim Sam drives",
            "Leo chess no driver yet",
            "Unread",
        )
        assert sorted(order, key=today.index) == list(order)
        await app.click_on("Tacos")
        assert app.page.title == "Meals"
