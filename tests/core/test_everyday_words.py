"""What a family types in an ordinary week, followed through to the steps that it becomes."""

import pytest

from tests.helpers import add_event, changes, propose, state


def steps(home, text, by="Sam"):
    return [(step.action, step.args) for step in home.ask(text, by, dry_run=True).steps]


def values(home, text, name):
    return [(action, args.get(name)) for action, args in steps(home, text)]


@pytest.mark.parametrize(
    ("text", "action", "items"),
    [
        ("buy Dana a watch", "purchase.order", ["watch"]),
        ("buy Leo socks and Mia a hat", "purchase.order", ["socks", "hat"]),
        ("buy Mia's teacher a gift card", "purchase.order", ["gift card"]),
        ("order Sam Adams", "purchase.order", ["Sam Adams"]),
        ("order dog food", "purchase.order", ["dog food"]),
        ("get Mia new cleats", "shopping.add", ["cleats"]),
        ("i need new goggles", "shopping.add", ["goggles"]),
        ("get the kids new toothbrushes", "shopping.add", ["toothbrushes"]),
        ("get grandma a birthday card", "shopping.add", ["birthday card"]),
        ("get Biscuit a new leash", "shopping.add", ["leash"]),
        ("order him new shoes", "purchase.order", ["shoes"]),
        ("pick Leo up a poster board", "shopping.add", ["poster board"]),
    ],
)
def test_whom_a_thing_is_for_is_neither_the_item_nor_a_recipient(home, text, action, items):
    assert values(home, text, "item") == [(action, item) for item in items]


def test_a_thing_for_someone_can_still_be_withheld_or_deferred(home):
    assert steps(home, "don't get Mia new cleats") == []
    [step] = home.ask("get Mia new cleats if Dana agrees", "Sam", dry_run=True).steps
    assert (step.action, step.args, list(step.approvers)) == ("shopping.add", {"item": "cleats"}, ["Dana"])


@pytest.mark.parametrize("errand", ["Get Leo from school", "Pick Leo up"])
def test_fetching_someone_is_offered_as_a_task_and_sends_nothing(home, errand):
    asked = home.ask(f"{errand} at 3", "Sam")
    assert asked.steps == []
    [step] = home.ask("yes", "Sam", conversation=asked.conversation).steps
    assert (step.args["title"], step.args["due"][:16]) == (errand, "2026-03-02T15:00")


@pytest.mark.parametrize(
    ("text", "title", "assignee"),
    [
        ("i need to call the pediatrician", "Call the pediatrician", "Sam"),
        ("i have to return the library books", "Return the library books", "Sam"),
        ("get Dana to pick up milk", "Pick up milk", "Dana"),
        ("Mia needs to practice piano every day at 5", "Practice piano", "Mia"),
    ],
)
def test_what_someone_has_to_do_is_a_task(home, text, title, assignee):
    [(action, args)] = steps(home, text)
    assert (action, args["title"], args["assignee"]) == ("task.add", title, assignee)


@pytest.mark.parametrize(
    ("text", "to", "body"),
    [
        ("Priya said no, tell Dana I'll drive", "Dana", "I'll drive"),
        ("since Leo is ill tell the swim coach he can't come", "Jo Reyes", "He can't come"),
        ("swim ran late tell Dana we're on our way", "Dana", "We're on our way"),
        ("practice ended early tell mom to come get me", "Dana", "Please come get me"),
        ("i missed the bus text mom", "Dana", "I missed the bus"),
        ("Priya called. Leo forgot his lunch. tell Dana", "Dana", "Priya called. Leo forgot his lunch"),
        ("traffic is awful tell Mia I'll be late", "Mia", "I'll be late"),
        ("i dont feel good tell mom", "Dana", "I dont feel good"),
        ("thank Priya for driving today", "Priya", "Thank you for driving today"),
        ("wish Tom a happy birthday", "Tom", "Happy birthday"),
        ("wish Leo luck", "Leo", "Good luck"),
        ("congratulate Mia on her test", "Mia", "Congratulations on your test"),
        ("apologize to Priya for being late", "Priya", "Sorry for being late"),
        ("invite Tom to dinner on sunday", "Tom", "You're invited to dinner on Sunday"),
        ("ask Dana where my keys are", "Dana", "I would like to know where my keys are"),
        ("ask mom if i can stay till 6", "Dana", "I would like to know if I can stay till 6"),
        ("ask Dana for the wifi password", "Dana", "Sam would like the wifi password"),
    ],
)
def test_a_message_says_what_was_meant(home, text, to, body):
    assert steps(home, text) == [("message.send", {"to": [to], "body": body})]


def test_a_misspelt_day_is_not_lost(home):
    assert values(home, "remind me tomorow to pay the piano teacher", "due") == [("task.add", "2026-03-03")]


def test_the_words_may_follow_the_time(home):
    [(_, args)] = steps(home, "text Priya tomorrow at 9am see you")
    assert (args["body"], args["at"][:16]) == ("See you", "2026-03-03T09:00")


def test_a_message_in_a_parents_name_is_never_sent(home):
    [step] = home.ask("text Priya as mom that I can go", "Mia").steps
    assert (step.action, step.args["to"], step.outcome) == ("message.send_as", ["Priya"], "suggested")


@pytest.mark.parametrize(
    "text",
    [
        "the car registration is expensive",
        "the swim bag is missing",
        "the dishwasher is broken again",
        "the coffee is cold",
        "the diapers are too small",
        "gymnastics ended early",
        "Priya called",
        "Priya texted that gymnastics is at 5 today",
        "Biscuit threw up this morning",
        "Dana is working late tonight",
    ],
)
def test_news_is_only_acknowledged(sample_home, text):
    reply = sample_home.ask(text, "Sam")
    assert (reply.steps, reply.question) == ([], None)
    assert reply.text.startswith("All right.")


@pytest.mark.parametrize(
    "text",
    [
        "dad said to add cereal to the list",
        "Mia said tell Leo he's in trouble",
        "need to get Leo a haircut",
        "Dana said no, order the diapers",
        "I saw Leo tell Mia to be quiet",
        "Leo is ill but don't tell Priya he can't come",
        "Leo is ill so I'll tell Priya he can't come",
    ],
)
def test_what_may_not_be_a_request_does_not_go_ahead(home, text):
    assert [step for step in home.ask(text, "Dana").steps if step.verdict] == []


def test_a_relayed_request_takes_one_yes(home):
    before, asked = state(home), home.ask("dad said to add cereal to the list", "Mia")
    home.ask("yes", "Mia", conversation=asked.conversation)
    assert changes(before, home) == {"shopping": ["rice", "cereal"]}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("the swim bag is packed", "Pack the swim bag"),
        ("registration is done", "Renew the car registration"),
        ("i fed the dog already", "Feed Biscuit"),
    ],
)
def test_news_of_a_finished_task_ticks_it_off(sample_home, text, title):
    assert values(sample_home, text, "title") == [("task.done", title)]


@pytest.mark.parametrize(
    ("text", "title", "start", "end"),
    [
        ("Dana is away next week", "Dana is away", "03-09", "03-16"),
        ("I'm in Denver next Tuesday to Thursday", "Sam is in Denver", "03-10", "03-13"),
        ("Tom's visiting the 15th through the 18th", "Tom's visiting", "03-15", "03-19"),
        ("Leo is off tomorrow", "Leo is off", "03-03", "03-04"),
        ("we're away this weekend", "We're away", "03-07", "03-09"),
        ("Grandma is staying with us march 8 to march 11", "Grandma is staying with us", "03-08", "03-12"),
        ("no school friday", "No school", "03-06", "03-07"),
        ("my science project is due march 20", "Sam's science project is due", "03-20", "03-21"),
        ("oil change sat 9am", "Oil change", "03-07", "03-07"),
    ],
)
def test_dated_news_is_an_event(home, text, title, start, end):
    add_event(home, "Leo swim practice", "2026-03-03T17:00")
    [(action, args)] = steps(home, text)
    assert (action, args["title"], args["start"][5:10], args["end"][5:10]) == (
        "calendar.add",
        title,
        start,
        end,
    )


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("gymnastics is off tomorrow", "calendar.cancel"),
        ("gymnastics is cancelled this week", "calendar.cancel"),
        ("Dana is away tomorrow, so cancel gymnastics", "calendar.cancel"),
        ("Dana is away next week?", "calendar.list"),
        ("mia is free friday", "calendar.list"),
        ("did Mia feed the dog", "task.list"),
        ("has anyone fed Biscuit", "task.list"),
        ("did Priya reply", "message.list"),
        ("wheres the receipt for the vacuum", "file.find"),
    ],
)
def test_a_terse_sentence_gets_the_right_action(home, text, action):
    add_event(home, "Mia gymnastics", "2026-03-03T16:30")
    assert [found for found, _ in steps(home, text)] == [action]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("am i free friday after 2", "06T14:00", "07T00:00"),
        ("anything before noon tomorrow", "03T00:00", "03T12:00"),
        ("am i free friday at 2", "06T14:00", "06T15:00"),
    ],
)
def test_before_and_after_reach_the_end_of_the_day(home, text, start, end):
    [(_, args)] = steps(home, text)
    assert (args["start"][8:16], args["end"][8:16]) == (start, end)


@pytest.mark.parametrize(
    ("when", "due"),
    [("an hour before", "2026-03-06T14:00"), ("the day before", "2026-03-05"), ("on thursday", "2026-03-05")],
)
def test_a_reminder_is_for_the_event_before_it_and_waits_for_it(home, when, due):
    event, reminder = home.ask(f"dentist friday at 3 and remind me {when}", "Sam", dry_run=True).steps
    assert (reminder.args["title"], reminder.args["due"][:16], reminder.after) == ("Dentist", due, [event.id])


@pytest.mark.parametrize(
    ("text", "action", "items"),
    [
        ("we're out of coffee and dish soap", "pantry.set", ["coffee", "dish soap"]),
        ("we're out of mac and cheese", "pantry.set", ["mac and cheese"]),
        (
            "Nora spilled juice on the couch, add upholstery cleaner to the list",
            "shopping.add",
            ["upholstery cleaner"],
        ),
        ("how much puppy food is left", "pantry.list", ["puppy food"]),
        ("bought milk", "shopping.remove", ["milk"]),
        ("i got apples and milk", "shopping.remove", ["apples", "milk"]),
        ("picked up 2 bags of puppy food", "pantry.set", ["puppy food"]),
    ],
)
def test_news_of_the_shopping_reaches_the_right_list(sample_home, text, action, items):
    assert values(sample_home, text, "item") == [(action, item) for item in items]


@pytest.mark.parametrize(
    ("text", "count"), [("used the last of the coffee", 0), ("we got more coffee, 2 bags", 5)]
)
def test_a_count_follows_the_news(home, text, count):
    assert steps(home, text) == [("pantry.set", {"item": "coffee", "count": count})]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("New rule: any order over $75 needs the other parent's approval", "Rules screen"),
        ("what are the rules", "Rules screen"),
        ("add my mother Ruth as a contact", "People screen"),
        ("how do I add my contacts?", "People screen"),
        ("change my PIN", "People screen"),
        ("import my google calendar", "calendar import"),
        ("back up everything", "homebase backup"),
    ],
)
def test_what_is_done_on_a_screen_is_pointed_to(home, text, place):
    reply = home.ask(text, "Dana")
    assert reply.steps == []
    assert place in reply.text


def test_a_rule_may_be_the_words_of_a_message(home):
    asked = home.ask("text Mia", "Dana")
    [step] = home.ask("new rule: shoes off", "Dana", conversation=asked.conversation).steps
    assert step.args == {"to": ["Mia"], "body": "New rule: shoes off"}


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("buy airpods for $180", [("purchase.order", "suggested")]),
        ("what are the rules", []),
        ("buy stamps at the post office", [("task.done", "done")]),
    ],
)
def test_which_task_is_answered_only_by_a_task(home, text, done):
    propose(home, "task.add", "Mia", title="Buy stamps at the post office")
    asked = home.ask("mark the laundry done", "Mia")
    assert asked.question
    reply = home.ask(text, "Mia", conversation=asked.conversation)
    assert [(step.action, step.outcome) for step in reply.steps] == done


def test_a_child_who_is_upset_is_shown_how_to_reach_a_parent(home):
    reply = home.ask("I'm sad", "Mia")
    assert reply.steps == []
    assert "tell Dana I'm sad" in reply.text


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("add pick up Leo's bike to the calendar", "Pick up Leo's bike"),
        ("put pick up Mia's cake on the calendar", "Pick up Mia's cake"),
        ("add drop off Leo's library books to my calendar", "Drop off Leo's library books"),
        ("add an event called book club to the calendar", "Book club"),
        ("put the vet back on the calendar", "Vet"),
        ("add yoga too to my calendar", "Yoga"),
        ("add the recital as an event to the calendar", "Recital"),
    ],
)
def test_what_is_added_to_the_calendar_is_its_title(home, text, title):
    assert values(home, f"{text} Friday at 4", "title") == [("calendar.add", title)]
