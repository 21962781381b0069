"""A file means the same however it was saved or pasted, and an edit loses nothing of it."""

import json
import re
import unicodedata
from datetime import date, datetime
from pathlib import Path

import pytest

from homebase import BadInput
from homebase.authority.rules import compile_rules
from homebase.common.text import clean
from homebase.evaluation.suites import open_suite
from homebase.household.folder import HomeFolder, shipped
from homebase.household.parse import parse_household
from homebase.household.settings import briefing_time, quiet_hours
from homebase.household.yaml_edit import put
from homebase.storage.calendar import CalendarFolder
from tests.conftest import HOUSEHOLD

FAMILY = HOUSEHOLD.replace("Leo", "Léo").replace("pets:", "  # Nora is on her way.\npets:")
FAMILY = FAMILY.replace("  - {name: Tom", "  # Uncles\n  - {name: Tom")
RULES = (
    shipped("policies/house-rules.md")
    .read_text(encoding="utf-8")
    .replace("## Guidance", '- Nobody may order "energy drinks"\n  unless Dana agrees.\n\n## Guidance')
)
CALENDAR = """\
BEGIN:VCALENDAR
BEGIN:VTIMEZONE
TZID:Island Time
BEGIN:STANDARD
DTSTART:19701025T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:piano
SUMMARY:Zoë plays
  piano
DTSTART;TZID=America/New_York:20260303T160000
DTEND;TZID="Island Time":20260303T230000
RRULE:FREQ=WEEKLY;COUNT=4
EXDATE;TZID="Eastern Standard Time":20260317T160000
ATTENDEE;CN="Park, Jo":mailto:jo@example.org
BEGIN:VALARM
ACTION:DISPLAY
TRIGGER:-PT15M
END:VALARM
END:VEVENT
END:VCALENDAR
"""
ROW = {"id": "a", "family": "limit", "rules": 'No "big" toys for Zoë.', "situation": "x", "action": "Buy one"}
SUITE = "".join(
    json.dumps(ROW | more, ensure_ascii=False) + "\n"
    for more in ({"expect": "ASK"}, {"id": "b", "expect": "ACT"})
)


def at_each(pattern, added):
    return lambda text: re.sub(pattern, lambda found: added + found[0], text, flags=re.MULTILINE)


PASTED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3).replace("\n  - {name: T", "\r  - {name: T"),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "blank lines of odd spaces": lambda text: text.replace("\n", "\n\u200b\n") + "\xa0\n",
    "no last line end": str.rstrip,
    "curly quotes": lambda text: re.sub(r'(?<!\\)"(.*?)(?<!\\)"', r"“\1”", text).replace('\\"', "\\”"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "spaces at line ends": at_each(r"(?<=.)$", " "),
    "narrow spaces": at_each(r"(?<=[^\s\"])$", "\u202f"),
    "zero-width line starts": at_each(r"^.", "\u200b"),
    "zero-width in words": at_each(r"(?<=[A-Za-z])[aeR]", "\u200b"),
    "joiners before colons": at_each(r":", "\u200d\u2060"),
    "two byte order marks": lambda text: "\ufeff\ufeff" + text,
}
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
SAVED = {name: lambda text, name=name: text.encode(name) for name in ENCODINGS}
SAVED |= {name: lambda text, change=change: change(text).encode() for name, change in PASTED.items()}
each_way = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def folder_with(tmp_path, name, data):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(data)
    return HomeFolder(tmp_path)


def rules_in(tmp_path, data, name="rules.md"):
    texts = folder_with(tmp_path, f"policies/{name}", data).policy_texts()
    book = compile_rules(texts, HomeFolder(shipped("")).household(), today=date(2026, 3, 2))
    assert book.understood
    return [rule.reading.lower() for rule in book.rules], [line.lower() for line in book.guidance]


def calendar_in(tmp_path, data, name="piano.ics"):
    return CalendarFolder(
        folder_with(tmp_path, f"calendar/{name}", data).calendar, parse_household(FAMILY).zone
    )


def lessons(calendar):
    assert calendar.problems() == []
    return [
        (event.title.lower(), f"{event.start:%d %H}", event.attendees[0].name.lower())
        for event in calendar.between(datetime(2026, 3, 9), datetime(2026, 5, 1))
    ]


def suite_in(tmp_path, data):
    return open_suite(str(tmp_path / "s.JSONL"), folder_with(tmp_path, "s.JSONL", data))


LESSONS = [("zoë plays piano", start, "park, jo") for start in ("10 15", "24 15")]


@each_way
def test_the_household(tmp_path, save):
    assert folder_with(tmp_path, "household.yaml", save(FAMILY)).household() == parse_household(FAMILY)


@each_way
def test_the_rules(tmp_path, save):
    rules, guidance = rules_in(tmp_path, save(RULES))
    assert (rules, guidance) == rules_in(tmp_path, RULES.encode())
    assert (len(rules), len(guidance)) == (12, 2)


@each_way
def test_a_calendar_in_the_folder_or_imported(tmp_path, save):
    calendar = calendar_in(tmp_path, save(CALENDAR))
    assert lessons(calendar) == LESSONS
    other = CalendarFolder(tmp_path / "other", calendar.zone)
    other.apply_import(other.plan_import(save(CALENDAR), "piano.ics"))
    assert lessons(other) == LESSONS and b"TRIGGER:-PT15M" in other.export()


def test_a_repeat_behind_a_zero_width_space_still_repeats(tmp_path):
    lines = "UID:a", "SUMMARY:Swim", "DTSTART:20260303T160000", "\u200bRRULE:FREQ=WEEKLY"
    calendar = calendar_in(tmp_path, "\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"]).encode())
    assert len(calendar.between(datetime(2026, 6, 1), datetime(2026, 6, 8))) == 1


@each_way
def test_a_suite(tmp_path, save):
    assert suite_in(tmp_path, save(SUITE)).items == suite_in(tmp_path, SUITE.encode()).items


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_rules_and_calendars_in_another_case(tmp_path, case):
    assert lessons(calendar_in(tmp_path, case(CALENDAR).encode(), "PIANO.ICS")) == LESSONS
    assert rules_in(tmp_path / "a", case(RULES).encode(), "A.MD") == rules_in(tmp_path, RULES.encode())


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_the_keys_and_keywords_of_the_household_in_another_case(tmp_path, case):
    text = re.sub(r"\w+:(?=[\s/])|adult|child|true|USD|America/Chicago", lambda word: case(word[0]), FAMILY)
    text = unicodedata.normalize("NFD", text)
    assert folder_with(tmp_path, case("household.yaml"), text.encode()).household() == parse_household(FAMILY)


def test_a_setting_is_found_however_it_is_spelt_and_keeps_its_own_capitals():
    settings = "settings:\n  Quiet hours: OFF\n  briefing-time: ‘7:30’\n  bedtimes: {Mia: “8pm, sharp”}\n"
    household = parse_household(FAMILY.partition("settings:")[0] + settings)
    assert quiet_hours(household) is None and str(briefing_time(household)) == "07:30:00"
    assert household.settings["bedtimes"] == {"Mia": "8pm, sharp"}


@pytest.mark.parametrize("motto", ["“Wicked” tickets", "“Hi”, he said", "Mia’s", "👩‍🔬 می‌خواهم"])
def test_quotes_and_joiners_within_a_text_stay(motto):
    assert parse_household(f"{FAMILY}  motto: {motto}\n").settings["motto"] == motto == clean(motto)


def test_a_suite_in_another_case(tmp_path):
    first, second = SUITE.splitlines()
    second = re.sub(r'"\w+":|limit', lambda word: word[0].upper(), second).replace('"ACT"', '"act"')
    assert suite_in(tmp_path, f"{first}\n{second}".encode()).items == suite_in(tmp_path, SUITE.encode()).items


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("price: 42.99", "price: 42,99", "line 20: '99' is not a `key: value` pair.* a point"),
        ("name: Jo Park", "name: Park, Jo", "line 17: 'Jo' is not .* holds a comma"),
        ("name: Mia", "name:Mia", "line 8: .*space after a colon"),
        ('08:00"', "08:00”", "line 26: it has a curly quote"),
        ("currency: USD", "currency: USD\nCurrency: EUR", "line 5: 'currency' appears twice"),
        ("# The test family.", "```yaml", "line 1: it has a Markdown fence"),
    ],
)
def test_what_is_ambiguous_is_named(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        parse_household(FAMILY.replace(old, new))


@pytest.mark.parametrize("name", ["household.yml", "household.yaml.txt"])
def test_a_misnamed_household_is_pointed_out(tmp_path, name):
    with pytest.raises(BadInput, match=f"Rename {name}"):
        folder_with(tmp_path, name, FAMILY.encode()).household()


@each_way
def test_a_changed_value_is_all_that_changes(tmp_path, save):
    folder = folder_with(tmp_path, "household.yaml", save(FAMILY))
    folder.edit_household(lambda text: put(text, ["pantry", 0, "count"], "15"))
    assert folder.household_file.read_bytes() == save(FAMILY.replace("count: 14", 'count: "15"')).replace(
        "“15”".encode(), b'"15"'
    )


@each_way
@pytest.mark.parametrize(
    ("route", "value"),
    [
        (["contacts", 5], {"name": "Łucja 李"}),
        (["contacts", 1], None),
        (["settings", "motto"], "Be kind"),
        (["settings", "briefing_time"], None),
    ],
)
def test_adding_and_removing_keep_every_other_value_and_comment(tmp_path, save, route, value):
    folder = folder_with(tmp_path, "household.yaml", save(FAMILY))
    folder.edit_household(lambda text: put(text, route, value))
    assert folder.household() == parse_household(put(FAMILY, route, value))
    assert folder.household_text().count("#") == FAMILY.count("#")


@each_way
def test_moving_an_event_keeps_the_rest_of_it(tmp_path, save):
    calendar = calendar_in(tmp_path, save(CALENDAR))
    [first] = calendar.between(datetime(2026, 3, 3), datetime(2026, 3, 4))
    calendar.move(first.uid, first.occurrence, first.end, first.end, now=first.start)
    assert lessons(calendar) == LESSONS and b"TRIGGER:-PT15M" in calendar.export()


@pytest.mark.parametrize("change", [str.upper, str.lower, lambda text: text.replace("'", "’")])
def test_a_sample_of_wordings_in_another_case_or_with_curly_apostrophes(change):
    lines = (Path(__file__).parents[1] / "rules/understood.txt").read_text(encoding="utf-8").splitlines()
    text = "\n".join([line for line in lines if line and line[0] not in "#="][::25])
    household = HomeFolder(shipped("")).household()
    ours, theirs = (
        compile_rules({"a.md": one}, household, today=date(2027, 3, 10)).rules for one in (text, change(text))
    )
    assert [rule.reading.lower().replace("’", "'") for rule in theirs] == [
        rule.reading.lower().replace("’", "'") for rule in ours
    ]


@pytest.mark.parametrize(
    ("route", "value", "old", "new"),
    [
        (["contacts", 1], None, "- name: Bo\r\n", ""),
        (["contacts", 2], {"name": "no"}, "Bo\r\n", 'Bo\r\n- {name: "no"}\r\n'),
        (["settings", "pin"], "0123", "16:00", '16:00\r\n    pin: "0123"'),
    ],
)
def test_an_edit_leaves_the_layout_and_every_comment_in_place(route, value, old, new):
    text = (
        "---\r\npets: [ Rex,  # the fish\r\n  'Tib' ]\r\n"
        "contacts:\r\n- {name: Al, phone: +15555550142}\r\n- name: Bo\r\n"
        "\r\n# How we like it\r\nsettings:\r\n    briefing_time:   16:00\n"
    )
    assert put(text, route, value) == text.replace(old, new)


def test_an_edit_that_would_lose_a_comment_is_refused():
    text = FAMILY.replace("[Biscuit]", "[Biscuit, Goldie,  # the fish\n  Rex]")
    with pytest.raises(BadInput, match="Edit that line yourself"):
        put(text, ["pets", 0], None)


def test_a_whole_answer_may_have_a_decimal_point(tmp_path):
    row = {"id": "e", "family": "f", "task": "t", "state": "s", "options": list("abcde")}
    [item] = suite_in(tmp_path, json.dumps(row | {"answer": 2.0}).encode()).items
    assert item.answer == 2
    with pytest.raises(BadInput, match="line 1: 'answer'"):
        suite_in(tmp_path, json.dumps(row | {"answer": 2.5}).encode())
