"""Several things in one breath: none vanishes without a word, and none that was taken back is done."""

import pytest

from tests.helpers import add_event
from tests.scripted_planner import sure, unsure


def gist(reply):
    """Each step's action, and the one value that says what it is about."""
    names = ("body", "item", "title", "event")
    return [(step.action, next(filter(None, map(step.args.get, names)), None)) for step in reply.steps]


def heard(home, text):
    return home.ask(text, "Dana", dry_run=True)


@pytest.mark.parametrize(
    ("rest", "body"),
    [
        ("and tell him sorry I can't make it", "Sorry I can't make it"),
        ("and tell him i'm sick", "I'm sick"),
        ("and say sorry to him", "Sorry"),
        ("and text tom thanks", "Thanks"),
    ],
)
def test_a_message_after_a_cancellation_is_kept(home, rest, body):
    add_event(home, "Lunch with Tom", "2026-03-05T12:00")
    reply = heard(home, f"Cancel lunch with tom {rest}")
    assert gist(reply) == [("calendar.cancel", "Lunch with Tom"), ("message.send", body)]
    assert reply.steps[1].args["to"] == ["Tom"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("add milk and book a table at luigis", "book a table at luigis"),
        ("add milk and turn off the lights", "turn off the lights"),
        ("make it 4 and add milk", "make it 4"),
    ],
)
def test_a_part_that_becomes_no_step_is_named(home, text, named):
    reply = heard(home, text)
    assert gist(reply) == [("shopping.add", "milk")]
    assert f"{named}”" in reply.text


@pytest.mark.parametrize(
    ("first", "doubted", "named"),
    [
        ("add [item milk],", "task.add: [title call the plumber]", "call the plumber"),
        ("add [item milk]", "task.add: and [title call grandma]", "call grandma"),
        ("add [item milk]", "task.add: and [title feed the dog]", "feed the dog"),
        ("we need [item milk]", "shopping.add: and leo needs new [item shoes]", "leo needs new shoes"),
    ],
)
def test_a_part_that_the_planner_doubts_is_named(home, planner_reads, first, doubted, named):
    reply = heard(home, planner_reads(sure(f"shopping.add: {first}"), unsure(doubted)))
    assert gist(reply) == [("shopping.add", "milk")]
    assert f"{named}”" in reply.text


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("order coffee if it rains and maybe add eggs", "“maybe add eggs”"),
        ("add dentist and add haircut", "“add haircut”"),
        ("add ava as a contact and add milk", "“add milk”"),
        ("what routines do we have and add milk", "“add milk”"),
    ],
)
def test_what_lies_behind_a_question_or_a_fixed_answer_is_named(home, text, named):
    assert named in heard(home, text).text


def test_a_never_mind_that_reaches_nothing_says_so(home):
    first = home.ask("text Tom we are late", "Mia")
    reply = home.ask("never mind. add milk", "Mia", conversation=first.conversation)
    assert "I haven't changed anything for “never mind”" in reply.text


@pytest.mark.parametrize(
    ("text", "kept", "left_out"),
    [
        ("add bread and text sam im late actually never mind the second one", ["bread"], "text sam im late"),
        ("order diapers and add bread scratch the first one", ["bread"], "order diapers"),
        ("add carrots and order coffee skip the last one", ["carrots"], "order coffee"),
        ("order coffee and add tea just the first one", ["coffee"], "add tea"),
        ("add popcorn and tell sam movie at 7 never mind the popcorn", ["Movie at 7"], "add popcorn"),
        ("remind me to go and text sam i got her skip the reminder", ["I got her"], "remind me to go"),
        ("add milk and remind me to call tom nvm the reminder", ["milk"], "remind me to call tom"),
    ],
)
def test_one_part_can_be_taken_back(home, text, kept, left_out):
    reply = heard(home, text)
    assert [about for _, about in gist(reply)] == kept
    assert f"I've left out “{left_out}”" in reply.text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("order coffee and diapers forget the diapers", "coffee"),
        ("order diapers and wipes but just the diapers for now", "diapers"),
        ("add cheese and crackers but not the crackers yet", "cheese"),
    ],
)
def test_one_item_can_be_taken_back(home, text, kept):
    assert [step.args["item"] for step in heard(home, text).steps] == [kept]


def test_one_part_can_be_put_off(home):
    reply = heard(home, "order coffee and tell tom thanks but do the first one later")
    assert gist(reply) == [("message.send", "Thanks")]
    assert "I can't put that off until later" in reply.text and "Order 1 × coffee" in reply.text


def test_an_amount_goes_with_the_item_that_is_taken_back(home, planner_reads):
    text = planner_reads(
        sure("shopping.add: add [quantity 2] [item milk] and [quantity 3] [item eggs]"),
        sure("amend: never mind [except the milk]"),
    )
    [step] = heard(home, text).steps
    assert (step.args["item"], step.args["quantity"]) == ("eggs", 3)


def test_both_parts_can_be_taken_back(home):
    assert heard(home, "order coffee and text sam i ordered it actually forget both").steps == []


@pytest.mark.parametrize(
    "text",
    [
        "add popcorn and tell sam dont forget the popcorn",
        "add cake and tell sam we can skip the cake",
        "add tea and ask sam if he wants both or just the first one",
        "add cake and tell sam to let her skip the cake",
        "add tea and add dentist on the 3rd not the 2nd",
        "add soap and a ring binder",
    ],
)
def test_words_that_only_look_like_second_thoughts_take_nothing_back(home, text):
    reply = heard(home, text)
    assert len(reply.steps) == 2
    assert "left out" not in reply.text


@pytest.mark.parametrize(
    ("rider", "actions"),
    [
        ("but dont send the first one", ["message.draft", "message.send"]),
        ("dont send the second one yet", ["message.send", "message.draft"]),
        ("but dont send either yet", ["message.draft", "message.draft"]),
        ("but let me see it first", ["message.draft", "message.draft"]),
        ("but show me before you send", ["message.draft", "message.draft"]),
    ],
)
def test_a_message_that_is_held_back_is_a_draft(home, rider, actions):
    reply = heard(home, f"text priya running late and text tom see you at 7 {rider}")
    assert gist(reply) == list(zip(actions, ["Running late", "See you at 7"], strict=True))


@pytest.mark.parametrize("about", ["on the first one", "about the coffee first"])
def test_a_deferral_can_pick_its_part(home, about):
    reply = heard(home, f"order coffee and add yogurt but check with sam {about}")
    assert [list(step.approvers) for step in reply.steps] == [["Sam"], []]


@pytest.mark.parametrize("text", ["wait until friday then order diapers", "order diapers tomorrow not today"])
def test_what_is_to_wait_is_not_done_now(home, text):
    assert heard(home, text).steps == []


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("Mia is tired let Leo feed the dog", [("Feed the dog", "Leo")]),
        ("remind leo and mia to clean up", [("Clean up", "Leo"), ("Clean up", "Mia")]),
        ("give leo the dishes and mia the laundry", [("The dishes", "Leo"), ("The laundry", "Mia")]),
        (
            "remind me to call the bank tomorrow and to pay the bill friday",
            [("Call the bank", "Dana"), ("Pay the bill", "Dana")],
        ),
    ],
)
def test_each_task_goes_to_its_own_person(home, text, tasks):
    assert [(step.args["title"], step.args["assignee"]) for step in heard(home, text).steps] == tasks


def test_a_reason_is_not_taken_for_a_refusal(home):
    reply = home.ask("Mia can't do it so have Leo feed the dog", "Dana")
    [step] = reply.steps or home.ask("yes", "Dana", conversation=reply.conversation).steps
    assert (step.args["title"], step.args["assignee"]) == ("Feed the dog", "Leo")


def test_a_reminder_of_a_listed_task_adds_no_second_one(home):
    add_event(home, "Puppy class", "2026-03-07T09:00")
    assert "That is already a task: Feed Biscuit" in home.ask("Remind Mia to feed the dog", "Dana").text
    assert "Added a task" in home.ask("Remind Mia to walk the dog", "Dana").text
    assert "Added a task" in home.ask("Remind Mia to feed the dog tomorrow at 5", "Dana").text


@pytest.mark.parametrize(
    ("line", "item"), [("Order [item mom jeans]", "mom jeans"), ("order mom [item some jeans]", "jeans")]
)
def test_a_style_keeps_the_relative_it_is_named_after(home, planner_reads, line, item):
    assert gist(heard(home, planner_reads(sure(f"purchase.order: {line}")))) == [("purchase.order", item)]


def test_two_hours_with_no_verb_are_a_new_event_and_a_double_is_pointed_out(home):
    [step] = heard(home, "Sleepover friday 6pm to 10am").steps
    assert (step.action, step.args["start"][:16], step.args["end"][:16]) == (
        "calendar.add",
        "2026-03-06T18:00",
        "2026-03-07T10:00",
    )
    assert heard(home, "move sleepover friday 6pm to 7pm").steps[0].action == "calendar.move"
    add_event(home, "Swim", "2026-03-06T17:00")
    assert "You already have “Swim” on Fri 6 Mar, 5pm." in heard(home, "swim friday 5pm to 6pm").text
