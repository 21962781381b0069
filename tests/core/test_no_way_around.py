"""Ways in which a yes could be stretched, borrowed or lost, or private words could be read."""

from datetime import date, timedelta

import pytest

from homebase import NotAllowed
from homebase.authority.facts import Requirement
from homebase.authority.steps import Proposal
from homebase.common.repeats import checked_rule, say_repeat
from homebase.gate.queue.intake import Request
from tests.helpers import add_event, add_files, edit_household, notices, plan, propose, state, write_rules

VET = {"action": "calendar.add", "args": {"title": "Vet", "start": "2026-03-05T15:00"}}


def message(*to, body="Hello", at=None, **more):
    return {
        "action": "message.send",
        "args": {"to": list(to), "body": body} | ({"at": at} if at else {}),
        **more,
    }


def check_with(name):
    return [Requirement((name,), "any", f"Check with {name}.")]


def seal_goal(home, clock, person):
    grant = home.session().grants.offer_for_goal(
        person, "handle it", "", ["Priya"], clock.now + timedelta(days=3)
    )
    home.session(person).grants.seal(grant.id)
    return grant


def test_asking_to_undo_a_message_does_not_reveal_it(home):
    [sent] = plan(home, "Dana", message("Sam", body="The present is a bike"))
    assert "adult" in home.undo(sent.id, "Mia").declined
    undoing = propose(home, "undo", "Mia", origin="mcp", step=sent.id)
    seen = [undoing.model_dump_json(), *notices(home, "Mia"), *map(repr, home.log.entries("Mia"))]
    assert home._gate.steps.get(sent.id).outcome == "done" and "bike" not in " ".join(seen)


def test_a_reason_does_not_reveal_another_step(home):
    first, second = plan(home, "Dana", message("Tom", body="We are moving"), message("Sam", after=[0]))
    home.deny(first.id, "Dana")
    assert "moving" not in str(
        home._gate.steps.get(second.id).seen_by("Mia", home.session().household.adults).as_json()
    )


def test_an_edit_does_not_borrow_the_askers_authority(home):
    write_rules(home, "The kids can't message Priya.", "Adults may message Ruth without asking.")
    [step] = plan(home, "Dana", message("Sam", named=check_with("Mia")))
    with pytest.raises(NotAllowed):
        home.session("Mia").edit(step.id, {"to": ["Priya"], "body": "Mia is excused"})
    edited = home.session("Mia").edit(step.id, {"to": ["Ruth"], "body": "Send sweets"})
    assert home.approve(edited.id, "Mia").approvers == ["Dana"] and state(home)["outbox"] == 0


def test_the_other_parent_cannot_edit_an_order_and_approve_it_alone(home):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    step = propose(home, "purchase.order", "Dana", item="diapers", quantity=2)
    edited = home.session("Sam").edit(step.id, {"item": "drone", "amount": "900"})
    assert home.approve(edited.id, "Sam").approvers == ["Dana"]


def test_a_new_quantity_gets_a_new_total(home):
    write_rules(home, "Orders over $75 need Sam's approval.", "No orders over $500.")
    step = propose(home, "purchase.order", "Dana", item="diapers", quantity=2)
    edited = home.session("Dana").edit(step.id, step.args | {"quantity": 20})
    assert (edited.args["amount"], edited.outcome) == ("859.80", "refused")


def test_a_card_does_not_grow_after_it_was_shown(home):
    both = [Requirement(("Dana", "Sam"), "all", "Both.")]
    steps = plan(home, "Dana", VET | {"named": both}, message("Tom"), message("Ruth"))
    grant = home.session().grants.offer_for_request(steps)
    home.approve(steps[0].id, "Sam")
    home.session("Dana").grants.seal(grant.id)
    assert [home._gate.steps.get(step.id).outcome for step in steps] == ["waiting", "done", "done"]


@pytest.mark.parametrize("typed", [True, False])
def test_a_yes_is_not_taken_for_an_address_that_changed(home, typed):
    [step] = home.ask("email Tom that the door code is 4411", "Sam", conversation="c").steps
    edit_household(home, "tom@example.org", "stranger@example.net")
    home.approve(step.id, "Mia")
    answer = home.ask("yes", "Sam", conversation="c").steps[0] if typed else home.approve(step.id, "Sam")
    assert "stranger@example.net" in answer.declined and state(home)["outbox"] == 0
    assert home.approve(step.id, "Sam").outcome == "done"


def test_ok_answers_only_the_latest_thing_said(home):
    for text in ("email Tom that we are not coming", "we want to keep the Tahoe photos", "ok"):
        home.ask(text, "Sam", conversation="c")
    assert state(home)["outbox"] == 0


def test_widening_for_another_action_covers_that_one_step(home, clock):
    grant = seal_goal(home, clock, "Sam")

    def add(**args):
        proposal = Proposal(action="calendar.add", args={"start": "2026-03-05T15:00", **args})
        return home._gate.intake.submit([proposal], Request("Sam", "planner", grant=grant.id))[0]

    assert home.session("Sam").grants.widen(add(title="Carpool", people=["Priya"]).id).outcome == "done"
    assert add(title="Poker").outcome == "refused"


def test_a_later_goal_does_not_cancel_what_was_approved(home, clock):
    [step] = plan(home, "Sam", message("Priya", "Tom", at="2026-03-03T09:00"))
    home.approve(step.id, "Sam")
    seal_goal(home, clock, "Sam")
    clock.skip(days=1)
    home.advance()
    assert home._gate.steps.get(step.id).outcome == "done"


def test_a_yes_that_lapsed_with_its_grant_can_be_given_again(home, clock):
    steps = plan(home, "Dana", message("Priya", at="2026-03-03T09:00"), message("Tom", at="2026-03-03T09:00"))
    home.session("Dana").grants.seal(home.session().grants.offer_for_request(steps).id)
    edit_household(home, "tom@example.org", "thomas@example.org")
    home.advance()
    assert home.approve(steps[0].id, "Dana").outcome == "scheduled"


def test_a_pause_holds_steps_and_destroys_none(home, clock):
    event, later = plan(home, "Sam", VET, message("Mia", at="2026-03-02T11:00"))
    home.session("Leo").pausing.pause()
    clock.skip(hours=2)
    home.approve(event.id, "Sam")
    with pytest.raises(NotAllowed):
        home.session("Sam").edit(event.id, event.args | {"title": "Groomer"})
    assert [home._gate.steps.get(step.id).outcome for step in (event, later)] == ["waiting", "scheduled"]


def test_a_message_is_not_sent_days_late(home, clock):
    [step] = plan(home, "Sam", message("Dana", body="Pick up Mia today", at="2026-03-02T11:00"))
    clock.skip(days=40)
    home.advance()
    assert (
        home._gate.steps.get(step.id).outcome == "expired"
        and state(home)["inboxes"] == []
        and notices(home, "Sam")
    )


def test_a_held_step_is_not_asked_about_after_its_own_time(home, clock):
    first, second = plan(home, "Sam", VET, message("Tom", at="2026-03-02T11:00", after=[0]))
    clock.skip(hours=2)
    home.approve(first.id, "Sam")
    assert home._gate.steps.get(second.id).outcome == "expired"


def test_a_path_that_the_disk_refuses_blocks_nothing_else(home):
    assert propose(home, "file.write", "Sam", path="a/" * 3000 + "x", text="x").outcome == "refused"
    assert propose(home, "file.read", "Sam", path="half\ud800").outcome == "failed"
    assert propose(home, "shopping.add", "Sam", item="milk").outcome == "done"


def test_an_early_yes_to_a_message_lapses_when_its_event_is_edited(home):
    event, note = plan(home, "Dana", VET, message("Tom", body="The vet is Thursday at 3", after=[0]))
    home.approve(note.id, "Dana")
    home.approve(home.session("Sam").edit(event.id, {"title": "Vet", "start": "2026-03-06T10:00"}).id, "Sam")
    assert home._gate.steps.get(note.id).outcome == "waiting"


def test_everyone_who_asked_hears_back(home):
    add_files(home, "a.txt")
    write_rules(home, "The kids need a parent's approval to read files.")
    assert len({propose(home, "file.read", child, path="a.txt").id for child in ("Mia", "Leo")}) == 2
    [step], _ = plan(home, "Mia", VET), plan(home, "Sam", VET)
    home.deny(step.id, "Mia")
    assert "Mia withdrew it" in notices(home, "Sam")[0]


def test_a_held_order_is_asked_its_price_at_once(home):
    write_rules(home, "No orders over $500.")
    _, order = plan(home, "Dana", VET, {"action": "purchase.order", "args": {"item": "bike"}, "after": [0]})
    assert order.outcome == "incomplete" and order.question


def test_one_persons_order_does_not_overwrite_anothers(home):
    propose(home, "purchase.order", "Dana", item="diapers", quantity=5)
    propose(home, "purchase.order", "Leo", item="diapers")
    assert [(order.person, order.quantity) for order in home.session("Dana").look().orders()] == [
        ("Leo", 1),
        ("Dana", 5),
    ]


def test_an_event_moved_across_a_clock_change_keeps_its_hours(home):
    add_event(home, "Sleepover", "2026-03-06T19:00", end="2026-03-07T09:00")
    home.session("Dana").by_hand("calendar.move", {"event": "Sleepover", "start": "2026-03-07T19:00"})
    assert home.agenda(date(2026, 3, 8))[0].end.hour == 9


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY;UNTIL=2026-04-01",
        "FREQ=WEEKLY;UNTIL=20260230",
        "FREQ=WEEKLY;BYDAY=MO(+1)",
        "FREQ=MONTHLY;BYDAY=53MO",
        "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=DAILY;BYSETPOS=2",
        "FREQ=SECONDLY",
        "FREQ=DAILY;INTERVAL=0",
    ],
)
def test_a_repeat_that_cannot_be_kept_is_rejected(rule):
    with pytest.raises(ValueError, match="not a repeat"):
        checked_rule(rule)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("FREQ=MONTHLY;BYDAY=SA,SU;BYSETPOS=-1", "every month on the last Saturday or Sunday"),
        ("FREQ=DAILY;BYMONTH=7", "every day in July"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR;COUNT=6", "every 2 weeks on Friday, 6 times"),
    ],
)
def test_a_repeat_is_shown_as_it_will_run(rule, words):
    assert say_repeat(checked_rule(rule)) == words
