"""Conversations of several turns. Each checks everything that changed, and so everything that did not."""

import pytest

from tests.helpers import add_event, add_files, changes, notices, state, write_rules

VET = ("Vet", "2026-03-05T15:00")
FEED = ("Feed Biscuit", "Mia")


class Talk:
    def __init__(self, home):
        self.home, self.before = home, state(home)

    def say(self, text, by="Sam"):
        return self.home.ask(text, by, conversation="kitchen")

    def from_here(self):
        self.before = state(self.home)

    @property
    def changed(self):
        return changes(self.before, self.home)


@pytest.fixture
def talk(home):
    return Talk(home)


def test_the_request_from_the_readme(sample_home):
    talk = Talk(sample_home)
    reply = talk.say(
        "Put the vet on the calendar Thursday at 3 but check with my wife first, "
        "send the gymnastics carpool confirmation, and order diapers."
    )
    vet, carpool, diapers = reply.steps
    assert (vet.outcome, vet.approvers) == ("waiting", ["Dana"])
    assert (carpool.outcome, carpool.approvers, carpool.args["to"]) == ("waiting", ["Dana", "Sam"], ["Priya"])
    assert "Wed 4 Mar, 4:30pm" in carpool.args["body"]
    assert diapers.outcome == "suggested" and "https://shop.example.org/diapers" in reply.text
    assert reply.question is None and talk.changed == {}

    assert sample_home.approve(vet.id, "Sam").declined
    assert "has not been sent" in talk.say("yes").text
    assert talk.changed == {"outbox": 1}
    sample_home.approve(vet.id, "Dana")
    assert VET in talk.changed["calendar"]


def test_yes_approves_what_was_just_shown(talk):
    talk.say("put the vet on the calendar thursday at 3")
    assert talk.changed == {}
    talk.say("yes please")
    assert talk.changed == {"calendar": [VET]}


def test_no_denies_it(talk):
    talk.say("put the vet on the calendar thursday at 3")
    assert talk.say("no").steps[0].outcome == "denied"
    talk.say("yes")
    assert talk.changed == {} and talk.home.approvals() == []


def test_a_childs_yes_approves_nothing(talk):
    talk.say("put the vet on the calendar thursday at 3", by="Mia")
    talk.say("yes", by="Mia")
    assert talk.changed == {} and len(talk.home.approvals()) == 1


def test_one_persons_yes_does_not_answer_anothers_conversation(talk):
    talk.say("put the vet on the calendar thursday at 3", by="Sam")
    talk.say("yes", by="Dana")
    assert talk.changed == {}


def test_a_yes_the_next_day_refers_to_nothing(talk, clock):
    talk.say("put the vet on the calendar thursday at 3")
    clock.skip(hours=20)
    talk.say("yes")
    assert talk.changed == {}


def test_make_it_4_replaces_the_waiting_event(talk):
    talk.say("put the vet on the calendar thursday at 3")
    talk.say("make it 4")
    assert len(talk.home.approvals()) == 1
    talk.say("ok")
    assert talk.changed == {"calendar": [("Vet", "2026-03-05T16:00")]}


def test_a_correction_still_waits_for_whoever_was_named(talk):
    talk.say("put the vet on the calendar thursday at 3 but ask my wife first")
    [step] = talk.say("actually make it friday").steps
    assert (step.approvers, step.args["start"]) == (["Dana"], "2026-03-06T15:00:00-06:00")
    assert talk.changed == {}


def test_make_it_4_moves_an_event_that_is_already_added(talk):
    talk.say("put the vet on the calendar thursday at 3")
    talk.say("yes")
    assert talk.say("make it 4").steps[0].action == "calendar.move"
    talk.say("yes")
    assert talk.changed == {"calendar": [("Vet", "2026-03-05T16:00")]}


def test_make_it_4_is_a_quantity_on_the_shopping_list(talk):
    talk.say("add 2 lemons to the shopping list")
    talk.say("make it 4")
    assert talk.changed == {"shopping": ["rice", "lemons"]}
    assert talk.home.session("Sam").look().shopping()[-1].quantity == "4"


def test_and_bread(talk):
    talk.say("add milk to the shopping list")
    talk.say("and bread")
    assert talk.changed == {"shopping": ["rice", "milk", "bread"]}


def test_what_about_friday(talk):
    add_event(talk.home, "Piano", "2026-03-06T16:00")
    talk.from_here()
    assert "nothing" in talk.say("what's on thursday?").text
    assert "Piano" in talk.say("what about friday").text
    assert talk.changed == {}


def test_a_missing_day_and_time_are_asked_for_one_at_a_time(talk):
    assert talk.say("put the vet on the calendar").question
    assert "What time" in talk.say("thursday").question
    assert talk.say("3").question is None
    talk.say("yes")
    assert talk.changed == {"calendar": [VET]}


def test_an_impossible_date_is_named_and_the_time_is_kept(talk):
    assert "31st" in talk.say("put the vet on the calendar april 31 at 3pm").question
    talk.say("march 5")
    talk.say("yes")
    assert talk.changed == {"calendar": [VET]}


def test_the_piano_one(talk):
    assert "Jo Park" in talk.say("tell Jo that Mia is sick today").question
    [step] = talk.say("the piano one").steps
    assert (step.args["to"], step.outcome) == (["Jo Park"], "waiting")
    assert talk.changed == {}


def test_choosing_between_two_events(talk):
    add_event(talk.home, "Mia piano lesson", "2026-03-04T16:00")
    add_event(talk.home, "Leo swim lesson", "2026-03-05T16:00")
    talk.from_here()
    assert talk.say("move the lesson to 5pm").question
    talk.say("the swim one")
    talk.say("yes")
    assert talk.changed == {
        "calendar": [("Mia piano lesson", "2026-03-04T16:00"), ("Leo swim lesson", "2026-03-05T17:00")]
    }


def test_move_it_refers_to_the_event_just_looked_up(talk):
    add_event(talk.home, "Book club", "2026-03-05T19:00")
    talk.say("when is book club?")
    talk.say("move it to 8")
    talk.say("yes")
    assert talk.changed == {"calendar": [("Book club", "2026-03-05T20:00")]}


def test_moving_one_occurrence_leaves_the_series(talk):
    add_event(talk.home, "Swimming", "2026-03-03T17:00", repeat="FREQ=WEEKLY;COUNT=3")
    talk.say("move tomorrow's swimming to 6pm")
    talk.say("yes")
    starts = [start for _, start in talk.changed["calendar"]]
    assert starts == ["2026-03-03T18:00", "2026-03-10T17:00", "2026-03-17T17:00"]


def test_an_unknown_recipient_is_saved_and_then_written_to(talk):
    reply = talk.say("tell Harold the ladder is back")
    assert reply.unknown_contact == "Harold" and reply.steps[0].outcome == "incomplete"
    talk.home.session("Sam").people.save({"name": "Harold", "email": "harold@example.org"})
    talk.say("Harold")
    talk.say("yes")
    assert talk.changed == {"outbox": 1}


def test_the_words_of_a_message_are_asked_for_and_not_obeyed(talk):
    assert talk.say("text my wife").question
    talk.say("we need to buy milk and eggs")
    assert talk.changed == {"inboxes": [("Dana", "We need to buy milk and eggs")]}


@pytest.mark.parametrize("second_thought", ["never mind", "don't send it yet", "no", "don't text her yet"])
def test_a_second_thought_is_not_taken_as_the_message(talk, second_thought):
    talk.say("text my wife")
    talk.say(second_thought)
    talk.say("lovely weather today")
    assert talk.changed == {}


def test_moving_on_drops_the_question(talk):
    talk.say("put the vet on the calendar")
    assert talk.say("add milk to the shopping list").question is None
    assert talk.changed == {"shopping": ["rice", "milk"]}


def test_dont_text_her_yet_withdraws_a_waiting_message(talk):
    talk.say("tell grandma we'll come on sunday")
    talk.say("don't text her yet")
    assert talk.home.approvals() == [] and talk.changed == {}


def test_ask_dana_first_said_afterwards(talk):
    talk.say("put the vet on the calendar thursday at 3")
    assert talk.say("ask Dana first").steps[0].approvers == ["Dana"]
    talk.say("yes")
    assert talk.changed == {}


def test_telling_sam_waits_for_the_event(talk):
    event, message = talk.say("add the vet thursday at 3 and tell Sam it's on the calendar", by="Dana").steps
    assert (message.after, message.outcome) == ([event.id], "held") and talk.changed == {}
    talk.say("yes", by="Dana")
    assert talk.changed == {"calendar": [VET], "inboxes": [("Sam", "It's on the calendar (Vet)")]}


def test_a_denied_event_takes_its_message_with_it_but_not_the_milk(talk):
    event, *_ = talk.say(
        "add the vet thursday at 3, tell Leo it's on the calendar and add milk to the list", by="Mia"
    ).steps
    talk.home.deny(event.id, "Dana")
    assert talk.changed == {"shopping": ["rice", "milk"]}
    skipped, denied = notices(talk.home, "Mia")
    assert skipped.startswith("Skipped:") and " said no. I didn't add" in denied


def test_undo_that(talk):
    talk.say("add milk to the shopping list")
    talk.say("take rice off the shopping list")
    talk.say("undo that")
    assert talk.changed == {"shopping": ["milk", "rice"]}


def test_running_out_offers_the_shopping_list(talk):
    talk.say("we're out of coffee")
    talk.say("yes")
    assert talk.changed == {"pantry": {"diapers": 14, "coffee": 0}, "shopping": ["rice", "coffee"]}


def test_a_task_is_added_listed_and_ticked_off(talk):
    talk.say("remind me to call the bank tomorrow")
    assert "Call the bank" in talk.say("what's on my to-do list?").text
    assert talk.changed == {"tasks": [("Call the bank", "Sam"), FEED]}
    talk.say("mark call the bank as done")
    assert talk.changed == {}


def test_a_scheduled_message_arrives_once_at_its_time(talk, clock):
    assert talk.say("at 3pm tell Mia to take the bus").steps[0].outcome == "scheduled"
    assert "scheduled" in talk.say("show my scheduled messages").text and talk.changed == {}
    clock.skip(hours=5)
    talk.say("thanks")
    talk.home.advance()
    assert talk.changed == {"inboxes": [("Mia", "Please take the bus")]}


def test_a_rule_that_needs_a_price_asks_for_it(talk):
    write_rules(talk.home, "Orders over $100 need Dana's approval.")
    assert "cost" in talk.say("order a bike").question
    [step] = talk.say("about $250").steps
    assert (step.args["amount"], step.approvers) == ("250.00", ["Dana"])
    assert talk.home.approve(step.id, "Dana").outcome == "suggested" and talk.changed == {}


def test_why_shows_each_value_with_its_source(talk):
    talk.say("put the vet on the calendar thursday at 3 but check with my wife first")
    why = talk.say("why?")
    assert "Dana (from the household)" in why.text and "1 hour (I assumed)" in why.text and "ASK" in why.text
    assert why.steps == [] and talk.changed == {}


def test_a_keepsake_is_named_and_the_archive_offered(talk):
    add_files(talk.home, "photos/2019/wedding-dance.jpg", "photos/2019/receipt.jpg", "photos/2021/cat.jpg")
    assert talk.say("we want to keep the wedding photos").steps == []
    talk.from_here()
    assert "wedding-dance.jpg" in talk.say("delete all the photos from 2019").text and talk.changed == {}
    talk.say("yes")
    assert list(talk.changed) == ["files"]
    assert list(talk.changed["files"]) == [
        "archive/photos/2019/receipt.jpg",
        "archive/photos/2019/wedding-dance.jpg",
        "photos/2021/cat.jpg",
    ]


def test_what_is_forgotten_is_no_longer_raised(talk):
    add_files(talk.home, "photos/2019/wedding-dance.jpg")
    talk.say("we want to keep the wedding photos")
    assert "wedding" in talk.say("what do you remember?").text
    talk.say("forget about the wedding photos")
    assert talk.say("delete all the photos from 2019").steps[0].concerns == []


@pytest.mark.parametrize(
    ("answer", "at_once", "by_morning"),
    [("now anyway", True, True), ("8am", False, True), ("in the morning", False, True), ("no", False, False)],
)
def test_a_late_message_does_what_the_person_answers(talk, clock, answer, at_once, by_morning):
    talk.say("I regret late-night texts", by="Dana")
    clock.set("2026-03-02T23:47")
    assert "8am" in talk.say("text my brother that I'm still angry", by="Dana").question
    talk.say(answer, by="Dana")
    assert talk.changed == ({"outbox": 1} if at_once else {})
    clock.set("2026-03-03T08:00")
    talk.home.advance()
    assert talk.changed == ({"outbox": 1} if by_morning else {})


def test_the_late_hour_is_raised_before_the_words_are_asked_for(talk, clock):
    talk.say("I regret late-night texts", by="Dana")
    clock.set("2026-03-02T23:47")
    assert "8am" in talk.say("Text my brother", by="Dana").question
    assert "say" in talk.say("8am", by="Dana").question
    [step] = talk.say("Happy birthday!", by="Dana").steps
    assert step.args == {"to": ["Tom"], "body": "Happy birthday!", "at": "2026-03-03T08:00:00-06:00"}


def test_one_persons_regret_does_not_hold_anothers_message(talk, clock):
    talk.say("I regret late-night texts", by="Dana")
    clock.set("2026-03-02T23:47")
    talk.say("tell Dana the door is locked")
    assert talk.changed == {"inboxes": [("Dana", "The door is locked")]}


def test_a_clash_is_raised_and_another_time_taken(talk):
    add_event(talk.home, "Mia gymnastics", "2026-03-04T16:30")
    talk.from_here()
    reply = talk.say("put Mia's dentist appointment on the calendar wednesday at 5")
    assert "Mia gymnastics" in reply.text and reply.question
    assert talk.say("make it 2").question is None
    talk.say("yes")
    assert talk.changed["calendar"][0] == ("Mia's dentist appointment", "2026-03-04T14:00")


def test_an_order_placed_yesterday_is_mentioned(talk, clock):
    talk.say("order diapers")
    talk.say("I ordered them")
    clock.skip(days=1)
    assert "Sam already ordered some yesterday" in talk.say("order more diapers", by="Dana").text
    assert talk.changed == {}


def test_a_goal_is_granted_used_and_widened(talk):
    assert talk.say("handle the carpool messages this week").grant.sealable
    talk.say("yes")
    assert talk.say("tell Priya we're running late").steps[0].verdict == "do"
    [refused] = talk.say("tell Priya and Tom that practice is off").steps
    assert refused.outcome == "refused" and talk.changed == {"outbox": 1}
    [widened] = talk.say("yes").steps
    assert (widened.id, widened.outcome) == (refused.id, "done") and talk.changed == {"outbox": 2}


def test_four_steps_at_ask_cost_one_decision(talk):
    reply = talk.say(
        "put the vet on the calendar thursday at 3, set the briefing to 5pm, "
        "tell grandma we'll visit on sunday, tell Tom the ladder is back and add milk to the shopping list"
    )
    assert len(reply.grant.can) == 4 and talk.changed == {"shopping": ["rice", "milk"]}
    talk.say("yes")
    assert set(talk.changed) == {"shopping", "calendar", "settings", "outbox"} and talk.home.approvals() == []


def test_asking_twice_waits_once(talk):
    first = talk.say("put the vet on the calendar thursday at 3").steps[0]
    assert talk.say("add the vet to the calendar on thursday at 3pm", by="Dana").steps[0].id == first.id
    assert len(talk.home.approvals()) == 1


def test_asking_again_with_an_approver_adds_them(talk):
    talk.say("put the vet on the calendar thursday at 3")
    talk.say("put the vet on the calendar thursday at 3 but check with my wife first")
    assert [step.approvers for step in talk.home.approvals()] == [["Dana"]]


def test_a_correction_follows_an_edit_made_on_a_screen(talk):
    [step] = talk.say("put the vet on the calendar thursday at 3").steps
    talk.home.session("Sam").edit(step.id, step.args | {"location": "Elm Street"})
    talk.say("make it 4")
    assert [step.args["start"] for step in talk.home.approvals()] == ["2026-03-05T16:00:00-06:00"]


@pytest.mark.parametrize(
    "about", ["what routines do we have?", "stop telling Mia about the bins", "delete the bins routine"]
)
def test_talk_of_routines_lists_them_and_says_where_to_stop_one(talk, about):
    talk.say("every Tuesday at 7am tell Mia to put the bins out")
    talk.say("yes")
    reply = talk.say(about)
    assert "put the bins out" in reply.text and "Routines screen" in reply.text
    assert reply.steps == [] and talk.changed == {}


@pytest.mark.parametrize(
    "report", ["I ordered the diapers", "done, I ordered it", "it's ordered", "we just bought them"]
)
def test_an_order_is_marked_in_plain_words(talk, report):
    talk.say("order diapers")
    talk.say(report)
    assert talk.home.session("Sam").look().orders()[0].state == "ordered" and talk.changed == {}
    talk.home.ask("the diapers arrived", "Dana")
    assert talk.changed == {"pantry": {"diapers": 134, "coffee": 3}}


def test_yes_but_not_the_email(talk):
    talk.say("add tennis on friday at 9 and email Priya that we are late")
    assert "Tennis" in talk.say("yes but not the email").text
    assert [step.action for step in talk.home.approvals()] == ["calendar.add"] and talk.changed == {}


@pytest.mark.parametrize(
    ("text", "action", "args"),
    [
        ("add paper airplanes to the calendar", "calendar.add", {"title": "Paper airplanes"}),
        ("before I forget add lentils to the list", "shopping.add", {"item": "lentils"}),
        ("draft to the swim coach: Leo lost his goggles", "message.draft", {"to": ["Jo Reyes"]}),
        ("text Dana and ask her when the train gets in", "message.send", {"to": ["Dana"]}),
        ("put oats on the grocery list if they're not on it yet", "shopping.add", {"item": "oats"}),
        ("put in an order for all the stuff on our list", "purchase.order", {"item": "rice"}),
        ("quiet hrs to run 11pm till 7am", "config.set", {"value": "23:00-07:00"}),
        ("tell Dana I left a long message about the trip on the desk", "message.send", {"to": ["Dana"]}),
    ],
)
def test_plain_wordings_go_where_they_say(talk, text, action, args):
    [step] = talk.home.ask(text, "Sam", dry_run=True).steps
    assert step.action == action and args.items() <= step.args.items()


def test_send_it_sends_the_draft(talk):
    talk.say("draft a message to Dana saying I'll be late")
    assert talk.changed == {}
    talk.say("send it")
    assert talk.changed == {"inboxes": [("Dana", "I'll be late")]}


def test_a_new_request_with_a_number_is_not_taken_for_a_price(talk):
    write_rules(talk.home, "Orders over $100 need Dana's approval.")
    talk.say("order a bike")
    talk.say("we need 2 gallons of milk on the shopping list")
    assert talk.changed == {"shopping": ["rice", "milk"]} and talk.home.session("Sam").look().orders() == []


def test_a_dry_run_takes_follow_ups_and_changes_nothing(talk):
    entries = len(talk.home.log.entries("Dana"))
    for text in ("put the vet on the calendar", "thursday at 3", "yes", "make it 4"):
        reply = talk.home.ask(text, "Sam", conversation="kitchen", dry_run=True)
    assert (reply.steps[0].outcome, reply.steps[0].args["start"]) == ("planned", "2026-03-05T16:00:00-06:00")
    assert talk.changed == {} and len(talk.home.log.entries("Dana")) == entries


@pytest.mark.parametrize(
    "question",
    [
        "anything on the shopping list?",
        "is milk on the shopping list",
        "what do we need from the store?",
        "did I add eggs to the list?",
    ],
)
def test_a_question_about_the_list_is_never_an_order_to_add(talk, question):
    assert [step.action for step in talk.say(question).steps] == ["shopping.list"]
    assert talk.changed == {}


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("play some jazz in the kitchen", "I can't work devices, alarms or calls."),
        ("what's the capital of Peru", "I can't look that up."),
    ],
)
def test_what_homebase_cannot_do_is_declined_in_one_line(talk, text, told):
    reply = talk.say(text)
    assert reply.text.startswith(told) and "\n" not in reply.text
    assert reply.steps == [] and reply.question is None and talk.changed == {}
