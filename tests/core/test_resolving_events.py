"""From a reading of a request about the calendar to its steps."""

import pytest

from tests.helpers import add_event, add_files, resolved


@pytest.fixture
def home(home):
    add_event(home, "Tutoring", "2026-03-03T16:00", repeat="FREQ=WEEKLY;COUNT=4")
    add_event(home, "Dentist", "2026-03-03T09:00")
    add_event(home, "Book club", "2026-03-03T19:00")
    return home


@pytest.mark.parametrize(
    "words",
    [
        "move [event tutoring] [from on March 10] [when to 5pm]",
        "move [event the March 10 tutoring] [when to 5]",
        "move [from next week's] [event tutoring] [when an hour later]",
    ],
)
def test_the_occurrence_that_was_named_is_the_one_that_moves(home, words):
    [step] = resolved(home, f"calendar.move: {words}")
    assert (step["occurrence"][:10], step["start"][:16]) == ("2026-03-10", "2026-03-10T17:00")


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("[event tutoring] runs [end until 6]", "16:00", "18:00"),
        ("[event tutoring] ends [end at 4:30] now", "16:00", "16:30"),
        ("[event the dentist] goes [end till 1]", "09:00", "13:00"),
        ("make [event tutoring] [end 90 minutes]", "16:00", "17:30"),
        ("extend [event tutoring] [end to 2 hours]", "16:00", "18:00"),
        ("extend [event tutoring] [end by half an hour]", "16:00", "17:30"),
        ("make [event tutoring] [end 15 minutes shorter]", "16:00", "16:45"),
        ("[event tutoring] ends [end 15 minutes early]", "16:00", "16:45"),
        ("move [event tutoring] [when to 5] and have it end [end at 7]", "17:00", "19:00"),
    ],
)
def test_a_new_end_lengthens_or_shortens(home, words, start, end):
    [step] = resolved(home, f"calendar.move: {words}")
    assert (step["start"][:16], step["end"][:16]) == (f"2026-03-03T{start}", f"2026-03-03T{end}")


def test_clearing_a_day_spares_the_exception(home):
    line = "calendar.cancel: cancel [event everything] [from tomorrow] but [except {}]"
    assert [step["event"] for step in resolved(home, line.format("the dentist"))] == ["Tutoring", "Book club"]
    assert "“yoga”" in resolved(home, line.format("yoga"))


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("[whose Leo] has the [title dentist]", "Dentist"),  # he has a place, in `whose`
        ("[title Leo's checkup] for [whose him]", "Leo's checkup"),
        ("[title lunch], invite [who Zed]", "Lunch with Zed"),
        ("add [title New Year planning]", "New Year planning"),
    ],
)
def test_a_title_keeps_the_names_that_have_no_other_place(home, words, title):
    assert resolved(home, f"calendar.add: {words} [when Friday at 3]")[0]["title"] == title


def test_a_stretch_of_time_that_is_not_understood_is_asked_about(home):
    assert resolved(home, "calendar.list: anything on [when soon]") == [{}]
    assert resolved(home, "calendar.list: what's on [when during the regatta]").endswith("?")


def test_where_is_finds_a_file_when_no_event_is_called_that(home):
    add_files(home, "taxes/w-2.txt")
    [step] = home.ask("where's my W-2", "Dana").steps
    assert step.action == "file.find"


def test_a_date_in_may_picks_the_occurrence(home, clock):
    clock.set("2026-05-04T10:00")
    add_event(home, "Chess", "2026-05-05T16:00", repeat="FREQ=WEEKLY;COUNT=4")
    [step] = resolved(home, "calendar.move: move [event chess] [from on May 12] [when to 5pm]")
    assert (step["occurrence"][:16], step["start"][:16]) == ("2026-05-12T16:00", "2026-05-12T17:00")
