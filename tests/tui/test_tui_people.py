"""Signing in and out, keeping people apart, and the People screen."""

import pytest
from tui_driver import running

from homebase import NotAllowed
from homebase.tui.app import IDLE_SECONDS


async def test_an_adult_needs_their_pin_and_is_signed_out_when_idle(real_home):
    async with running(real_home) as app:
        assert "Who are you?" in app.text()
        await app.press("1", *"2222", "enter")
        assert "That is not Dana’s PIN." in app.text("#problem")
        assert app.app.main_screen is None

        await app.press(*"1111")
        assert "1111" not in app.text()
        await app.press("enter")
        await app.say("Put piano on the calendar Friday at 4")
        assert app.dialog == "Ask"

        app.app.last_input -= IDLE_SECONDS + 1
        await app.tick()
        assert "Dana was signed out" in app.text()
        assert app.dialog is None and "iano" not in app.text()
        assert [step.outcome for step in real_home.approvals()] == ["waiting"]

        await app.press("3")
        app.app.last_input -= IDLE_SECONDS + 1
        await app.tick()
        assert app.app.main_screen.person == "Mia"


async def test_the_first_key_after_a_long_sleep_signs_out_instead_of_answering(real_home):
    async with running(real_home, "Dana") as app:
        await app.say("Put piano on the calendar Friday at 4")
        app.app.last_input -= IDLE_SECONDS + 1
        await app.press("y")
        assert app.app.main_screen is None
        assert [step.outcome for step in real_home.approvals()] == ["waiting"]


async def test_the_recovery_code_sets_a_new_pin(make_home):
    home = make_home(demo=False)
    code = home.pins.start({"Dana": "1111"})
    async with running(home) as app:
        await app.press("1", "ctrl+r")
        await app.fill(code=code, pin="9876", again="9876")
        await app.press("enter")
        assert "Your new recovery code" in app.text()
        await app.press("y")
        assert app.app.main_screen.person == "Dana"
    home.pins.verify("Dana", "9876")
    with pytest.raises(NotAllowed):
        home.pins.verify("Dana", "1111")


async def test_nothing_of_one_persons_is_left_for_the_next(home):
    home.session("Dana").by_hand("message.send", {"to": ["Sam"], "body": "Bicycle is hidden"})
    async with running(home) as app:
        await app.say("Tell Dana the bicycle is wrapped")
        app.app.copy_to_clipboard("mailto:tom@example.org?body=bicycle")
        await app.command("Switch to Mia")
        await app.press("up", "ctrl+v")
        assert app.app.main_screen.person == "Mia"
        for title in ("Home", "Messages", "Audit"):
            await app.go(title)
            assert "icycle" not in app.text()

        await app.press("ctrl+o", "2", "up")
        assert "bicycle is wrapped" in app.text("#log")
        assert app.page.prompt.value == "Tell Dana the bicycle is wrapped"


async def test_an_edit_to_the_file_waits_for_an_adults_signature(real_home):
    file = real_home.folder.household_file
    file.write_text(file.read_text().replace("Mia, role: child", "Mia, role: adult"))
    async with running(real_home, "Mia") as app:
        assert "An adult can review and sign" in app.text("#banner")
        await app.go("People")
        await app.press("s", "enter", "a")
        assert app.dialog is None

        await app.press("ctrl+o", "1", *"1111", "enter")
        await app.go("People")
        await app.press("s")
        assert "role: child → adult" in app.text("#frame")
        assert "Mia" not in real_home.session().household.adults
        await app.press("y")
        assert "Mia" in real_home.session().household.adults

        await app.point_at("no PIN yet")
        await app.press("p")
        await app.fill(pin="3333", again="3333")
        await app.press("enter")
    real_home.pins.verify("Mia", "3333")


async def test_people_are_added_changed_and_removed_and_a_memory_is_forgotten(home):
    home.session("Dana").memories.remember(
        "keepsake", "the Tahoe photos", "We want to keep the Tahoe photos."
    )
    async with running(home) as app:
        await app.go("People")
        await app.press("a", "h")
        await app.fill(name="Nora", relations="sister: Mia")
        await app.press("ctrl+s")
        assert home.session().household.member("Nora").relations == {"sister": "Mia"}

        await app.point_at("Ruth")
        await app.press("e")
        await app.fill(phone="+15555550100")
        await app.press("enter")
        assert (
            home.session().household.known("Ruth").phone,
            home.session().household.known("Ruth").aliases,
        ) == (
            "+15555550100",
            ("grandma",),
        )

        await app.press("x", "enter")
        assert home.session().household.known("Ruth")
        await app.press("x", "y")
        assert home.session().household.known("Ruth") is None

        await app.point_at("Tahoe")
        await app.press("f")
        assert home.session("Sam").memories.listed() == []
