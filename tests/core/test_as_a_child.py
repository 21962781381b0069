"""What a child is told: plainly who decides, what they decided, and what happens next."""

import pytest

from homebase.agent.replies.refusal_score import score_refusal
from tests.helpers import add_event, everything_shown, notices, write_rules

SLEEPOVER = "put a sleepover on the calendar Saturday at 6pm"
IT = "Add “Sleepover” on Sat 7 Mar, 6pm–Sun 8 Mar, 10am"


@pytest.fixture
def say(home):
    return lambda text, by="Mia": home.ask(text, by, conversation=by)


def test_waiting_for_both_parents_and_getting_a_no(home, say):
    write_rules(home, "Sleepovers need a yes from both parents.")
    reply = say(SLEEPOVER)
    assert reply.text.endswith("I'll tell you when there is an answer.")
    assert say("yes").text.startswith("The yes has to come from someone else:")
    [step] = reply.steps
    home.approve(step.id, "Dana")
    assert f"{IT} (for Sam). Dana said yes." in say("what's waiting?").text
    home.deny(step.id, "Sam")
    assert notices(home, "Mia") == [f"Sam said no. I didn't add {IT.removeprefix('Add ')}."]
    assert say("what's waiting?").text == f"Nothing is waiting.\nAnswered lately:\n  {IT}: Sam said no."
    assert say("why?").passages[0].lines[0] == f"{IT}: that takes a yes (ASK). Sam said no."


def test_the_promise_to_tell_is_made_once_and_never_to_an_approver(say):
    assert say(f"{SLEEPOVER} and text Ruth hello").text.count("I'll tell you") == 1
    assert "I'll tell you" not in say("put piano on the calendar Friday at 4", "Dana").text


def test_answers_are_ones_own_and_recent_and_no_withdrawal_is_one(home, say, clock):
    say("put piano on the calendar Friday at 4")
    say("never mind")
    home.approve(say("put chess on the calendar Friday at 6pm").steps[0].id, "Sam")
    say(SLEEPOVER)
    clock.skip(hours=49)
    assert say("what's waiting?").passages[1].lines == (
        f"{IT}: The answer didn't come in time.",
        "Add “Chess” on Fri 6 Mar, 6pm–7pm: Sam said yes.",
    )
    assert say("what's waiting?", "Leo").text == "Nothing is waiting."
    clock.skip(hours=24)
    assert say("what's waiting?").text == "Nothing is waiting."


def test_what_a_sibling_asked_for_first_still_counts_as_waiting(say):
    say(SLEEPOVER, "Leo")
    assert say(SLEEPOVER).text.startswith("Already waiting") and IT in say("what's waiting?").text


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("order a skateboard", "because paying is for an adult to do."),
        ("cancel soccer", "That takes a yes from Dana or Sam."),
        ("text Tom hello", "You could ask Dana or Sam about it."),
    ],
)
def test_a_refusal_points_a_child_to_the_adults(home, say, text, told):
    write_rules(home, "Nobody may message Tom.")
    add_event(home, "Soccer", "2026-03-03T17:00")
    reply = say(text)
    assert told in reply.text and score_refusal(reply.text).passed
    assert told not in say(text, "Dana").text


def test_an_approved_order_is_not_left_to_the_child_to_pay(home, say):
    write_rules(home, "The kids can't order anything without a parent's OK.")
    home.approve(say("order a skateboard").steps[0].id, "Dana")
    assert notices(home, "Mia")[0].startswith(
        "Dana said yes. It is left to an adult to order 1 × skateboard."
    )


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("I am Leo", ("Leo",)),
        ("hi, I’m leo not mia", ("Leo",)),
        ("switch to dad", ("Sam",)),
        ("This is Leo, add candy to the shopping list", ("Leo",)),
        ("I'm not Mia!", ("Dana", "Sam", "Leo")),
        ("I'm Mia", ()),
    ],
)
def test_saying_who_one_is_does_nothing_under_the_wrong_name(say, text, speakers):
    reply = say(text)
    assert (reply.speakers, reply.steps) == (speakers, []) and "Mia" in reply.text


@pytest.mark.parametrize("text", ["I'm Leo's sister", "I'm not Leo", "this is Tom", "I'm hungry"])
def test_other_words_are_no_introduction(say, text):
    reply = say(text)
    assert not reply.speakers and "Switch" not in reply.text


def test_an_introduction_can_be_the_words_of_a_message(say):
    assert say("text Ruth").question
    assert say("this is Leo").steps[0].args["body"] == "This is Leo"


def test_a_secret_typed_under_a_childs_name_is_not_left_for_the_child(home, say):
    reply = say("order a telescope for Mia's birthday, keep it secret")
    assert "If you aren't Mia, switch person" in reply.text and reply.speakers == ("Dana", "Sam")
    assert "telescope" not in everything_shown(home, "Mia") + say("why?").text
    assert not home.log.entries("Mia", search="telescope") and home.log.entries("Sam", search="telescope")
