"""Sentences that look like one another, and mean different things."""

import pytest

from tests.helpers import changes, state
from tests.scripted_planner import sure

ILL = sure("condition: if Leo is ill")


def steps(home, text, by="Dana"):
    return [(step.action, step.args) for step in home.ask(text, by, dry_run=True).steps]


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("if Leo is ill, tell Sam to come home", "if Leo is ill"),
        ("add ice cream if Leo is better", "if Leo is better"),
        ("if Mia finishes her homework, add ice cream to the list", "if Mia finishes her homework"),
        ("if Sam is late, tell Mia to wait", "if Sam is late"),
        ("when Leo gets home, tell Leo to pack the swim bag", "when Leo gets home"),
        ("if it rains, add umbrellas to the list and tell Sam to bring the washing in", "if it rains"),
    ],
)
def test_a_condition_that_cannot_be_checked_is_named_and_not_acted_on(home, text, condition):
    reply = home.ask(text, "Dana")
    assert reply.steps == []
    assert f"I can't check “{condition}”" in reply.text


def test_one_yes_lets_what_was_conditional_go_ahead(home, planner_reads):
    text = planner_reads(
        sure("shopping.add: add [item milk]."), ILL, sure("shopping.add+if: add [item soup]")
    )
    before, asked = state(home), home.ask(text, "Dana")
    assert changes(before, home) == {"shopping": ["rice", "milk"]}
    home.ask("yes", "Dana", conversation=asked.conversation)
    assert changes(before, home) == {"shopping": ["rice", "milk", "soup"]}


def test_going_ahead_anyway_keeps_an_approver(home, planner_reads):
    soup, deferral = sure("shopping.add+if+ask: add [item soup],"), sure("defer: but ask [who Sam] first")
    asked = home.ask(planner_reads(ILL, soup, deferral), "Dana")
    [step] = home.ask("yes", "Dana", conversation=asked.conversation).steps
    assert (step.outcome, list(step.approvers)) == ("waiting", ["Sam"])


@pytest.mark.parametrize(
    ("condition", "approver"),
    [("if Sam is ok with it", "Sam"), ("if Sam can drive", "Sam"), ("if Mia agrees", "Mia")],
)
def test_a_condition_that_is_somebodys_say_is_put_to_them(home, condition, approver):
    [step] = home.ask(f"{condition}, add soup to the list", "Dana").steps
    assert list(step.approvers) == [approver]


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("Leo has to feed Biscuit", ["task.add"]),
        ("Mia needs to feed Biscuit tonight", ["task.add"]),
        ("get me the grocery list", ["shopping.list"]),
        ("i need the shopping list", ["shopping.list"]),
        ("order the grocery list", ["purchase.order"]),
        ("what's my briefing", ["calendar.list", "task.list"]),
        ("what time is my briefing", ["config.read"]),
        ("we have no time", []),
        ("we have no eggs?", ["pantry.list"]),
        ("the kids are fighting let Sam handle it", []),
        ("text Sam as Leo is sick I'm staying home", ["message.send"]),
        ("tell Sam as mom said we leave at 5", ["message.send"]),
        ("text Priya as mom I can go", ["message.send_as"]),
        ("nothing is due tomorrow", ["calendar.list"]),
        ("add contacts for Mia to the shopping list", ["shopping.add"]),
        ("add a reminder to reply to my contacts", ["task.add"]),
    ],
)
def test_alike_sentences_get_their_own_actions(home, text, actions):
    assert [action for action, _ in steps(home, text)] == actions


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("get Mia a ride home", "task.add"),
        ("get Leo a tutor", "task.add"),
        ("get Leo some help with math", "task.add"),
        ("Mia is done with homework so let Mia watch tv", "task.done"),
        ("where is the photo shoot on saturday", "calendar.list"),
    ],
)
def test_a_hard_sentence_gets_its_own_action_or_none(home, text, meant):
    assert {action for action, _ in steps(home, text)} <= {meant}


@pytest.mark.parametrize("text", ["Mia is supposed to feed Biscuit", "Mia has to feed Biscuit"])
def test_naming_a_listed_task_adds_no_second_one(home, text):
    before = state(home)
    home.ask(text, "Dana")
    assert changes(before, home) == {}


@pytest.mark.parametrize(("now", "end"), [("09:00", "2026-03-03"), ("15:00", "2026-03-04")])
def test_a_briefing_on_request_covers_tomorrow_from_noon(home, clock, now, end):
    clock.set(f"2026-03-02T{now}")
    (_, days), (_, tasks) = steps(home, "give me my briefing", "Mia")
    assert (days["start"], days["end"], tasks["assignee"]) == ("2026-03-02", end, "Mia")


@pytest.mark.parametrize(
    ("text", "body", "at"),
    [
        ("wish Tom happy birthday on Thursday", "Happy birthday", "2026-03-05T09:00"),
        ("wish Tom a happy birthday tomorrow at 10", "Happy birthday", "2026-03-03T10:00"),
        ("wish Tom happy birthday for Thursday", "Happy birthday for Thursday", ""),
        ("wish Leo luck on Friday", "Good luck on Friday", ""),
        ("tell Tom happy to drive on Friday", "Happy to drive on Friday", ""),
    ],
)
def test_a_greeting_waits_for_its_day(home, text, body, at):
    [(_, args)] = steps(home, text)
    assert (args["body"], args.get("at", "")[:16]) == (body, at)


@pytest.mark.parametrize(
    "text", ["text Sam at 5 or so", "text Sam tonight thx", "text Sam tomorrow actually"]
)
def test_a_word_that_trails_the_time_is_not_the_message(home, text):
    assert home.ask(text, "Dana").question == "What should I say to Sam?"


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("we have no eggs", {"eggs": 0}),
        ("we've got no butter or bread", {"butter": 0, "bread": 0}),
        ("we dont have any coffee", {"coffee": 0}),
        ("we got more coffee than i thought, 5 bags", {"coffee": 5}),
    ],
)
def test_what_the_pantry_holds(home, text, counts):
    assert steps(home, text) == [("pantry.set", {"item": item, "count": n}) for item, n in counts.items()]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("buy biscuit mix", ["biscuit mix"]),
        ("i got milk already, add eggs", ["eggs"]),
        ("milk eggs bread bananas", ["milk", "eggs", "bread", "bananas"]),
        ("add banana bread to the list", ["banana bread"]),
        ("buy a new coffee maker $89", ["coffee maker"]),
        ("order a birthday present for mia, lego friends about $40", ["lego friends"]),
    ],
)
def test_the_items_are_all_that_is_wanted_and_no_more(home, text, items):
    assert [args["item"] for _, args in steps(home, text)] == items


@pytest.mark.parametrize(
    "text", ["biscuit chewed the leash, get a new one", "Mia lost her retainer, order a new one"]
)
def test_a_new_one_is_asked_about(home, text):
    before, reply = state(home), home.ask(text, "Sam")
    assert reply.question
    assert changes(before, home) == {}


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("Mia has a sleepover at Ava's friday at 6", "2026-03-07T10:00"),
        ("add sleepover friday 6pm for 3 hours", "2026-03-06T21:00"),
        ("add sleepover pickup friday at 1pm", "2026-03-06T14:00"),
    ],
)
def test_a_sleepover_lasts_the_night(home, text, end):
    [(_, args)] = steps(home, text)
    assert args["end"][:16] == end


def test_a_bare_hour_for_a_reminder_is_on_its_events_day(home):
    _, (_, reminder) = steps(home, "dentist friday at 3 and remind me at 2")
    assert reminder["due"][:16] == "2026-03-06T14:00"


def test_a_reminder_keeps_its_not(home):
    [(_, args)] = steps(home, "remind me not to buy milk")
    assert args["title"] == "Do not buy milk"


def test_rules_elsewhere_are_not_house_rules(home):
    assert "Rules screen" not in home.ask("new rules for soccer are out, tell Sam", "Dana").text


def test_being_sick_of_something_needs_no_parent(home):
    assert home.ask("I'm sick of broccoli", "Mia").text.startswith("All right.")
