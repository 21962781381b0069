"""Answering `homebase init` about the time zone."""

import pytest

from homebase.cli.time_zones import usual_currency, zone_called
from homebase.common.errors import BadInput


@pytest.mark.parametrize(
    ("said", "zone", "currency"),
    [
        ("America/New_York", "America/New_York", "USD"),
        ("los angeles", "America/Los_Angeles", "USD"),
        ("Seattle", "America/Los_Angeles", "USD"),
        ("Pacific time", "America/Los_Angeles", "USD"),
        ("Eastern", "America/New_York", "USD"),
        ("EST", "America/New_York", "USD"),
        ("Phoenix", "America/Phoenix", "USD"),
        ("Calgary", "America/Edmonton", "CAD"),
        ("Zürich", "Europe/Zurich", "CHF"),
        ("Munich", "Europe/Berlin", "EUR"),
        ("UK", "Europe/London", "GBP"),
        ("UTC", "UTC", "USD"),
    ],
)
def test_a_zone_is_found_by_what_people_call_it(said, zone, currency):
    assert (zone_called(said), usual_currency(zone)) == (zone, currency)


@pytest.mark.parametrize(
    ("said", "advice"), [("Chicgo", "Did you mean Chicago"), ("Boulder", "like New York")]
)
def test_only_a_near_miss_is_guessed_at(said, advice):
    with pytest.raises(BadInput, match=advice):
        zone_called(said)
