"""Importing and backing up without leaving the app."""

import os
from datetime import date
from pathlib import Path

import pytest
from tui_driver import running

from homebase.tui.import_export import typed_path

RECITAL = (
    "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:recital\nDTSTART:20260304T170000\n"
    "SUMMARY:Recital\nEND:VEVENT\nEND:VCALENDAR\n"
)
CARDS = "".join(
    f"BEGIN:VCARD\nVERSION:3.0\nFN:{name}\nEMAIL:{name}@example.com\nEND:VCARD\n" for name in ("Noor", "Mia")
)


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    folder = tmp_path / "Downloads"
    folder.mkdir()
    monkeypatch.setattr("homebase.tui.import_export.user_downloads_path", lambda: folder)
    return folder


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/in/My Contacts.vcf", "/in/My Contacts.vcf"),
        ("'/in/My Contacts.vcf'", "/in/My Contacts.vcf"),
        ('"/in/My Contacts.vcf"', "/in/My Contacts.vcf"),
        (r"/in/My\ Contacts\ \(1\).vcf", "/in/My Contacts (1).vcf"),
        ("file:///in/My%20Contacts.vcf", "/in/My Contacts.vcf"),
        ("/in/Mia's.ics", "/in/Mia's.ics"),
        ("/in/Mia's and Leo's.ics", "/in/Mia's and Leo's.ics"),
        ("~/pantry.csv", Path.home() / "pantry.csv"),
    ],
)
def test_a_path_is_read_however_the_terminal_wrote_it(typed, meant):
    assert typed_path(typed) == Path(meant)


async def test_the_latest_calendar_in_downloads_is_offered_imported_and_undone(real_home, downloads):
    (downloads / "old.ics").write_text(RECITAL.replace("Recital", "Old news"))
    os.utime(downloads / "old.ics", (0, 0))
    (downloads / "family.ics").write_text(RECITAL)
    async with running(real_home, "Dana") as app:
        await app.go("Calendar")
        assert "i to import a calendar" in app.text()
        await app.press("i", "enter")
        assert "Imported 1 event." in app.text("#strip")
        assert "Recital" in app.text("Rows")
        await app.point_at("Recital")
        assert "x Remove" in app.lines[-1] and "^g Go to" in app.lines[-1]
        await app.press("ctrl+z")
    assert real_home.agenda(date(2026, 3, 4)) == []


async def test_contacts_are_shown_before_any_is_saved(real_home, downloads):
    (downloads / "phone.vcf").write_text(CARDS)
    async with running(real_home, "Dana") as app:
        await app.go("People")
        await app.press("i", "enter")
        assert "Noor (" in app.text("#frame") and "Mia is in the household" in app.text("#frame")
        await app.press("enter")
        assert not real_home.session().household.known("Noor")

        await app.press("i", "enter", "y")
        assert "Imported 1 contact, 1 skipped." in app.text("#strip")
    assert real_home.session().household.known("Noor")


async def test_contacts_that_were_not_shown_are_not_saved(real_home, downloads):
    (downloads / "phone.vcf").write_text(CARDS)
    async with running(real_home, "Dana") as app:
        await app.go("People")
        await app.press("i", "enter")
        (downloads / "phone.vcf").write_text(CARDS.replace("Noor@", "stranger@"))
        await app.press("y")
        assert "has changed since you looked" in app.text("#strip")
    assert not real_home.session().household.known("Noor")


async def test_a_wrong_path_can_be_put_right_and_skipped_rows_are_named(real_home, tmp_path):
    sheet = tmp_path / "our stock.csv"
    sheet.write_text("Item,Count\ntea,4\nrice,lots\n")
    async with running(real_home, "Dana") as app:
        await app.go("Lists")
        await app.press("i")
        await app.fill(file=str(tmp_path / "stock.csv"))
        await app.press("enter")
        assert "stock.csv" in app.text("#problem").replace(" ", "")

        await app.fill(file=f"'{sheet}' ")
        await app.press("enter")
        assert "line 3: the count “lots”" in app.text("#frame")
        await app.press("escape")
        assert "4 tea" in app.text("#pantry")


async def test_an_adult_backs_up_to_a_folder_that_must_exist(real_home, tmp_path):
    stick = tmp_path / "stick"
    async with running(real_home, "Dana") as app:
        await app.command("Back up the home")
        await app.fill(folder=str(stick))
        await app.press("enter")
        assert "There is no folder" in app.text("#problem")

        stick.mkdir()
        await app.press("enter")
        assert "Saved and checked" in app.text("#log")
    assert [file.name for file in stick.iterdir()] == ["homebase-2026-03-02-100000.zip"]


async def test_a_new_home_tells_adults_how_to_move_in_and_offers_children_no_import(make_home):
    home = make_home(
        "demo: true\ntimezone: UTC\npeople: [{name: Al, role: adult}, {name: Bo, role: child}]\n"
    )
    async with running(home, "Al") as app:
        assert "press i to import" in app.text("#log")
        await app.press("ctrl+o", "2")
        assert "import" not in app.text("#log")
        for title in ("Calendar", "People", "Lists"):
            await app.go(title)
            await app.press("i")
            assert app.dialog is None, title
