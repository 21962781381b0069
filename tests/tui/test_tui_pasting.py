"""Every line of a paste arrives, wherever it lands. Terminals send its line breaks as carriage returns."""

from textual import events
from tui_driver import running

from tests.helpers import state
from tests.outside.test_checklist import CONCERT, MAIL, PICTURES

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
        assert app.page.prompt.value == "\n".join(["add these:", *ITEMS])


async def test_a_field_of_one_line_takes_them_side_by_side(home):
    async with running(home, "Dana") as app:
        await app.go("Lists")
        await app.press("a")
        await paste(app, "Flour,", "strong", "white")
        assert app.app.focused.value == "Flour, strong, white"


async def test_a_mail_opens_a_checklist_and_only_the_ticked_are_added(home):
    async with running(home, "Dana") as app:
        await paste(app, *MAIL.splitlines())
        await app.press("enter")
        assert app.dialog == "Checklist" and "Picture day is Tuesday, March 24." in app.text()
        await app.press("down", "space", "y")
        assert state(home)["calendar"] == [CONCERT] and home.approvals() == []


async def test_a_file_that_is_dropped_is_read(home, tmp_path):
    (tmp_path / "school news.txt").write_text(MAIL)
    async with running(home, "Dana") as app:
        await paste(app, f"'{tmp_path / 'school news.txt'}'")
        await app.press("enter", "y")
        assert state(home)["calendar"] == [CONCERT, PICTURES]


async def test_a_line_can_be_added_by_hand(home):
    async with running(home, "Dana") as app:
        await app.press(*"add:", "ctrl+j", *"milk", "ctrl+j", *"jam", "enter")
        assert state(home)["shopping"] == ["rice", "milk", "jam"]
