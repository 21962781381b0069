"""Calendars that real programs exported, against agendas computed with other libraries."""

import codecs
import json
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from homebase.storage.calendar import CalendarFolder

CHICAGO = ZoneInfo("America/Chicago")
REAL = Path(__file__).resolve().parents[3] / "shared" / "real" / "calendars"
EXPECTED = json.loads((REAL / "expected.json").read_text()) if REAL.is_dir() else {}

pytestmark = pytest.mark.skipif(not EXPECTED, reason="the real calendars are not in ../shared")


def imported(folder, data):
    calendar = CalendarFolder(folder, CHICAGO)
    plan = calendar.plan_import(data, "export.ics")
    assert plan.skipped == []
    calendar.apply_import(plan)
    return calendar


def agenda(calendar, name):
    start, end = (
        datetime.fromisoformat(EXPECTED[name][key]).replace(tzinfo=CHICAGO) for key in ("from", "to")
    )
    return calendar.between(start, end)


@pytest.mark.parametrize("name", EXPECTED)
def test_import_gives_the_expected_agenda(tmp_path, name):
    calendar = imported(tmp_path, (REAL / name).read_bytes())
    events = agenda(calendar, name)
    starts = [str(e.start) if e.all_day else f"{e.start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for e in events]
    assert (len(events), starts[:5]) == (EXPECTED[name]["count"], EXPECTED[name]["starts"])
    assert calendar.problems() == []


@pytest.mark.parametrize("name", EXPECTED)
def test_second_import_export_and_plain_copy_all_agree(tmp_path, name):
    data = (REAL / name).read_bytes()
    calendar = imported(tmp_path / "first", data)
    assert calendar.apply_import(calendar.plan_import(data, name)).after == {}
    exported = imported(tmp_path / "second", codecs.BOM_UTF8 + calendar.export())
    assert agenda(exported, name) == agenda(calendar, name)
    (tmp_path / name).write_bytes(data)
    copied = agenda(CalendarFolder(tmp_path, CHICAGO), name)
    assert [(e.title, e.start, e.end) for e in copied] == [
        (e.title, e.start, e.end) for e in agenda(calendar, name)
    ]
