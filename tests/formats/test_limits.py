"""Past a limit, the refusal is clear and costs little. Each case runs under a cap on memory and time."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from homebase import BadInput
from homebase.common import limits
from homebase.common.limits import MB
from homebase.connectors.calendar_sync.feeds import MOST_BYTES
from tests.conftest import HOUSEHOLD
from tests.helpers import write_rules

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resource limits")

PROSE = "It was a dark and stormy night, and the rain fell in torrents. "
START = "DTSTART:20260303T160000"
EVERY_MINUTE = ",".join(map(str, range(60)))


@pytest.fixture(scope="module")
def runner():
    command = [sys.executable, Path(__file__).with_name("capped.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


@pytest.fixture
def capped(runner, home):
    def run(*words, longest=5000):
        words = [*words, "--home", home.folder.root, "--now", "2026-03-02T10:00:00-06:00"]
        print(json.dumps([str(word) for word in words]), file=runner.stdin, flush=True)
        status, said = json.loads(runner.stdout.readline())
        assert len(said) < longest, said[:500]
        return status, " ".join(said.split())

    return run


def cases(**table):
    """Each is (a function that makes the content, words of the refusal)."""
    return pytest.mark.parametrize(("make", "refusal"), table.values(), ids=table)


def event(*lines):
    return "\n".join(["BEGIN:VEVENT", "UID:a", *lines, "END:VEVENT", ""])


def in_zone(rule):
    offsets = "TZOFFSETFROM:+0100\nTZOFFSETTO:+0200\nDTSTART:16010101T020000"
    zone = (
        f"BEGIN:VTIMEZONE\nTZID:Odd\nBEGIN:STANDARD\n{offsets}\nRRULE:{rule}\nEND:STANDARD\nEND:VTIMEZONE\n"
    )
    return zone + event("DTSTART;TZID=Odd:20260303T160000")


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.ics", data)
    return packed.getvalue()


def alias_bomb():
    levels = (f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    return "  a0: &a0 [lol]\n" + "".join(levels)


@cases(
    alias_bomb=(alias_bomb, "aliases"),
    nested=(lambda: "  a: " + "[" * 100_000, "nested too deeply"),
    novel=(lambda: PROSE * 50_000, "the limit is 1 MB"),
    long_value=(lambda: f"  motto: {PROSE * 100}", "over 4,000 characters"),
)
def test_the_household(capped, home, make, refusal):
    home.folder.household_file.write_text(HOUSEHOLD + make())
    status, said = capped("agenda")
    assert status == 2 and "household.yaml" in said and refusal in said


def test_a_price_with_a_billion_digits(capped, home):
    home.folder.household_file.write_text(HOUSEHOLD.replace("42.99", "1e999999999"))
    status, said = capped("ask", "order diapers", "--as", "Dana")
    assert status == 2 and "line 18: price" in said


@cases(
    many=(lambda: "- No purchases on Fridays.\n" * 50_000, "over 2,000 rules"),
    novel=(lambda: PROSE * 50_000, "over 1,000 characters"),
    endless_item=(lambda: "- No toys\n" + "  or toys\n" * 50_000, "over 1,000 characters"),
    open_comments=(lambda: "<!--" * 500_000, "over 1,000 characters"),
)
def test_the_last_good_rules_outlast_a_huge_file(capped, home, make, refusal):
    write_rules(home, "No purchases on Mondays.")
    (home.folder.policies / "rules.md").write_text(make())
    status, said = capped("rules", "--check")
    assert status == 2 and refusal in said
    assert "REFUSE" in capped("check", "purchase.order", "--as", "Sam")[1]


def test_prose_within_the_limits_is_not_explained_line_by_line(capped, home):
    (home.folder.policies / "rules.md").write_text(f"{PROSE * 15}\n" * 1000)
    status, said = capped("rules", "--check", "--json", longest=2 * MB)
    assert status == 2 and said.count("I did not read this") > 950


@cases(
    every_second=(lambda: event(START, "RRULE:FREQ=SECONDLY"), "too often"),
    every_minute_in_disguise=(lambda: event(START, f"RRULE:FREQ=DAILY;BYMINUTE={EVERY_MINUTE}"), "too often"),
    many_repeats=(
        lambda: event(START, *(f"RRULE:FREQ=DAILY;COUNT={n}" for n in range(999))),
        "over 5 repeats",
    ),
    overlapping=(lambda: event(START, "DURATION:P70000D", "RRULE:FREQ=DAILY"), "over 1,000 days"),
    many_dates=(lambda: event(START, "RDATE:" + "20260304," * 100_000), "added or skipped dates"),
    many_lines=(lambda: event(START, *["COMMENT:a"] * 20_000), "over 10,000 lines"),
    nested=(lambda: event(START, *["BEGIN:VALARM"] * 3000, *["END:VALARM"] * 3000), "nested too deeply"),
    novel_as_title=(lambda: event(START, f"SUMMARY:{PROSE * 1000}"), "over 4,000 characters"),
    novel_within=(lambda: event(START, "DESCRIPTION:", *[PROSE] * 50_000), "over 2 MB"),
    zone_every_minute=(lambda: in_zone(f"FREQ=YEARLY;BYMINUTE={EVERY_MINUTE}"), "too often"),
    zone_weekly=(lambda: in_zone("FREQ=YEARLY;BYDAY=MO"), "once a year"),
    zone_never=(lambda: in_zone("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"), "once a year"),
    many_events=(lambda: event(START) * 60_000, "50,000 events"),
    blank_lines=(lambda: "\r" * 3_000_000, "2,000,000 lines"),
    novel=(lambda: f"{PROSE}\n" * 20_000, "expected BEGIN:VCALENDAR"),
    zip_bomb=(lambda: zipped(bytes(51 * MB)), "too large"),
)
def test_a_calendar(capped, tmp_path, make, refusal):
    content = make()
    (tmp_path / "a.ics").write_bytes(content.encode() if isinstance(content, str) else content)
    status, said = capped("calendar", "import", tmp_path / "a.ics")
    assert refusal in said and (status != 0 or "Imported 0 events" in said)


@pytest.mark.parametrize(
    ("rule", "times"), [("FREQ=SECONDLY", 0), ("FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30", 1)]
)
def test_an_impossible_series_in_the_folder_does_not_hold_up_the_agenda(capped, home, rule, times):
    (home.folder.calendar / "a.ics").write_text(event(START, "SUMMARY:Tick", f"RRULE:{rule}"))
    status, said = capped("agenda", "--from", "2026-03-01", "--to", "2027-03-01", "--json")
    assert (status, said.count('"title": "Tick"')) == (0, times)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("household.yaml", ["agenda"]),
        ("policies/a.md", ["rules", "--check"]),
        ("a.ics", ["calendar", "import", "FILE"]),
        ("a.jsonl", ["eval", "FILE"]),
        ("a.txt", ["ask", "--batch", "FILE", "--as", "Sam", "--dry-run"]),
    ],
)
def test_a_file_larger_than_the_memory(capped, home, name, words):
    with (path := home.folder.root / name).open("ab") as file:
        file.truncate(4096 * MB)  # a hole, which takes no room on the disk
    status, said = capped(*(path if word == "FILE" else word for word in words))
    path.unlink()
    assert status == 2 and "is too large: the limit is" in said


@cases(
    nested=(lambda: '{"a": ' * 100 + "1" + "}" * 100, "nested too deeply"),
    novel=(lambda: f"{PROSE}\n" * 200_000, "the right file"),
    long_row=(lambda: json.dumps({"rules": PROSE * 20_000}), "over 1,000,000 characters"),
)
def test_a_suite(capped, tmp_path, make, refusal):
    (tmp_path / "a.jsonl").write_text(make())
    status, said = capped("eval", tmp_path / "a.jsonl")
    assert status == 2 and refusal in said


@cases(
    novel=(lambda: ["ask", PROSE * 20_000], "over 4,000 characters"),
    novel_as_title=(lambda: ["check", "task.add", "--arg", f"title={PROSE * 999}"], "over 4,000 characters"),
    never=(
        lambda: ["check", "task.add", "--arg", "repeat=FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"],
        "not a repeat",
    ),
    every_second=(lambda: ["check", "routine.add", "--arg", "repeat=FREQ=SECONDLY"], "not a repeat"),
)
def test_what_is_typed(capped, make, refusal):
    status, said = capped(*make(), "--as", "Dana")
    assert status == 2 and refusal in said


def nested(depth):
    value = ["Sam"]
    for _ in range(depth):
        value = [value]
    return value


@cases(
    novel=(lambda: {"to": ["Sam"], "body": PROSE * 2000}, "'body' is over 100,000 characters"),
    crowd=(lambda: {"to": ["Sam"] * 101, "body": "Hi"}, "'to' holds over 100 values"),
    nested=(lambda: {"to": nested(5000), "body": "Hi"}, "nested too deeply"),
    many=(lambda: dict.fromkeys(map(str, range(101))), "over 100 arguments"),
)
def test_an_oversized_step_from_an_assistant_or_a_screen_is_not_stored(home, make, refusal):
    token = home.session().assistants.holder(home.session("Dana").assistants.issue("Dana", "Test")[-1])
    before = home.log.entries("Dana")
    with pytest.raises(BadInput, match=refusal):
        home.session(token.person).assistants.act("message.send", make(), token.label)
    with pytest.raises(BadInput, match=refusal):
        home.session("Dana").by_hand("message.send", make())
    assert home.log.entries("Dana") == before


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs/files.md").read_text(encoding="utf-8")
    figures = {
        name: value for name, value in vars(limits).items() if name.isupper() and isinstance(value, int)
    }
    for name, value in (figures | {"feed": MOST_BYTES}).items():
        assert (f" {value // MB} MB" if value % MB == 0 else f" {value:,} ") in manual, name
