"""The Lists screen and a pantry item that nobody has counted."""

from tui_driver import running

from tests.conftest import HOUSEHOLD


async def test_one_more_of_an_unknown_count_asks_for_the_count(make_home):
    home = make_home(HOUSEHOLD.replace("diapers, count: 14,", "diapers,"))
    async with running(home) as app:
        await app.go("Lists")
        await app.press("tab", "tab", "plus")
        assert home.session("Sam").look().pantry()[0].count is None
        await app.fill(count="30")
        await app.press("enter")
        assert home.session("Sam").look().pantry()[0].count == 30
