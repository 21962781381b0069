"""Times, lengths and shifts. It is Monday 2 March 2026, 9am."""

from datetime import date, datetime, time, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest

from homebase.dates import When, read_when

NOW = datetime(2026, 3, 2, 9)
clock = time.fromisoformat

STATED = {
    "15:00": ["3pm", "3 P.M.", "3p", "at 15", "@ 3pm sharp", "3 in the afternoon", "three o'clock pm"],
    "15:30": [
        "1530",
        "15:30",
        "15h30",
        "1530 hrs",
        "15:30:20",
        "3.30pm",
        "330pm",
        "half past three in the afternoon",
    ],
    "17:30": ["five thirty pm", "five-thirty p.m."],
    "10:00": ["ten a. m.", "10a", "around 10am-ish"],
    "03:00": ["03:00", "3am", "3 in the morning"],
    "12:00": ["noon", "midday", "12pm", "12 noon", "noonish"],
    "00:00": ["midnight", "12am"],
    "11:45": ["quarter to noon"],
    "21:00": ["9 at night", "an hour before 10pm"],
}
GUESSED = {
    "16:00": ["at 4", "4", "four o'clock", "4ish", "fourish", "about 4"],
    "16:30": ["half past 4", "half four", "four thirty", "4.30", "430"],
    "14:45": ["quarter to three", "two forty-five", "a quarter till 3"],
    "12:45": ["quarter to one"],
    "06:45": ["quarter to 7"],
    "10:50": ["at ten to eleven"],
    "09:05": ["nine oh five", "five past nine"],
    "17:40": ["twenty to six"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key in STATED for text in STATED[key]])
def test_a_stated_time(text, expected):
    assert read_when(text, NOW) == When(time=clock(expected))


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key in GUESSED for text in GUESSED[key]])
def test_a_time_without_am_or_pm(text, expected):
    assert read_when(text, NOW) == When(time=clock(expected), guessed_meridiem=True)


@pytest.mark.parametrize("hour", range(1, 13))
@pytest.mark.parametrize("form", ["Thursday at {}", "{} o'clock Thursday", "thurs {}:00", "by {} on the 5th"])
def test_a_bare_hour_lands_in_waking_hours(form, hour):
    expected = time(hour + 12 if hour <= 6 else hour)
    assert read_when(form.format(hour), NOW) == When(date(2026, 3, 5), time=expected, guessed_meridiem=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tonight at 7", "2026-03-02 19:00"),
        ("6 tomorrow morning", "2026-03-03 06:00"),
        ("Friday after dinner at 8", "2026-03-06 20:00"),
        ("tonight at 1", "2026-03-03 01:00"),
        ("Friday at midnight", "2026-03-07 00:00"),
        ("Friday 12am", "2026-03-06 00:00"),
        ("in 20 minutes", "2026-03-02 09:20"),
        ("in an hour and a half", "2026-03-02 10:30"),
        ("16 hours from now", "2026-03-03 01:00"),
        ("2026-03-24T15:30", "2026-03-24 15:30"),
        ("to 5 June 3pm", "2026-06-05 15:00"),
        ("in 1 day and 2 hours", "2026-03-03 11:00"),
        ("this time next week", "2026-03-09 09:00"),
        ("Wed Oct 27 15:50:06 2027", "2027-10-27 15:50"),
        ("March 3 4pm", "2026-03-03 16:00"),
    ],
)
def test_a_day_and_time(text, expected):
    moment = datetime.fromisoformat(expected)
    assert read_when(text, NOW) == When(day=moment.date(), time=moment.time())


def test_a_wait_is_real_time_when_the_clocks_change():
    now = datetime(2026, 3, 8, 1, 30, tzinfo=ZoneInfo("America/Chicago"))
    assert read_when("in an hour", now).time == time(3, 30)


@pytest.mark.parametrize(
    ("text", "start", "end", "guessed"),
    [
        ("2 to 4pm", "14:00", "16:00", False),
        ("7-9pm", "19:00", "21:00", False),
        ("11 to 1pm", "11:00", "13:00", False),
        ("9pm-7am", "21:00", "07:00", False),
        ("8pm till 11", "20:00", "23:00", False),
        ("9 to midnight", "21:00", "00:00", False),
        ("11-1", "11:00", "13:00", True),
        ("6:30 to 11", "18:30", "23:00", True),
        ("ten to two", "10:00", "14:00", True),
        ("between 2 and 5", "14:00", "17:00", True),
        ("from nine until twelve", "09:00", "12:00", True),
    ],
)
def test_a_range_of_times(text, start, end, guessed):
    assert read_when(text, NOW) == When(time=clock(start), end_time=clock(end), guessed_meridiem=guessed)


@pytest.mark.parametrize("text", ["Friday 5pm to Sunday 11am", "Friday 5pm to 11am Sunday"])
def test_a_range_over_several_days(text):
    assert read_when(text, NOW) == When(date(2026, 3, 6), date(2026, 3, 8), time=time(17), end_time=time(11))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Friday at 3pm Pacific time", "03-06 17:00"),
        ("tomorrow 1pm eastern", "03-03 12:00"),
        ("July 1 at 1pm EST", "07-01 12:00"),
        ("ET Friday 4:30", "03-06 15:30"),
        ("Monday 8am PT", "03-02 10:00"),
        ("Friday 9 CET", "03-06 02:00"),
        ("March 6 3pm London time", "03-06 09:00"),
        ("March 20 3pm London time", "03-20 10:00"),
        ("April 3 3pm (UK time)", "04-03 09:00"),
        ("July 1 3pm Arizona time", "07-01 17:00"),
        ("Friday 9am Tokyo time", "03-05 18:00"),
        ("Friday 15:00 UTC+2", "03-06 07:00"),
        ("Fridays at 3pm central", "03-06 15:00"),
    ],
)
def test_another_zones_time_becomes_the_homes(text, expected):
    when = read_when(text, NOW.replace(tzinfo=ZoneInfo("America/Chicago")))
    assert f"{when.day:%m-%d} {when.time:%H:%M}" == expected


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("8am and 8pm", [8, 20]),
        ("at 8 and 8", [8, 20]),
        ("daily at 8:00 am, 1 pm and 7 pm", [8, 13, 19]),
        ("at 8, 12 and 4", [8, 12, 16]),
        ("3pm and again at 8am", [8, 15]),
        ("7 in the morning and 7 at night", [7, 19]),
        ("twice a day at noon and 5", [12, 17]),
        ("mornings and evenings", [8, 17]),
    ],
)
def test_several_times(text, hours):
    when = read_when(text, NOW, several=True)
    assert [when.time, *when.other_times] == [time(hour) for hour in hours]


def test_an_end_alone():
    assert read_when("until 6pm", NOW) == When(end_time=time(18))


def test_a_part_of_the_day():
    assert read_when("tomorrow morning", NOW) == When(day=date(2026, 3, 3), part=(time(8), time(12)))
    assert read_when("after school", NOW) == When(part=(time(15, 30), time(18)))
    assert read_when("tonight after dinner", NOW) == When(day=NOW.date(), part=(time(19), time(21)))


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("for 90 minutes", 90),
        ("90-minute", 90),
        ("1.5 hrs", 90),
        ("1h30m", 90),
        ("an hour and a half", 90),
        ("two and a half hours", 150),
        ("half an hour", 30),
        ("three quarters of an hour", 45),
        ("a couple of hours", 120),
        ("for 3 days", 3 * 24 * 60),
    ],
)
def test_a_length(text, minutes):
    assert read_when(text, NOW) == When(duration=timedelta(minutes=minutes))


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("half an hour later", 30),
        ("by 30 minutes", 30),
        ("10 more minutes", 10),
        ("back a week", 7 * 24 * 60),
        ("an hour earlier", -60),
        ("up an hour", -60),
        ("15 minutes in advance", -15),
        ("bring forward 15 mins", -15),
        ("a day sooner", -24 * 60),
    ],
)
def test_a_shift(text, minutes):
    assert read_when(text, NOW) == When(shift=timedelta(minutes=minutes))


def test_the_same_time_changes_nothing():
    assert read_when("same time", NOW, anchor=date(2026, 3, 5)) == When()


@pytest.mark.parametrize("pieces", list(permutations(["90 minutes", "tonight", "at 7"])))
def test_pieces_come_in_any_order(pieces):
    expected = When(day=NOW.date(), time=time(19), duration=timedelta(minutes=90))
    assert read_when(" ".join(pieces), NOW) == expected
