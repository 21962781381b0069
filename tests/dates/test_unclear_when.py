"""A phrase with no single meaning gets a question, and nothing else ever goes wrong."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from homebase.common.repeats import checked_rule, occurrences
from homebase.dates import UnclearWhen, find_when, from_event, parts_of, read_number, read_when

NOW = datetime(2026, 3, 2, 9, tzinfo=ZoneInfo("America/Chicago"))


def test_the_question_says_what_is_wrong():
    with pytest.raises(UnclearWhen, match=r"^February 2027 has no 30th\. Which day do you mean\?$"):
        read_when("Feb 30", NOW)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "a day or time"),
        ("please", "please"),
        ("on payday", "payday"),
        ("Friday after Practice", "after"),
        ("not Friday", "not Friday"),
        ("Friday or Saturday", "or"),
        ("Friday March 5", "Thursday, not a Friday"),
        ("tomorrow Friday", "Tuesday, not a Friday"),
        ("Friday 19", "not a Friday"),
        ("April 31", "31st"),
        ("13/13", "13/13"),
        ("0000-01-01", "0000-01-01"),
        ("fifth Monday of April", "5th Monday"),
        ("at 25:00", "25:00"),
        ("3:75pm", "3:75pm"),
        ("14am", "14am"),
        ("at 3 at 5", "at 5"),
        ("tomorrow morning at 7pm", "7pm"),
        ("3pm to 3pm", "3pm"),
        ("all day at 3", "all day"),
        ("same day", "same day"),
        ("the day after", "the day after"),
        ("forward an hour", "forward"),
        ("30 minutes before Friday", "before"),
        ("for 0 minutes", "0 minutes"),
        ("Monday and Wednesday", "separate days"),
        ("June 7 2026 to June 3 2026", "before"),
        ("every Friday the 19th", "19 Mar"),
        ("twice a day", "twice a day"),
        ("every 2 hours", "every 2 hours"),
        ("every other weekday", "every other weekday"),
        ("in a few days", "few"),
        ("second Sunday", "needs its month"),
        ("4-22", "a day or a time"),
        ("June 5 and 8", "separate days"),
        ("3pm IST", "3pm IST"),
        ("Friday EST", "no time"),
        ("in 2 hours EST", "EST"),
        ("every Monday at 9am London time", "one day and time"),
        ("8am and 8pm", "more than one time"),
        ("twice a week", "which days"),
        ("3 weeks after Eid", "Eid"),
        ("a week before Friday", "was Fri 27 Feb"),
        ("Tuesday the 5th", "not a Tuesday"),
        ("4 times", "4 times"),
        ("monthly on the 32nd", "32nd"),
        ("Easter every year", "moves"),
    ],
)
def test_unclear(text, named):
    with pytest.raises(UnclearWhen) as raised:
        read_when(text, NOW)
    message = str(raised.value)
    assert named in message
    assert message.endswith("?") and message.count("?") == 1


PIECES = (
    "today|tomorrow|tonight|Friday|Sunday|Mondays|weekdays|next|last|this|following|the|a|of|at|in|for|by|"
    "to|-|and|until|from|starting|between|before|after|every|every other|daily|weekly|monthly|yearly|"
    "except|day|week|weekend|month|year|hour|minutes|times|half|quarter|past|0|1|7|12|24|31|999|0th|first|"
    "5th|31st|99th|Feb 29|June|2027|9999-12-31|0001-01-01|3/4|1530|3.30|am|pm|noon|midnight|morning|night|"
    "all day|same day|same time|later|earlier|back|ago|end of|mid|Easter|Thanksgiving|Christmas|"
    "first Tuesday of each month|twenty|now|ET|Tokyo time|twice a day|but|/|'28|prior to|after I did it|gala"
)
phrases = st.lists(st.sampled_from(PIECES.split("|")), max_size=6).map(" ".join) | st.text(max_size=30)


@seed(2026)
@settings(max_examples=1500, deadline=None, database=None)
@given(
    text=phrases,
    now=st.datetimes(
        datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(ZoneInfo("America/Chicago"))
    ),
    anchor=st.none() | st.dates(date(2020, 1, 1), date(2040, 1, 1)),
    past=st.booleans(),
    day_first=st.booleans(),
)
def test_any_text_gets_a_sound_answer_or_a_question(text, now, anchor, past, day_first):
    read_number(text)
    parts_of(text)
    from_event(text)
    assert all(0 <= start < end <= len(text) for start, end in find_when(text))
    try:
        when = read_when(text, now, anchor=anchor, past=past, day_first=day_first, several=True)
    except UnclearWhen as error:
        assert str(error).endswith("?")
        return
    assert when.last_day is None or when.day <= when.last_day
    assert not (when.time and when.part)
    if when.repeat:
        assert checked_rule(when.repeat) == when.repeat
        assert next(occurrences(when.repeat, when.day)) == when.day
