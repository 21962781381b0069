"""A request stops waiting once there is nothing left to decide."""

import pytest

from tests.helpers import THURSDAY, add_event, add_files, notices, plan, propose, write_rules

PARTY = {"title": "Pool party", "start": "2026-03-05T15:00"}


def ending(home, step):
    step = home._gate.steps.get(step.id)
    return step.outcome, step.because


def test_a_parent_adding_the_event_ends_the_request_and_the_child_is_told(home):
    asked = propose(home, "calendar.add", "Mia", **PARTY)
    add_event(home, "The pool party", PARTY["start"])
    assert ending(home, asked) == ("skipped", "Dana has already done that.")
    assert "Dana has already done that." in notices(home, "Mia")[0]
    assert home.approve(asked.id, "Sam").declined
    assert len(home.agenda(THURSDAY)) == 1


@pytest.mark.parametrize("other", [{"title": "Dentist"}, {"start": "2026-03-06T15:00"}])
def test_something_else_leaves_it_waiting(home, other):
    asked = propose(home, "calendar.add", "Mia", **PARTY)
    add_event(home, **PARTY | other)
    assert home._gate.steps.get(asked.id).outcome == "waiting"


def test_a_parent_adding_the_item_ends_the_request(home):
    write_rules(home, "The kids need a parent's approval to add to the shopping list.")
    asked = propose(home, "shopping.add", "Mia", item="cookies")
    home.ask("add Cookies to the shopping list", "Sam")
    assert ending(home, asked) == ("skipped", "Sam has already done that.")


def test_a_parent_placing_the_order_ends_the_request(home):
    write_rules(home, "The kids need a parent's approval to order anything.")
    asked = propose(home, "purchase.order", "Mia", item="coffee")
    home.ask("order coffee", "Sam")
    assert home._gate.steps.get(asked.id).outcome == "waiting"
    home.ask("I ordered the coffee", "Sam")
    assert ending(home, asked) == ("skipped", "Sam has already done that.")


def test_a_secret_is_not_given_away(home):
    write_rules(home, "The kids need a parent's approval to add to the shopping list.")
    asked = propose(home, "shopping.add", "Mia", item="kite")
    [added] = home.ask("add a kite to the shopping list, keep it secret from Mia", "Sam").steps
    assert (added.outcome, home._gate.steps.get(asked.id).outcome) == ("done", "waiting")


@pytest.fixture
def move(home):
    """Mia's request to move the party, and her message that waits for it."""
    add_event(home, **PARTY)
    moving = {"action": "calendar.move", "args": {"event": "Pool party", "start": "2026-03-06T15:00"}}
    telling = {"action": "message.send", "args": {"to": ["Leo"], "body": "It moved"}, "after": [0]}
    return plan(home, "Mia", moving, telling)


def test_removing_the_event_ends_the_request_and_what_waits_for_it(home, move):
    home.session("Dana").by_hand("calendar.cancel", {"event": "Pool party"})
    assert ending(home, move[0]) == ("skipped", "“Pool party” is no longer on the calendar.")
    assert home._gate.steps.get(move[1].id).outcome == "skipped"


def test_another_program_removing_it_does_too(home, move):
    next(home.folder.calendar.glob("*.ics")).unlink()
    home.advance()
    assert home.approvals() == []


def test_an_event_that_cannot_be_read_is_not_gone(home, move):
    next(home.folder.calendar.glob("*.ics")).write_text("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:soon")
    home.advance()
    assert home._gate.steps.get(move[0].id).outcome == "waiting"


def test_files_that_are_gone_need_no_archiving(home):
    add_files(home, "old.txt")
    asked = propose(home, "file.archive", "Mia", paths=["old.txt"])
    (home.folder.files / "old.txt").unlink()
    home.advance()
    assert ending(home, asked) == ("skipped", "It is no longer there.")
