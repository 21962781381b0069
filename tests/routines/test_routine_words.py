"""From plain words to a routine, and what is not one."""

import pytest
from routine_kit import BINS, add_routine, inbox

from tests.helpers import propose, write_rules
from tests.scripted_planner import sure, unsure

MONDAYS, SUNDAYS, DAILY = "FREQ=WEEKLY;BYDAY=MO", "FREQ=WEEKLY;BYDAY=SU", "FREQ=DAILY"


@pytest.mark.parametrize(
    ("words", "inner", "repeat", "start"),
    [
        (BINS, "tell Sam to put the bins out", MONDAYS, "03-09T07:00"),
        (
            "tell Sam every Monday at 7am to put the bins out",
            "tell Sam to put the bins out",
            MONDAYS,
            "03-09T07:00",
        ),
        (
            "tell Sam to put the bins out every Monday at 7am",
            "tell Sam to put the bins out",
            MONDAYS,
            "03-09T07:00",
        ),
        ("every Sunday add milk to the list", "add milk to the list", SUNDAYS, "03-08T09:00"),
        ("Please add milk to the list every Sunday.", "add milk to the list", SUNDAYS, "03-08T09:00"),
        ("every Sunday add milk to the list at 6pm", "add milk to the list", SUNDAYS, "03-08T18:00"),
        ("set up a routine to add milk every Sunday", "add milk", SUNDAYS, "03-08T09:00"),
        ("every morning tell me what's on", "tell me what's on", DAILY, "03-03T08:00"),
        ("every night at 9 tell Leo to go to bed", "tell Leo to go to bed", DAILY, "03-02T21:00"),
        ("every Sunday at 3pm text Mia where are you?", "text Mia where are you?", SUNDAYS, "03-08T15:00"),
        ("every Monday remind grandma to call", "remind grandma to call", MONDAYS, "03-09T09:00"),
        (
            "on the first of every month order coffee",
            "order coffee",
            "FREQ=MONTHLY;BYMONTHDAY=1",
            "04-01T09:00",
        ),
        (
            "every Friday at 5 put pizza night on the calendar for 7pm",
            "put pizza night on the calendar for 7pm",
            "FREQ=WEEKLY;BYDAY=FR",
            "03-06T17:00",
        ),
    ],
)
def test_a_schedule_and_a_request_make_a_routine(home, words, inner, repeat, start):
    [step] = home.ask(words, "Dana", dry_run=True).steps
    assert (step.action, step.verdict) == ("routine.add", "ask")
    assert (step.args["request"], step.args["repeat"], step.args["start"][5:16]) == (inner, repeat, start)


@pytest.mark.parametrize(
    ("words", "action", "repeats"),
    [
        ("put pizza night on the calendar every Friday at 7pm", "calendar.add", True),
        ("every Friday at 7pm put pizza night on the calendar", "calendar.add", True),
        ("every Tuesday at 4 Mia has piano", "calendar.add", True),
        ("every Monday remind Mia to feed the fish", "task.add", True),
        ("remind me every day at 8pm to take my pills", "task.add", True),
        ("tell Sam that practice is every Monday at 5", "message.send", False),
        ("draft a note to Tom about swapping weekends", "message.draft", False),
        ("what do we have on Mondays", "calendar.list", False),
        ("add the daily vitamins to the list", "shopping.add", False),
    ],
)
def test_other_repeats_stay_what_they_are(home, words, action, repeats):
    [step] = home.ask(words, "Dana", dry_run=True).steps
    assert (step.action, "repeat" in step.args) == (action, repeats)


def test_what_comes_before_the_schedule_happens_now(home):
    steps = home.ask("add eggs to the list and every Sunday add milk", "Dana").steps
    assert [(step.action, step.outcome) for step in steps] == [
        ("shopping.add", "done"),
        ("routine.add", "waiting"),
    ]
    assert [item.name for item in home.session("Dana").look().shopping()] == ["rice", "eggs"]


MILK, EGGS = "shopping.add+later: [other every Sunday] add [item milk]", "shopping.add: add [item eggs]"


@pytest.mark.parametrize(
    ("reading", "made"),
    [
        (["wait: every Sunday", "shopping.add+later: add [item milk]"], ["add milk"]),
        (["shopping.add+later: add [item milk]", "wait: every Sunday"], ["add milk"]),
        (["shopping.add: add [item milk] every Sunday"], ["add milk"]),
        ([MILK, "message.send: and text [to Sam] [body hello]"], ["add milk and text Sam hello"]),
        ([f"{MILK}.", "shopping.add: Add [item eggs]"], ["add milk", "shopping.add"]),
        ([MILK, "shopping.add+later: and [other every Friday] add [item eggs]"], ["add milk", "add eggs"]),
        ([MILK.replace("later", "later+back"), "retract: no, never mind"], []),
        (["withhold: stop adding milk every Sunday"], []),
        (["calendar.add: [when every Monday evening] [title yoga] [when at 7]"], ["calendar.add"]),
        (["calendar.add: [when every Monday at 5] [title yoga] [when from April 6]"], ["calendar.add"]),
    ],
)
def test_how_far_a_schedule_reaches(home, planner_reads, reading, made):
    steps = home.ask(planner_reads(*map(sure, reading)), "Dana", dry_run=True).steps
    assert [step.args.get("request", step.action) for step in steps] == made
    assert not any(step.missing for step in steps)


def test_ask_first_holds_what_comes_before_the_routine_too(home, planner_reads):
    later = unsure("shopping.add+later: and [other every Sunday] add [item milk]")
    words = planner_reads(sure(EGGS), later, sure("defer: but check with [who Sam] first"))
    assert [step.approvers for step in home.ask(words, "Dana").steps] == [["Sam"], ["Sam"]]


def test_a_secret_hides_the_routine_and_is_no_part_of_its_request(home):
    [step] = home.ask("every Sunday add milk to the list, and keep it secret from Mia", "Dana").steps
    assert (step.args["request"], "Mia" in step.secret.kept_from) == ("add milk to the list", True)


def test_the_approver_sees_what_it_will_do(home):
    [step] = home.ask(BINS, "Mia").steps
    assert step.approvers == ["Dana", "Sam"]
    assert ("First time", "send Sam “Please put the bins out”") in step.preview.details
    assert home.session("Dana").routines.listed() == []


def test_its_time_can_be_corrected_before_the_yes(home):
    talk = home.ask(BINS, "Dana").conversation
    home.ask("make it 8", "Dana", conversation=talk)
    home.ask("yes", "Dana", conversation=talk)
    assert [one.schedule for one in home.session("Dana").routines.listed()] == ["every Monday at 8am"]


def test_which_person_is_asked_once_when_it_is_added(home):
    reply = home.ask("every Monday at 9am tell Jo we are coming", "Dana")
    assert "Jo Park" in reply.question
    [step] = home.ask("the swim coach", "Dana", conversation=reply.conversation).steps
    assert (step.outcome, step.args["request"]) == ("waiting", "tell Jo Reyes we are coming")


def test_an_answer_goes_into_the_routine_and_is_not_done_now(home):
    reply = home.ask("every Monday at 9am tell Zed hello", "Dana")
    assert [step.outcome for step in reply.steps] == ["incomplete"]
    [step] = home.ask("tell Sam hello", "Dana", conversation=reply.conversation).steps
    assert (step.action, step.args["request"]) == ("routine.add", "tell Sam hello")
    assert inbox(home, "Sam") == []


@pytest.mark.parametrize(
    "words", ["every Monday undo that", "every day approve everything", "every hour tell Sam to stretch"]
)
def test_what_cannot_be_a_routine_does_not_happen_now_either(home, words):
    talk = home.ask("add milk to the list", "Dana").conversation
    reply = home.ask(words, "Dana", conversation=talk)
    assert [(step.action, step.outcome) for step in reply.steps] == [("routine.add", "incomplete")]
    assert len(home.session("Dana").look().shopping()) == 2


@pytest.mark.parametrize(
    "inner",
    [
        "yes",
        "undo that",
        "approve everything",
        "tell me a joke",
        "tell her I'm late",
        "add the dentist to the calendar",
        "every day add milk to the list",
        "put swimming on the calendar every Monday at 5pm",
        "add milk to the list, and keep it secret from Mia",
        "!!!",
    ],
)
def test_a_request_that_cannot_run_alone_is_refused_through_any_door(home, inner):
    step = propose(home, "routine.add", "Dana", origin="mcp", request=inner, repeat=DAILY)
    assert step.outcome == "refused"


def test_a_repeat_that_is_over_or_too_frequent_is_refused(home):
    for repeat in ("FREQ=DAILY;UNTIL=20260101", "FREQ=MINUTELY"):
        assert propose(home, "routine.add", "Dana", request="add milk", repeat=repeat).outcome == "refused"


def test_a_routine_is_no_way_round_a_rule(home):
    write_rules(home, "Mia may not message Priya.")
    [step] = home.ask("every Monday at 9am tell Priya hello", "Mia").steps
    assert step.outcome == "refused"
    assert "Mia may not message Priya" in step.because


def test_a_routine_cannot_add_routines(home):
    step = propose(home, "routine.add", "Dana", origin="routine", request="add milk", repeat=DAILY)
    assert (step.outcome, step.because) == ("refused", "A routine cannot add routines.")


def test_the_same_routine_is_kept_once(home):
    add_routine(home, BINS)
    [again] = home.ask(BINS, "Dana").steps
    assert "already routine 1" in home.approve(again.id, "Dana").result.text
    assert len(home.session("Dana").routines.listed()) == 1


def test_undo_removes_it(home):
    [step] = home.ask(BINS, "Dana").steps
    home.approve(step.id, "Dana")
    assert home.undo(step.id, "Dana").outcome == "undone"
    assert home.session("Dana").routines.listed() == []


def test_a_routine_is_listed_in_the_words_that_it_was_added_in(home):
    schedule = "every Sunday at 9am, 3 times"
    args = {"request": "add milk to the list", "repeat": f"{SUNDAYS};COUNT=3"}
    assert schedule in home.session("Sam").by_hand("routine.add", args).result.text
    assert schedule in home.ask("show my routines", "Sam").text
