"""Other processes, slow disks, broken files and hostile text."""

import threading

import pytest
from tui_driver import running

from homebase import Home
from homebase.session import Session
from homebase.tui.pages import DAILY, MORE, PAGES
from homebase.tui.widgets.link import openable

HOSTILE = "[/oops] [@click=app.quit]x[/]"


async def test_another_process_shows_up_without_moving_the_cursor_or_the_typing(home, clock):
    other = Home(home.folder.root, clock=clock)
    home.session("Dana").by_hand("calendar.add", {"title": "Dinner", "start": "2026-03-02T18:00"})
    async with running(home) as app:
        await app.press(*"hal", "left")
        other.session("Dana").by_hand("message.send", {"to": ["Sam"], "body": "On my way"})
        await app.tick()
        assert "Dana On my way" in app.text("Today")
        assert (app.page.prompt.value, app.page.prompt.cursor_location) == ("hal", (0, 2))

        await app.go("Calendar")
        other.session("Dana").by_hand("calendar.add", {"title": "Lunch", "start": "2026-03-02T12:00"})
        await app.tick()
        assert "Lunch" in app.text("Rows")
        assert app.page.rows.row.value.title == "Dinner"


async def test_typing_goes_on_while_a_request_is_slow(home, monkeypatch):
    ask, release = Session.ask, threading.Event()
    monkeypatch.setattr(Session, "ask", lambda *args, **more: release.wait(30) and ask(*args, **more))
    async with running(home) as app:
        app.page.prompt.value = "Add milk to the shopping list"
        await app.pilot.press("enter", *"more")
        assert app.page.prompt.value == "more"
        release.set()
        await app.settle()
        assert "Added milk" in app.text("#log")


async def test_a_household_file_broken_while_open_is_a_banner_until_it_is_mended(home):
    file = home.folder.household_file
    good = file.read_text()
    async with running(home) as app:
        file.write_text(good.replace("role: child}", "role: child", 1))
        await app.tick()
        await app.say("Add milk to the shopping list")
        for page in PAGES:
            await app.go(page.title)
            assert "household.yaml, line" in app.text("#banner")

        file.write_text(good)
        await app.tick()
        assert "household.yaml" not in app.text()
    assert [item.name for item in home.session("Sam").look().shopping()] == ["rice"]


async def test_anyone_pauses_from_the_palette_and_only_an_adult_resumes(home):
    async with running(home, "Leo") as app:
        await app.command("Pause")
        assert "Leo paused Homebase" in app.text("#banner")
        await app.command("Resume")
        assert "Only an adult can resume" in app.text("#log")
        assert home.session().paused_by == "Leo"
        await app.press("ctrl+o", "1")
        await app.command("Resume")
        assert home.session().paused_by is None


async def test_hostile_text_is_shown_as_text_on_every_screen(home):
    text = f"{HOSTILE}\x1b[2J\u202e"
    home.session("Sam").people.save({"name": "[/kid]", "role": "child", "aliases": [HOSTILE]})
    home.session("Dana").by_hand("calendar.add", {"title": text, "start": "2026-03-02T18:00"})
    home.session("[/kid]").by_hand("calendar.add", {"title": text, "start": "2026-03-03T18:00"})
    home.session("[/kid]").by_hand("message.send", {"to": ["Sam"], "body": text})
    home.session("Dana").by_hand("shopping.add", {"item": text})
    home.session("Dana").by_hand("meal.set", {"day": "2026-03-02", "dish": text})
    home.session("Dana").by_hand("note.save", {"text": text})
    home.session("Dana").by_hand("spending.add", {"amount": "5", "what": text})
    (home.folder.policies / "[b].md").write_text(f"- {text}\n")
    async with running(home, size=(140, 36)) as app:

        def shown(words=HOSTILE):
            return words in app.text() and not {"\x1b", "\u202e"} & set(app.text())

        await app.say(text)
        for page in PAGES:
            await app.go(page.title)
            assert shown() or page.title in ("Ladder", "Routines", "Evals"), page.title
        await app.press("2", "enter")
        assert shown() and app.dialog == "Ask"
        await app.press("e")
        assert shown(f"Edit: Add “{HOSTILE}”")
        await app.press("escape", "y")
        assert HOSTILE in app.text("#strip")
        await app.go("Audit")
        await app.press("f", "enter")
        assert shown("[/kid]")
        await app.press("end", "enter", "ctrl+s")
        assert shown("╭─ [/kid] ─")
        await app.command("Switch to [/kid]")
        assert shown("Hello, [/kid].")


@pytest.mark.parametrize("url", ["javascript:alert(1)", "ssh://host", "https://a.example/\x1b[2J", "-flag"])
def test_other_kinds_of_link_are_only_text(url):
    assert not openable(url)


async def test_every_screen_is_in_the_navigation_at_80_columns_and_has_help(home):
    home.session("Mia").by_hand("message.send", {"to": ["Sam", "Tom"], "body": "Hello"})
    home.session("Mia").by_hand("message.send", {"to": ["Sam"], "body": "Hello"})
    async with running(home) as app:
        assert "Approvals•1" in app.lines[1] and "Messages•1" in app.lines[1]
        assert all(page.title in app.lines[1] for page in DAILY) and "More" in app.lines[1]
        assert not any(page.title in app.lines[1] for page in MORE)
        for page in PAGES:
            assert page.title in app.lines[1]
            await app.press("f1")
            assert f"Help: {page.title}" in app.text()
            await app.press("escape", "ctrl+n")


async def test_the_adults_screens_are_behind_the_last_tab(home):
    async with running(home, "Leo") as app:
        await app.click_on("More")
        assert all(page.title in app.text("#frame") for page in MORE)
        await app.click_on("Ladder")
        assert "More › Ladder" in app.lines[1]
        await app.press("0", "1")
        assert isinstance(app.page, MORE[0])
        await app.press("3")
        assert app.page.title == "Calendar" and "›" not in app.lines[1]
