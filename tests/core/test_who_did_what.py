"""Asking the log who did something, and looking up how to reach someone."""

import pytest

from tests.helpers import add_event, edit_household, propose, say, write_rules
from tests.scripted_planner import sure


def told(home, query=None, by="Dana"):
    return str(home.session(by).describe(propose(home, "log.search", by, query=query)))


def test_who_added_and_moved_it(home, clock):
    add_event(home, "Dentist", "2026-03-05T15:00")
    clock.skip(hours=1)
    home.approve(propose(home, "calendar.move", "Mia", event="Dentist", start="2026-03-06T15:00").id, "Sam")
    propose(home, "calendar.list", "Sam", query="dentist")
    _, moved, added = told(home, "the dentist appointment").splitlines()
    assert moved.startswith("  Mon 2 Mar, 11am: Mia moved “Dentist” from Thu") and moved.endswith(
        "Sam said yes."
    )
    assert added.startswith("  Mon 2 Mar, 10am: You added “Dentist”")


def test_an_undo_is_told_with_what_it_undid(home):
    home.undo(propose(home, "shopping.add", "Leo", item="cookies").id, "Sam")
    assert told(home, "cookie", "Mia").endswith(": Leo added cookies to the shopping list. Sam undid it.")


def test_this_is_what_was_just_spoken_of(home, planner_reads):
    propose(home, "shopping.add", "Leo", item="kale")
    propose(home, "shopping.add", "Sam", item="tea")
    lines = "shopping.remove: take off [item kale]", "log.search: who added [query that]"
    text = say(home, *(planner_reads(sure(line)) for line in lines)).text
    assert "Leo added kale" in text and "tea" not in text


def test_did_they_say_yes(home):
    step = propose(home, "permission.ask", "Mia", what="sleep over at Ava's")
    propose(home, "shopping.add", "Mia", item="tea")
    assert told(home, by="Mia").endswith("It still waits for Dana or Sam.")
    home.deny(step.id, "Sam", reason="not this week")
    for query in (None, "my sleepover request", "mom say yes to the sleepover"):
        assert told(home, query, "Mia").endswith("Sam said no: “not this week.”")
    assert "Ava" not in told(home, "sleepover", "Leo") + told(home, by="Leo")


def test_a_child_hears_nothing_of_messages_or_of_what_was_refused(home):
    propose(home, "message.send", "Dana", to=["Sam"], body="the zoo is a bribe")
    home.deny(propose(home, "calendar.add", "Sam", title="Zoo", start="2026-03-07").id, "Dana")
    assert told(home, "zoo", "Mia").startswith("I have no record of “zoo”.")
    assert len(told(home, "zoo").splitlines()) == 3


def test_a_rule_about_reading_holds_in_the_log(home):
    add_event(home, "Therapy", "2026-03-05T15:00")
    write_rules(home, "The kids can't read the calendar.", "Leo can't read the audit log.")
    assert "Therapy" not in told(home, "therapy", "Mia") + told(home, by="Mia")
    assert home.check("log.search", "Leo").verdict == "refuse"


@pytest.mark.parametrize("adder", ["Dana", "Sam", "Leo"])
def test_what_was_made_a_secret_later_is_not_told(home, planner_reads, adder):
    propose(home, "task.add", adder, title="Wrap the telescope")
    home.ask(planner_reads(sure("secret: keep [what the telescope] secret from [who Mia]")), "Dana")
    assert "Wrap" not in told(home, "telescope", "Mia") + told(home, by="Mia")
    assert "Wrap" in told(home, "telescope", "Sam")


def reach(home, name, by="Mia"):
    return str(home.session(by).describe(propose(home, "contact.find", by, name=name)))


def test_a_contacts_details_and_what_is_missing(home):
    assert reach(home, "dad") == "Sam (dad): sam@example.org. No phone number or address is saved."
    edit_household(home, "email: ruth@example.org", 'phone: "555-0101", address: "4 Elm St, Salem"')
    assert reach(home, "grandma") == "Ruth (grandma): 555-0101, 4 Elm St, Salem. No email is saved."
    assert "park@example.org" in reach(home, "Jo") and "reyes@example.org" in reach(home, "Jo")
    assert reach(home, "Zed").startswith("I don't know anyone called “Zed”.")


def test_a_number_in_a_note_is_found_by_those_who_may_read_it(home):
    propose(home, "note.save", "Dana", text="the plumber is on 555-0199")
    propose(home, "note.save", "Dana", text="the plumber likes tea")
    assert "555-0199" in reach(home, "plumber") and "tea" not in reach(home, "plumber")
    write_rules(home, "The kids can't read family notes.", "Leo can't look up phone numbers.")
    assert "555-0199" not in reach(home, "plumber")
    assert home.check("contact.find", "Leo").verdict == "refuse"


@pytest.mark.parametrize(
    ("query", "found"),
    [("the chore list", "Mow"), ("the last puppy food order", "puppy food"), ("the shopping list", "kale")],
)
def test_a_list_or_a_kind_of_thing_can_be_asked_about(home, query, found):
    propose(home, "task.add", "Sam", title="Mow")
    propose(home, "purchase.order", "Sam", item="puppy food", amount=9)
    propose(home, "shopping.add", "Sam", item="kale")
    heading, line = told(home, query).splitlines()
    assert heading == "From the log:" and found in line
