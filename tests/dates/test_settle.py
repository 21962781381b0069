"""A draft's date words, with the calendar and earlier answers. It is Monday 2 March 2026, 10am."""

import pytest

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft, Focus
from homebase.actions.resolving.sources import Ledger
from homebase.actions.tasks.resolve import add_task
from tests.helpers import add_event

EVENTS = [
    {"title": "Piano recital", "start": "2026-03-19T18:00", "end": "2026-03-19T19:30"},
    {"title": "Soccer", "start": "2026-03-02T10:30", "repeat": "FREQ=WEEKLY;BYDAY=MO,SA"},
    {"title": "Leo's birthday party", "start": "2026-03-14T14:00"},
    {"title": "Office party", "start": "2026-03-20T19:00"},
    {"title": "Camping trip", "start": "2026-04-10", "end": "2026-04-13"},
    {"title": "Pizza night", "start": "2026-03-06T18:00"},
]


@pytest.fixture
def context(home):
    for event in EVENTS:
        add_event(home, **event)
    return Context(home.session("Dana").look(), Ledger(), Focus())


def draft_of(*pieces):
    return Draft(intent="task.add", text="", slots={"when": list(pieces)})


def dues(draft, context):
    whens = times.each(times.settle(draft, context, several=True), context)
    return [(times.moment(when, context).isoformat()[5:16], when.repeat) for when in whens]


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("the night before the recital", "03-18T18:00"),
        ("at 7 the night before the recital", "03-18T19:00"),
        ("the day before the recital at 8am", "03-18T08:00"),
        ("2 days before Leo's party", "03-12"),
        ("morning of the recital", "03-19T08:00"),
        ("on the day of the recital", "03-19"),
        ("the Friday before the recital", "03-13"),
        ("a week ahead of the camping trip", "04-03"),
        ("the day after the camping trip", "04-13"),
        ("15 minutes before soccer", "03-02T10:15"),
        ("an hour before soccer", "03-07T09:30"),
        ("an hour before soccer next Monday at 10:30", "03-09T09:30"),
        ("30 mins before Saturday's soccer", "03-07T10:00"),
        ("right after the recital", "03-19T19:30"),
        ("10 minutes before the recital ends", "03-19T19:20"),
        ("two hours before pizza night", "03-06T16:00"),
    ],
)
def test_a_time_counts_from_the_one_event_that_fits(context, words, due):
    assert dues(draft_of(words), context) == [(due, None)]
    assert [known.source for known in context.ledger.known] == ["the calendar"]


@pytest.mark.parametrize(
    "words",
    [
        "the night before the wedding",
        "2 days before Mia's party",
        "an hour before the camping trip",
        "an hour before every party",
        "an hour before the recital at 3pm",
        "a month before the recital",
        "on payday",
    ],
)
def test_otherwise_one_question_quotes_the_words(context, words):
    with pytest.raises(Gap) as gap:
        dues(draft_of(words), context)
    assert f"“{words}”" in gap.value.question and gap.value.question.count("?") == 1


def test_two_events_that_fit_are_a_choice(context):
    draft = draft_of("the day before the party")
    with pytest.raises(Gap, match=r"Which one: Leo's birthday party .* or Office party") as gap:
        dues(draft, context)
    draft.chosen["when"] = [gap.value.options[1].value]
    assert dues(draft, context) == [("03-19", None)]


@pytest.mark.parametrize(
    ("first", "answer", "expected"),
    [
        ("every month on payday", "the 25th", [("03-25", "FREQ=MONTHLY;BYMONTHDAY=25")]),
        ("yearly on February 30 at 3pm", "April 3", [("04-03T15:00", "FREQ=YEARLY")]),
        ("every week on bin day at 7pm", "Thursday", [("03-05T19:00", "FREQ=WEEKLY;BYDAY=TH")]),
        ("Fridays until term ends", "June 5", [("03-06", "FREQ=WEEKLY;BYDAY=FR;UNTIL=20260605")]),
        ("Friday at 25:00", "3pm", [("03-06T15:00", None)]),
        ("Friday at 25:00", "Saturday at 4", [("03-07T16:00", None)]),
        ("twice a week at 6pm", "Tue and Thu", [("03-03T18:00", "FREQ=WEEKLY;BYDAY=TU,TH")]),
        ("next week at 3pm", "next Tuesday", [("03-10T15:00", None)]),
        (
            "twice a day for 5 days",
            "11am and 8pm",
            [("03-02T11:00", "FREQ=DAILY;COUNT=5"), ("03-02T20:00", "FREQ=DAILY;COUNT=5")],
        ),
    ],
)
def test_an_answer_keeps_what_was_clear(context, first, answer, expected):
    draft = draft_of(first)
    with pytest.raises(Gap):
        dues(draft, context)
    draft = Draft.model_validate_json(draft.model_dump_json())
    draft.slots["when"] = [answer]
    assert dues(draft, context) == expected


def test_a_zone_is_converted_on_the_day_that_is_said_later(context):
    draft = draft_of("3pm London time")
    times.settle(draft, context)
    draft.slots["when"] = ["March 20"]
    assert dues(draft, context) == [("03-20T10:00", None)]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["at 8pm", "tonight"], [("03-02T20:00", None)]),
        (["at 7", "starting April 5", "every Monday"], [("04-06T07:00", "FREQ=WEEKLY;BYDAY=MO")]),
        (["30 minutes later"], [("03-02T10:30", None)]),
        (["a fortnight later"], [("03-16", None)]),
        (["Wednesday to Friday", "at 5pm"], [("03-04T17:00", "FREQ=DAILY;COUNT=3")]),
        (
            ["8am and 8pm", "for ten days"],
            [("03-03T08:00", "FREQ=DAILY;COUNT=10"), ("03-02T20:00", "FREQ=DAILY;COUNT=10")],
        ),
        (["daily at 8am and 8pm"], [("03-03T08:00", "FREQ=DAILY"), ("03-02T20:00", "FREQ=DAILY")]),
    ],
)
def test_pieces_become_due_times(context, pieces, expected):
    assert dues(draft_of(*pieces), context) == expected


def test_several_times_are_a_question_where_one_is_wanted(context):
    with pytest.raises(Gap, match="“Friday at 8am and 8pm” is more than one time"):
        times.settle(draft_of("Friday at 8am and 8pm"), context)


def test_two_times_a_day_are_two_tasks(context):
    draft = draft_of("daily at 11am and 8pm")
    draft.slots["title"] = ["give Leo his drops"]
    tasks = [(task.args["title"], task.args["due"][:16]) for task in add_task(draft, context)]
    assert tasks == [
        ("Give Leo his drops (11am)", "2026-03-02T11:00"),
        ("Give Leo his drops (8pm)", "2026-03-02T20:00"),
    ]
