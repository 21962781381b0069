"""A sick day: the school and the drivers are told, and the events are left for a parent to remove."""

import pytest

from tests.family_week import asking, book, keep_secret
from tests.helpers import changes, edit_household, everything_shown, state, write_rules

SICK = "sick.day: [who Leo] is home sick"


@pytest.fixture
def home(home):
    edit_household(home, "contacts:", "contacts:\n  - {name: Maple Elementary, email: maple@example.org}")
    book(home, "Soccer", "03-02 16:00", whose=("Leo",), dropoff="Dana", pickup="Priya", repeat="FREQ=WEEKLY")
    book(home, "Leo chess", "03-03 16:00", dropoff="Sam", pickup="Sam")
    book(home, "Mia piano", "03-02 17:00", dropoff="Sam")
    return home


@pytest.fixture
def ask(home, planner_reads):
    return asking(home, planner_reads)


def plan(reply):
    return [(step.args.get("to", [step.args.get("event")])[0], step.outcome) for step in reply.steps]


def test_one_card_covers_the_notes_and_the_event_stays(home, ask):
    before, reply = state(home), ask(SICK)
    assert plan(reply) == [("Maple Elementary", "waiting"), ("Priya", "waiting"), ("Soccer", "suggested")]
    assert reply.steps[2].args["occurrence"].startswith("2026-03-02")
    assert (len(reply.grant.steps), changes(before, home)) == (2, {})
    ask("yes: yes", conversation=reply.conversation)
    assert changes(before, home) == {"outbox": 2}


def test_several_days_and_several_children_share_a_note(ask):
    reply = ask("sick.day: [who the kids] are home sick [when today and tomorrow]")
    assert [to for to, _ in plan(reply)] == [
        "Maple Elementary",
        "Priya",
        "Sam",
        "Soccer",
        "Mia piano",
        "Leo chess",
    ]
    assert reply.steps[0].args["body"].startswith("Mia and Leo are home sick from Mon 2 Mar to Tue 3 Mar")


def test_what_a_healthy_child_goes_to_keeps_its_driver(home, ask):
    book(home, "Swim", "03-04 16:00", whose=("Leo", "Mia"), dropoff="Sam")
    reply = ask(f"{SICK} [when Wednesday]")
    assert plan(reply) == [("Maple Elementary", "waiting")]
    assert "left as it is: Swim" in reply.text


def test_with_no_school_known_it_says_so(home, ask):
    edit_household(home, "Maple Elementary", "Maple Dental")
    reply = ask(SICK)
    assert [to for to, _ in plan(reply)] == ["Priya", "Soccer"]
    assert "I don't know Leo's school" in reply.text


def test_with_two_schools_it_asks_unless_one_is_his(home, ask):
    edit_household(home, "contacts:", "contacts:\n  - {name: Oak Academy, email: oak@example.org}")
    reply = ask(SICK)
    assert reply.question == "Which school is Leo's: Oak Academy or Maple Elementary?"
    assert plan(ask("amend: [to Maple]", conversation=reply.conversation))[0][0] == "Maple Elementary"
    edit_household(home, "Oak Academy,", "Oak Academy, aliases: [Leo's school],")
    assert plan(ask(SICK))[0][0] == "Oak Academy"
    assert plan(ask("sick.day: [who Mia] is home sick"))[0][0] == "Maple Elementary"


def test_no_note_for_a_day_with_no_school(home, ask):
    book(home, "No school", "03-06")
    reply = ask(f"{SICK} [when Friday to Sunday]")
    assert (reply.steps, "no school to miss" in reply.text) == ([], True)


def test_a_childs_own_word_reaches_only_the_parents(home, ask):
    before, _ = state(home), ask("sick.day: [who im] staying home sick", "Leo")
    assert [(to, "Leo is home sick" in body) for to, body in changes(before, home).pop("inboxes")] == [
        ("Dana", True),
        ("Sam", True),
    ]
    assert set(changes(before, home)) == {"inboxes"}


def test_a_sick_parent_is_told_which_drives_need_someone_else(ask):
    reply = ask("sick.day: [who I] am home sick", "Sam")
    assert reply.steps == []
    assert "Someone else is needed for Sam's drop-off for “Mia piano”" in reply.text


def test_a_rule_stops_only_its_own_step(home, ask):
    write_rules(home, "Never message Priya.")
    assert [outcome for _, outcome in plan(ask(SICK))] == ["waiting", "refused", "suggested"]


def test_asking_someone_first_holds_even_a_message_at_home(ask):
    reply = ask(
        "sick.day+ask: [who Leo] is home sick [when tomorrow] || defer: but check with [who Sam] first"
    )
    assert {outcome for _, outcome in plan(reply)} == {"waiting"}


def test_a_secret_event_stays_secret(home, ask):
    keep_secret(home, book(home, "Puppy visit", "03-02 18:00", whose=("Leo",), dropoff="Sam"), "Leo")
    assert ("Sam", "done") in plan(ask(SICK))
    assert "puppy" not in everything_shown(home, "Leo")


def test_a_driver_is_not_told_of_an_event_that_is_kept_from_them(home, ask):
    keep_secret(home, book(home, "Gift shopping", "03-02 18:00", whose=("Leo",), dropoff="Mia"), "Mia")
    ask(SICK)
    assert "gift" not in everything_shown(home, "Mia")


@pytest.mark.parametrize(
    "words",
    [
        "sick day",
        "[who Ruth] is sick",
        "[who Leo] is off [when for 3 weeks]",
        "[who Leo] was ill [when yesterday]",
    ],
)
def test_what_it_cannot_arrange_is_a_question(home, ask, words):
    before = state(home)
    assert ask(f"sick.day: {words}").question
    assert changes(before, home) == {}
