"""Every line of a paste arrives, wherever it lands. Terminals send its line breaks as carriage returns."""

from textual import events
from tui_driver import running

from tests.helpers import state

ITEMS = ["milk", "eggs", "bread", "butter", "jam", "tea"]


async def paste(app, *lines):
    app.app.post_message(events.Paste("\r".join(lines) + "\r"))
    await app.settle()


async def test_the_conversation_takes_every_line_and_can_bring_them_back(home):
    async with running(home, "Dana") as app:
        await paste(app, "add these:", *ITEMS)
        assert "7 lines" in app.text() and state(home)["shopping"] == ["rice"]
        await app.press("enter")
        assert state(home)["shopping"] == ["rice", *ITEMS] and "7 lines" not in app.text()
        await app.press("up")
        assert app.page.prompt.value == " ⏎ ".join(["add these:", *ITEMS])


async def test_a_field_of_one_line_takes_them_side_by_side(home):
    async with running(home, "Dana") as app:
        await app.go("Lists")
        await app.press("a")
        await paste(app, "Flour,", "strong", "white")
        assert app.app.focused.value == "Flour, strong, white"
