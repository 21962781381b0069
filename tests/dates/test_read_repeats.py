"""Repeats. It is Monday 2 March 2026, 9am."""

from datetime import UTC, date, datetime, time
from itertools import islice, permutations
from zoneinfo import ZoneInfo

import pytest

from homebase.common.repeats import occurrences
from homebase.dates import read_when

NOW = datetime(2026, 3, 2, 9)


@pytest.mark.parametrize(
    ("text", "first", "rule"),
    [
        ("daily", "03-02", "DAILY"),
        ("every morning at 7", "03-03", "DAILY"),
        ("every other day", "03-02", "DAILY;INTERVAL=2"),
        ("every night next week", "03-09", "DAILY;UNTIL=20260315"),
        ("daily for 10 days", "03-02", "DAILY;COUNT=10"),
        ("weekdays", "03-02", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every Mon-Fri at 8", "03-03", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every day except Saturday and Sunday", "03-02", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every day but Sunday", "03-02", "WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"),
        ("weekdays apart from Monday or Wed", "03-03", "WEEKLY;BYDAY=TU,TH,FR"),
        ("twice a week on Tue and Thu", "03-03", "WEEKLY;BYDAY=TU,TH"),
        ("weekly on Monday in June", "06-01", "WEEKLY;BYDAY=MO;UNTIL=20260630"),
        ("second Tuesday morning of every month", "03-10", "MONTHLY;BYDAY=2TU"),
        ("Mondays and Wednesdays at 8", "03-04", "WEEKLY;BYDAY=MO,WE"),
        ("every tue/thu", "03-03", "WEEKLY;BYDAY=TU,TH"),
        ("weekly on Mon, Wed and Fri", "03-02", "WEEKLY;BYDAY=MO,WE,FR"),
        ("Friday nights", "03-06", "WEEKLY;BYDAY=FR"),
        ("every Friday at midnight", "03-07", "WEEKLY;BYDAY=SA"),
        ("every other Friday", "03-06", "WEEKLY;INTERVAL=2;BYDAY=FR"),
        ("fortnightly on Tuesdays", "03-03", "WEEKLY;INTERVAL=2;BYDAY=TU"),
        ("Tuesdays for 6 weeks", "03-03", "WEEKLY;BYDAY=TU;COUNT=6"),
        ("Tuesday at 4 for six weeks", "03-03", "WEEKLY;BYDAY=TU;COUNT=6"),
        ("Tuesdays and Thursdays for 6 weeks", "03-03", "WEEKLY;BYDAY=TU,TH;COUNT=12"),
        ("every Sunday 4 times", "03-08", "WEEKLY;BYDAY=SU;COUNT=4"),
        ("every Friday until June 5", "03-06", "WEEKLY;BYDAY=FR;UNTIL=20260605"),
        ("until June 5 weekly on Friday", "03-06", "WEEKLY;BYDAY=FR;UNTIL=20260605"),
        ("Fridays starting April 1", "04-03", "WEEKLY;BYDAY=FR"),
        ("every Monday in June", "06-01", "WEEKLY;BYDAY=MO;UNTIL=20260630"),
        ("monthly on the 1st", "04-01", "MONTHLY;BYMONTHDAY=1"),
        ("the 1st and 15th of every month", "03-15", "MONTHLY;BYMONTHDAY=1,15"),
        ("the last day of each month", "03-31", "MONTHLY;BYMONTHDAY=-1"),
        ("monthly at the end of the month", "03-31", "MONTHLY;BYMONTHDAY=-1"),
        ("first Tuesday of each month", "03-03", "MONTHLY;BYDAY=1TU"),
        ("every second Monday of the month", "03-09", "MONTHLY;BYDAY=2MO"),
        ("monthly on the last Friday", "03-27", "MONTHLY;BYDAY=-1FR"),
        ("yearly on October 9", "10-09", "YEARLY"),
        ("every June 5", "06-05", "YEARLY"),
        ("every Thanksgiving", "11-26", "YEARLY;BYMONTH=11;BYDAY=4TH"),
    ],
)
def test_a_repeat(text, first, rule):
    when = read_when(text, NOW)
    assert (when.day, when.repeat) == (date.fromisoformat(f"2026-{first}"), f"FREQ={rule}")
    assert (when.last_day, when.duration) == (None, None)


@pytest.mark.parametrize("pieces", list(permutations(["every other Friday", "4:15 to 5", "the 20th"])))
def test_a_date_beside_a_repeat_is_its_first_day(pieces):
    when = read_when(" ".join(pieces), NOW)
    assert (when.day, when.time, when.end_time) == (date(2026, 3, 20), time(16, 15), time(17))
    assert when.repeat == "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"


def test_a_weekly_time_holds_when_the_clocks_change():
    when = read_when("Mondays at 17:00", NOW)
    start = datetime.combine(when.day, when.time, ZoneInfo("America/Chicago"))
    assert [moment.astimezone(UTC).hour for moment in islice(occurrences(when.repeat, start), 2)] == [23, 22]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("every 3 weeks after I last did it", "WEEKLY;INTERVAL=3"),
        ("3 weeks after it's done", "WEEKLY;INTERVAL=3"),
        ("every 10 days from when it was last done", "DAILY;INTERVAL=10"),
        ("monthly, counting from the last time", "MONTHLY"),
        ("every six months after we last changed it", "MONTHLY;INTERVAL=6"),
        ("every six weeks counting from the last bath", "WEEKLY;INTERVAL=6"),
        ("a week after each completion", "WEEKLY"),
    ],
)
def test_a_repeat_that_counts_from_the_doing(text, rule):
    when = read_when(text, NOW)
    assert (when.day, when.repeat, when.from_done) == (NOW.date(), f"FREQ={rule}", True)
