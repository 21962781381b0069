"""A rule's time is the time that a family means. In March 2026 the 2nd is a Monday and the 15th a Sunday."""

import pytest

from tests.helpers import add_event, propose, write_rules

SCHOOL_NIGHTS = "No sleepovers on school nights."
SLEEPOVER_RULES = (
    SCHOOL_NIGHTS,
    "No sleepovers unless it's a Friday or Saturday.",
    "Sleepovers only on Friday and Saturday nights.",
    "No sleepovers except on weekends.",
    "No sleepovers on weekdays.",
)


def march(when):
    return f"2026-03-{when.replace(' ', 'T')}"


def refused(home, action, by="Dana", **args):
    times = {name: march(args[name]) for name in ("start", "end", "due", "at") if args.get(name)}
    given = {name: value for name, value in args.items() if value}
    return home.check(action, by, given | times).verdict == "refuse"


@pytest.mark.parametrize("rule", SLEEPOVER_RULES)
def test_a_sleepover_belongs_to_the_nights_that_it_spans(home, rule):
    write_rules(home, rule)
    expected = {
        ("14 18:00", "15 10:00"): False,
        ("14 15:00", "15 14:00"): False,
        ("13 16:00", "15 10:00"): False,
        ("13 16:00", None): False,
        ("14", None): False,
        ("14", "16"): False,
        ("10 16:00", "11 10:00"): True,
        ("12 18:00", "13 08:00"): True,
        ("15 18:00", "16 07:00"): True,
        ("14 18:00", "16 07:00"): True,
        ("10 16:00", None): True,
        ("10", None): True,
        ("14", "17"): True,
    }
    found = {
        (start, end): refused(home, "calendar.add", title="Sleepover at Ava's", start=start, end=end)
        for start, end in expected
    }
    assert found == expected


def test_a_series_and_a_move_go_by_their_nights(home):
    saturday = {"title": "Sleepover", "start": "14 14:00", "end": "15 10:00"}
    add_event(home, "Sleepover", march("14 14:00"), end=march("15 10:00"))
    write_rules(home, SCHOOL_NIGHTS)
    assert not refused(home, "calendar.add", **saturday, repeat="FREQ=WEEKLY")
    assert refused(home, "calendar.add", **saturday, repeat="FREQ=DAILY;COUNT=2")
    assert refused(home, "calendar.move", event="Sleepover", start="10 14:00")
    assert not refused(home, "calendar.move", event="Sleepover", start="13 14:00")


@pytest.mark.parametrize(
    ("rule", "start", "end", "expected"),
    [
        ("No events on school nights.", "10 15:00", "11 09:00", True),
        ("No events on school nights.", "10", "12", True),
        ("No events on school nights.", "10", None, False),
        ("No events on school nights.", "14 18:00", "15 15:00", False),
        ("No events on school nights.", "15 04:30", "15 08:00", False),
        ("Keep Sundays free.", "14 18:00", "15 10:00", False),
        ("Keep Sundays free.", "14 09:00", "15 16:00", True),
        ("Keep Sundays free.", "14", "16", True),
        ("Keep Sundays free.", "15 04:30", "15 08:00", True),
        ("Keep Sundays free.", "16 04:30", "16 08:00", False),
        ("No events on March 15.", "14 18:00", "15 10:00", False),
        ("No events after 8pm on Sundays.", "14 21:00", "15 10:00", False),
        ("No events between 9am and 11am on Sundays.", "14 18:00", "15 10:00", True),
        ("Events must end by 9pm on school nights.", "10 16:00", "10 22:00", True),
        ("Events must end by 9pm on school nights.", "14 18:00", "15 15:00", False),
        ("Events must end by 9pm except on Fridays and Saturdays.", "14 18:00", "15 01:00", False),
    ],
)
def test_any_event_that_runs_overnight(home, rule, start, end, expected):
    write_rules(home, rule)
    assert refused(home, "calendar.add", title="Trip", start=start, end=end) == expected


def test_a_chore_goes_by_when_it_is_due(home, clock):
    write_rules(home, "No chores on Sundays.", "No chores after 8pm.")
    assert refused(home, "task.add", title="Rake", due="15")
    assert refused(home, "task.add", title="Rake", due="10 21:00")
    assert refused(home, "task.add", title="Rake", due="10", repeat="FREQ=DAILY")
    assert refused(home, "task.add", title="Rake", repeat="FREQ=WEEKLY;BYDAY=SU")
    assert not refused(home, "task.add", title="Rake", due="10", repeat="FREQ=WEEKLY")
    assert not refused(home, "task.add", title="Rake")
    assert [step.outcome for step in home.ask("remind Leo to rake on Sunday", by="Dana").steps] == ["refused"]
    clock.set(march("15 21:00"))
    assert not refused(home, "task.add", title="Rake", due="16")
    assert refused(home, "task.add", title="Rake")


def test_ticking_off_goes_by_the_clock_and_reopening_by_the_due_day(home, clock):
    write_rules(home, "No chores on Sundays.", "Kids can't tick off chores after 9pm.")
    propose(home, "task.add", "Dana", title="Rake", assignee="Leo", due=march("16"))
    clock.set(march("15 21:30"))
    assert refused(home, "task.done", "Leo", title="Rake")
    ticked = propose(home, "task.done", "Dana", title="Rake")
    assert home.undo(ticked.id, "Dana").outcome == "undone"


@pytest.mark.parametrize(
    ("rule", "barred", "free"),
    [
        ("after 8pm except on Fridays and Saturdays", ["13 00:30", "16 00:30"], ["14 00:30", "15 00:30"]),
        ("after 8pm except on Friday and Saturday nights", ["13 00:30"], ["14 00:30", "15 00:30"]),
        ("except on Friday nights", ["13 00:30", "14 05:00"], ["13 17:00", "14 00:30"]),
        ("after 8pm except on March 13", ["13 00:30"], ["14 00:30"]),
        ("after 8pm through March 13", ["14 00:30"], ["14 21:00"]),
        ("between 10pm and 7am except on Fridays", ["13 06:00"], ["14 06:00"]),
        ("after 10pm or before 7am except on Fridays", ["13 06:00"], ["14 06:00"]),
        ("after 8pm or before 7am on school nights", ["13 06:00"], ["15 06:00"]),
        ("after midnight on Fridays", ["14 00:30"], ["13 00:30"]),
        ("on Sundays", ["15 05:00", "16 00:30"], ["15 00:30", "16 05:00"]),
        ("before 7am on weekdays", ["16 03:00", "16 06:00"], ["14 03:00"]),
        ("before 7am except on weekends", ["16 03:00"], ["14 03:00"]),
        ("outside 9am to 5pm on weekdays", ["16 08:00", "14 00:30"], ["14 08:00"]),
    ],
)
def test_the_small_hours_belong_to_the_evening_before(home, clock, rule, barred, free):
    write_rules(home, f"Mia can't text {rule}.")
    moments = [*barred, *free]
    assert [at for at in moments if refused(home, "message.send", "Mia", to=["Sam"], at=at)] == barred
    for at in sorted(moments):
        clock.set(march(at))
        assert refused(home, "message.send", "Mia", to=["Sam"]) == (at in barred), at


def test_leave_until_the_evening_does_not_come_back_at_midnight(home):
    write_rules(home, "Homebase may message Tom without asking before 9pm.")
    verdicts = [
        home.check("message.send", "Dana", {"to": ["Tom"], "at": march(at)}).verdict
        for at in ("10 20:00", "11 01:00")
    ]
    assert verdicts == ["do", "ask"]


def test_the_read_back_says_which_time_counts(compiled):
    sleepovers, chores, texts = compiled(
        SCHOOL_NIGHTS, "No chores on Sundays.", "Mia can't text after 8pm except on Fridays and Saturdays."
    ).rules
    assert "belongs to the night that it spans" in sleepovers.reading
    assert {
        "Dana asks to add events (sleepovers, Thursday 6pm to Friday 10am): refused.",
        "Dana asks to add events (sleepovers, Saturday 6pm to Sunday 10am): this rule does not apply.",
    } <= set(sleepovers.examples)
    assert "when a new task is due" in chores.reading
    assert chores.examples[0] == "Dana asks to add tasks (due Sunday): refused."
    assert "when the message goes" in texts.reading and "count as the evening before" in texts.reading
    assert texts.examples[-2:] == (
        "Mia asks to send messages (Friday, 12:30am, which is Thursday night): refused.",
        "Mia asks to send messages (Sunday, 12:30am, which is Saturday night): this rule does not apply.",
    )


@pytest.mark.parametrize(("end", "barred"), [("03 18:00", False), ("03 23:00", True)])
def test_a_party_that_runs_into_the_evening_is_on_that_night(home, end, barred):
    write_rules(home, "No parties on school nights.")
    assert refused(home, "calendar.add", title="Party", start="03 16:30", end=end) == barred
