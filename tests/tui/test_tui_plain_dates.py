"""Dates typed into forms."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from homebase import BadInput
from homebase.tui.dialogs.form_dates import Span, read_span
from homebase.tui.status import Status


def at(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=ZoneInfo("America/Chicago"))


EVENING = Span(at(5, 19), at(5, 20, 30))


@pytest.fixture
def status(home):
    return Status.read(home.session("Sam"))


@pytest.mark.parametrize(
    ("words", "span"),
    [
        ("at 8", Span(at(5, 20), at(5, 21, 30))),
        ("Friday", Span(at(6, 19), at(6, 20, 30))),
        ("Sunday 9-10am", Span(at(8, 9), at(8, 10))),
        ("an hour earlier", Span(at(5, 18), at(5, 19, 30))),
        ("10pm to 1am", Span(at(5, 22), at(6, 1))),
        ("all day", Span(date(2026, 3, 5), date(2026, 3, 6))),
    ],
)
def test_what_the_words_leave_out_stays_as_it_was(status, words, span):
    assert read_span(words, status, EVENING) == span


@pytest.mark.parametrize(
    "span",
    [
        EVENING,
        Span(at(6, 22), at(7, 9)),
        Span(date(2026, 3, 5), date(2026, 3, 6)),
        Span(date(2026, 3, 5), date(2026, 3, 9)),
        Span(date(2027, 6, 5), date(2027, 6, 6)),
        Span(at(3, 16), at(3, 17), "FREQ=WEEKLY;BYDAY=TU"),
    ],
)
def test_what_a_form_starts_with_can_be_read_back(status, span):
    assert read_span(span.say(status.today), status, EVENING) == span


def test_an_earlier_day_of_this_year_is_not_taken_for_next_year(status):
    yesterday = Span(at(1, 16), at(1, 17))
    assert read_span("Sun 1 Mar, 5pm–6pm", status, yesterday) == Span(at(1, 17), at(1, 18))


@pytest.mark.parametrize("words", ["February 30", "next week", "whenever", "an hour later"])
def test_what_names_no_single_time_is_a_question(status, words):
    with pytest.raises(BadInput):
        read_span(words, status)
