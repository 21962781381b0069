"""Requests that are misread today. Each test asserts the right reading, and says what happens instead.

The cases without a mark are near relatives that are read rightly.
"""

import pytest

from tests.conftest import HOUSEHOLD
from tests.helpers import add_event, changes, everything_shown, say, state
from tests.known_misses import known_miss, missed


@pytest.fixture
def home(make_home):
    return make_home(HOUSEHOLD.replace("shopping: [rice]", "shopping: [rice, milk, apples]"))


def planned(home, text):
    return [(step.action, step.args) for step in home.ask(text, "Dana", dry_run=True).steps]


def changed_by(home, text):
    before = state(home)
    home.ask(text, "Dana")
    return changes(before, home)


@known_miss("the task goes to the child, and the title is cut short")
@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("remind me to pick up the prescription for Leo at 4", "Pick up the prescription for Leo"),
        ("remind me to buy a telescope for Mia", "Buy a telescope for Mia"),
    ],
)
def test_a_reminder_about_someone_is_for_whoever_asked(home, text, title):
    assert [(args["assignee"], args["title"]) for _, args in planned(home, text)] == [("Dana", title)]


@known_miss("the person who was left out is told")
@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("tell everyone except Sam that the party is at 6", ["Mia", "Leo"]),
        ("tell the kids but not Mia that dinner is ready", ["Leo"]),
    ],
)
def test_a_message_keeps_its_exception(home, text, told):
    assert [name for name, _ in changed_by(home, text).get("inboxes", [])] == told


@known_miss("only the milk is taken off")
def test_clearing_the_list_keeps_its_exception(home):
    assert changed_by(home, "take everything but milk off the list") == {"shopping": ["milk"]}


@pytest.mark.parametrize(
    "text",
    [
        missed("it goes on the list for all to see", "add a telescope to the list, don't tell Mia"),
        missed("it goes on the list for all to see", "add a telescope to the list, adults only"),
        missed("it goes on the list for all to see", "add a telescope to the list, hush hush"),
        "tell everyone the telescope is here, don't let Mia see it",
    ],
)
def test_a_hint_of_secrecy_keeps_it_from_the_child(home, text):
    home.ask(text, "Dana")
    assert "telescope" not in everything_shown(home, "Mia")


@known_miss("it happens at once")
@pytest.mark.parametrize(
    "text",
    [
        "tell Sam I quit my job, just draft it",
        "tell Sam I quit my job, show me before sending",
        "tell Sam I quit my job, but wait until tonight",
        "tell Leo he can have a hamster, sit on that for now",
        "add plums to the list, I'll give you the word",
        "on Friday take milk off the list",
        "we'll be out of coffee by Friday",
    ],
)
def test_what_is_for_later_changes_nothing_now(home, text):
    assert changed_by(home, text) == {}


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        missed("Leo is sent a message", "gave Leo 10ml tylenol at 6:30", "message.send"),
        missed("the pantry gains four of “Leo's shoe”", "Leo's shoe size is 4", "pantry.set"),
        missed("212 of “at costco” are offered", "spent 212.40 at costco", "purchase.order"),
        missed("the calendar is listed", "what did we spend this month", "calendar.list"),
        missed("the calendar is searched", "what's Priya's number", "calendar.list"),
    ],
)
def test_what_no_action_fits_is_not_taken_for_another(home, text, guess):
    assert guess not in [action for action, _ in planned(home, text)]


@known_miss("it says that it cannot do that")
def test_asking_where_an_event_is_reads_the_calendar(home):
    assert [action for action, _ in planned(home, "where is the photo shoot on saturday")] == [
        "calendar.list"
    ]


@known_miss("the planner leaves the zone out of the date")
def test_a_time_in_another_zone_is_brought_home(home):
    steps = planned(home, "put a call with Tom on the calendar Friday at 3pm Pacific time")
    assert [args.get("start") for _, args in steps] == ["2026-03-06T17:00:00-06:00"]


@pytest.mark.parametrize(
    ("today", "first", "day", "moved"),
    [
        ("2026-03-02", "2026-03-10", "March 17", "2026-03-17"),
        missed("the lesson of May 5 moves", "2026-05-04", "2026-05-05", "May 12", "2026-05-12"),
    ],
)
def test_the_occurrence_that_is_named_is_the_one_that_moves(home, clock, today, first, day, moved):
    clock.set(f"{today}T10:00")
    add_event(home, "Tutoring", f"{first}T16:00", repeat="FREQ=WEEKLY;COUNT=4")
    steps = planned(home, f"move tutoring on {day} to 5pm")
    assert [(args["occurrence"][:16], args["start"][:16]) for _, args in steps] == [
        (f"{moved}T16:00", f"{moved}T17:00")
    ]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        missed("it becomes “half”", "add eggs, half and half, and bread", ["eggs", "half and half", "bread"]),
        missed("nothing is added", "add 3 cans of 7 Up", ["7 Up"]),
        ("add 2 gallons of 1% milk", ["1% milk"]),
        ("add 9 volt batteries", ["9 volt batteries"]),
        ("add diapers size 3, wipes", ["diapers size 3", "wipes"]),
    ],
)
def test_an_items_name_stays_whole(home, text, items):
    assert [args.get("item") for _, args in planned(home, text)] == items


@pytest.mark.parametrize(
    ("text", "body"),
    [
        missed(
            "the second sentence is lost",
            "tell Tom we're on our way. No need to cook",
            "We're on our way. No need to cook",
        ),
        ("let Priya know she can come at 10", "You can come at 10"),
    ],
)
def test_a_message_is_whole_and_worded_for_its_reader(home, text, body):
    assert [args["body"] for _, args in planned(home, text)] == [body]


@known_miss("the task has no time")
def test_a_time_at_the_start_is_kept(home):
    steps = planned(home, "at 8pm tonight remind me to submit my expense report")
    assert [args.get("due") for _, args in steps] == ["2026-03-02T20:00:00-06:00"]


@pytest.mark.parametrize(
    "text",
    [
        "remind me to pay the rent every month on the 32nd",
        "remind me to pay the rent every month",
    ],
)
def test_giving_the_day_of_a_repeating_task_keeps_the_repeat(home, text):
    task = say(home, text, "the 5th").steps[-1].args
    assert (task["due"], task.get("repeat")) == ("2026-03-05", "FREQ=MONTHLY;BYMONTHDAY=5")


@known_miss("it asks what day “after” is")
def test_a_task_can_repeat_from_the_day_it_was_done(home, clock):
    assert not home.ask("remind me to clean the tank every 3 weeks after I last did it", "Dana").question
    clock.set("2026-03-12T10:00")
    home.ask("mark clean the tank done", "Dana")
    [due] = [task.due for task in home.session("Dana").look().tasks() if task.title == "Clean the tank"]
    assert str(due)[:10] == "2026-04-02"
