"""The events and deadlines in mail of many layouts. It is Monday 2 March 2026."""

import pytest

from homebase.agent.outside.finding import find_dates
from tests.outside.labelled_pastes import NOW, mismatches, pastes

PASTES = pastes()


@pytest.mark.parametrize("name", PASTES)
def test_everything_is_found_and_nothing_else(name):
    text, wanted = PASTES[name]
    assert mismatches(find_dates([text], NOW).found, wanted) == ([], [])


def test_a_weekday_that_is_not_the_dates_is_pointed_out():
    [found] = find_dates(["Dear all,\nThe bake sale is on Friday, March 19."], NOW).found
    assert found.doubt == "the text says Friday, but 19 March 2026 is a Thursday"


def test_a_date_that_is_not_used_is_named_and_one_that_has_gone_is_counted():
    findings = find_dates(["The fair was on Feb 20.\nThe game on March 14 is cancelled."], NOW)
    assert (findings.found, findings.past) == ([], 1)
    assert findings.unused == [("The game on March 14 is cancelled.", "it says that something is off")]


@pytest.mark.parametrize(("day_first", "month"), [(False, 4), (True, 5)])
def test_figures_are_read_as_the_home_writes_them(day_first, month):
    [found] = find_dates(["Sports day: 4/5/2026"], NOW, day_first=day_first).found
    assert found.start.month == month
