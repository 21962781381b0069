"""The index is a cache: it saves work, hides no edit, and may be lost at any time."""

import os
import shutil
from zoneinfo import ZoneInfo

import pytest
from ics_samples import CHICAGO, agenda, at, event, files, ics, starts

from homebase.common.disk import stamps
from homebase.storage.calendar import CalendarFolder, documents, scanner
from homebase.storage.calendar import files as calendar_files

SPRING = ("03-01", "04-01")
SAMPLES = {
    "plain": [event("DTSTART:20260303T160000", "LOCATION:Hall", "ATTENDEE;CN=Tom:mailto:t@example.org")],
    "trip": [event("DTSTART:20260225", "DTEND:20260303", uid="trip", title="Trip")],
    "term": [
        event("DTSTART:20260302T090000", "RRULE:FREQ=WEEKLY;COUNT=2", uid="term"),
        event("DTSTART:20260320T090000", "RECURRENCE-ID:20260309T090000", uid="term", title="Late"),
    ],
    "birthday": [event("DTSTART:19900315", "RRULE:FREQ=YEARLY", uid="birthday", title="Birthday")],
    "broken": [event("DTSTART:20260230", uid="broken")],
}
STARTS = ["02-25", "03-02 09:00", "03-03 16:00", "03-15", "03-20 09:00"]


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens the samples afresh, as a new process would. Their stamps are trusted from the start."""
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", -1)
    (tmp_path / "calendar").mkdir()
    for name, blocks in SAMPLES.items():
        (tmp_path / "calendar" / f"{name}.ics").write_text(ics(*blocks))

    def open_folder(zone=CHICAGO, progress=None):
        calendar_files._parsed.cache_clear()
        return CalendarFolder(tmp_path / "calendar", zone, tmp_path / ".cache", progress)

    return open_folder


@pytest.fixture(params=["next process", "same process", "watching process"])
def later(request, opened, monkeypatch):
    """The calendar, to be asked again after an edit."""
    if request.param == "watching process":
        monkeypatch.setattr(scanner, "_WORTH_WATCHING", 0)
    first = opened()
    assert starts(first, *SPRING) == STARTS
    return opened() if request.param == "next process" else first


def edit_in_place(path, old, new):
    """The same file, of the same size, with its old date of modification put back."""
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        with path.open("r+b") as file:
            file.write(path.read_bytes().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_the_next_process_parses_nothing_and_says_the_same(opened, monkeypatch):
    first = opened()
    untouched = files(first)
    shown = agenda(first), first.problems()
    monkeypatch.delattr(documents, "read_document")
    second = opened()
    assert (agenda(second), second.problems()) == shown
    assert second.titles(at("03-15 00:00"), at("03-21 00:00")) == {"Birthday", "Late"}
    assert files(second) == untouched


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:100]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Birthday", b"Deadline")),
        lambda path: (path.unlink(), path.mkdir()),
        lambda path: (shutil.rmtree(path.parent), path.parent.touch()),
    ],
    ids=["removed", "emptied", "cut short", "altered", "a folder", "nowhere to write"],
)
def test_a_lost_or_damaged_index_loses_nothing(opened, tmp_path, damage):
    shown = agenda(opened()), opened().problems()
    damage(tmp_path / ".cache" / "calendar")
    assert (agenda(opened()), opened().problems()) == shown


def test_a_file_that_is_added_shows(later):
    (later.folder / "new.ics").write_text(ics(event("DTSTART:20260331", uid="new")))
    assert starts(later, *SPRING) == [*STARTS, "03-31"]


def test_a_file_that_is_removed_goes(later):
    (later.folder / "trip.ics").unlink()
    (later.folder / "broken.ics").unlink()
    assert (starts(later, *SPRING), later.problems()) == (STARTS[1:], [])


def test_a_file_that_is_renamed_shows_once(later):
    (later.folder / "trip.ics").rename(later.folder / "holiday.ics")
    assert starts(later, *SPRING) == STARTS


def test_an_edit_in_place_shows_though_size_and_date_are_the_same(later):
    edit_in_place(later.folder / "plain.ics", b"20260303", b"20260909")
    assert "03-03 16:00" not in starts(later, *SPRING)
    assert starts(later, "09-01", "10-01") == ["09-09 16:00"]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_edit_through_a_link_shows(later, tmp_path, link):
    elsewhere = tmp_path / "elsewhere.ics"
    elsewhere.write_text(ics(event("DTSTART:20260901", uid="linked")))
    link(elsewhere, later.folder / "linked.ics")
    assert starts(later, "09-01", "10-01") == ["09-01"]
    edit_in_place(elsewhere, b"0901", b"0902")
    assert starts(later, "09-01", "10-01") == ["09-02"]


def test_a_folder_that_is_swapped_for_another_shows(later, tmp_path):
    later.folder.rename(tmp_path / "old")
    assert starts(later) == []
    later.folder.mkdir()
    shutil.copy(tmp_path / "old" / "trip.ics", later.folder)
    assert starts(later) == ["02-25"]


def test_two_edits_within_one_tick_of_the_disk_both_show(opened, monkeypatch):
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", 10**30)
    monkeypatch.setattr(scanner, "signature", lambda status: status.st_size)
    assert starts(opened(), *SPRING) == STARTS
    edit_in_place(opened().folder / "birthday.ics", b"0315", b"0316")
    assert "03-16" in starts(opened(), *SPRING)


def test_one_look_sweeps_once_watches_nothing_and_hides_no_edit_afterwards(opened, monkeypatch):
    monkeypatch.setattr(scanner, "_WORTH_WATCHING", 0)
    assert starts(opened(), *SPRING) == STARTS
    calendar = opened()
    with monkeypatch.context() as briefly, calendar.one_look():
        briefly.delattr(scanner.Watch, "add")
        assert starts(calendar, *SPRING) == STARTS
        briefly.delattr(scanner, "names_in")
        (calendar.folder / "trip.ics").unlink()
        assert len(calendar.problems()) == 1
    assert starts(calendar, *SPRING) == STARTS[1:]


def test_another_time_zone_does_not_use_the_old_index(opened):
    (opened().folder / "plain.ics").write_text(ics(event("DTSTART:20260901T120000Z")))
    assert starts(opened(), "09-01", "09-02") == ["09-01 07:00"]
    paris = opened(ZoneInfo("Europe/Paris"))
    assert starts(paris, "09-01", "09-02") == ["09-01 14:00"]
    assert starts(paris, "03-02", "03-03") == ["02-25", "03-02 09:00"]


def test_a_feed_is_remembered_and_its_next_copy_shows(opened, monkeypatch):
    path = opened().feeds.path("School")
    path.parent.mkdir()
    for day in ("0901", "0902"):
        path.write_bytes(ics(event(f"DTSTART:2026{day}")).encode())
        [shown] = agenda(opened(), "09-01", "10-01")
        assert (shown.feed, f"{shown.start:%m%d}") == ("School", day)
    monkeypatch.delattr(documents, "read_document")
    assert agenda(opened(), "09-01", "10-01") == [shown]


def test_a_long_first_index_reports_its_progress_once(opened):
    for number in range(500):
        (opened().folder / f"{number}.ics").write_text(ics(event("DTSTART:20200101", uid=f"n{number}")))
    reported = []

    def progress(names, doing):
        reported.append((doing, len(names)))
        return names

    assert starts(opened(progress=progress), *SPRING) == starts(opened(progress=progress), *SPRING) == STARTS
    assert reported == [("Indexing the calendar", 505)]
