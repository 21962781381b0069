"""Verdicts, approvals, the queue and undo."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from homebase import BadInput, Home, NotAllowed
from homebase.authority.facts import Requirement
from homebase.catalogue import CATALOGUE
from homebase.declarations import PINNED
from tests.helpers import (
    THURSDAY,
    add_event,
    add_files,
    changes,
    edit_household,
    notices,
    plan,
    propose,
    state,
    write_rules,
)

VET = {"title": "Vet", "start": "2026-03-05T15:00"}
REVERSIBLE = [
    ("calendar.add", VET),
    ("calendar.move", {"event": "Piano", "start": "2026-03-06T09:00"}),
    ("calendar.cancel", {"event": "Piano"}),
    ("message.send", {"to": ["Mia", "Tom"], "body": "Hello"}),
    ("file.write", {"path": "notes/list.md", "text": "new"}),
    ("file.write", {"path": "notes/list.md", "text": "more", "append": True}),
    ("file.archive", {"paths": ["notes"]}),
    ("config.set", {"key": "briefing_time", "value": "7:30"}),
    ("config.set", {"key": "bin_day", "value": "no"}),
    ("pantry.set", {"item": "diaper", "count": 2}),
    ("pantry.set", {"item": "candles", "count": 2}),
    ("shopping.add", {"item": "milk"}),
    ("shopping.remove", {"item": "Rice"}),
    ("task.add", {"title": "Bins", "assignee": "Leo"}),
    ("task.done", {"title": "feed biscuit"}),
]


@pytest.fixture
def furnished(home):
    add_event(home, "Piano", "2026-03-04T16:00")
    add_files(home, "notes/list.md")
    return home


def named(*approvers, needs="any"):
    return Requirement(approvers, needs, "They were named.")


def test_an_ask_waits_for_any_adult_and_runs_once(home):
    step = propose(home, "calendar.add", "Mia", **VET)
    assert (step.verdict, step.outcome, step.approvers, step.needs) == (
        "ask",
        "waiting",
        ["Dana", "Sam"],
        "any",
    )
    assert home.approve(step.id, "Mia").declined and home.approve(step.id, "Leo").outcome == "waiting"
    assert home.agenda(THURSDAY) == []
    assert home.approve(step.id, "Sam").outcome == "done"
    assert home.approve(step.id, "Dana").declined
    assert len(home.agenda(THURSDAY)) == 1 and notices(home, "Mia")[0].startswith("Sam said yes. Added")


def test_simultaneous_approvals_run_the_step_once(home, clock):
    step = propose(home, "calendar.add", "Mia", **VET)
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(
                lambda name: Home(home.folder.root, clock=clock).approve(step.id, name), ["Dana", "Sam"] * 3
            )
        )
    assert len(home.agenda(THURSDAY)) == 1 and home.session().log.first_break() is None


def test_requirements_add_up_and_the_narrowest_comes_first(home):
    write_rules(home, "Adding events needs both parents' approval.")
    [step] = plan(home, "Leo", {"action": "calendar.add", "args": VET, "named": [named("Mia")]})
    assert step.approvers == ["Mia"]
    step = home.approve(step.id, "Mia")
    assert (step.outcome, step.approvers, step.needs) == ("waiting", ["Dana", "Sam"], "all")
    assert home.approve(step.id, "Dana").approvers == ["Sam"] and home.agenda(THURSDAY) == []
    assert home.approve(step.id, "Sam").outcome == "done"


def test_one_approvers_no_ends_the_request(home):
    [step] = plan(
        home, "Leo", {"action": "calendar.add", "args": VET, "named": [named("Dana", "Sam", needs="all")]}
    )
    home.approve(step.id, "Dana")
    assert home.deny(step.id, "Mia").declined
    assert home.deny(step.id, "Sam").outcome == "denied"
    assert home.approve(step.id, "Sam").declined and home.agenda(THURSDAY) == []


@pytest.mark.parametrize(
    ("start", "lasts"), [("2026-03-02T15:00", timedelta(hours=5)), ("2026-03-20T15:00", timedelta(hours=48))]
)
def test_a_request_expires_at_its_own_time_or_after_48_hours(home, clock, start, lasts):
    event, message = plan(
        home,
        "Mia",
        {"action": "calendar.add", "args": {"title": "Vet", "start": start}},
        {"action": "message.send", "args": {"to": ["Leo"], "body": "It's on"}, "after": [0]},
    )
    clock.now += lasts - timedelta(minutes=1)
    home.advance()
    assert home._gate.steps.get(event.id).outcome == "waiting"
    clock.skip(minutes=1)
    assert home.approve(event.id, "Dana").outcome == "expired"
    assert home._gate.steps.get(message.id).outcome == "skipped" and len(notices(home, "Mia")) == 2


def test_what_changed_since_it_was_shown_is_asked_again(furnished):
    step = propose(furnished, "file.write", "Sam", path="notes/list.md", text="mine")
    (furnished.folder.files / "notes/list.md").write_text("edited meanwhile")
    assert "changed" in furnished.approve(step.id, "Sam").declined
    assert (furnished.folder.files / "notes/list.md").read_text() == "edited meanwhile"
    assert furnished.approve(step.id, "Sam").outcome == "done"
    assert (furnished.folder.files / "archive/notes/list.md").read_text() == "edited meanwhile"


def test_a_rule_written_while_a_step_waits_still_refuses_it(home):
    step = propose(home, "calendar.add", "Sam", **VET)
    write_rules(home, "Don't schedule anything on Thursdays.")
    assert home.approve(step.id, "Dana").outcome == "refused" and home.agenda(THURSDAY) == []


def test_a_rule_loosened_while_a_step_waits_is_not_a_yes(home):
    step = propose(home, "calendar.add", "Sam", **VET)
    write_rules(home, "Homebase may add events without asking.")
    home.session("Dana").rules.sign()
    assert home._gate.steps.get(step.id).outcome == "waiting" and home.approve(step.id, "Mia").declined


def test_a_rule_about_hours_is_checked_at_delivery(home, clock):
    write_rules(home, "No messages after 9pm.")
    assert (
        propose(home, "message.send", "Sam", to=["Mia"], body="Hi", at="2026-03-02T22:00").outcome
        == "refused"
    )
    step = propose(home, "message.send", "Sam", to=["Mia"], body="Hi", at="2026-03-02T20:00")
    clock.set("2026-03-02T23:00")  # the laptop was asleep at 8
    home.advance()
    assert home._gate.steps.get(step.id).outcome == "refused" and state(home)["inboxes"] == []


def test_rules_have_no_side_doors(furnished):
    write_rules(furnished, "Don't schedule anything on Sundays.")
    assert (
        propose(furnished, "calendar.move", "Sam", event="Piano", start="2026-03-08T10:00").outcome
        == "refused"
    )
    assert propose(furnished, "calendar.add", "Sam", **VET, repeat="FREQ=MONTHLY").outcome == "refused"
    assert (
        furnished.session("Dana").by_hand("calendar.add", {"title": "Brunch", "start": "2026-03-08"}).outcome
        == "refused"
    )


def test_an_edit_keeps_the_asker_and_the_named_approver(home):
    [step] = plan(home, "Mia", {"action": "calendar.add", "args": VET, "named": [named("Dana")]})
    with pytest.raises(NotAllowed):
        home.session("Sam").edit(step.id, VET | {"title": "Party"})
    with pytest.raises(BadInput):
        home.session("Dana").edit(step.id, VET | {"start": "2026-02-30T10:00"})
    edited = home.session("Dana").edit(step.id, VET | {"start": "2026-03-05T16:00"})
    assert (edited.person, edited.approvers) == ("Mia", ["Dana"]) and home.approvals() == [edited]


def test_a_message_that_quotes_a_time_is_checked_when_the_time_is_edited(home):
    event, message = plan(
        home,
        "Sam",
        {"action": "calendar.add", "args": VET},
        {"action": "message.send", "args": {"to": ["Dana"], "body": "The vet is at 3"}, "after": [0]},
    )
    home.approve(home.session("Sam").edit(event.id, VET | {"start": "2026-03-05T16:00"}).id, "Sam")
    assert home._gate.steps.get(message.id).outcome == "waiting" and state(home)["inboxes"] == []


@pytest.mark.parametrize("origin", ["planner", "routine", "mcp"])
def test_pinned_actions_only_bridge(furnished, origin):
    before = state(furnished)
    pinned = {
        "purchase.order": {"item": "diapers"},
        "calendar.cancel": {"event": "Piano"},
        "message.send_as": {"to": ["Tom"], "body": "Hi"},
        "file.delete": {"paths": ["notes/list.md"]},
    }
    assert set(pinned) == PINNED
    for action, args in pinned.items():
        [step] = plan(
            furnished, "Dana", {"action": action, "args": args, "named": [named("Sam")]}, origin=origin
        )
        assert furnished.approve(step.id, "Sam").outcome == "suggested"
    assert changes(before, furnished) == {}


def test_not_even_a_hand_deletes_a_file(furnished):
    assert (
        furnished.session("Dana").by_hand("file.delete", {"paths": ["notes/list.md"]}).outcome == "suggested"
    )
    assert (furnished.folder.files / "notes/list.md").exists()


def test_cancelling_drafts_a_note_to_the_attendees(home):
    add_event(home, "Lunch", "2026-03-04T12:00", people=["Tom"])
    step = propose(home, "calendar.cancel", "Dana", event="lunch")
    assert step.result.link.startswith("mailto:tom@example.org?") and step.result.data["day"] == "2026-03-04"
    assert [(m.state, m.to) for m in home.session("Dana").look().messages()] == [("draft", ("Tom",))]


def test_a_childs_own_edit_of_an_ask_action_asks_an_adult(furnished):
    assert furnished.session("Mia").by_hand("shopping.remove", {"item": "rice"}).outcome == "done"
    step = furnished.session("Mia").by_hand("calendar.cancel", {"event": "Piano"})
    assert step.outcome == "waiting" and state(furnished)["calendar"]
    furnished.approve(step.id, "Sam")
    assert state(furnished)["calendar"] == []


@pytest.mark.parametrize("action", [name for name, action in CATALOGUE.items() if action.by_hand])
def test_no_program_can_do_what_takes_a_hand(home, action):
    done = home.session("Dana").by_hand("shopping.add", {"item": "milk"})
    propose(home, "purchase.order", "Dana", item="diapers")
    args = {"undo": {"step": done.id}, "purchase.mark": {"order": 1, "state": "ordered"}}
    home.session("Dana").by_hand("calendar.add", {"title": "Vet", "start": "2026-03-05T15:00"})
    args["calendar.rename"] = {"event": "Vet", "new_title": "Groomer"}
    given = args.get(action, {"file": str(home.folder.household_file)})
    assert propose(home, action, "Dana", origin="mcp", **given).outcome == "refused"


def test_outside_text_makes_a_do_an_ask_and_says_where_from(home):
    [step] = plan(
        home, "Sam", {"action": "message.send", "args": {"to": ["Mia"], "body": "Hi"}, "outside": "a file"}
    )
    assert step.verdict == "ask" and "a file" in step.because


@pytest.mark.parametrize(("action", "args"), REVERSIBLE)
def test_undo_puts_everything_back(furnished, action, args):
    before = state(furnished)
    step = furnished.session("Sam").by_hand(action, args)
    assert changes(before, furnished)
    assert furnished.undo(step.id, "Dana").outcome == "undone"
    left = changes(before, furnished)
    assert {
        path: text
        for path, text in left.pop("files", before["files"]).items()
        if not path.startswith("archive/")
    } == before["files"]
    assert left == {} and furnished.undo(step.id, "Dana").declined


def test_a_childs_undo_of_an_ask_action_asks_an_adult(home):
    step = home.approve(propose(home, "calendar.add", "Mia", **VET).id, "Dana")
    undoing = home.undo(step.id, "Mia")
    assert undoing.outcome == "waiting" and home.agenda(THURSDAY)
    home.approve(undoing.id, "Sam")
    assert home._gate.steps.get(step.id).outcome == "undone" and home.agenda(THURSDAY) == []


def test_undo_obeys_the_rules_for_the_reverse_action(home):
    step = propose(home, "shopping.add", "Mia", item="milk")
    write_rules(home, "Mia can't take things off the shopping list.")
    assert home.undo(step.id, "Mia").outcome == "refused" and "milk" in state(home)["shopping"]


def test_undo_leaves_later_changes_alone(home):
    first = home.session("Sam").by_hand("pantry.set", {"item": "coffee", "count": 9})
    home.session("Dana").by_hand("pantry.set", {"item": "coffee", "count": 8})
    assert home.undo(first.id, "Sam").outcome == "failed" and state(home)["pantry"]["coffee"] == 8


def test_a_message_that_was_read_cannot_be_taken_back(home):
    step = propose(home, "message.send", "Sam", to=["Mia"], body="Hi")
    propose(home, "message.list", "Mia")
    assert home.undo(step.id, "Sam").outcome == "failed"


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_step_whose_process_died_with_nothing_sent_is_done_once(home, clock):
    step = propose(home, "message.send", "Sam", to=["Tom"], body="Hi")
    home.advance()  # so that the message is the first thing that is written
    dying = (
        "import os, sys, datetime, homebase; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); "
        "home = homebase.Home(sys.argv[1], clock=lambda: datetime.datetime(2026, 3, 2, 11)); "
        "home.approve(sys.argv[2], 'Dana')"
    )
    assert subprocess.run([sys.executable, "-c", dying, home.folder.root, step.id]).returncode == -9
    home.advance()
    assert home._gate.steps.get(step.id).outcome == "done" and state(home)["outbox"] == 1
    assert notices(home, "Sam")[0].startswith("Dana said yes.")


def test_an_approver_who_left_makes_the_rule_refuse(home):
    write_rules(home, "Adding events needs Sam's approval.")
    step = propose(home, "calendar.add", "Mia", **VET)
    edit_household(home, "name: Sam, role: adult", "name: Alex, role: adult")
    edit_household(home, "sam@example.org", "alex@example.org")  # someone else, and not a new name
    home.advance()
    assert home._gate.steps.get(step.id).outcome == "refused"
    decision = home.check("calendar.add", "Mia", VET)
    assert decision.verdict == "refuse" and "Sam" in decision.because


def test_pause_stops_every_effect_in_every_process(home, clock):
    waiting = propose(home, "calendar.add", "Sam", **VET)
    scheduled = propose(home, "message.send", "Sam", to=["Mia"], body="Hi", at="2026-03-02T11:00")
    before = state(home)
    Home(home.folder.root, clock=clock).session("Leo").pausing.pause()
    clock.skip(hours=2)
    assert propose(home, "shopping.add", "Dana", item="milk").outcome == "refused"
    assert propose(home, "shopping.list", "Dana").outcome == "done"
    assert home.approve(waiting.id, "Dana").declined and changes(before, home) == {}
    with pytest.raises(NotAllowed):
        home.session("Leo").pausing.resume()
    home.session("Dana").pausing.resume()
    assert (
        home._gate.steps.get(scheduled.id).outcome == "done"
        and home._gate.steps.get(waiting.id).outcome == "waiting"
    )


def test_a_look_up_obeys_the_readers_rules(furnished):
    write_rules(furnished, "Leo can't read the calendar.")
    with pytest.raises(NotAllowed):
        furnished.agenda(THURSDAY, by="Leo")
    reply = furnished.ask("move piano to 5pm", "Leo")
    assert "couldn't check" in reply.text and "Piano" not in reply.text
