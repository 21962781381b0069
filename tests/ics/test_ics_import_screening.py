"""An import is no way round a house rule, or out of a secret."""

from datetime import date

import pytest
from ics_samples import event, ics

from tests.helpers import everything_shown, say, write_rules


def on(day, title, *lines, uid=None):
    start = f"DTSTART;TZID=America/Chicago:2026{day}T160000"
    return event(start, "DURATION:PT1H", *lines, uid=uid or title, title=title)


@pytest.fixture
def bring(home, tmp_path):
    def imported(by, *events):
        (tmp_path / "new.ics").write_text(ics(*events))
        step = home.session(by).by_hand("calendar.import", {"file": str(tmp_path / "new.ics")})
        step = home.approve(step.id, "Dana") if step.outcome == "waiting" else step
        assert step.outcome == "done", step.because
        return step

    return imported


def booked(home, by="Dana"):
    return [(one.title, one.start.day) for one in home.agenda(date(2026, 3, 2), date(2028, 1, 1), by)]


@pytest.mark.parametrize(
    ("rule", "against"),
    [
        ("No events on Sundays.", on("0308", "Sleepover")),
        ("No events on Sundays.", on("0306", "Sleepover", "RRULE:FREQ=DAILY;COUNT=3")),
        ("No events on Sundays.", on("0308", "Sleepover").replace("20260308", "20270912")),
        ("Sleepovers need both parents.", on("0306", "Sleepover")),
    ],
)
@pytest.mark.parametrize("by", ["Mia", "Sam"])
def test_a_childs_event_is_left_out_and_an_adult_is_told(home, bring, rule, against, by):
    write_rules(home, rule)
    step = bring(by, against, on("0305", "Chess"), on("0301", "Sleepover last week"))
    [line] = step.result.lines
    assert "“Sleepover”" in line and rule in line and line.startswith("Not imported") == (by == "Mia")
    assert {title for title, _ in booked(home)} == ({"Chess"} if by == "Mia" else {"Chess", "Sleepover"})


def test_a_yes_to_the_import_meets_a_rule_about_all_of_a_childs_events(home, bring):
    write_rules(home, "Kids need a parent's approval to add events.")
    assert bring("Mia", on("0305", "Chess")).result.lines == () and booked(home) == [("Chess", 5)]


@pytest.mark.parametrize(
    ("rule", "update"),
    [
        ("Kids can't move events.", on("0306", "Dentist", "SEQUENCE:2")),
        ("Kids can't cancel the dentist.", on("0305", "Nothing", "SEQUENCE:2", uid="Dentist")),
        ("Kids can't cancel events.", on("0205", "Dentist", "SEQUENCE:2")),
    ],
)
def test_an_update_is_held_to_the_rules_on_changing_an_event(home, bring, rule, update):
    bring("Dana", on("0305", "Dentist"))
    write_rules(home, rule)
    assert rule in bring("Mia", update).result.lines[0] and booked(home) == [("Dentist", 5)]


def test_events_that_name_a_secret_are_kept_with_it(home, bring):
    bring("Dana", on("0304", "Errand"))
    say(home, "add a telescope for Sam to the shopping list, it's a surprise")
    step = bring(
        "Dana",
        on("0305", "Chess"),
        on("0306", "Collect the telescope", uid="a"),
        on("0307", "Shop", "LOCATION:Telescope World"),
        on("0304", "Telescope errand", "SEQUENCE:2", uid="Errand"),
    )
    assert "Kept 2 events with a secret" in step.result.text and len(booked(home)) == 4
    for outsider in ("Sam", "Mia"):
        assert booked(home, outsider) == [("Errand", 4), ("Chess", 5)]
        assert "telescope" not in everything_shown(home, outsider)
    say(home, "reveal the telescope")
    assert len(booked(home, "Mia")) == 4


def test_an_outsiders_import_gives_no_hint_of_a_secret(home, bring):
    say(home, "add a telescope for Sam to the shopping list, it's a surprise")
    assert bring("Sam", on("0306", "Telescope night")).result.text == "Imported 1 event."
    assert booked(home, "Sam") == [("Telescope night", 6)]
