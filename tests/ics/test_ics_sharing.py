"""The folder as khal, sync tools and other threads use it."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ics_samples import (
    HOUR,
    NOW,
    add,
    agenda,
    at,
    bring_in,
    event,
    files,
    folder_in,
    ics,
    short,
    starts,
    zone_block,
)

from homebase.common.errors import HomebaseError
from homebase.common.records import Attendee
from homebase.storage.calendar import documents

KHAL = shutil.which("khal", path=Path(sys.executable).parent) or shutil.which("khal")


@pytest.fixture
def calendar(tmp_path):
    calendar = folder_in(tmp_path)
    calendar.folder.mkdir()
    return calendar


@pytest.fixture
def khal(calendar, tmp_path):
    if not KHAL:
        pytest.skip("khal is not installed")
    config = tmp_path / "khal.conf"
    config.write_text(
        f"[calendars]\n[[home]]\npath = {calendar.folder}\n[sqlite]\npath = {tmp_path / 'khal.db'}\n"
        "[locale]\nlocal_timezone = America/Chicago\ndefault_timezone = America/Chicago\n"
        "timeformat = %H:%M\ndateformat = %m-%d\nlongdateformat = %Y-%m-%d\n"
        "datetimeformat = %m-%d %H:%M\nlongdatetimeformat = %Y-%m-%d %H:%M\n"
    )

    def run(*words):
        environment = {**os.environ, "HOME": str(tmp_path)}
        done = subprocess.run([KHAL, "-c", config, *words], capture_output=True, text=True, env=environment)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run


def test_khal_lists_what_homebase_wrote(calendar, khal):
    add(calendar, "03-05 15:00", title="Vet, again", attendees=[Attendee("Mia")], organizer=Attendee("Sam"))
    add(calendar, "04-17", "FREQ=WEEKLY;UNTIL=20260424", title="Bake sale")
    swim, _ = add(calendar, "03-02 17:00", "FREQ=WEEKLY;BYDAY=MO;UNTIL=20260330", title="Swim")
    calendar.cancel(swim.uid, "2026-03-16T17:00:00-05:00", now=NOW)
    calendar.move(swim.uid, "2026-03-23T17:00:00-05:00", at("03-25 09:00"), at("03-25 10:00"), now=NOW)
    calendar.move(swim.uid, None, at("03-03 18:00"), at("03-03 19:00"), now=NOW)
    imported = [
        zone_block("Custom", "+0100", "+0200"),
        event("DTSTART;TZID=Custom:20260323T160000", "RRULE:FREQ=DAILY;BYDAY=MO, FR;COUNT=3", uid="a"),
        event("DTSTART;TZID=Pacific Standard Time:20260401T080000", "DURATION:PT1H", uid="b"),
        event("DTSTART:20260402", "DTEND:20260402", "RRULE:", uid="c"),
        event("DTSTART:20260403T080000", "RRULE:FREQ=DAILY;UNTIL=20260405", "EXDATE:20260404", uid="d"),
    ]
    bring_in(calendar, ics(*imported))
    listed = khal("list", "--format", "{start} {title}", "--day-format", "", "2026-03-01", "90d")
    assert listed == [f"{short(found.start)} {found.title}" for found in agenda(calendar)]
    assert len(listed) == 14


def test_homebase_moves_what_khal_wrote(calendar, khal):
    khal("new", "-a", "home", "2026-03-05", "15:00", "16:00", "Dentist")
    [dentist] = agenda(calendar)
    calendar.move(dentist.uid, None, dentist.start + HOUR, dentist.end + HOUR, now=NOW)
    assert khal("list", "--format", "{start} {title}", "--day-format", "", "2026-03-05") == [
        "03-05 16:00 Dentist"
    ]


def test_outside_changes_show_at_once(calendar):
    path, revisions = calendar.folder / "synced.ics", [calendar.revision()]
    for day in ("03-03", "03-04"):
        scratch = calendar.folder / "synced.tmp"
        scratch.write_text(ics(event(f"DTSTART:2026{day.replace('-', '')}")))
        assert calendar.revision() == revisions[-1]
        scratch.replace(path)
        assert starts(calendar) == [day]
        revisions.append(calendar.revision())
    assert len(set(revisions)) == 3
    path.unlink()
    assert (starts(calendar), calendar.get("one", None)) == ([], None)


def test_broken_files_are_named_and_hide_nothing(calendar):
    add(calendar, "03-05 15:00")
    (calendar.folder / "bad.ics").write_text(
        ics(event("DTSTART:20260230"), event("DTSTART:20260301", uid="b"))
    )
    (calendar.folder / "page.ics").write_text("<html>")
    (calendar.folder / "displayname").write_text("Home")
    (calendar.folder / "folder.ics").mkdir()
    assert starts(calendar) == ["03-01", "03-05 15:00"]
    bad, page = calendar.problems()
    assert bad.startswith("calendar/bad.ics, line 6: in “Piano”, DTSTART '20260230' is not a real date")
    assert (
        page
        == "calendar/page.ics, line 1: expected BEGIN:VCALENDAR, found '<html>'. Fix it or remove the file."
    )
    assert calendar.export().count(b"BEGIN:VEVENT") == 2


@pytest.mark.parametrize(
    "other", [event("DTSTART:20260304", uid="two"), "BEGIN:VTODO\r\nEND:VTODO", event(uid="bad")]
)
def test_an_edit_never_loses_the_rest_of_a_file(calendar, other):
    (calendar.folder / "all.ics").write_text(ics(event("DTSTART:20260303"), other))
    before = files(calendar)
    with pytest.raises(HomebaseError, match=r"calendar/all\.ics"):
        calendar.cancel("one", None, now=NOW)
    assert files(calendar) == before


def test_a_sync_conflict_shows_the_newer_copy_only(calendar):
    (calendar.folder / "a.ics").write_text(ics(event("DTSTART:20260903", "SEQUENCE:1")))
    (calendar.folder / "b.ics").write_text(ics(event("DTSTART:20260303")))
    assert (starts(calendar), starts(calendar, "03-01", "04-01")) == (["09-03"], [])
    assert calendar.problems()[0].startswith("a.ics and b.ics hold the same event")
    calendar.cancel("one", None, now=NOW)
    assert files(calendar) == {}


def test_only_files_near_the_window_are_parsed_and_only_once(calendar, monkeypatch):
    for month in range(1, 13):
        (calendar.folder / f"{month}.ics").write_text(ics(event(f"DTSTART:2026{month:02}15", uid=f"{month}")))
    parsed, read = [], documents.read_document
    monkeypatch.setattr(documents, "read_document", lambda *source: parsed.append(source) or read(*source))
    assert starts(calendar, "03-01", "04-01") == starts(calendar, "03-10", "03-20") == ["03-15"]
    assert len(parsed) == 1


@pytest.mark.parametrize(
    "block",
    [
        event("DTSTART:20260101", "DURATION:P90D"),
        event("DTSTART:20260101", "DTEND:2026\r\n 0401"),
        event("DTSTART:20260101", "dtend:20260401"),
        event("DTSTART:20260101", "RDATE:20260315"),
        event("DTSTART:20260901", "RDATE:20260315"),
        event("DTSTART:20250101", "DTEND:20250401", "RRULE:FREQ=YEARLY;UNTIL=20260101"),
        event("DTSTART:20260101", "RRULE:FREQ=DAILY;UNTIL=20260315"),
        event("DTSTART;TZID=Pacific/Kiritimati:20260316T120000"),
        event("DTSTART:20260315", "BEGIN:VALARM", "UID:alarm", "END:VALARM", uid=None),
        event("DTSTART:20260315", "UID:one", "stray words", uid=None),
        event("DTSTART:20260315", uid="a\\,b"),
    ],
)
def test_skipping_files_never_hides_an_event(calendar, block):
    (calendar.folder / "synced.ics").write_text(ics(block))
    [found] = agenda(calendar, "03-15", "03-16")
    assert calendar.get(found.uid, found.occurrence) == found


def test_a_fault_after_a_zone_definition_has_its_true_line(calendar):
    add(calendar, "03-05 15:00")
    [path] = calendar.folder.iterdir()
    path.write_bytes(path.read_bytes().replace(b"20260305T15", b"20260335T15"))
    number = next(n for n, row in enumerate(path.read_text().splitlines(), 1) if "20260335" in row)
    assert f"line {number}:" in calendar.problems()[0]


def test_threads_do_not_lose_each_others_edits(calendar):
    series, _ = add(calendar, "03-01 08:00", "FREQ=DAILY;COUNT=21")

    def cancel_and_look(found):
        calendar.cancel(series.uid, found.occurrence, now=NOW)
        assert found not in agenda(calendar)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(cancel_and_look, agenda(calendar)[1:]))
    assert starts(calendar) == ["03-01 08:00"]


def test_an_event_far_from_the_question_does_not_load_the_parser(calendar):
    add(calendar, "03-05 15:00")
    script = (
        "import sys, datetime, pathlib, zoneinfo; from homebase.storage.calendar import CalendarFolder;"
        "calendar = CalendarFolder(pathlib.Path(sys.argv[1]), zoneinfo.ZoneInfo('UTC'));"
        "calendar.between(datetime.datetime(2027, 1, 1), datetime.datetime(2027, 1, 8)); calendar.problems();"
        "sys.exit('icalendar' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, calendar.folder]).returncode == 0
