"""Reminders that follow an event, or come several times a day. It is Monday 2 March 2026, 10am."""

import pytest

from tests.helpers import add_event, everything_shown, propose, resolved, write_rules
from tests.routines.routine_kit import arrivals, inbox, stock_up, tick_at, tick_through
from tests.scripted_planner import sure


def remind(home, when, title="iron the dress", who="me", by="Dana"):
    for args in resolved(home, f"task.add: remind [who {who}] to [title {title}] [when {when}]", by):
        step = propose(home, "task.add", by, **args)
        assert step.outcome == "done", step.because
    return step


def dues(home):
    return [task.due.isoformat()[5:16] for task in home.session("Dana").look().tasks() if task.due]


def by_hand(home, action, **args):
    step = home.session("Dana").by_hand(action, args)
    assert step.outcome == "done", step.because
    return step


def listing(home, by="Dana"):
    return " ".join(propose(home, "task.list", by).result.lines)


@pytest.fixture
def recital(home):
    return add_event(stock_up(home), "Recital", "2026-03-06T18:00").result.data


@pytest.fixture
def soccer(home):
    step = add_event(stock_up(home), "Soccer", "2026-03-04T16:00", repeat="FREQ=WEEKLY;BYDAY=WE,SA")
    return {"event": "Soccer", "uid": step.result.data["uid"]}


@pytest.mark.parametrize(
    ("when", "before", "after"),
    [
        ("the night before the recital", "03-05T18:00", "03-09T18:00"),
        ("two days before the recital", "03-04", "03-08"),
        ("an hour before the recital", "03-06T17:00", "03-10T14:00"),
        ("right after the recital", "03-06T19:00", "03-10T17:00"),
    ],
)
def test_it_moves_with_its_event_and_back(home, recital, when, before, after):
    remind(home, when)
    assert dues(home) == [before]
    step = by_hand(home, "calendar.move", event="Recital", start="2026-03-10T15:00", end="2026-03-10T17:00")
    assert dues(home) == [after]
    home.tick()
    home.undo(step.id, "Dana")
    assert dues(home) == [before]


def test_it_follows_a_file_edited_by_hand_and_says_so_once(home, recital, clock):
    remind(home, "an hour before the recital")
    [file] = home.folder.calendar.glob("*.ics")
    file.write_text(file.read_text().replace("20260306T1", "20260307T1"))
    tick_at(home, clock, "03-02 10:01", "03-02 10:02", "03-06 17:00", "03-07 17:00")
    assert [message.body for message in inbox(home, "Dana", "has moved")] == [
        "“Recital” has moved, so “Iron the dress” is now due Sat 7 Mar, 5pm."
    ]
    assert arrivals(home, "Dana", "Reminder: Iron") == ["03-07 17:00"]


def test_when_the_event_is_removed_it_stays_and_its_owner_is_told(home, recital, clock):
    remind(home, "the night before the recital")
    assert "moves with “Recital”" in listing(home)
    by_hand(home, "calendar.cancel", event="Recital")
    tick_at(home, clock, "03-02 10:01", "03-02 10:02")
    assert len(inbox(home, "Dana", "is no longer on the calendar. It is still due Thu 5 Mar, 6pm")) == 1
    assert "no longer on the calendar" in listing(home)
    assert inbox(home, "Sam") == []


def test_a_snooze_ends_when_the_event_moves(home, recital):
    remind(home, "an hour before the recital")
    by_hand(home, "task.edit", title="dress", due="2026-03-06T17:30")
    assert dues(home) == ["03-06T17:30"]
    by_hand(home, "calendar.move", event="Recital", start="2026-03-13T18:00")
    assert dues(home) == ["03-13T17:00"]


def test_in_a_series_it_follows_its_own_occurrence(home, soccer):
    remind(home, "an hour before Saturday's soccer")
    by_hand(home, "calendar.move", **soccer, occurrence="2026-03-04T16:00", start="2026-03-05T16:00")
    assert dues(home) == ["03-07T15:00"]
    by_hand(home, "calendar.move", **soccer, occurrence="2026-03-07T16:00", start="2026-03-08T10:00")
    assert dues(home) == ["03-08T09:00"]


def test_a_series_that_moves_is_told_from_an_occurrence_that_is_removed(home, soccer):
    remind(home, "an hour before Saturday's soccer")
    by_hand(home, "calendar.move", **soccer, start="2026-03-04T17:30")
    home.tick()
    assert dues(home) == ["03-07T16:30"]
    by_hand(home, "calendar.cancel", **soccer, occurrence="2026-03-07T17:30")
    assert dues(home) == ["03-07T16:30"] and "no longer on the calendar" in listing(home)


def test_before_every_one_of_a_series(home, soccer, clock):
    remind(home, "the night before every soccer", "wash the kit")
    by_hand(home, "calendar.cancel", **soccer, occurrence="2026-03-11T16:00")
    tick_at(home, clock, "03-03 18:00")
    by_hand(home, "task.done", title="kit")
    tick_at(home, clock, "03-06 18:00", "03-08 12:00", "03-10 18:00", "03-13 18:00")
    assert arrivals(home, "Dana", "Reminder: Wash") == ["03-03 18:00", "03-06 18:00", "03-13 18:00"]
    assert inbox(home, "Dana", "has moved") == []


def test_it_follows_an_event_that_the_same_request_adds(home, planner_reads):
    words = planner_reads(
        sure("calendar.add: add [title the vet] [when Friday at 3pm]"),
        sure("task.add: and remind [who me] [when an hour before]"),
    )
    event, _ = home.ask(words, "Dana").steps
    home.approve(event.id, "Dana")
    by_hand(home, "calendar.move", event="vet", start="2026-03-09T09:00")
    assert dues(home) == ["03-09T08:00"]


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("remind [who me] to [title find the card] [when an hour before Leo's dentist]", "03-05T08:00"),
        ("remind [who me] to [title find the card] [when an hour before Mia's dentist]", "03-04T08:00"),
        ("{recital is coming so} [when a day before it] remind [who me] to [title iron]", "03-05"),
        ("remind [who me] about [title the recital] [when the night before]", "03-05T18:00"),
    ],
)
def test_ways_to_name_the_event(home, recital, line, due):
    add_event(home, "Dentist", "2026-03-04T09:00", whose=["Mia"])
    add_event(home, "Dentist", "2026-03-05T09:00", whose=["Leo"])
    [args] = resolved(home, f"task.add: {line}")
    assert args["due"][5:16] == due and args["follows"]["uid"]


def test_a_task_never_names_an_event_to_someone_it_is_kept_from(home, recital, clock):
    write_rules(home, 'Mia can\'t see events called "recital".')
    step = propose(
        home,
        "task.add",
        "Dana",
        title="Nap",
        assignee="Mia",
        due="2026-03-06T17:00",
        follows={"event": "recital"},
    )
    assert step.outcome == "done", step.because
    by_hand(home, "calendar.move", event="Recital", start="2026-03-07T18:00")
    tick_at(home, clock, "03-02 10:01")
    assert "“nap” is now due sat 7 mar" in (shown := everything_shown(home, "Mia")) and "recital" not in shown
    assert (
        propose(
            home, "task.add", "Mia", title="Spy", due="2026-03-06", follows={"uid": recital["uid"]}
        ).outcome
        == "refused"
    )


def test_twice_a_day_for_some_days_reminds_both(home, clock):
    remind(stock_up(home), "8am and 8pm for two days", "give Leo his medicine", "us both")
    tick_through(home, clock, 72, every=60)
    for parent in ("Dana", "Sam"):
        assert arrivals(home, parent, "Reminder: Give") == [
            "03-02 20:00",
            "03-03 08:00",
            "03-03 20:00",
            "03-04 08:00",
        ]


def test_one_parents_dose_is_news_to_the_other(home, clock):
    remind(stock_up(home), "8am and 8pm for ten days", "give Leo his medicine", "us both")
    clock.set("2026-03-03T19:50")
    [args] = resolved(home, "task.done: [title Leo's medicine] is done", "Sam")
    propose(home, "task.done", "Sam", **args)
    assert [message.body for message in inbox(home, "Dana")] == [
        "Sam ticked off “Give Leo his medicine (8pm)” at 7:50pm. It is on your list too."
    ]


def test_hours_stay_apart_when_the_clocks_change(home, clock):
    clock.set("2026-03-07T14:00")
    remind(stock_up(home), "every 6 hours for a day", "give the drops")
    tick_through(home, clock, 36, every=60)
    assert arrivals(home, "Dana", "Reminder: Give") == [
        "03-07 20:00",
        "03-08 03:00",
        "03-08 09:00",
        "03-08 15:00",
    ]


@pytest.mark.parametrize(
    ("when", "following"), [("every 4 hours", "18:00"), ("every 4 hours after the last dose", "18:20")]
)
def test_ticking_off_a_dose_twice_skips_none(home, clock, when, following):
    remind(home, when, "give the drops")
    clock.set("2026-03-02T14:20")
    for _ in range(2):
        by_hand(home, "task.done", title="drops")
    assert dues(home) == [f"03-02T{following}"]


@pytest.mark.parametrize(
    ("line", "hour"),
    [
        ("task.add: [title Leo's bedtime] [when every day at 8]", "T20:00"),
        ("task.add: [title wake Mia] [when tomorrow at 7]", "T07:00"),
        ("task.add: [title call the dentist] [when Friday at 8]", "T08:00"),
        ("task.add: [title call Tom] [when at 7]", "T19:00"),
        ("task.add: [title book the dinner] [when Friday at 8]", "Is that 8am or 8pm?"),
        ("calendar.add: [title bowling] [when Friday at 7:30]", "T19:30"),
        ("calendar.add: [title camp] [when Friday 8 to 3]", "T08:00"),
        ("calendar.add: [title soccer] [when Friday at 7]", "Is that 7am or 7pm?"),
        ("message.send: tell [to Sam] [body dinner is off] [when tomorrow at 7]", "Is that 7am or 7pm?"),
    ],
)
def test_a_bare_seven_goes_by_what_it_is_for(home, line, hour):
    assert hour in str(resolved(home, line))


@pytest.mark.parametrize(("answer", "due"), [("pm", "19:00"), ("in the morning", "07:00"), ("7pm", "19:00")])
def test_the_answer_settles_the_half_of_the_day(home, planner_reads, answer, due):
    asked = home.ask(
        planner_reads(sure("task.add: remind [who me] to [title run] [when Friday at 7]")), "Dana"
    )
    home.ask(planner_reads(sure(f"amend: [when {answer}]")), "Dana", conversation=asked.conversation)
    assert dues(home) == [f"03-06T{due}"]
