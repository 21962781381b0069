"""What other programs export, one quirk at a time."""

import io
import zipfile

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

from homebase.common.errors import BadInput, HomebaseError
from homebase.storage.calendar import changes

START = "DTSTART;TZID=America/Chicago:20260303T160000"
WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=3"
SECOND = "RECURRENCE-ID:20260310T210000Z"
CAFE = ics(event(START, title="Café – Zoë"))


@pytest.fixture
def calendar(tmp_path):
    return folder_in(tmp_path)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


QUIRKS = {
    "Windows zone": ([event('DTSTART;TZID="Pacific Standard Time":20260303T160000')], ["03-03 18:00"]),
    "prefixed zone": (
        [event("DTSTART;TZID=/mozilla.org/20050126_1/America/Denver:20260303T160000")],
        ["03-03 17:00"],
    ),
    "defined zone with an unquoted colon": (
        [
            event("DTSTART;TZID=(UTC+01:00) Oslo, Rome:20260323T160000", "RRULE:FREQ=WEEKLY;COUNT=2"),
            zone_block("(UTC+01:00) Oslo\\, Rome", "+0100", "+0200"),
        ],
        ["03-23 10:00", "03-30 09:00"],
    ),
    "floating": (
        [event("DTSTART:20260303T160000", "RRULE:FREQ=WEEKLY;UNTIL=20260310")],
        ["03-03 16:00", "03-10 16:00"],
    ),
    "floating with X-WR-TIMEZONE": (
        ["X-WR-TIMEZONE:US/Eastern", event("DTSTART:20260303T160000")],
        ["03-03 15:00"],
    ),
    "UTC series": (
        [event("DTSTART:20260303T220000Z", WEEKLY)],
        ["03-03 16:00", "03-10 17:00", "03-17 17:00"],
    ),
    "UTC series with X-WR-TIMEZONE": (
        [
            "X-WR-TIMEZONE:America/Chicago",
            event("DTSTART:20260303T220000Z", WEEKLY, "EXDATE:20260310T210000Z"),
        ],
        ["03-03 16:00", "03-17 16:00"],
    ),
    "RDATE and EXDATE lists": (
        [
            event(
                START,
                WEEKLY,
                "RDATE:20260401T150000Z,20260317T210000Z",
                "EXDATE:20260303T220000Z,20260310T210000Z",
            )
        ],
        ["03-17 16:00", "04-01 10:00"],
    ),
    "RDATE period": (
        [event(START, "RDATE;VALUE=PERIOD:20260401T150000Z/PT2H")],
        ["03-03 16:00", "04-01 10:00"],
    ),
    "EXDATE as a date": (
        [event(START, WEEKLY, "EXDATE;VALUE=DATE:20260310")],
        ["03-03 16:00", "03-17 16:00"],
    ),
    "untidy rules": (
        [event(START, "RRULE:", *["RRULE:freq=weekly;byday=TU, WE;count=2;"] * 2)],
        ["03-03 16:00", "03-04 16:00"],
    ),
    "every eight hours": (
        [event(START, "RRULE:FREQ=HOURLY;INTERVAL=8;COUNT=2")],
        ["03-03 16:00", "03-04 00:00"],
    ),
    "birthday with no year": ([event("DTSTART;VALUE=DATE:16040303", "RRULE:FREQ=YEARLY")], ["03-03"]),
    "cancelled": ([event(START, "STATUS:CANCELLED")], []),
    "cancelled occurrence": (
        [event(SECOND, "STATUS:CANCELLED"), event(START, WEEKLY)],
        ["03-03 16:00", "03-17 16:00"],
    ),
    "orphan override": ([event(SECOND, "DTSTART:20260311T150000Z")], ["03-11 10:00"]),
    "all-day series moved by a timed id": (
        [
            event("DTSTART;VALUE=DATE:20260303", WEEKLY),
            event("RECURRENCE-ID;TZID=Tokyo Standard Time:20260310T000000", "DTSTART;VALUE=DATE:20260311"),
        ],
        ["03-03", "03-11", "03-17"],
    ),
    "all-day series until a midnight in Berlin": (
        [event("DTSTART;VALUE=DATE:20260303", "RRULE:FREQ=WEEKLY;UNTIL=20260309T230000Z")],
        ["03-03", "03-10"],
    ),
    "this and future": (
        [
            event(START, WEEKLY),
            event(SECOND.replace(":", ";RANGE=THISANDFUTURE:"), "DTSTART:20260311T150000Z"),
        ],
        ["03-03 16:00", "03-11 10:00", "03-18 10:00"],
    ),
    "no UID": ([event(START, uid=None), event(START, uid=None, title="Vet")], ["03-03 16:00"] * 2),
    "one UID for all": ([event("DTSTART:20260303"), event("DTSTART:20260304")], ["03-03", "03-04"]),
    "garbled bookkeeping": (
        [event(START, WEEKLY, "SEQUENCE:x", "SEQUENCE:1", "SEQUENCE:2", "CREATED:20211222/190737Z")],
        ["03-03 16:00", "03-10 16:00", "03-17 16:00"],
    ),
    "line breaks in addresses": (
        [event(START, "URL:https://example.org/\\nb", "ATTENDEE;CN=Bo:mailto:b\\no@example.org")],
        ["03-03 16:00"],
    ),
    "broken alarm": ([event(START, "BEGIN:VALARM", "TRIGGER:soon", "END:VALARM")], ["03-03 16:00"]),
    "two revisions": ([event("DTSTART:20260304", "SEQUENCE:2"), event("DTSTART:20260303")], ["03-04"]),
}


@pytest.mark.parametrize(("blocks", "expected"), QUIRKS.values(), ids=QUIRKS)
def test_a_quirk_is_read_once_and_exported(calendar, tmp_path, blocks, expected):
    assert bring_in(calendar, ics(*blocks)).skipped == []
    assert starts(calendar) == expected
    before = files(calendar)
    again = bring_in(calendar, ics(*blocks))
    assert (again.new, again.updated, again.unchanged, files(calendar)) == (0, 0, len(before), before)
    copy = folder_in(tmp_path / "copy")
    bring_in(copy, calendar.export())
    assert agenda(copy) == agenda(calendar)


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        ([START], "03-03 16:00"),
        ([START, "DURATION:PT1H30M"], "03-03 17:30"),
        ([START, "DURATION:P1W"], "03-10 16:00"),
        ([START, "DTEND;TZID=Europe/London:20260304T060000"], "03-04 00:00"),
        ([START, "DTEND:20260303T170000"], "03-03 17:00"),
        ([START, "DTEND:20260301T000000Z"], "03-03 16:00"),
        (["DTSTART;VALUE=DATE:20260417"], "04-18"),
        (["DTSTART;VALUE=DATE:20260417", "DTEND;VALUE=DATE:20260418"], "04-18"),
        (["DTSTART:20260417", "DTEND:20260417"], "04-18"),
        (["DTSTART;VALUE=DATE:20260417", "DURATION:P1D"], "04-18"),
        (["DTSTART;VALUE=DATE:20260417", "DTEND:20260417T235959"], "04-18"),
        (["DTSTART;VALUE=DATE:20260417", "DURATION:P3D"], "04-20"),
    ],
)
def test_each_way_to_give_an_end(calendar, lines, end):
    bring_in(calendar, ics(event(*lines)))
    assert [short(found.end) for found in agenda(calendar)] == [end]


SAVED_AS = {
    "BOM": CAFE.encode("utf-8-sig"),
    "UTF-16": CAFE.encode("utf-16"),
    "cp1252": CAFE.encode("cp1252"),
    "LF": CAFE.replace("\r\n", "\n"),
    "CR": CAFE.replace("\r\n", "\r"),
    "doubled line ends": CAFE.replace("\r\n", "\r\r\n\r\n"),
    "indented": "".join(f"  {row}" for row in CAFE.splitlines(keepends=True)),
    "lower case": CAFE.replace("BEGIN:VEVENT", "begin:vevent").replace("DTSTART;TZID", "dtstart;tzid"),
    "folded in a name and a time": CAFE.replace("DTST", "DT\r\n\tST").replace("0303T", "03\r\n 03T"),
    "folded in a character": CAFE.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
    "wrapped without folding": CAFE.replace(" Zoë", "\r\nZoë"),
    "inside other text": f"Subject: our calendar\r\n\r\n{CAFE}Sent from my phone",
    "no VCALENDAR": event(START, title="Café – Zoë"),
    "zip": zipped({"Takeout/a@example.com.ics": CAFE, "__MACOSX/._a.ics": "junk", "notes.txt": ""}),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_each_way_to_save_a_file(calendar, content):
    assert bring_in(calendar, content).skipped == []
    assert [(found.title, short(found.start)) for found in agenda(calendar)] == [
        ("Café – Zoë", "03-03 16:00")
    ]


def test_one_zone_name_can_mean_two_things(calendar, tmp_path):
    start = "DTSTART;TZID=Customized Time Zone:20260303T160000"
    bring_in(
        calendar,
        ics(zone_block("Customized Time Zone", "+0100", "+0200"), event(start, uid="a"))
        + ics(zone_block("Customized Time Zone", "+0300", "+0400"), event(start, uid="b")),
    )
    copy = folder_in(tmp_path / "copy")
    bring_in(copy, calendar.export())
    assert starts(calendar) == starts(copy) == ["03-03 07:00", "03-03 09:00"]
    assert "is not a time zone" in bring_in(calendar, ics(event(start, uid="c"))).skipped[0]


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("DTSTART:20260230T100000", "20260230T100000"),
        ("DTSTART:00010101", "00010101"),
        ("DTSTART 20260303", "no colon"),
        ("DTEND;TZID=Mars/Olympus:20260303T170000", "Mars/Olympus"),
        ("DURATION:an hour", "an hour"),
        ("DURATION:P99999999999D", "too long"),
        ("RRULE:FREQ=SECONDLY", "too often"),
        ("RRULE:FREQ=HOURLY;BYMINUTE=1,2,3", "too often"),
        ("RRULE:FREQ=DAILY;INTERVAL=0", "INTERVAL=0"),
        ("RRULE:FREQ=MONTHLY;BYDAY=53MO", "53MO"),
        ("EXDATE:20260310,never", "never"),
    ],
)
def test_a_bad_event_is_named_and_the_rest_come_in(calendar, line, word):
    plan = bring_in(calendar, ics(event(line, START, uid="bad", title="Vet"), event(START)))
    [message] = plan.skipped
    assert message.startswith("school.ics, line 6: in “Vet”") and word in message
    assert (plan.new, starts(calendar), calendar.problems()) == (1, ["03-03 16:00"], [])


def test_a_file_cut_anywhere_keeps_its_whole_events_and_says_so(calendar):
    whole = ics(event(START), event(START, WEEKLY, uid="two"))
    for cut in range(whole.index("END:VEVENT") + 10, len(whole) - 2):
        plan = calendar.plan_import(whole[:cut].encode(), "school.ics")
        assert plan.new == whole[:cut].count("END:VEVENT")
        assert "cut short" in plan.skipped[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "line 1: expected BEGIN:VCALENDAR, found nothing"),
        (b"\n<!DOCTYPE html>", "line 2: expected BEGIN:VCALENDAR, found '<!DOCTYPE html>'"),
        (b"BEGIN:VCARD\nEND:VCARD", "BEGIN:VCARD"),
        (bytes(range(256)), "it is not text"),
        (zipped({"notes.txt": ""}), "no .ics file"),
        (zipped({"a.ics": CAFE})[:-30], "damaged"),
    ],
    ids=["empty", "web page", "contact", "binary", "other zip", "cut zip"],
)
def test_what_is_not_a_calendar_is_refused(calendar, data, words):
    with pytest.raises(BadInput, match=r"^school\.ics") as refusal:
        calendar.plan_import(data, "school.ics")
    assert words in str(refusal.value)


def test_a_broken_alarm_costs_no_other(calendar):
    alarms = [
        line for when in ("soon", "-PT15M") for line in ("BEGIN:VALARM", f"TRIGGER:{when}", "END:VALARM")
    ]
    bring_in(calendar, ics(event(START, *alarms)))
    assert b"TRIGGER:-PT15M" in calendar.export() and b"soon" not in calendar.export()


def test_any_uid_gets_a_safe_name_of_its_own(calendar):
    uids = [
        "abc",
        "ABC",
        "../../up",
        "nul",
        ".hidden",
        "a" * 400,
        "a" * 401,
        "日本",
        "a\\,b",
        "F" * 32,
        "f" * 32,
    ]
    bring_in(calendar, ics(*(event(START, uid=uid) for uid in uids)))
    assert len({name.lower() for name in files(calendar)}) == len(uids)
    assert [calendar.get(found.uid, None) for found in agenda(calendar)] == agenda(calendar)
    assert len(agenda(calendar)) == len(uids)


@pytest.mark.parametrize(
    ("marks", "updated"),
    [
        (["SEQUENCE:2"], 1),
        (["SEQUENCE:1", "LAST-MODIFIED:20260202T000000Z"], 1),
        (["SEQUENCE:1", "LAST-MODIFIED:20260201T000000Z", "DTSTAMP:20300101T000000Z"], 0),
        (["SEQUENCE:0", "LAST-MODIFIED:20300101T000000Z"], 0),
    ],
)
def test_only_a_newer_event_replaces_ours(calendar, marks, updated):
    bring_in(calendar, ics(event("DTSTART:20260303", "SEQUENCE:1", "LAST-MODIFIED:20260201T000000Z")))
    assert bring_in(calendar, ics(event("DTSTART:20260304", *marks))).updated == updated
    assert starts(calendar) == ["03-04" if updated else "03-03"]


def test_local_edits_survive_while_a_newly_moved_occurrence_comes_in(calendar):
    bring_in(calendar, ics(event(START, WEEKLY)))
    first, _, third = agenda(calendar)
    plan = calendar.plan_import(
        ics(event(START, WEEKLY), event(SECOND, "DTSTART:20260311")).encode(), "a.ics"
    )
    calendar.cancel("one", first.occurrence, now=NOW)
    calendar.move("one", third.occurrence, at("03-18 09:00"), at("03-18 09:00") + HOUR, now=NOW)
    calendar.apply_import(plan)
    assert starts(calendar) == ["03-11", "03-18 09:00"]


def test_an_import_is_all_or_nothing_and_can_be_undone(calendar, monkeypatch):
    add(calendar, "03-05 15:00")
    before = files(calendar)
    plan = calendar.plan_import(ics(*(event(START, uid=uid) for uid in "abc")).encode(), "school.ics")
    write = changes.write_atomically

    def fill_the_disk(path, content):
        if len(files(calendar)) == 3:
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(HomebaseError, match="No space left"):
        patch.setattr(changes, "write_atomically", fill_the_disk)
        calendar.apply_import(plan)
    assert files(calendar) == before
    calendar.revert(calendar.apply_import(plan))
    assert files(calendar) == before
