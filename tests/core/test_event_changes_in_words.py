"""From a reading to a change of an event's details, and which of a series it is for."""

import pytest

from tests.helpers import add_event, everything_shown, resolved, say, state
from tests.scripted_planner import sure

NEXT, SECOND = "2026-03-03T17:00:00-06:00", "2026-03-10T17:00:00-05:00"


@pytest.fixture
def home(home):
    weekly = {"repeat": "FREQ=WEEKLY;COUNT=4", "whose": ["Leo"], "dropoff": "Sam", "notes": "Cleats"}
    add_event(home, "Soccer", "2026-03-03T17:00", **weekly)
    add_event(home, "Dentist", "2026-03-05T09:00", whose=["Mia"], people=["Tom"])
    add_event(home, "Dentist", "2026-03-06T09:00", whose=["Leo"])
    return home


def changes(home, line):
    [args] = resolved(home, line)
    return {name: value for name, value in args.items() if name not in ("event", "uid")}


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (
            "[driver im] taking him to [event soccer]",
            {"dropoff": "Dana", "pickup": "Dana", "occurrence": NEXT},
        ),
        (
            "[pickup grandma] gets him from [event soccer] [from on the 10th]",
            {"pickup": "Ruth", "occurrence": SECOND},
        ),
        ("[pickup Sam] always picks up from [event soccer]", {"pickup": "Sam"}),
        ("[pickup Sam] picks up from [event soccer] [from starting tomorrow]", {"pickup": "Sam"}),
        ("[driver Sam] can't drive to [event soccer]", {"dropoff": "", "occurrence": NEXT}),
        (
            "note on [event soccer]: [notes water every time]",
            {"notes": "Cleats\nwater every time", "occurrence": NEXT},
        ),
        (
            "change the note on [event soccer] to [notes indoor shoes]",
            {"notes": "indoor shoes", "occurrence": NEXT},
        ),
        ("[event soccer] is at [location the gym] this week", {"location": "gym", "occurrence": NEXT}),
        ("[event soccer] is for [whose Mia] too", {"whose": ["Leo", "Mia"]}),
        ("add [who grandma] and [who zed] to [event Mia's dentist]", {"people": ["Ruth", "Zed"]}),
        ("take [who Tom] off [event Mia's dentist]", {"uninvited": ["Tom"]}),
    ],
)
def test_an_edit(home, line, wanted):
    assert changes(home, f"calendar.edit: {line}") == wanted


def test_a_new_title_is_for_the_series_unless_a_day_is_named(home):
    assert changes(home, "calendar.rename: call [event soccer] [new_title futsal]") == {"new_title": "Futsal"}
    one = changes(home, "calendar.rename: call [event tomorrow's soccer] [new_title final]")
    assert one == {"new_title": "Final", "occurrence": NEXT}


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("[driver Zed] drives to [event soccer]", "don't know anyone called “Zed”"),
        ("[driver Jo] drives to [event soccer]", "Jo Park"),
        ("[driver we] drive to [event soccer]", "Dana (mom) or Sam (dad)"),
        ("[driver I] drive to [event the dentist]", "Dentist for Mia"),
        ("[pickup Sam] picks up from [event soccer] [from starting the 17th]", "from now on?"),
        ("edit [event soccer]", "What should I change"),
    ],
)
def test_a_doubt_is_a_question(home, line, question):
    assert question in resolved(home, f"calendar.edit: {line}")


@pytest.mark.parametrize(("words", "start"), [("what's on", "2026-03-27"), ("what was on", "2026-02-27")])
def test_a_days_number_is_ahead_unless_the_question_is_about_the_past(home, words, start):
    [args] = resolved(home, f"calendar.list: {words} [when the 27th]")
    assert str(args["start"]) == start


def test_a_reminder_with_its_own_words_counts_from_the_event_just_added(home, planner_reads):
    words = planner_reads(
        sure("calendar.add: add [title tryouts] [when March 14 at 9am]"),
        sure("task.add: and remind [who me] [when the day before] to [title find the cleats]"),
    )
    task = home.ask(words, "Dana").steps[-1].args
    assert (task["title"], task["due"][:10]) == ("Find the cleats", "2026-03-13")


@pytest.mark.parametrize(("answer", "moved"), [("from now on", 4), ("every week", 4), ("just this once", 1)])
def test_a_new_place_for_a_series_asks_which(home, planner_reads, answer, moved):
    asked = planner_reads(sure("calendar.edit: [event soccer] is at [location Oak Field]"))
    say(home, asked, planner_reads(sure(f"amend: {answer}")), planner_reads(sure("yes: yes")))
    events = home.agenda(home.session().now(), home.session().now().replace(day=31))
    assert [event.location for event in events].count("Oak Field") == moved


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("[title flu shots] for [whose the kids]", {"title": "Flu shots", "whose": ["Mia", "Leo"]}),
        ("[title zoo] for [whose the whole family]", {"whose": ["Sam", "Mia", "Leo", "Dana"]}),
        ("[title trim] for [whose Biscuit]", {"title": "Trim for Biscuit", "whose": None}),
        ("[title Mia ballet], [driver dad]'s driving", {"whose": ["Mia"], "dropoff": "Sam", "pickup": "Sam"}),
        ("[title lunch with Sam], note [notes no nuts]", {"whose": None, "notes": "no nuts"}),
    ],
)
def test_a_new_event(home, line, wanted):
    args = changes(home, f"calendar.add: [when Saturday at 10] {line}")
    assert {name: args.get(name) for name in wanted} == wanted


def test_an_event_that_was_just_added_can_be_corrected(home, planner_reads):
    lines = (
        "calendar.add: add [title pottery] [when Saturday at 10]",
        "yes: yes",
        "amend: actually at [location the annex]",
        "yes: yes",
        "amend: and call it [title ceramics]",
        "yes: yes",
    )
    say(home, *(planner_reads(sure(line)) for line in lines))
    [event] = home.agenda(home.session().now().replace(day=7).date())
    assert (event.title, event.location) == ("Ceramics", "annex")


def test_a_secret_event_stays_secret_and_its_driver_must_be_in_on_it(home, planner_reads):
    adding = sure("calendar.add+secret: add [title telescope pickup] [when Saturday at 10]")
    say(
        home,
        planner_reads(adding, sure("secret: but hide it from [who Sam]")),
        planner_reads(sure("yes: yes")),
    )
    driving = planner_reads(sure("calendar.edit: [driver Sam] drives to [event telescope pickup]"))
    [step] = say(home, driving).steps
    assert "would not know to drive" in step.concerns[0].fact
    assert home.approve(step.id, "Dana").outcome == "done"
    assert "telescope" not in everything_shown(home, "Sam")


def test_a_secret_is_not_written_on_an_open_event_unasked(home, planner_reads):
    adding = sure("shopping.add+secret: add [item telescope]")
    say(home, planner_reads(adding, sure("secret: but hide it from [who Leo]")))
    [step] = say(
        home, planner_reads(sure("calendar.edit: note on [event soccer]: [notes get the telescope]"))
    ).steps
    assert step.would_show == ["Leo"] and "telescope" not in everything_shown(home, "Leo")


@pytest.mark.parametrize("answer", ["yes", "yes please do it", "go ahead"])
def test_no_typed_yes_removes_an_event(home, planner_reads, answer):
    before = state(home)["calendar"]
    say(
        home,
        planner_reads(sure("calendar.cancel: cancel [event soccer]")),
        planner_reads(sure(f"yes: {answer}")),
    )
    assert state(home)["calendar"] == before
