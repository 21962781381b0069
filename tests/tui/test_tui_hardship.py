"""The app when its database fails under it."""

from tui_driver import running

from tests.hardship import spoil_table


async def test_damage_is_named_and_the_app_stays_up(home):
    async with running(home, "Dana", size=(200, 30)) as app:
        spoil_table(home, "routines")
        await app.tick()
        assert "homebase.db is damaged" in app.text() and app.app.is_running
