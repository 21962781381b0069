"""Messages that carry a list, a schedule, the tasks or the meal plan."""

import pytest

from homebase.common.errors import NotAllowed
from tests.helpers import add_event, propose, resolved, say, state, write_rules
from tests.scripted_planner import sure


def furnish(home):
    add_event(home, "Leo swim", "2026-03-03T16:00", location="the Y", dropoff="Sam", pickup="Sam")
    add_event(home, "Mia therapy", "2026-03-07T10:00")
    add_event(home, "Book club", "2026-03-10T19:00")
    propose(home, "shopping.add", "Dana", item="foil", quantity=2, list="Costco")
    propose(home, "task.add", "Dana", title="Mow", assignee="Sam")
    propose(home, "meal.set", "Dana", dish="stew", day="2026-03-04")
    return home


@pytest.fixture
def busy(home):
    return furnish(home)


def body(home, contents, to="Ruth", by="Dana"):
    found = resolved(home, f"message.send: send [to {to}] [contents {contents}]", by)
    return found if isinstance(found, str) else found[0]["body"]


@pytest.mark.parametrize(
    ("contents", "held"),
    [
        ("the grocery list", "rice"),
        ("what's on the list", "rice"),
        ("groceries", "rice"),
        ("everything on the costco list", "foil"),
        ("the week ahead", "swim therapy"),
        ("this wks schedule", "swim therapy"),
        ("the calendar", "swim therapy"),
        ("next week's calendar", "Book"),
        ("tomorrows schedule", "swim"),
        ("Saturday's plans", "therapy"),
        ("the weekend plan", "therapy"),
        ("Mia's week", "therapy"),
        ("the kids' schedule for March", "swim therapy"),
        ("the swim schedule", "swim"),
        ("tomorrow's pickups", "swim"),
        ("the chore list", "Feed Mow"),
        ("Mia's chores for today", "Feed"),
        ("the meal plan", "stew"),
        ("what's for dinner this week", "stew"),
    ],
)
def test_what_each_phrase_passes_on(busy, contents, held):
    everything = ["rice", "foil", "swim", "therapy", "Book", "Feed", "Mow", "stew"]
    assert [word for word in everything if word in body(busy, contents)] == held.split()


def test_how_it_is_written_out(busy):
    assert body(busy, "the Costco list") == "The Costco list:\n- foil (2)"
    assert body(busy, "Leo's week").splitlines() == [
        "Leo’s calendar from Mon 2 Mar to Sun 8 Mar:",
        "- Tue 3 Mar, 4pm–5pm: Leo swim, at the Y (Sam drives)",
    ]


@pytest.mark.parametrize("contents", ["the snack list", "the hockey schedule", "the receipt", "it"])
def test_what_is_not_there_is_asked_about(busy, contents):
    assert "Which shall I send" in body(busy, contents)


def test_a_day_said_apart_is_not_when_to_send(busy):
    for line in (
        "send [to Ruth] [contents the schedule] [when for Saturday]",
        "{Ruth asked about Saturday,} send [to Ruth] [contents that day's schedule]",
    ):
        [args] = resolved(busy, f"message.send: {line}")
        assert "at" not in args and "therapy" in args["body"] and "swim" not in args["body"]


def test_it_is_shown_in_full_and_nothing_goes_before_the_yes(busy, planner_reads):
    reply = busy.ask(planner_reads(sure("message.send: send [to Grandma] [contents the week ahead]")), "Dana")
    assert all(line in reply.text for line in reply.steps[0].args["body"].splitlines())
    assert (reply.steps[0].outcome, state(busy)["outbox"]) == ("waiting", 0)


def test_what_the_same_request_adds_is_in_it(home, planner_reads):
    add, send = "shopping.add: add [item eggs]", "message.send: and text [to Sam] [contents the list]"
    say(home, planner_reads(sure(add), sure(send)))
    assert state(home)["inboxes"] == [("Sam", "The shopping list:\n- rice\n- eggs")]


def test_it_means_what_was_just_looked_at(busy, planner_reads):
    look = planner_reads(sure("shopping.list: show the [list Costco] list"))
    say(busy, look, planner_reads(sure("message.send: text [body that] to [to Sam]")))
    assert state(busy)["inboxes"] == [("Sam", "The Costco list:\n- foil (2)")]


def test_rules_about_reading_hold_for_sender_and_recipient(busy):
    write_rules(busy, "Leo can't see the calendar.", "Mia can't see Sam's tasks.")
    for to, by in (("Leo", "Dana"), ("Sam", "Leo")):
        with pytest.raises(NotAllowed, match="Leo can't see the calendar"):
            body(busy, "the week ahead", to, by)
    assert "swim" in body(busy, "the week ahead")
    assert ["Mow" in body(busy, "the tasks", to) for to in ("Leo", "Mia", "Leo and Mia", "Ruth")] == [
        True,
        False,
        False,
        False,
    ]


def test_secrets_reach_only_those_who_are_in_on_them(real_home, planner_reads):
    hush = sure("secret: keep it from [who Leo]")
    real_home.ask(planner_reads(sure("shopping.add+secret: add [item a scooter],"), hush), "Dana")
    real_home.ask(planner_reads(sure("shopping.add+secret: add [quantity 5] [item rice],"), hush), "Dana")
    for to in ("Leo", "Ruth", "Sam and Leo"):
        assert body(real_home, "the list", to) == "The shopping list:\n- rice"
    step = real_home.session("Dana").pass_on("the list", "Sam")
    assert step.outcome == "done" and "scooter" in step.args["body"]
    assert step.is_secret_from("Leo")


def test_a_routine_sends_fresh_contents_each_time(home, clock, planner_reads):
    planner_reads(sure("message.send: send [to Sam] [contents the week ahead]"))
    words = planner_reads(sure("message.send: [when every Sunday] send [to Sam] [contents the week ahead]"))
    home.session("Dana").approve(home.ask(words, "Dana").steps[0].id)
    for title, sunday in (("Dentist", 8), ("Recital", 15)):
        add_event(home, title, f"2026-03-{sunday + 2}T15:00")
        clock.set(f"2026-03-{sunday:02}T09:00")
        home.tick()
    assert [text.split(": ")[-1] for _, text in state(home)["inboxes"]] == ["Recital", "Dentist"]
