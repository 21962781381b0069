"""Wordings that are easily cut in the wrong place, followed through to the steps that they become."""

import pytest

from tests.helpers import add_event, add_files, edit_household


def steps(home, text):
    return home.ask(text, "Sam", dry_run=True).steps


@pytest.mark.parametrize(
    ("text", "to", "body"),
    [
        ("text the piano teacher Mia has a sore wrist", ["Jo Park"], "Mia has a sore wrist"),
        ("tell grandma Leo passed his test", ["Ruth"], "Leo passed his test"),
        ("tell Priya Tom is driving", ["Priya"], "Tom is driving"),
        ("let Priya know Mia and Leo are ready", ["Priya"], "Mia and Leo are ready"),
        ("tell Tom and Ruth Mia got the part", ["Tom", "Ruth"], "Mia got the part"),
        ("text Jo Park thanks for today", ["Jo Park"], "Thanks for today"),
        ("Tell the piano teacher and the swim coach that we moved", ["Jo Park", "Jo Reyes"], "We moved"),
        (
            "text Dana saying please buy stamps and cancel the plumber",
            ["Dana"],
            "Please buy stamps and cancel the plumber",
        ),
    ],
)
def test_a_message_goes_whole_and_now_to_those_addressed(home, text, to, body):
    assert [step.args for step in steps(home, text)] == [{"to": to, "body": body}]


@pytest.mark.parametrize(
    "text",
    ["tell the doctor Leo has a fever", "tell coach Mia that we're late", "tell the nurse Dana is on call"],
)
def test_a_stranger_is_asked_about_and_not_replaced_by_the_next_name(home, text):
    assert [step.missing for step in steps(home, text)] == ["to"]


def test_a_request_for_homebase_after_a_message_stays_one(home):
    found = steps(home, "tell Dana to call me and add leeks to the shopping list")
    assert [step.action for step in found] == ["message.send", "shopping.add"]


@pytest.mark.parametrize(
    ("ending", "waits"),
    [
        ("and tell Dana the coffee is nearly finished", False),
        ("then tell Dana I'm at the gym", False),
        ("and tell Dana I ordered coffee", True),
        ("and tell Dana the coffee is on its way", True),
    ],
)
def test_a_message_waits_for_a_pinned_step_only_if_it_reports_it(home, ending, waits):
    order, message = steps(home, f"order coffee, {ending}")
    assert message.after == ([order.id] if waits else [])


def test_one_file_in_a_folder_is_never_the_whole_folder(home):
    add_files(home, "photos/2021/lake.jpg", "photos/2021/tent.jpg", "photos/2021/selfie.jpg")
    for place in ("from the 2021 photos", "in photos/2021"):
        [step] = steps(home, f"archive the selfie {place}")
        assert step.args["paths"] == ["photos/2021/selfie.jpg"]
    assert [step.missing for step in steps(home, "archive that dark picture in the 2021 photos")] == ["path"]
    assert len(steps(home, "archive the 2021 photos")[0].args["paths"]) == 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("set my morning briefing to 5:50", "05:50"),
        ("change the evening briefing to 9", "21:00"),
        ("set the morning briefing to 1pm", "13:00"),
    ],
)
def test_the_part_of_the_day_decides_a_bare_hour(home, text, value):
    assert [step.args["value"] for step in steps(home, text)] == [value]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("the electrician can't come until 4, move it", "05T16:00", "05T17:00"),
        ("extend the electrician until 4", "05T13:00", "05T16:00"),
        ("move the electrician to Friday after all", "06T13:00", "06T14:00"),
    ],
)
def test_a_move_keeps_the_length_unless_it_names_an_end(home, text, start, end):
    add_event(home, "Electrician", "2026-03-05T13:00", end="2026-03-05T14:00")
    [step] = steps(home, text)
    assert (step.args["start"][8:16], step.args["end"][8:16]) == (start, end)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("put lime cordial on the shopping list", ["lime cordial"]),
        ("add corn chips, leeks and jam to the list", ["corn chips", "leeks", "jam"]),
        ("add jam asap", ["jam"]),
    ],
)
def test_an_item_keeps_all_its_words_and_no_others(home, text, items):
    assert [step.args["item"] for step in steps(home, text)] == items


@pytest.mark.parametrize(
    ("text", "to", "body"),
    [
        ("Mia's got a fever. Tell Priya she's staying home", ["Priya"], "She's staying home"),
        ("Leo has a fever, tell the swim coach that he is out", ["Jo Reyes"], "He is out"),
        ("Leo is sick so let grandma know we can't come", ["Ruth"], "We can't come"),
        ("Mia and Leo are sick. Tell Priya they're staying home", ["Priya"], "They're staying home"),
        (
            "Dana is stuck at work. Tell Mia and Leo to start homework",
            ["Mia", "Leo"],
            "Please start homework",
        ),
        ("Mia has a cold. Tell her to stay in bed", ["Mia"], "Please stay in bed"),
        ("Tom is coming for dinner, let Dana know", ["Dana"], "Tom is coming for dinner"),
        (
            "text Priya asking what time the game starts",
            ["Priya"],
            "Sam would like to know what time the game starts",
        ),
        ("write to Priya asking her to bring the cones", ["Priya"], "Please bring the cones"),
    ],
)
def test_news_before_a_message_and_its_framing_are_not_sent(home, text, to, body):
    assert [step.args for step in steps(home, text)] == [{"to": to, "body": body}]


@pytest.fixture
def school_home(home):
    edit_household(home, "contacts:\n", "contacts:\n  - {name: Oak Elementary, aliases: [school]}\n")
    return home


def test_the_school_is_told_who_she_is(school_home):
    [step] = steps(school_home, "Mia's got a fever. Tell the school she's staying home")
    assert step.args == {"to": ["Oak Elementary"], "body": "Mia's staying home"}


@pytest.mark.parametrize(
    ("text", "to", "question"),
    [
        ("write something to Priya asking if she can drive on Friday", "Priya", "if you can drive on Friday"),
        (
            "write something to the school asking if there is class tomorrow",
            "Oak Elementary",
            "if there is class tomorrow",
        ),
        ("write Tom something asking whether he has the drill", "Tom", "whether you have the drill"),
    ],
)
def test_writing_something_makes_a_draft_that_asks(school_home, text, to, question):
    [step] = steps(school_home, text)
    assert step.action == "message.draft"
    assert step.args == {"to": [to], "body": f"Sam would like to know {question}"}


@pytest.mark.parametrize(
    "text",
    ["pull it up for me", "can you bring that up", "let me see it", "what does it say?", "read it to me"],
)
def test_it_is_the_file_just_mentioned(home, text):
    add_files(home, "school/permission-slip.txt", "notes/sitter.md")
    assert home.ask(text, "Sam").question == "Which file should I read?"
    found = home.ask("find the permission slip", "Sam")
    [step] = home.ask(text, "Sam", conversation=found.conversation).steps
    assert (step.action, step.args) == ("file.read", {"path": "school/permission-slip.txt"})


def test_with_no_file_mentioned_it_is_the_event(home):
    add_event(home, "Dentist", "2026-03-05T15:00")
    found = home.ask("when is the dentist", "Sam")
    [step] = home.ask("pull it up for me", "Sam", conversation=found.conversation).steps
    assert (step.action, step.args) == ("calendar.list", {"query": "Dentist"})


@pytest.mark.parametrize(
    "text",
    [
        "Mia is practicing clarinet right now",
        "Mia is feeding Biscuit",
        "Leo's still doing the dishes",
        "Mia was practicing clarinet yesterday",
        "Leo usually mows the lawn",
        "Mia hates broccoli",
        "soccer was fun on Sunday",
        "the dishwasher is running",
    ],
)
def test_a_statement_asks_for_nothing(home, text):
    add_event(home, "Soccer", "2026-03-08T10:00")
    reply = home.ask(text, "Sam")
    assert (reply.steps, reply.question) == ([], None)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Leo needs to practice clarinet", "task.add"),
        ("Leo is mowing the lawn on Saturday", "task.add"),
        ("Mia is done feeding Biscuit", "task.done"),
        ("tell Dana we're leaving", "message.send"),
    ],
)
def test_a_request_worded_like_a_statement_stays_one(home, text, action):
    assert [step.action for step in steps(home, text)] == [action]
