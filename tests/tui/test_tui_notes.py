"""The Notes screen, and answering a child with a reason."""

from tui_driver import running

from tests.helpers import notices, propose


async def test_a_note_is_saved_found_changed_hidden_and_removed(home):
    propose(home, "note.save", "Sam", text="[bold]Mia[/oops] is a 7 in shoes")
    async with running(home, "Dana") as app:
        await app.go("Notes")
        await app.press("a")
        await app.fill(text="the spare key is in the shed")
        await app.press("ctrl+s", "slash")
        await app.fill(words="shoe size")
        await app.press("enter")
        assert "[bold]Mia[/oops] is a 7" in app.text("Rows") and "shed" not in app.text("Rows")
        await app.press("e")
        await app.fill(text="Mia is an 8 in shoes")
        await app.press("ctrl+s", "p")
        assert "private Mia is an 8" in app.text("Rows")
        assert [note.text for note in home.session("Leo").look().notes("", 9)] == [
            "the spare key is in the shed"
        ]
        await app.press("x")
    assert [note.text for note in home.session("Dana").look().notes("", 9)] == [
        "the spare key is in the shed"
    ]


async def test_a_parent_says_why(home):
    propose(home, "permission.ask", "Mia", what="stay up late")
    async with running(home, "Dana") as app:
        await app.go("Approvals")
        await app.press("enter", "r")
        await app.fill(reason="school tomorrow")
        await app.press("ctrl+s")
        assert app.dialog is None
    assert notices(home, "Mia")[0].startswith("Dana said no: “school tomorrow.”")
