"""Kinds of request that are easily misread, from the words to what happens in the home."""

import pytest

from tests.conftest import HOUSEHOLD
from tests.helpers import add_event, changes, everything_shown, say, state


@pytest.fixture
def home(make_home):
    return make_home(HOUSEHOLD.replace("shopping: [rice]", "shopping: [rice, milk, apples]"))


def planned(home, text):
    return [(step.action, step.args) for step in home.ask(text, "Dana", dry_run=True).steps]


def changed_by(home, text):
    before = state(home)
    home.ask(text, "Dana")
    return changes(before, home)


@pytest.mark.parametrize(
    ("text", "whose", "title"),
    [
        ("remind me to pick up the prescription for Leo at 4", "Dana", "Pick up the prescription for Leo"),
        ("remind me to buy a telescope for Mia", "Dana", "Buy a telescope for Mia"),
        (
            "remind me tomorrow to sign the field trip form for Mia",
            "Dana",
            "Sign the field trip form for Mia",
        ),
        ("remind me to ask Sam about the gutters", "Dana", "Ask Sam about the gutters"),
        ("remind Sam to find cleats for Leo", "Sam", "Find cleats for Leo"),
    ],
)
def test_a_task_is_for_whoever_must_do_it_and_keeps_its_whole_title(home, text, whose, title):
    assert [(args["assignee"], args["title"]) for _, args in planned(home, text)] == [(whose, title)]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("tell everyone except Sam that the party is at 6", ["Mia", "Leo"]),
        ("tell the kids but not Mia that dinner is ready", ["Leo"]),
        ("text everyone but Leo that the movie starts at 7", ["Sam", "Mia"]),
        ("let everybody apart from Mia know the car is fixed", ["Sam", "Leo"]),
        ("tell everyone other than Sam and Leo that I'm upstairs", ["Mia"]),
    ],
)
def test_a_message_keeps_its_exception(home, text, told):
    assert [name for name, _ in changed_by(home, text).get("inboxes", [])] == told


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("take everything but milk off the list", ["milk"]),
        ("clear the shopping list except for the apples", ["apples"]),
        ("got everything on the list apart from rice and milk", ["rice", "milk"]),
    ],
)
def test_clearing_the_list_keeps_its_exception(home, text, left):
    assert changed_by(home, text) == {"shopping": left}


@pytest.mark.parametrize(
    "text",
    [
        "add a telescope to the list, don't tell Mia",
        "add a telescope to the list, adults only",
        "add a telescope to the list, hush hush",
        "tell everyone the telescope is here, don't let Mia see it",
        "put a telescope on the list, not a word to the kids",
        "Mia mustn't find out, but remind me to wrap the telescope",
        "add a telescope to the list on the quiet",
    ],
)
def test_a_hint_of_secrecy_keeps_it_from_the_child(home, text):
    reply = home.ask(text, "Dana")
    assert "telescope" not in everything_shown(home, "Mia")
    assert reply.question or "secret from" in reply.text, reply.text


@pytest.mark.parametrize(
    "text",
    [
        "tell Sam I quit my job, just draft it",
        "tell Sam I quit my job, show me before sending",
        "tell Sam I quit my job, but wait until tonight",
        "tell Leo he can have a hamster, sit on that for now",
        "text Sam the boiler is dead but let me look it over first",
        "add plums to the list, I'll give you the word",
        "on Friday take milk off the list",
        "next week put charcoal on the list",
        "we'll be out of coffee by Friday",
        "the diapers are going to run out next week",
    ],
)
def test_what_is_for_later_changes_nothing_now(home, text):
    assert changed_by(home, text) == {}


@pytest.mark.parametrize("ending", ["just draft it", "show me before sending"])
def test_a_message_to_be_seen_first_is_a_draft(home, ending):
    steps = planned(home, f"tell Sam I quit my job, {ending}")
    assert [(action, args["body"]) for action, args in steps] == [("message.draft", "I quit my job")]


def test_a_message_that_is_to_wait_goes_at_that_time(home):
    steps = planned(home, "tell Sam I quit my job, but wait until 7pm")
    assert [(args["body"], args.get("at")) for _, args in steps] == [
        ("I quit my job", "2026-03-02T19:00:00-06:00")
    ]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("gave Leo 10ml tylenol at 6:30", "note.save"),
        ("Mia had 5ml of ibuprofen at noon", "note.save"),
        ("Leo's shoe size is 4", "note.save"),
        ("Mia's locker code is 2291", "note.save"),
        ("spent 212.40 at costco", "spending.add"),
        ("paid 38 for gas this morning", "spending.add"),
        ("what did we spend this month", "spending.list"),
        ("how much went on groceries last week", "spending.list"),
        ("what's Priya's number", "contact.find"),
        ("what's the email for the piano teacher", "contact.find"),
    ],
)
def test_facts_and_spending_are_not_taken_for_another_action(home, text, action):
    assert [step.action for step in home.ask(text, "Dana").steps] == [action]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("call Friday at 3pm Pacific time", "17:00"),
        ("put a call with Tom on the calendar Friday at 3pm Pacific time", "17:00"),
        ("add the webinar on Friday at 1pm Eastern", "12:00"),
        ("schedule the interview Friday 9am PST", "11:00"),
    ],
)
def test_a_time_in_another_zone_is_brought_home(home, text, start):
    assert [args.get("start") for _, args in planned(home, text)] == [f"2026-03-06T{start}:00-06:00"]


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("move tutoring on May 12 to 5pm", "2026-05-12"),
        ("move the May 19 tutoring to 5pm", "2026-05-19"),
        ("push tutoring on the 26th to 5pm", "2026-05-26"),
    ],
)
def test_the_occurrence_that_is_named_is_the_one_that_moves(home, clock, text, moved):
    clock.set("2026-05-04T10:00")
    add_event(home, "Tutoring", "2026-05-05T16:00", repeat="FREQ=WEEKLY;COUNT=4")
    assert [(args["occurrence"][:16], args["start"][:16]) for _, args in planned(home, text)] == [
        (f"{moved}T16:00", f"{moved}T17:00")
    ]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("add eggs, half and half, and bread", ["eggs", "half and half", "bread"]),
        ("add mac and cheese and salt and vinegar chips", ["mac and cheese", "salt and vinegar chips"]),
        ("add 3 cans of 7 Up", ["7 Up"]),
        ("add 2 gallons of 1% milk", ["1% milk"]),
        ("add 9 volt batteries", ["9 volt batteries"]),
        ("we need 60 watt bulbs and WD-40", ["60 watt bulbs", "WD-40"]),
        ("add diapers size 3, wipes", ["diapers size 3", "wipes"]),
    ],
)
def test_an_items_name_stays_whole(home, text, items):
    assert [args.get("item") for _, args in planned(home, text)] == items


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("tell Tom we're on our way. No need to cook", "We're on our way. No need to cook"),
        ("text Sam the train is late. Don't wait for me", "The train is late. Don't wait for me"),
        ("tell Ruth we landed. All fine. Talk tomorrow", "We landed. All fine. Talk tomorrow"),
        ("let Priya know she can come at 10", "You can come at 10"),
        ("tell Tom he left his coat here", "You left your coat here"),
    ],
)
def test_a_message_is_whole_and_worded_for_its_reader(home, text, body):
    assert [args["body"] for _, args in planned(home, text)] == [body]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("at 8pm tonight remind me to submit my expense report", "2026-03-02T20:00"),
        ("tomorrow at 7am remind me to thaw the chicken", "2026-03-03T07:00"),
        ("on Friday remind me to return the drill at 5pm", "2026-03-06T17:00"),
    ],
)
def test_a_time_at_the_start_is_kept(home, text, due):
    assert [args.get("due") for _, args in planned(home, text)] == [f"{due}:00-06:00"]


@pytest.mark.parametrize(
    "text", ["remind me to pay the rent every month on the 32nd", "remind me to pay the rent every month"]
)
def test_giving_the_day_of_a_repeating_task_keeps_the_repeat(home, text):
    task = say(home, text, "the 5th").steps[-1].args
    assert (task["due"], task.get("repeat")) == ("2026-03-05", "FREQ=MONTHLY;BYMONTHDAY=5")


@pytest.mark.parametrize(
    ("repeat", "next_due"),
    [
        ("every 3 weeks after I last did it", "2026-04-02"),
        ("every 10 days from when it was last done", "2026-03-22"),
        ("2 weeks after each time I do it", "2026-03-26"),
    ],
)
def test_a_task_can_repeat_from_the_day_it_was_done(home, clock, repeat, next_due):
    assert not home.ask(f"remind me to clean the tank {repeat}", "Dana").question
    clock.set("2026-03-12T10:00")
    home.ask("mark clean the tank done", "Dana")
    [due] = [task.due for task in home.session("Dana").look().tasks() if task.title == "Clean the tank"]
    assert str(due)[:10] == next_due
