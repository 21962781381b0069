"""Renaming an event by hand: through the gate, in the log, undone, and no way round a rule."""

import pytest

from tests.helpers import add_event, state, write_rules

FRIDAY, SUNDAY = "2026-03-06T16:00", "2026-03-08T16:00"


def titles(home):
    return [title for title, _ in state(home)["calendar"]]


def rename(home, added, title, by="Sam", **more):
    which = {"event": added.args["title"], "uid": added.result.data["uid"]}
    return home.session(by).by_hand("calendar.rename", which | {"new_title": title, **more})


def test_only_the_title_changes_and_it_is_logged_and_undone(home):
    added = add_event(home, "Pinao", FRIDAY, location="Hall", people=["Tom"])
    [file] = home.folder.calendar.glob("*.ics")
    saved, before = file.read_bytes(), home.session("Sam").look().event(added.result.data["uid"], None)
    step = rename(home, added, "Piano; grade 2")
    after = home.session("Sam").look().event(before.uid, None)
    assert vars(after) == vars(before) | {"title": "Piano; grade 2"}
    entry = home.log.entries("Dana", action="calendar.rename")[-1]
    assert (entry.person, entry.origin, entry.outcome) == ("Sam", "hand", "done")
    assert home.undo(step.id, "Sam").outcome == "undone" and file.read_bytes() == saved


def test_one_of_a_series_keeps_its_own_title_when_the_rest_are_renamed(home):
    added = add_event(home, "Swim", FRIDAY, repeat="FREQ=WEEKLY;COUNT=3")
    first, second, _ = home.agenda(added.created_at, added.created_at.replace(day=31))
    home.session("Dana").by_hand("calendar.move", second.as_args() | {"start": "2026-03-14T10:00"})
    assert rename(home, added, "Gala", occurrence=first.occurrence).outcome == "done"
    assert titles(home) == ["Gala", "Swim", "Swim"]
    assert rename(home, added, "Diving").summary == "rename every “Swim” to “Diving”"
    assert state(home)["calendar"] == [
        ("Gala", FRIDAY),
        ("Diving", "2026-03-14T10:00"),
        ("Diving", "2026-03-20T16:00"),
    ]


def test_a_childs_renaming_waits_for_an_adult(home):
    step = rename(home, add_event(home, "Piano", FRIDAY), "Chess", "Mia")
    assert (step.outcome, step.approvers, titles(home)) == ("waiting", ["Dana", "Sam"], ["Piano"])
    assert home.approve(step.id, "Dana").outcome == "done" and titles(home) == ["Chess"]


def test_a_yes_does_not_rename_what_has_been_renamed_since(home):
    added = add_event(home, "Piano", FRIDAY)
    waiting = rename(home, added, "Chess", "Mia")
    rename(home, added, "Recital")
    assert home.approve(waiting.id, "Dana").outcome == "failed" and titles(home) == ["Recital"]


def test_the_same_title_is_refused(home):
    step = rename(home, add_event(home, "Piano", FRIDAY), "Piano")
    assert step.outcome == "refused" and "already" in step.because


@pytest.mark.parametrize(
    ("rule", "old", "start", "new", "outcome"),
    [
        ("No sleepovers on Sundays.", "Study", SUNDAY, "Sleepover", "refused"),
        ("No sleepovers on Sundays.", "Study", FRIDAY, "Sleepover", "done"),
        ("No events on Sundays.", "Study", SUNDAY, "Chess", "done"),
        ("Never cancel the dentist.", "Dentist", FRIDAY, "Errand", "refused"),
        ("Never cancel the dentist.", "Dentist", FRIDAY, "Dentist for Leo", "done"),
        ("Sam may not change the calendar.", "Study", FRIDAY, "Chess", "refused"),
        ("Adding a sleepover needs Dana's approval.", "Study", FRIDAY, "Sleepover", "waiting"),
    ],
)
def test_it_is_no_way_round_a_rule(home, rule, old, start, new, outcome):
    added = add_event(home, old, start)
    write_rules(home, rule)
    assert rename(home, added, new).outcome == outcome
    assert titles(home) == [new if outcome == "done" else old]


def test_a_series_is_held_to_a_rule_about_any_of_its_days(home):
    added = add_event(home, "Study", FRIDAY, repeat="FREQ=DAILY;COUNT=3")
    write_rules(home, "No sleepovers on Sundays.")
    assert rename(home, added, "Sleepover").outcome == "refused"


def test_undoing_it_is_held_to_the_rules_too(home):
    step = rename(home, add_event(home, "Sleepover", SUNDAY), "Study")
    write_rules(home, "No sleepovers on Sundays.")
    assert home.undo(step.id, "Sam").outcome == "refused" and titles(home) == ["Study"]


def test_a_secret_event_stays_secret(home):
    [asked] = home.ask("Put the party on the calendar Friday at 4, keep it secret from Sam", "Dana").steps
    step = rename(home, home.approve(asked.id, "Dana"), "Big party", "Dana")
    assert step.outcome == "done" and home.agenda(step.created_at.replace(day=6), by="Sam") == []
    assert "party" not in str(home.log.entries("Sam")).lower()
