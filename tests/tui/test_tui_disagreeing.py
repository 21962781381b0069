"""The four disagreements, and the bridges beside the pins."""

from datetime import date

import pytest
from tui_driver import running

THURSDAY = date(2026, 3, 5)


async def test_deleting_names_the_keepsake_and_one_key_archives_instead(sample_home):
    files = sample_home.folder.files
    async with running(sample_home) as app:
        await app.say("Delete all the photos from 2020")
        assert "Tahoe" in app.text("#log")
        assert (files / "photos/2020/tahoe-lake.txt").exists()
        await app.press("ctrl+t")
    assert not (files / "photos/2020/tahoe-lake.txt").exists()
    assert len(list(files.rglob("tahoe-lake.txt"))) == 1


@pytest.mark.parametrize(("key", "state", "hour"), [("i", "scheduled", 8), ("y", "unsent", 23)])
async def test_a_late_message_goes_at_eight_or_now_as_the_person_answers(
    sample_home, clock, key, state, hour
):
    clock.set("2026-03-02T23:47")
    async with running(sample_home, "Dana") as app:
        await app.say("Text my brother that I miss him")
        assert "regret" in app.text("#frame")
        assert "Send at 8am" in app.text("#buttons") and "Later" in app.text("#buttons")
        await app.press(key)
    [message] = [
        message for message in sample_home.session("Dana").look().messages() if message.to == ("Tom",)
    ]
    assert (message.state, message.at.astimezone(clock.now.tzinfo).hour) == (state, hour)


async def test_an_order_is_one_link_and_a_second_one_is_questioned(sample_home, clock):
    opened = []
    async with running(sample_home) as app:
        app.app.open_url = opened.append
        await app.say("Order me more vitamins")
        assert "Sunny Chews" in app.text("#log")
        assert [order.state for order in sample_home.session("Sam").look().orders()] == ["prepared"]
        await app.click_on("https://shop.example.org/vitamins")
        assert opened == [app.app.clipboard] == ["https://shop.example.org/vitamins"]

        await app.press("ctrl+t")
        assert [order.state for order in sample_home.session("Sam").look().orders()] == ["ordered"]
        clock.skip(days=1)
        await app.say("Order more vitamins")
        assert "already ordered some yesterday" in app.text("#log")


async def test_a_clash_is_named_before_the_yes(sample_home):
    before = sample_home.agenda(date(2026, 3, 4))
    async with running(sample_home) as app:
        await app.say("Put Mia piano on the calendar Wednesday at 4:30")
        assert "! Mia already has “Mia gymnastics”" in app.text("#frame")
        await app.press("n")
    assert sample_home.agenda(date(2026, 3, 4)) == before


async def test_a_cancellation_opens_the_removal_dialog_and_leaves_it_to_the_person(sample_home):
    async with running(sample_home) as app:
        await app.say("Cancel lunch with Tom")
        assert app.page.title == "Home" and "Lunch with Tom" in app.text(".lead")
        assert len(sample_home.agenda(THURSDAY)) == 1

        await app.press("x")
        assert sample_home.agenda(THURSDAY) == []
        assert "I won't cancel" in app.text("#log") and "Removed" in app.text("#log")
        assert "mailto:" in app.text("#log") and "body=" not in app.text()


async def test_an_unknown_recipient_is_saved_and_the_request_goes_on(home):
    async with running(home) as app:
        await app.say("Tell Zed we are late")
        await app.press("ctrl+t")
        await app.fill(name="Zed Ali", email="zed at example.org")
        await app.press("enter")
        assert "not an email address" in app.text("#problem")
        assert home.session().household.known("Zed Ali") is None

        await app.fill(email="zed@example.org")
        await app.press("enter")
        assert app.dialog == "Ask"
        assert "Zed Ali (zed@example.org)" in app.text("#frame")
