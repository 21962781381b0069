"""A file that Homebase does not read is named, with the cause."""

import json

import pytest
from typer.testing import CliRunner

from homebase import BadInput
from homebase.cli import app
from homebase.cli.doctor_checks import examine
from homebase.common.limits import LARGEST_CALENDAR, LARGEST_RULES_FILE, MOST_EVENTS, MOST_RULES_FILES
from tests.helpers import THURSDAY, add_event, propose

RULE = "- No purchases on Mondays.\n"


@pytest.mark.parametrize("name", ["rules.md.txt", "Rules.TXT", "rules.rtf", "rules.docx", "rules"])
def test_rules_under_another_extension_are_pointed_out(home, clock, name):
    (home.folder.policies / name).write_text(RULE)
    [problem] = home.session().rules.unread()
    assert f"policies/{name} is not read" in problem and "ends in .md" in problem
    assert problem in home.session("Dana").notices()
    assert problem in [one.detail for one in examine(home.folder.root, clock) if one.state == "fault"]
    result = CliRunner().invoke(app, ["rules", "--check", "--json", "--home", str(home.folder.root)])
    assert problem in " ".join(result.stderr.split()) and json.loads(result.stdout)["warnings"] == [problem]


def test_capitals_are_read_and_an_editors_leftovers_are_no_news(home):
    for name in ("RULES.MD", "RULES.MD~", "RULES.MD.bak", ".DS_Store", "desktop.ini", "~$rules.docx"):
        (home.folder.policies / name).write_text(RULE)
    assert home.check("purchase.order", "Sam").verdict == "refuse" and home.session().rules.unread() == []


def test_rules_that_could_not_be_read_back_are_not_saved(home):
    with pytest.raises(BadInput, match="the limit is 5 MB"):
        home.session("Dana").rules.save("é" * (LARGEST_RULES_FILE // 2 + 1))
    for number in range(MOST_RULES_FILES):
        (home.folder.policies / f"{number}.md").touch()
    with pytest.raises(BadInput, match="the limit is 100 files"):
        home.session("Dana").rules.save(RULE)
    home.session("Dana").rules.save(RULE, "policies/0.md")
    assert home.session().rules.texts()["policies/0.md"] == RULE


@pytest.mark.parametrize(
    ("content", "size", "limit"),
    [(b"", LARGEST_CALENDAR + 1, "50 MB"), (b"BEGIN:VEVENT\n" * (MOST_EVENTS + 1), None, "50,000 events")],
    ids=["bytes", "events"],
)
def test_a_huge_file_in_the_calendar_is_skipped_and_the_limit_named(home, content, size, limit):
    add_event(home, "Vet", "2026-03-05T15:00:00-06:00")
    with (home.folder.calendar / "huge.ics").open("wb") as file:
        file.write(content)
        file.truncate(size)
    assert [event.title for event in home.agenda(THURSDAY)] == ["Vet"]
    [problem] = home.session("Dana").look().calendar_problems()
    assert "calendar/huge.ics" in problem and f"too large: the limit is {limit}" in problem


def test_the_words_in_a_file_are_found_whatever_the_case_of_its_extension(home):
    (home.folder.files / "NOTES.TXT").write_text("The boiler code is 4821.")
    assert propose(home, "file.find", "Dana", query="boiler").result.lines == ("NOTES.TXT",)
