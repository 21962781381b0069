"""Adding, moving, cancelling and undoing."""

import json
from dataclasses import asdict
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from ics_samples import (
    DAY,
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
    only_file,
    starts,
)

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Attendee
from homebase.storage.calendar import Change

TUESDAYS = "FREQ=WEEKLY;BYDAY=TU;COUNT=4"


@pytest.fixture
def calendar(tmp_path):
    return folder_in(tmp_path)


def move(calendar, uid, occurrence, to, now=NOW):
    return calendar.move(uid, occurrence, at(to), at(to) + (HOUR if " " in to else DAY), now=now)


def test_details_survive_a_round_trip(calendar, tmp_path):
    people = [Attendee("Mia"), Attendee('Dr. "Bo"; Lee, Jr: ^n', "bo+100%@example.com"), Attendee("Léo")]
    sam = Attendee("Sam", "sam@example.com")
    title = "Vet; bring a\\n, b " + "ü🐶" * 40
    added, _ = add(
        calendar, "03-05 15:00", title=title, location="1 Elm, #2", attendees=people, organizer=sam
    )
    assert agenda(folder_in(tmp_path)) == [added] == [calendar.get(added.uid, None)]
    assert (added.title, added.location, added.attendees) == (title, "1 Elm, #2", (sam, *people))
    assert max(map(len, only_file(calendar).read_bytes().splitlines())) <= 75


def test_a_title_cannot_add_lines_or_escape_codes(calendar):
    added, _ = add(calendar, "03-05 15:00", title="[/oops]\x1b[31m\r\nRRULE:FREQ=DAILY")
    assert [found.title for found in agenda(calendar)] == [added.title] == ["[/oops] RRULE:FREQ=DAILY"]


@pytest.mark.parametrize(
    "zone", ["America/Chicago", "Europe/London", "Australia/Lord_Howe", "Asia/Kolkata", "UTC"]
)
@pytest.mark.parametrize("repeat", ["FREQ=DAILY", "FREQ=WEEKLY", "FREQ=WEEKLY;INTERVAL=2", "FREQ=MONTHLY"])
def test_a_series_keeps_its_clock_time_when_the_clocks_change(tmp_path, zone, repeat):
    calendar = folder_in(tmp_path, ZoneInfo(zone))
    add(calendar, "03-02 17:00", repeat)
    assert {(found.start.hour, found.start.minute, found.end.hour) for found in agenda(calendar)} == {
        (17, 0, 18)
    }


def test_swimming_is_an_hour_earlier_in_utc_after_the_change(calendar):
    add(calendar, "03-02 17:00", "FREQ=WEEKLY;COUNT=2")
    assert [found.start.astimezone(UTC).hour for found in agenda(calendar)] == [23, 22]


def test_skipped_and_repeated_hours_are_real_times(calendar):
    add(calendar, "03-07 02:30", "FREQ=DAILY;COUNT=3")
    assert starts(calendar) == ["03-07 02:30", "03-08 03:30", "03-09 02:30"]
    second = at("11-01 01:30").replace(fold=1)
    added, _ = calendar.add("Feed", second, second + HOUR, now=NOW)
    assert added.start.timestamp() == second.timestamp()


@pytest.mark.parametrize("zone", ["America/Chicago", "Pacific/Kiritimati", "Pacific/Pago_Pago"])
@pytest.mark.parametrize("day", ["04-17", "03-08", "11-01"])
@pytest.mark.parametrize("repeat", [None, "FREQ=YEARLY"])
@pytest.mark.parametrize("length", [DAY, timedelta()])
def test_an_all_day_event_covers_only_its_day(tmp_path, zone, day, repeat, length):
    calendar = folder_in(tmp_path, ZoneInfo(zone))
    calendar.add("Bake sale", at(day), at(day) + length, now=NOW, repeat=repeat)
    days = [str(at(day) + n * DAY) for n in range(-1, 3)]
    assert [starts(calendar, days[n], days[n + 1]) for n in range(3)] == [[], [day], []]


def test_the_window_holds_what_overlaps_it(calendar):
    add(calendar, "03-04 23:00", title="Ends at midnight")
    add(calendar, "03-06 00:00", title="Starts at the end")
    calendar.add("Instant", at("03-05 00:00"), at("03-05 00:00"), now=NOW)
    calendar.add("Trip", at("02-01"), at("04-01"), now=NOW)
    calendar.add("Term", at("2025-01-10"), at("2025-05-01"), now=NOW, repeat="FREQ=YEARLY")
    assert [found.title for found in agenda(calendar, "03-05", "03-06")] == ["Term", "Trip", "Instant"]


@pytest.mark.parametrize(
    ("start", "until", "written"),
    [
        ("03-03 20:00", "20260310", "20260311T045959Z"),
        ("03-03 20:00", "20260310T200000", "20260311T010000Z"),
        ("03-03", "20260310T235959Z", "20260310"),
        ("03-03", "20260311T045959Z", "20260310"),
    ],
)
def test_until_matches_the_kind_of_start_and_includes_its_day(calendar, start, until, written):
    added, _ = add(calendar, start, f"FREQ=DAILY;UNTIL={until}")
    assert added.repeat == f"FREQ=DAILY;UNTIL={written}"
    assert len(starts(calendar)) == 8


def test_a_series_begins_on_its_rules_first_day(calendar):
    add(calendar, "05-04 16:00", TUESDAYS)
    assert starts(calendar) == ["05-05 16:00", "05-12 16:00", "05-19 16:00", "05-26 16:00"]


@pytest.mark.parametrize(
    ("start", "end", "repeat"),
    [
        ("03-05 15:00", "03-05 14:00", None),
        ("03-05 15:00", "03-06", None),
        ("0026-03-05", "0026-03-06", None),
        ("03-05", "03-06", "often"),
        ("03-05", "03-06", "FREQ=SECONDLY"),
        ("03-05", "03-06", "FREQ=DAILY;UNTIL=20260101"),
        ("03-05", "03-06", "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"),
    ],
)
def test_an_impossible_event_is_refused(calendar, start, end, repeat):
    with pytest.raises(BadInput):
        calendar.add("Vet", at(start), at(end), now=NOW, repeat=repeat)
    assert files(calendar) == {}


def test_moving_one_occurrence_leaves_the_rest(calendar):
    series, _ = add(calendar, "05-05 16:00", TUESDAYS)
    second = agenda(calendar)[1].occurrence
    move(calendar, series.uid, second, "05-12 17:00")
    assert starts(calendar) == ["05-05 16:00", "05-12 17:00", "05-19 16:00", "05-26 16:00"]
    move(calendar, series.uid, second, "09-01")
    assert starts(calendar) == ["05-05 16:00", "05-19 16:00", "05-26 16:00", "09-01"]
    assert starts(calendar, "09-01", "09-02") == ["09-01"]
    assert calendar.get(series.uid, second).start == at("09-01")
    assert only_file(calendar).read_text().count("BEGIN:VEVENT") == 2


@pytest.mark.parametrize("occurrence", [None, "2026-05-12T16:00:00-05:00"])
def test_a_move_keeps_other_properties_and_bumps_the_sequence(calendar, occurrence):
    kept = [
        "X-COLOUR;SHADE=dark:red",
        "DESCRIPTION:Bring\\, please",
        "BEGIN:VALARM",
        "TRIGGER:-PT5M",
        "END:VALARM",
    ]
    bring_in(calendar, ics(event("DTSTART:20260505T210000Z", f"RRULE:{TUESDAYS}", "SEQUENCE:4", *kept)))
    move(calendar, "one", occurrence, "05-13 17:00")
    for block in only_file(calendar).read_text().split("BEGIN:VEVENT")[1:]:
        assert {*kept, "SEQUENCE:5"} <= set(block.splitlines())


def test_exceptions_follow_a_series_that_moves(calendar):
    series, _ = add(calendar, "03-03 16:00", "FREQ=WEEKLY;BYDAY=TU;UNTIL=20260324")
    first, second, *_ = agenda(calendar)
    calendar.cancel(series.uid, first.occurrence, now=NOW)
    move(calendar, series.uid, second.occurrence, "03-14 09:00")
    assert calendar.get(series.uid, None).start == at("03-17 16:00")
    move(calendar, series.uid, None, "03-19 18:00")
    assert starts(calendar) == ["03-14 09:00", "03-19 18:00", "03-26 18:00"]
    assert "BYDAY=TH" in agenda(calendar)[0].repeat


@pytest.mark.parametrize(
    ("start", "repeat", "to", "expected"),
    [
        ("03-03 16:00", "WEEKLY;COUNT=3", "03-04", ["03-04", "03-18"]),
        ("03-03", "WEEKLY;UNTIL=20260317", "03-04 20:00", ["03-04 20:00", "03-18 20:00"]),
        ("03-07", "WEEKLY;INTERVAL=2;BYDAY=SA,SU;COUNT=4", "03-08", ["03-08", "03-22", "03-23"]),
        ("03-10", "MONTHLY;BYDAY=2TU;UNTIL=20260512", "03-20", ["03-20", "05-15"]),
        ("03-10", "MONTHLY;BYDAY=TU;BYSETPOS=2;COUNT=3", "03-04", ["03-04", "05-06"]),
        ("03-27", "MONTHLY;BYDAY=-1FR;COUNT=3", "03-26", ["03-26", "05-28"]),
        ("01-31", "MONTHLY;BYMONTHDAY=-1;COUNT=3", "02-15", ["02-15", "04-15"]),
        ("01-15", "MONTHLY;INTERVAL=2;COUNT=3", "01-31", ["01-31", "05-31"]),
        ("01-31", "MONTHLY;UNTIL=20260531", "01-15", ["01-15", "02-15", "04-15", "05-15"]),
        ("03-01", "MONTHLY;BYMONTHDAY=1,15;COUNT=3", "03-01 08:00", ["03-01 08:00", "04-01 08:00"]),
    ],
)
def test_each_kind_of_series_moves_with_its_second_occurrence_cancelled(
    calendar, start, repeat, to, expected
):
    series, _ = add(calendar, start, f"FREQ={repeat}")
    calendar.cancel(series.uid, agenda(calendar)[1].occurrence, now=NOW)
    move(calendar, series.uid, None, to, now=at("01-01 00:00"))
    assert starts(calendar) == expected


def test_a_pattern_that_cannot_follow_is_left_alone(calendar):
    series, _ = add(calendar, "03-01", "FREQ=MONTHLY;BYMONTHDAY=1,15")
    before = files(calendar)
    with pytest.raises(HomebaseError, match="cannot be moved"):
        move(calendar, series.uid, None, "03-02")
    assert files(calendar) == before


def test_a_series_from_another_zone_stays_in_it(calendar):
    bring_in(
        calendar,
        ics(event("DTSTART;TZID=Europe/Berlin:20260304T010000", "RRULE:FREQ=WEEKLY;BYDAY=WE;COUNT=2")),
    )
    assert starts(calendar) == ["03-03 18:00", "03-10 19:00"]
    move(calendar, "one", None, "03-03 12:00")
    assert starts(calendar) == ["03-03 12:00", "03-10 13:00"]


def test_cancelling_occurrences_until_none_is_left(calendar):
    series, _ = add(calendar, "05-05 16:00", "FREQ=WEEKLY;COUNT=2")
    first, second = agenda(calendar)
    move(calendar, series.uid, first.occurrence, "05-06 10:00")
    calendar.cancel(series.uid, first.occurrence, now=NOW)
    assert starts(calendar) == ["05-12 16:00"]
    assert calendar.get(series.uid, first.occurrence) is None
    calendar.cancel(series.uid, second.occurrence, now=NOW)
    assert files(calendar) == {}


@pytest.mark.parametrize(
    "occurrence", ["2026-05-06T16:00:00-05:00", "2026-06-02T16:00:00-05:00", "soon", "9999-12-31"]
)
def test_an_occurrence_that_does_not_exist_cannot_be_changed(calendar, occurrence):
    series, _ = add(calendar, "05-05 16:00", TUESDAYS)
    assert calendar.get(series.uid, occurrence) is None
    with pytest.raises(HomebaseError, match="no longer on the calendar"):
        calendar.cancel(series.uid, occurrence, now=NOW)


def test_every_change_can_be_undone_after_being_stored_as_json(calendar):
    series, added = add(calendar, "05-05 16:00", TUESDAYS)
    history = [({}, added)]
    for edit in (
        lambda: move(calendar, series.uid, series.occurrence, "05-06 10:00"),
        lambda: calendar.cancel(series.uid, agenda(calendar)[2].occurrence, now=NOW),
        lambda: move(calendar, series.uid, None, "05-13 10:00"),
        lambda: calendar.cancel(series.uid, None, now=NOW),
    ):
        history.append((files(calendar), edit()))
    for before, change in reversed(history):
        calendar.revert(Change(**json.loads(json.dumps(asdict(change)))))
        assert files(calendar) == before


def test_undo_sees_through_a_sync_tools_rewrite(calendar):
    _, change = add(calendar, "05-05 16:00", TUESDAYS, attendees=[Attendee("Mia")])
    path = only_file(calendar)
    rewritten = icalendar.Calendar.from_ical(path.read_bytes()).to_ical()
    path.write_bytes(rewritten.replace(b"SEQUENCE:0", b"SEQUENCE:1\r\nSTATUS:CONFIRMED\r\nX-ETAG:7"))
    calendar.revert(change)
    assert files(calendar) == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Piano", "Violin"),
        ("T160000", "T153000"),
        ("COUNT=4", "COUNT=5"),
        ("SEQUENCE:0", "DESCRIPTION:Bring music"),
    ],
)
def test_undo_refuses_to_lose_a_later_edit(calendar, old, new):
    _, change = add(calendar, "05-05 16:00", TUESDAYS)
    only_file(calendar).write_text(only_file(calendar).read_text().replace(old, new))
    before = files(calendar)
    with pytest.raises(HomebaseError, match="“Piano” has been changed since"):
        calendar.revert(change)
    assert files(calendar) == before


def test_undo_does_not_double_an_event_that_came_back(calendar):
    vet, _ = add(calendar, "03-05 15:00")
    data = only_file(calendar).read_bytes()
    change = calendar.cancel(vet.uid, None, now=NOW)
    (calendar.folder / "synced.ics").write_bytes(data)
    with pytest.raises(HomebaseError):
        calendar.revert(change)


def test_undo_stays_inside_the_folder(calendar, tmp_path):
    with pytest.raises(BadInput):
        calendar.revert(Change({"../out.ics": "text"}, {"../out.ics": None}))
    assert list(tmp_path.iterdir()) == []
