"""What follows from each way that a request can be read, whatever reader read it so."""

from dataclasses import replace

import pytest

from tests.helpers import add_files, changes, state
from tests.scripted_planner import sure, unsure

MILK = "add [item milk]"
LATE = "tell [to Sam] [body I'm late]"
VET = "calendar.add: put [title the vet] on the calendar"


@pytest.fixture
def say(home, planner_reads):
    """Say a line as `corpus/` writes them. The reader doubts a clause that starts with "?"."""

    def ask(line):
        clauses = (unsure(one[1:]) if one[0] == "?" else sure(one) for one in line.split(" || "))
        return home.ask(planner_reads(*clauses), "Dana", conversation="kitchen")

    return ask


@pytest.fixture
def changed(home):
    before = state(home)
    return lambda: changes(before, home)


def gist(reply):
    return [(step.action, step.outcome) for step in reply.steps]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (f"shopping.add+show: {MILK} || preview: but show me", "I'm showing you first"),
        (f"shopping.add+later: {MILK} || wait: but not [when until Friday]", "can't put that off"),
        (f"shopping.add+later: [other on Friday] {MILK}", "can't put that off"),
        (f"shopping.add+if: {MILK} || condition: if it rains", "I can't check “if it rains”"),
        (f"shopping.add+maybe: we might {MILK}", "I'm not sure about “we might add milk”"),
        (f"?shopping.add: {MILK}", "I'm not sure about “add milk”"),
        (f"shopping.add: {MILK} [other in red ink]", "I can't do anything with “in red ink”"),
        # The rider was read and the stance missed, or the other way round.
        (f"shopping.add: {MILK} || preview: but show me", "I'm showing you first"),
        (f"shopping.add: {MILK} || wait: but later", "can't put that off"),
        (f"shopping.add: {MILK} || condition: if it rains", "I can't check “if it rains”"),
        (f"shopping.add+if: {MILK} weather permitting", "I can't check that condition"),
        (f"shopping.add: {MILK} || retract: oh no", "I'm not sure"),
        (f"shopping.add: {MILK} || withhold: but don't add it till the coach replies", "I'm not sure"),
        (f"shopping.add: {MILK} || withhold: the fridge is full so don't do it", "I'm not sure"),
        # Both were missed.
        (f"shopping.add: {MILK} || ?remark: give it a while", "I'm not sure"),
        (f"shopping.add: {MILK} but not yet", "I'm not sure"),
        ("shopping.add+back: add [item cream] || amend: no wait, [item milk]", "I'm not sure"),
    ],
)
def test_a_change_in_doubt_is_shown_and_takes_one_yes(say, changed, line, told):
    reply = say(line)
    assert told in reply.question and "Add milk to the shopping list" in reply.text
    assert (reply.steps, changed()) == ([], {})
    say("yes: yes")
    assert changed() == {"shopping": ["rice", "milk"]}


def test_a_no_leaves_what_was_in_doubt(say, changed):
    say(f"?shopping.add: {MILK}")
    assert say("no: no").text == "All right, I've left it."
    say("yes: yes")
    assert changed() == {}


@pytest.mark.parametrize(
    "line",
    [
        f"shopping.add+back: {MILK} || retract: no we have some",
        f"shopping.add+back: {MILK} || amend: make it [quantity 2] || retract: never mind",
        f"message.send+back: {LATE} || retract: just kidding",
        "withhold: don't add milk",
    ],
)
def test_what_is_taken_back_is_dropped(say, changed, line):
    reply = say(line)
    assert (reply.text, reply.steps, changed()) == ("All right, I won't.", [], {})


def test_what_is_taken_back_is_named_beside_another_answer(say):
    assert "I've left out “add milk”." in say(f"approvals: what's waiting? || shopping.add+back: {MILK}").text


@pytest.mark.parametrize("stance", ["+ask", ""])
def test_a_deferral_waits_for_whoever_is_named(home, say, changed, stance):
    [step] = say(f"shopping.add{stance}: {MILK} || defer: if [who Sam] agrees").steps
    say("yes: yes")
    assert (step.approvers, changed()) == (["Sam"], {})
    assert home.approve(step.id, "Sam").outcome == "done"


def test_a_deferral_that_names_nobody_asks_who(say, changed):
    assert say(f"shopping.add+ask: {MILK} once approved").question == "Who should I check with first?"
    assert (say("defer: [who Sam]").steps[0].approvers, changed()) == (["Sam"], {})


def test_a_secret_is_kept_from_whoever_is_named(home, say):
    assert gist(say("shopping.add+secret: add [item a kite] || secret: [who Mia] mustn't know")) == [
        ("shopping.add", "done")
    ]
    seen = {name: [item.name for item in home.session(name).look().shopping()] for name in ("Mia", "Sam")}
    assert seen == {"Mia": ["rice"], "Sam": ["rice", "kite"]}


@pytest.mark.parametrize(
    "line",
    [
        f"message.send+show: {LATE} || preview: show me first",
        f"message.send+later: {LATE} || wait: not this minute",
        f"message.send+back: {LATE} || withhold: but don't send it",
        f"message.send+later+show: {LATE} || wait: [when at 5] || preview: and show me first",
    ],
)
def test_a_message_that_is_held_is_only_drafted(home, say, changed, clock, line):
    assert gist(say(line)) == [("message.draft", "done")]
    clock.skip(days=1)
    home.advance()
    assert "inboxes" not in changed()


def test_a_message_for_later_is_scheduled(say):
    [step] = say(f"message.send+later: {LATE} || wait: but wait [when until 5pm]").steps
    assert (step.outcome, step.args["at"][:16]) == ("scheduled", "2026-03-02T17:00")


@pytest.mark.parametrize("when", ["today", "until later today", "until later", "right now"])
def test_a_wait_with_no_hour_never_sends_now(say, changed, when):
    assert say(f"message.send+later: {LATE} || wait: but not [when {when}]").question
    assert changed() == {}
    assert gist(say("amend: [when 5pm]")) == [("message.send", "scheduled")]


def test_a_scheduled_message_does_not_lose_other_words(say):
    reply = say(f"message.send+later: {LATE} [other with the photo] || wait: but wait [when until 5pm]")
    assert reply.steps == [] and "I can't do anything with “with the photo”" in reply.question


def test_a_stance_holds_only_its_own_part(say):
    reply = say(f"shopping.add: {MILK} || message.send+ask: and {LATE} || defer: if [who Mia] agrees")
    assert gist(reply) == [("shopping.add", "done"), ("message.send", "waiting")]


@pytest.mark.parametrize("about", ["about the milk", "about the first one"])
def test_a_part_that_the_rider_names_does_not_run_for_want_of_the_stance(say, changed, about):
    say(f"shopping.add: {MILK} || task.add+ask: and [title mop] || defer: but ask [who Sam] {about}")
    assert changed() == {}


def test_a_doubted_request_for_nothing_may_be_what_holds_another_back(say, changed):
    assert say(f"message.send: {LATE} || ?message.draft: but keep it on ice").question
    assert changed() == {}


def test_withholding_something_else_stops_nothing(say):
    assert gist(say(f"shopping.add: {MILK} || withhold: don't order it")) == [("shopping.add", "done")]


@pytest.mark.parametrize(
    "line",
    [
        "?more: and [item bread]",
        "more: and [item bread] but not yet",
        "more: and [item bread] || defer: if [who Sam] agrees",
        "more: and [item bread] || condition: if it rains",
        "more: and [item bread] || retract: no never mind",
        "?amend: make it [item bread]",
        "amend: make it [item bread] || wait: but later",
        "?undo: put it back",
        "undo: undo that || retract: no don't",
        "undo: undo that || defer: if [who Sam] agrees",
    ],
)
def test_a_follow_up_is_held_back_as_a_request_is(say, changed, line):
    say(f"shopping.add: {MILK}")
    assert say(line).text
    assert changed() == {"shopping": ["rice", "milk"]}


def test_a_doubted_correction_takes_one_yes(say, changed):
    say(f"shopping.add: {MILK}")
    assert "Add bread to the shopping list" in say("?amend: make it [item bread]").text
    say("yes: yes")
    assert changed() == {"shopping": ["rice", "bread"]}


def test_what_was_shown_can_be_corrected_before_the_yes(say):
    say(f"?{VET} [when Thursday at 3]")
    assert "Thu 5 Mar, 4pm" in say("no: no, || amend: make it [when 4]").text
    assert say("defer: and ask [who Sam] first").steps == []
    [step] = say("yes: yes").steps
    assert (step.args["start"][:16], step.approvers) == ("2026-03-05T16:00", ["Sam"])


@pytest.mark.parametrize(
    "intent",
    ["amend", "more", "remark", "none.other", "calendar.list", "task.add", "sick.day", "?help", "?wait"],
)
def test_an_answer_is_taken_however_it_is_read(say, intent):
    say(VET)
    assert say(f"{intent}: Thursday at 3").steps[0].args["start"][:16] == "2026-03-05T15:00"
    say("purchase.order: order something")
    assert say(f"{intent}: foil").steps[0].args["item"] == "foil"
    say("message.send: text [to Sam]")
    assert say(f"{intent}: back at 5").steps[0].args["body"] == "Back at 5"


def test_an_answer_can_name_several_goods(say, planner_reads):
    planner_reads(sure("shopping.add: add [quantity 3] [item limes] and [item foil] to the shopping list"))
    say("purchase.order: order something")
    steps = say("remark: 3 limes and foil").steps
    assert [(step.action, step.args["item"], step.args.get("quantity", 1)) for step in steps] == [
        ("purchase.order", "limes", 3),
        ("purchase.order", "foil", 1),
    ]


def test_an_answer_can_defer(say):
    say(VET)
    [step] = say("amend: [when Thursday at 3] || defer: but ask [who Sam] first").steps
    assert (step.args["start"][:16], step.approvers) == ("2026-03-05T15:00", ["Sam"])


def test_an_answer_with_a_condition_takes_one_yes(say, changed):
    say("shopping.add: add something to the list")
    assert "I can't check “if it rains”" in say("amend: [item milk] || condition: if it rains").question
    assert changed() == {}
    say("yes: yes")
    assert changed() == {"shopping": ["rice", "milk"]}


def test_a_correction_of_something_else_leaves_the_question_open(say):
    say(VET)
    assert "Checkup" in say("amend: actually call it [title checkup]").question


def test_a_part_with_no_verb_shares_the_title_or_the_owner(say):
    events = say(f"{VET} [when Thursday at 3] || calendar.add: and [when Friday at 5]").steps
    assert [step.args["title"] for step in events] == ["Vet", "Vet"]
    tasks = say("task.add: remind [who Leo] to [title mop] || task.add: and to [title dust]").steps
    assert [step.args["assignee"] for step in tasks] == ["Leo", "Leo"]
    tasks = say(
        "task.add: remind [who Leo] to [title read] || task.add: and add a task to [title sweep]"
    ).steps
    assert [step.args.get("assignee") for step in tasks] == ["Leo", None]


def test_her_is_whoever_the_request_opens_with(say):
    say("message.send: tell [to Priya] [body hello]")
    [step] = say("message.send: {Mia has a cold.} Tell [to her] [body to rest]").steps
    assert step.args["to"] == ["Mia"]


def test_an_exception_is_left_out(say):
    [step] = say("message.send: tell [to everyone] but [except Sam] [body dinner is ready]").steps
    assert step.args["to"] == ["Mia", "Leo"]


def test_a_look_up_says_what_it_could_not_narrow_by(say):
    reply = say("task.list: list the tasks [other in red]")
    assert "Feed Biscuit" in reply.text and "I couldn't narrow that by “in red”." in reply.text


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (
            "task.done: tick off [title everything] but [except the bins]",
            "I can't leave out “the bins” there. Name those that you want.",
        ),
        ("none.facts: will it rain", "I can't look that up. I only know what is in this home."),
        ("none.money: pay the gas bill", "I can't reach a bank or pay anything. I can remind you to."),
        ("none.other: mow the moon", "I can't do that. Say “help” to see what I can do."),
    ],
)
def test_what_cannot_be_done_takes_one_line(say, changed, line, told):
    reply = say(line)
    assert (reply.text, reply.steps, reply.question, changed()) == (told, [], None, {})


@pytest.mark.parametrize(
    ("rest", "told"),
    [
        ("none.devices: and dim the lights", "I can't help with “dim the lights”."),
    ],
)
def test_what_cannot_be_done_is_named_beside_what_is(say, rest, told):
    assert say(f"shopping.add: {MILK} || {rest}").text == f"Added milk to the shopping list.\n{told}"


def test_a_guess_is_not_answered_with_some_other_look_up(home, planner_reads):
    reply = home.ask(planner_reads(replace(unsure("task.list: any wombats"), confidence=0.1)), "Dana")
    assert (reply.steps, reply.text) == ([], "I didn't understand “any wombats”. Try other words, or “help”.")


def test_a_fact_that_a_file_is_named_after_finds_the_file(home, say):
    add_files(home, "notes/wifi-password.txt")
    assert "wifi-password.txt" in say("note.find: pull up [query the wifi password]").text


def test_a_correction_that_needs_a_yes_does_not_lose_what_it_corrects(home, say):
    say("task.add: remind [who me] to [title call the bank] [when tomorrow at 3]")
    before = state(home)
    reply = say("amend: make it [when 4] || defer: but ask [who Sam] first")
    assert "stays as it was" in reply.text
    assert not changes(before, home)


def test_a_doubt_shows_whose_yes_would_be_needed(say):
    assert "after a yes from Sam" in say(f"?shopping.add+ask: {MILK} || defer: if [who Sam] agrees").text
