"""What a person goes on to unsay or put off is not done, and words that only look like that stop nothing."""

import pytest

from tests.helpers import add_event


def heard(home, text):
    return home.ask(text, "Dana", dry_run=True)


def gist(reply):
    names = ("body", "item", "title", "event")
    return [(step.action, next(filter(None, map(step.args.get, names)), None)) for step in reply.steps]


@pytest.mark.parametrize(
    "text",
    [
        "add eggs to the list. wait no we have some",
        "put chips on the list. ugh no we're on a diet",
        "add salsa to the list, although I think there's a jar in the back",
        "add tea to the list, undo that",
        "add a task for Leo to take out the trash. nah he did it already",
        "remind me at 6 to start the oven, cancel that",
        "tick off feed biscuit, she hasn't yet",
        "take milk off the list, sorry I misread",
        "set quiet hours to 9pm to 6am, hmm let me think about it",
        "put soccer on saturday at 2, don't add it till the coach replies",
        "tell Leo to clean his room lol jk",
        "text Sam I'm leaving now. Sorry, wrong chat",
        "tell Sam the plumber is coming at 4 - hang on let me double check the time",
        "text Tom thanks for the gift, or maybe I should call him instead",
        "message Sam that I quit my job. actually I should say that face to face",
        "tell dad i did my homework wait i didnt",
        "we could always add cookies to the list",
        "for example I could say add milk to the list",
    ],
)
def test_an_afterthought_stops_the_change(home, text):
    reply = heard(home, text)
    assert reply.steps == []
    assert reply.question or reply.text.startswith("All right")


@pytest.mark.parametrize(
    "text",
    [
        "tell Sam we're leaving, not right now though",
        "tell Sam dinner is at 7 once I've confirmed with the restaurant",
        "message Priya that we can drive wednesday when I give you the go ahead",
        "get a text ready for Priya saying Mia is sick, I'll tell you when to send",
        "later on I'll want you to tell Sam about the bill",
    ],
)
def test_a_message_that_is_put_off_is_a_draft_at_most(home, text):
    reply = heard(home, text)
    assert [step.action for step in reply.steps] == ([] if reply.question else ["message.draft"])


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("tell Leo lights out, but give him till 9", "2026-03-02T21:00"),
        ("text grandma happy new year but not until midnight on thursday", "2026-03-06T00:00"),
    ],
)
def test_a_message_that_is_put_off_until_a_time_goes_then(home, text, at):
    assert [step.args["at"][:16] for step in heard(home, text).steps] == [at]


@pytest.mark.parametrize(
    ("change", "condition"),
    [
        ("mark feed biscuit as done", "when Mia has actually done it"),
        ("mark feed biscuit done", "as soon as Mia gets to it"),
        ("add lemons to the list", "after I look in the fridge"),
        ("add candles to the list", "when we're closer to the party"),
    ],
)
def test_what_is_for_later_waits_for_a_yes(home, change, condition):
    asked = home.ask(f"{change} {condition}", "Dana")
    assert asked.steps == []
    assert f"I can't check “{condition}”" in asked.text
    [step] = home.ask("yes", "Dana", conversation=asked.conversation).steps
    assert step.outcome == "done"


@pytest.mark.parametrize(
    "body",
    [
        "Running late, don't wait up",
        "I'm at the store, wait for me",
        "I'll call when I leave",
        "The plumber came when I was out",
        "Got the kids, no need to rush",
        "Pizza tonight? or should we cook",
        "Oops I took your keys",
        "I'm here, let me in",
        "Mia is at the door, let her in",
        "Mia is sick and needs picking up",
    ],
)
def test_words_for_the_reader_are_sent(home, body):
    assert gist(heard(home, f"text Sam {body}")) == [("message.send", body)]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("take apples off the list, I got some when I was out", [("shopping.remove", "apples")]),
        ("remind me to water the plants when I get home", [("task.add", "Water the plants when I get home")]),
        ("add eggs to the list, no wait, egg whites", [("shopping.add", "egg whites")]),
        ("add no-salt butter to the list", [("shopping.add", "no-salt butter")]),
        ("I was wondering if you could add yogurt to the list", [("shopping.add", "yogurt")]),
        ("tell Sam not to wait up", [("message.send", "Please do not wait up")]),
        ("remind Mia at 5 not to leave her bike out", [("task.add", "Do not leave her bike out")]),
        ("remind me friday to decide whether to renew swim", [("task.add", "Decide whether to renew swim")]),
    ],
)
def test_an_ordinary_request_goes_ahead_whole(home, text, steps):
    assert gist(heard(home, text)) == steps


def test_a_message_that_can_wait_is_a_draft_and_the_rest_is_done(home):
    reply = heard(home, "tell Sam to get gas and add plates to the list, but the Sam bit can wait")
    assert gist(reply) == [("message.draft", "Please get gas"), ("shopping.add", "plates")]


def test_a_message_that_another_may_replace_is_not_sent(home):
    reply = heard(home, "text Sam I'm late. actually text Mia I'm late")
    assert [step.args["to"] for step in reply.steps] == [["Mia"]]


@pytest.mark.parametrize("text", ["text tom yes and priya no", "tell tom yes, priya no"])
def test_each_person_gets_their_own_answer(home, text):
    sent = [(step.args["to"], step.args["body"]) for step in heard(home, text).steps]
    assert sent == [(["Tom"], "Yes"), (["Priya"], "No")]


def test_a_command_after_news_is_not_passed_on(home):
    add_event(home, "Mia piano", "2026-03-05T16:00")
    reply = heard(home, "tell the school Mia is ill and cancel her piano")
    assert gist(reply) == [("message.send", "Mia is ill"), ("calendar.cancel", "Mia piano")]


@pytest.mark.parametrize("outcome", ["so", "not"])
def test_what_depends_on_a_look_is_offered_after_it(home, outcome):
    asked = home.ask(f"check if we have diapers and if {outcome} order them", "Dana")
    assert gist(asked) == [("pantry.list", "diapers")]
    assert gist(home.ask("yes", "Dana", conversation=asked.conversation)) == [("purchase.order", "diapers")]


@pytest.mark.parametrize(
    "text",
    [
        "book dentist thursday at 4 for mia and friday at 5 for leo",
        "book dentist for mia thursday at 4 and for leo friday at 5",
    ],
)
def test_one_title_serves_two_appointments(home, text):
    first, second = (step.args for step in heard(home, text).steps)
    assert (first["title"].removesuffix(" for Mia"), first["start"][:16]) == ("Dentist", "2026-03-05T16:00")
    assert (second["title"], second["whose"], second["start"][:16]) == (
        "Dentist",
        ["Leo"],
        "2026-03-06T17:00",
    )


def test_a_new_task_is_not_dropped_on_a_guess_at_the_pet(home):
    assert gist(heard(home, "remind Mia to feed the cat")) == [("task.add", "Feed the cat")]


def test_the_cat_is_not_the_puppy(home):
    add_event(home, "Puppy class", "2026-03-07T09:00")
    assert gist(heard(home, "remind Mia to feed the cat")) == [("task.add", "Feed the cat")]
    assert "I can't find an open task" in heard(home, "I fed the cat").text


@pytest.mark.parametrize("text", ["feed the cat", "feed the dog"])
def test_naming_a_chore_does_not_tick_it_off(home, text):
    reply = heard(home, text)
    assert reply.steps == []
    assert reply.question
