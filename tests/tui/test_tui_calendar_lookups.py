"""Free times and clashes, from the Calendar page."""

from tests.family_week import book
from tests.tui.tui_driver import running


async def test_clashes_and_free_times_in_the_days_on_screen(home):
    book(home, "Leo [b]soccer", "03-03 18:00", dropoff="Sam")
    book(home, "Sam review", "03-03 17:30", 90)
    async with running(home, "Dana") as app:
        await app.go("Calendar")
        await app.press("c")
        assert "Sam is needed in two places" in app.text(".facts")
        assert "[b]soccer" in app.text(".facts")
        await app.press("escape", "o")
        await app.fill(people="Zed", minutes="60", hours="evening")
        await app.press("ctrl+s")
        assert "I don't know anyone called" in app.text()
        await app.fill(people="me and dad")
        await app.press("ctrl+s")
        assert "Mon 2 Mar 6pm–10pm Tue 3 Mar 7pm–10pm" in app.text(".facts")
