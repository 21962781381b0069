"""Whoever had to agree to a step must agree to what it is changed into."""

import pytest

from tests.helpers import changes, plan, propose, state, write_rules

SLEEPOVERS = "Sleepovers need a yes from both parents."
SLEEPOVER = {"title": "Sleepover", "start": "2026-03-06T18:00"}
BOTH = (["Dana", "Sam"], "all")


def asked(step):
    assert step.outcome in ("waiting", "held"), step.because
    return step.approvers, step.needs


@pytest.mark.parametrize("editor", ["Mia", "Dana"])
def test_a_new_title_needs_both_parents_through_a_chain_of_edits(home, editor):
    write_rules(home, SLEEPOVERS)
    step, before = propose(home, "calendar.add", "Mia", **SLEEPOVER), state(home)
    for title in ("Movie night", "Homework club", "Study"):
        step = home.session(editor).edit(step.id, SLEEPOVER | {"title": title})
        assert asked(step) == BOTH
    assert step.because.count(SLEEPOVERS) == 1
    assert home.approve(step.id, "Dana").outcome == "waiting"
    assert changes(before, home) == {}
    assert home.approve(step.id, "Sam").outcome == "done"


def test_a_parent_who_had_said_yes_is_asked_again(home):
    write_rules(home, "Ask Dana before booking sleepovers.", "Ask Sam before booking sleepovers.")
    step = propose(home, "calendar.add", "Mia", **SLEEPOVER)
    home.approve(step.id, "Dana")
    step = home.session("Mia").edit(step.id, SLEEPOVER | {"title": "Movie night"})
    assert home.approve(step.id, "Sam").approvers == ["Dana"]


def test_a_new_time_in_words_keeps_them(home):
    write_rules(home, "Events after 8pm need both parents.")
    reply = home.ask("add a movie on Friday at 9pm", by="Mia")
    [step] = home.ask("make it 4pm", by="Mia", conversation=reply.conversation).steps
    assert (step.args["start"][11:16], asked(step)) == ("16:00", BOTH)


def test_a_lower_amount_keeps_the_other_parent_even_by_way_of_a_question(home):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    step = propose(home, "purchase.order", "Dana", item="telescope", amount=500)
    step = home.session("Dana").edit(step.id, {"item": "spyglass"})
    assert step.outcome == "incomplete"
    assert asked(home.session("Dana").edit(step.id, {"item": "spyglass", "amount": 5})) == (["Sam"], "any")


def test_a_scheduled_message_to_someone_else_needs_the_yes_that_it_had(home):
    message = {"to": ["Priya"], "body": "Hello", "at": "2026-03-02T17:00"}
    step = propose(home, "message.send", "Mia", **message)
    assert home.approve(step.id, "Dana").outcome == "scheduled"
    assert asked(home.session("Mia").edit(step.id, message | {"to": ["Leo"]})) == (["Dana", "Sam"], "any")


def test_a_held_step_keeps_them(home):
    write_rules(home, SLEEPOVERS)
    first = {"action": "message.send", "args": {"to": ["Priya"], "body": "Friday?"}}
    _, held = plan(home, "Mia", first, {"action": "calendar.add", "args": SLEEPOVER, "after": [0]})
    assert asked(home.session("Mia").edit(held.id, SLEEPOVER | {"title": "Movie night"})) == BOTH


def test_a_rule_about_the_hour_is_not_outwaited_by_an_edit(home, clock):
    write_rules(home, "Messages before 11am need Sam's approval.")
    step = propose(home, "message.send", "Mia", to=["Leo"], body="Hello")
    clock.skip(hours=2)
    assert asked(home.session("Mia").edit(step.id, {"to": ["Leo"], "body": "Hi"})) == (["Sam"], "any")


def test_an_adult_is_not_asked_again_for_what_was_only_hers_to_agree_to(home):
    step = propose(home, "message.send", "Dana", to=["Priya"], body="Hello")
    assert home.session("Dana").edit(step.id, {"to": ["Sam"], "body": "Hello"}).outcome == "done"


def test_an_ordinary_edit_can_still_earn_trust(home):
    step = propose(home, "message.send", "Mia", to=["Priya"], body="Hello")
    assert home.session("Mia").edit(step.id, {"to": ["Priya"], "body": "Hi"}).promotable
