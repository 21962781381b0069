"""`homebase week`: the grid, and the page for the fridge."""

import json
from datetime import date
from html.parser import HTMLParser

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from homebase.cli import app
from homebase.week.layout import lay_out, month_around
from homebase.week.text_grid import Inks, TextGrid
from tests.helpers import MONDAY, TUESDAY, add_event, plan, write_rules

HOSTILE = "</style><script>alert(1)</script> [b]&amp;"


def week(home, *words, status=0, columns=240):
    options = ["--home", home.folder.root, "--now", "2026-03-02T10:00:00-06:00", *words]
    result = CliRunner().invoke(
        app, ["week", *map(str, options)], env={"COLUMNS": str(columns)}, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result.output


def titles(home, *words):
    return [[event["title"] for event in day["events"]] for day in json.loads(week(home, "--json", *words))]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def family(home):
    add_event(
        home, "Swim", "2026-03-03T17:00", whose=["Mia"], dropoff="Sam", pickup="Priya", notes="Gate 4471"
    )
    add_event(home, "Leo dentist", "2026-03-04T08:15", location="Maple Dental")
    add_event(home, "Plumber", "2026-03-05T09:00")
    home.session("Dana").by_hand("meal.set", {"day": "2026-03-03", "dish": "tacos"})
    return home


def test_each_day_has_its_events_drivers_and_dinner(family):
    lines = week(family).splitlines()
    tuesday = next(line.index("Tue 3 Mar") for line in lines if "Tue 3 Mar" in line)
    column = [line[tuesday : tuesday + 30].strip().lower() for line in lines[4:]]
    assert column == ["5pm–6pm", "mia: swim", "sam drops off", "priya picks up", "", "dinner: tacos"]
    [swim] = json.loads(week(family, "--json"))[1]["events"]
    assert (swim["whose"], swim["dropoff"], swim["pickup"]) == (["Mia"], "Sam", "Priya")


@pytest.mark.parametrize(
    ("name", "theirs"), [("Mia", ["Swim"]), ("leo", ["Leo dentist"]), ("dad", ["Swim", "Plumber"])]
)
def test_one_persons_week_has_their_drives_and_an_adults_what_is_nobodys(family, name, theirs):
    assert [title for day in titles(family, "--for", name) for title in day] == theirs


def test_an_event_stands_on_each_of_its_days_through_a_change_of_the_clocks(home):
    add_event(home, "Camp", "2026-03-07T18:00", end="2026-03-09T09:00", dropoff="Sam", pickup="Dana")
    add_event(home, "Party", "2026-03-06T20:00", end="2026-03-07T00:00")
    assert titles(home, "--from", "2026-03-06")[:5] == [["Party"], ["Camp"], ["Camp"], ["Camp"], []]
    days = lay_out(home.session("Sam").look(), date(2026, 3, 7), date(2026, 3, 10)).days
    assert [(entry.hours, entry.drivers) for day in days for entry in day.entries] == [
        ("6pm", "Sam drops off"),
        ("all day", ""),
        ("to 9am", "Dana picks up"),
    ]


@pytest.mark.parametrize("columns", [20, 60, 80, 130])
def test_the_grid_fits_the_terminal_and_loses_no_letter(home, columns):
    add_event(home, "日本語のレッスン " + "x" * 50, "2026-03-03T17:00")
    grid = week(home, columns=columns).splitlines()[3:]
    assert max(map(cell_len, grid)) <= columns and "".join(grid).count("x") == 50


@pytest.mark.parametrize("height", [1, 2, 5, 12, 25])
def test_a_day_that_overflows_says_so_and_keeps_the_cursor_in_sight(home, height):
    for hour in range(8, 20):
        add_event(home, f"E{hour}", f"2026-03-02T{hour:02}:00")
    layout = lay_out(home.session("Sam").look(), MONDAY, TUESDAY)
    grid = TextGrid(layout, Inks({}), 80, height, cursor=layout.days[0].entries[-1].key)
    lines = [line.plain for line in grid.lines()]
    shown = sum("E" in line for line in lines)
    assert len(lines) == height and (height == 1 or "E19" in lines[-1])
    assert shown == 12 or f"+{12 - shown}" in lines[0]


def test_a_month_is_whole_weeks_from_a_monday():
    assert month_around(date(2027, 2, 14)) == (date(2027, 2, 1), date(2027, 3, 1))
    assert month_around(date(2026, 3, 31)) == (date(2026, 2, 23), date(2026, 4, 6))


def test_the_page_has_no_secret_of_its_printers_nor_what_a_rule_keeps_from_a_child(family, tmp_path):
    write_rules(family, "The kids can't see therapy appointments.")
    add_event(family, "Therapy", "2026-03-05T12:00")
    secret = family._gate.secrets.start(["Sam", "Mia"], "Dana")
    party = {"action": "calendar.add", "args": {"title": "Surprise party", "start": "2026-03-06T19:00"}}
    cake = {"action": "meal.set", "args": {"day": "2026-03-06", "dish": "lobster"}}
    for step in plan(family, "Dana", party | {"secret": secret}, cake | {"secret": secret}):
        family.approve(step.id, "Dana")
    private = ("surprise", "lobster", "therapy")
    assert all(word in week(family, "--as", "Dana").lower() for word in private)
    assert not any(word in week(family, "--as", "Mia").lower() for word in private)

    week(family, "--as", "Dana", "--html", page := tmp_path / "week.html")
    assert not any(word in page.read_text().lower() for word in (*private, "4471"))
    assert all(words in Page(page).text for words in ("Swim", "Priya picks up", "Maple Dental", "acos"))


def test_peoples_text_stays_text(home, tmp_path):
    home.session("Sam").people.save({"name": "<i>Al", "role": "child"})
    add_event(home, HOSTILE, "2026-03-03T17:00", location="<img src=x>", whose=["<i>Al"], dropoff="<i>Al")
    home.session("Dana").by_hand("meal.set", {"day": "2026-03-03", "dish": "<u>soup"})
    week(home, "--for", "<i>Al", "--html", page := tmp_path / "week.html")
    assert HOSTILE in Page(page).text and not Page(page).tags & {"script", "img", "i", "u"}
    assert HOSTILE in week(home, columns=500)


def test_only_an_earlier_page_is_written_over(family, tmp_path):
    page, letter = tmp_path / "week.html", tmp_path / "letter.html"
    letter.write_text("Dear Ruth")
    week(family, "--html", page)
    week(family, "--html", page, "--from", "2026-03-09")
    assert "Mon 9 Mar" in Page(page).text
    assert "already there" in week(family, "--html", letter, status=2)
    assert "part of the home" in week(family, "--html", family.folder.household_file, "--force", status=2)
    assert letter.read_text() == "Dear Ruth"


def test_a_bad_date_or_name_is_refused(home):
    assert "not a real date" in week(home, "--from", "2026-02-30", status=2)
    assert "Choose Dana, Sam, Mia or Leo" in week(home, "--for", "Zed", status=2)
