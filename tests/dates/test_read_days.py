"""Days, periods and ranges. Unless a test says otherwise it is Monday 2 March 2026, 9am."""

from datetime import date, datetime, time, timedelta

import pytest

from homebase.dates import When, read_when

NOW = datetime(2026, 3, 2, 9)
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def day(text):
    return date.fromisoformat(text if len(text) > 5 else f"2026-{text}")


DAYS = {
    "03-02": [
        "today",
        "todays",
        "Today’s",
        "Monday",
        "this Monday",
        "the 2nd",
        "the rest of the day",
        "today's date",
    ],
    "03-03": ["tomorrow", "tomorrow's", "tomorow", "tmrw", "2moro", "Tues.", "march third", "3 March"],
    "03-01": ["yesterday", "last Sunday", "a day ago"],
    "03-04": ["wendsday", "Weds", "day after tomorrow", "the day after tomorrow", "in 2 days", "3/4"],
    "03-06": ["Friday's", "this fri", "by Friday", "due Friday, please", "before Friday", "Friday the 6th"],
    "03-08": ["end of the week", "this coming Sunday"],
    "03-09": [
        "next Monday",
        "coming Monday",
        "a week from today",
        "in a week",
        "Monday next week",
        "this day next week",
        "in another week",
    ],
    "03-13": ["next Friday", "next fridays", "a week from Friday", "a week on Friday", "Friday week"],
    "03-20": ["the Friday after next", "Friday in two weeks", "in 2 weeks on Friday", "the twentieth"],
    "03-24": ["March 24", "24th of March", "Mar. 24th, 2026", "2026-03-24", "3/24", "24/3", "3/24/26"],
    "03-27": ["the last Friday of the month", "the twenty-seventh", "March twenty seventh", "3-27-2026"],
    "03-31": ["end of the month", "by the end of March", "the last day of the month", "month end"],
    "04-01": ["the 1st", "on the first", "the 1st of next month", "start of next month"],
    "04-06": [
        "first Monday of April",
        "the 1st Monday in April",
        "Easter Monday",
        "first Monday of next month",
    ],
    "04-03": ["Good Friday"],
    "04-05": ["Easter", "Easter Sunday"],
    "05-10": ["Mother's Day", "mothers day"],
    "05-12": ["Tuesday the week of May 14"],
    "05-25": ["Memorial Day"],
    "11-26": ["Thanksgiving"],
    "11-27": ["Black Friday", "the day after Thanksgiving"],
    "12-19": ["the Saturday before Christmas"],
    "12-22": ["3 days before Christmas"],
    "12-25": ["Christmas", "xmas day"],
    "12-31": ["New Year's Eve", "new years eve", "end of the year", "the end of 2026"],
    "2027-01-01": ["New Year's Day", "Jan 1"],
    "2027-03-03": ["March 3 next year", "3 March 2027"],
    "2028-02-29": ["Feb 29 2028", "Feb 29", "2/29"],
    "09-18": [
        *("9-18-26", "9.18.26", "9 / 18 / 2026", "2026.09.18", "20260918", "on 9-18", "18-Sep-26", "Sep-18"),
        *("18/sep/2026", "2026/Sep/18", "2026 18 September", "Sep 18 '26", "the 18th day of September"),
        *("September eighteenth twenty twenty-six", "18 Sep two thousand and twenty six", "next Sep 18"),
    ],
    "04-13": ["Monday the 13th", "Monday 13", "13 of next month", "the 13th day of next month"],
    "03-19": ["in 2 weeks and 3 days", "Thursday two weeks from today", "three Thursdays from now"],
    "03-10": ["tomorrow week", "a week prior to St Patrick's Day"],
    "09-08": ["the Tuesday after Labor Day", "Tuesday, second week of September"],
    "11-30": ["Cyber Monday"],
    "2025-12-25": ["last Christmas"],
    "2027-03-01": ["the start of March"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key, texts in DAYS.items() for text in texts])
def test_a_day(text, expected):
    assert read_when(text, NOW) == When(day=day(expected))


@pytest.mark.parametrize(
    ("text", "first", "last", "period"),
    [
        ("this week", "03-02", "03-08", True),
        ("all week", "03-02", "03-08", True),
        ("today and tomorrow", "03-02", "03-03", False),
        ("next week's", "03-09", "03-15", True),
        ("the week after next", "03-16", "03-22", True),
        ("this weekend", "03-07", "03-08", True),
        ("next weekend", "03-14", "03-15", True),
        ("in March", "03-02", "03-31", True),
        ("next month", "04-01", "04-30", True),
        ("in 2027", "2027-01-01", "2027-12-31", True),
        ("the first week of April", "04-01", "04-07", True),
        ("last week of April", "04-24", "04-30", True),
        ("early June", "06-01", "06-10", True),
        ("the next three days", "03-02", "03-04", True),
        ("the week of May 12", "05-11", "05-17", True),
        ("Labor Day weekend", "09-05", "09-07", True),
        ("the month of August", "08-01", "08-31", True),
        ("the last weekend of the month", "03-28", "03-29", True),
        ("Thanksgiving week", "11-23", "11-29", True),
        ("June 5 and 6", "06-05", "06-06", False),
        ("the 17th and 18th", "03-17", "03-18", False),
        ("since Friday", "02-27", "03-02", False),
        ("since June", "2025-06-01", "03-02", False),
        ("since the 10th", "02-10", "03-02", False),
        ("year to date", "01-01", "03-02", False),
        ("the past week", "02-23", "03-02", False),
        ("since the first of the year", "01-01", "03-02", False),
        ("2026-08", "08-01", "08-31", True),
        ("June 3-7", "06-03", "06-07", False),
        ("3–7 June", "06-03", "06-07", False),
        ("from the third to the tenth of August", "08-03", "08-10", False),
        ("the 28th to the 3rd of June", "05-28", "06-03", False),
        ("Dec 28 to Jan 3", "12-28", "2027-01-03", False),
        ("Friday through Monday", "03-06", "03-09", False),
        ("Saturday and Sunday", "03-07", "03-08", False),
        ("between now and Friday", "03-02", "03-06", False),
        ("until Friday", "03-02", "03-06", False),
    ],
)
def test_several_days(text, first, last, period):
    assert read_when(text, NOW) == When(day=day(first), last_day=day(last), period=period)


def test_the_vet_on_wednesday_is_this_week_not_last():
    assert read_when("Wednesday 10am", NOW) == When(day=date(2026, 3, 4), time=time(10))


@pytest.mark.parametrize("days_on", range(7))
@pytest.mark.parametrize("name", WEEKDAYS)
@pytest.mark.parametrize("past", [False, True])
def test_a_bare_weekday_is_never_in_the_past(name, days_on, past):
    now = NOW + timedelta(days=days_on)
    assert 0 <= (read_when(name, now, past=past).day - now.date()).days < 7
    for hour in ("8am", "9am", "10am"):
        when = read_when(f"{name} {hour}", now, past=past)
        assert f"{when.day:%A}" == name
        assert now < datetime.combine(when.day, when.time) <= now + timedelta(weeks=1)


@pytest.mark.parametrize("days_on", range(7))
@pytest.mark.parametrize("name", WEEKDAYS)
def test_next_weekday_is_in_next_week(name, days_on):
    when = read_when(f"next {name}", NOW + timedelta(days=days_on))
    assert when.day == date(2026, 3, 9 + WEEKDAYS.index(name))


def test_monday_morning_is_next_week_once_the_morning_has_gone():
    assert read_when("Monday morning", NOW).day == date(2026, 3, 2)
    assert read_when("Monday morning", NOW.replace(hour=15)).day == date(2026, 3, 9)


def test_an_all_day_event_covers_one_day():
    assert read_when("all day April 17", NOW) == When(day=date(2026, 4, 17), all_day=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("same day", "03-12"),
        ("the day after", "03-13"),
        ("to the next day", "03-13"),
        ("the day before", "03-11"),
        ("to Friday", "03-13"),
        ("until Friday", "03-13"),
        ("Tuesday same time", "03-10"),
        ("Thursday", "03-19"),
        ("the following Tuesday", "03-17"),
        ("the Tuesday after", "03-17"),
        ("Friday the week after", "03-20"),
        ("same time next week", "03-19"),
        ("this Friday", "03-06"),
        ("tomorrow", "03-03"),
    ],
)
def test_moving_an_event_from_thursday_the_12th(text, expected):
    assert read_when(text, NOW, anchor=date(2026, 3, 12)) == When(day=day(expected))


def test_a_move_skips_a_weekday_that_has_gone():
    assert read_when("Monday", datetime(2026, 3, 4), anchor=date(2026, 3, 5)).day == date(2026, 3, 9)


def test_a_move_to_the_18th_stays_in_the_events_month():
    assert read_when("to the 18th", NOW, anchor=date(2026, 6, 12)).day == date(2026, 6, 18)


@pytest.mark.parametrize(
    ("text", "ahead", "nearer"),
    [("Feb 14", "2027-02-14", "02-14"), ("the 1st", "04-01", "03-01"), ("June 5", "06-05", "06-05")],
)
def test_a_question_may_be_about_the_past(text, ahead, nearer):
    assert read_when(text, NOW).day == day(ahead)
    assert read_when(text, NOW, past=True).day == day(nearer)


def test_day_first():
    assert read_when("3/4", NOW, day_first=True).day == date(2026, 4, 3)
    assert read_when("2026-03-04", NOW, day_first=True).day == date(2026, 3, 4)
