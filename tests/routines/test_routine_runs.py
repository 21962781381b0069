"""Each run is a new request from its author."""

import json

import pytest
from routine_kit import BINS, add_routine, arrivals, inbox, runs, stock_up, tick_at
from typer.testing import CliRunner

from homebase import Home
from homebase.cli import app
from homebase.common.errors import BadInput, NotAllowed
from tests.core.test_old_homes import unpacked
from tests.helpers import add_event, edit_household, write_rules
from tests.scripted_planner import sure, unsure

PIZZA = "every Friday at 5 put pizza night on the calendar for 7pm"


@pytest.fixture
def home(home):
    edit_household(home, '"16:00"', '"off"')
    return stock_up(home)


def test_it_runs_as_its_author_and_says_nothing_when_it_works(home, clock):
    add_routine(home, BINS)
    tick_at(home, clock, "03-09 06:59", "03-09 07:00", "03-09 07:01", "03-09 09:00", "03-16 07:00")
    assert arrivals(home, "Sam", "bins") == ["03-09 07:00", "03-16 07:00"]
    assert {(step.person, step.outcome) for step in runs(home)} == {("Dana", "done")}
    assert inbox(home, "Dana") == []


def test_it_is_grounded_afresh_and_still_asks(home, clock):
    add_routine(home, PIZZA)
    tick_at(home, clock, "03-06 17:00")
    home.approve(home.approvals()[0].id, "Sam")
    tick_at(home, clock, "03-13 17:00", "03-13 19:00")
    assert [(step.args["start"][5:16], step.outcome) for step in runs(home)] == [
        ("03-06T19:00", "done"),
        ("03-13T19:00", "expired"),
    ]
    [notice] = inbox(home, "Dana", "Routine 1")
    assert "didn't come in time" in notice.body


def test_what_it_reads_reaches_the_author_at_the_hour_they_chose(home, clock):
    add_event(home, "Dentist", "2026-03-03T14:00")
    add_event(home, "Vet", "2026-03-04T14:00")
    add_routine(home, "every day at 7am tell me what's on")
    tick_at(home, clock, "03-03 07:00")
    [answer] = inbox(home, "Dana")
    assert "Dentist" in answer.body
    assert "Vet" not in answer.body


@pytest.mark.parametrize(
    "words",
    [
        "every Sunday add milk to the list, but check with Sam first",
        "add milk to the list every Sunday, but check with Sam first",
        "Every Sunday add milk to the list. Check with Sam first.",
    ],
)
def test_check_with_sam_holds_on_every_run(home, clock, words):
    add_routine(home, words)
    tick_at(home, clock, "03-08 09:00")
    assert [(step.outcome, step.approvers) for step in runs(home)] == [("waiting", ["Sam"])]


def test_a_later_rule_stops_it_and_the_author_hears_after_quiet_hours(home, clock):
    add_routine(home, BINS, by="Mia")
    write_rules(home, "Mia may not send messages.")
    tick_at(home, clock, "03-09 07:00", "03-09 08:00")
    assert inbox(home, "Sam", "bins") == []
    assert arrivals(home, "Mia", "Mia may not send messages") == ["03-09 08:00"]


def test_a_pinned_action_stays_a_suggestion(home, clock):
    add_routine(home, "every Sunday order coffee")
    tick_at(home, clock, "03-08 09:00")
    assert [step.outcome for step in runs(home)] == ["suggested"]
    assert inbox(home, "Dana")[0].link == "https://shop.example.org/coffee"


def test_a_run_that_would_have_to_ask_is_reported_once(home, clock):
    add_routine(home, "every Sunday tell Priya we can drive")
    home.session("Dana").people.remove("Priya")
    tick_at(home, clock, "03-08 09:00", "03-08 09:01")
    assert runs(home) == []
    [notice] = inbox(home, "Dana")
    assert "could not run" in notice.body
    assert "Priya" in notice.body


def test_it_stops_when_its_author_leaves(home, clock):
    add_routine(home, "every day add milk to the list", by="Leo")
    edit_household(home, "  - {name: Leo, role: child}\n", "")
    tick_at(home, clock, "03-03 09:00", "03-04 09:00")
    assert runs(home) == []
    assert len(inbox(home, "Sam", "Leo is no longer in the household")) == 1


@pytest.mark.parametrize(
    "reading",
    [
        [unsure("shopping.remove: add [item milk] and eggs")],
        [sure("none: add milk and eggs")],
        [sure("shopping.add: add [item milk]"), sure("none: and eggs")],
        [sure("shopping.add: add [item milk] [other and eggs]")],
        [sure("shopping.add: add [item milk]"), sure("shopping.add+back: and [item eggs]")],
    ],
)
def test_it_pauses_when_a_new_reader_cannot_read_it_whole(home, clock, planner_reads, reading):
    add_routine(home, "every day add milk and eggs")
    planner_reads(*reading)
    tick_at(home, clock, "03-03 09:00", "03-04 09:00")
    assert runs(home) == []
    assert arrivals(home, "Dana", "I have paused it") == ["03-03 09:00"]


def test_one_that_an_earlier_version_stored_still_runs(tmp_path, clock):
    home = Home(unpacked("008_indexes", tmp_path), clock=clock)
    tick_at(home, clock, "03-09 07:00")
    assert arrivals(home, "Sam", "put the bins out") == ["03-09 07:00"]


def test_it_ends_after_its_last_run(home, clock):
    add_routine(home, "every day at noon for 2 days tell Sam to stretch")
    tick_at(home, clock, "03-02 12:00", "03-03 12:00", "03-04 12:00")
    assert arrivals(home, "Sam", "stretch") == ["03-02 12:00", "03-03 12:00"]
    assert home.session("Dana").routines.listed()[0].standing(home.session().now()) == "finished"


def test_a_missed_run_does_not_wake_anyone_at_night(home, clock):
    add_routine(home, "every day at 6pm tell Sam to stretch")
    tick_at(home, clock, "03-03 03:00", "03-03 08:00")
    assert arrivals(home, "Sam", "stretch") == ["03-03 08:00"]


def test_a_paused_routine_is_not_made_up_on_resuming(home, clock):
    number = add_routine(home, BINS)
    home.session("Sam").routines.pause(number)
    tick_at(home, clock, "03-09 07:00", "03-09 09:00")
    home.session("Dana").routines.resume(number)
    tick_at(home, clock, "03-09 09:01", "03-16 07:00")
    home.session("Dana").routines.remove(number)
    tick_at(home, clock, "03-23 07:00")
    assert arrivals(home, "Sam", "bins") == ["03-16 07:00"]
    assert [entry.decided_by for entry in home.log.entries("Dana", kind="routine")] == ["Sam", "Dana", "Dana"]


def test_only_its_author_or_an_adult_sees_or_changes_it(home):
    number = add_routine(home, BINS, by="Mia")
    assert [len(home.session(name).routines.listed()) for name in ("Mia", "Sam", "Leo", None)] == [1, 1, 0, 0]
    leos = home.session("Leo").routines
    for change in (leos.pause, leos.resume, leos.remove):
        with pytest.raises(NotAllowed):
            change(number)
    with pytest.raises(BadInput):
        home.session("Dana").routines.pause(99)


def test_a_child_cannot_lift_an_adults_pause(home):
    number = add_routine(home, BINS, by="Mia")
    for name in ("Mia", "Dana", "Mia"):
        home.session(name).routines.pause(number)
    with pytest.raises(NotAllowed, match="Dana paused"):
        home.session("Mia").routines.resume(number)


def test_the_commands(home):
    def run(*words):
        options = ["--home", str(home.folder.root), "--now", "2026-03-02T10:00"]
        return CliRunner().invoke(app, ["routines", *words, *options])

    add_routine(home, BINS)
    assert json.loads(run("--json").stdout)[0]["next"] == "2026-03-09T07:00:00-05:00"
    assert run("pause", "1", "--as", "Leo").exit_code == 1
    assert "is paused" in run("pause", "1").stdout
    assert "next runs on Mon 9 Mar, 7am" in run("resume", "1").stdout
    assert run("remove", "1").exit_code == 0
    assert run("remove", "1").exit_code == 2
    assert "No routines yet" in run().stdout


def test_the_offramp_exports_routines(home):
    add_routine(home, BINS)
    assert "put the bins out" in (home.session("Dana").offramp(None).folder / "routines.csv").read_text()
