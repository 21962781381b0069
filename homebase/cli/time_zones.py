"""A time zone from what someone calls it: its name, a city, or "Eastern"."""

import zoneinfo
from contextlib import suppress

import tzlocal
from rapidfuzz import fuzz, process

from homebase.common.errors import BadInput
from homebase.common.text import fold

# These go before the zones' own names, since the zones called EST and MST never change their clocks.
_ALSO_CALLED = {
    "America/New_York": "eastern, et, est, edt, nyc, boston, washington, philadelphia, atlanta, miami",
    "America/Chicago": "central, ct, cst, cdt, dallas, houston, austin, minneapolis, nashville",
    "America/Denver": "mountain, mt, mst, mdt, salt lake city, albuquerque",
    "America/Los_Angeles": "pacific, pt, pst, pdt, la, san francisco, san diego, seattle, las vegas",
    "America/Toronto": "ottawa",
    "America/Edmonton": "calgary",
    "Europe/London": "uk, gmt, bst, manchester, edinburgh, glasgow, cardiff",
    "Europe/Berlin": "munich, hamburg, frankfurt",
    "Europe/Madrid": "barcelona",
    "Europe/Rome": "milan",
    "Europe/Zurich": "geneva",
    "Asia/Kolkata": "india, delhi, new delhi, mumbai, bangalore, bengaluru",
    "Asia/Shanghai": "beijing",
    "Pacific/Auckland": "wellington",
}
_CURRENCIES = {
    "GBP": ("Europe/London",),
    "CHF": ("Europe/Zurich",),
    "EUR": ("Europe/",),
    "CAD": ("Canada/", *(f"America/{city}" for city in ("Toronto", "Vancouver", "Edmonton", "Winnipeg"))),
    "AUD": ("Australia/",),
    "NZD": ("Pacific/Auckland",),
    "INR": ("Asia/Kolkata",),
}
_EXAMPLES = "New York, Chicago, Denver, Los Angeles, London, Berlin or Sydney"
_LIKE_A_TYPO = 80  # of 100


def local_zone() -> str:
    with suppress(LookupError, ValueError, OSError):
        return tzlocal.get_localzone_name() or "UTC"
    return "UTC"


def usual_currency(zone: str) -> str:
    return next((code for code, places in _CURRENCIES.items() if zone.startswith(places)), "USD")


def zone_called(words: str) -> str:
    zones, wanted = _zones_by_name(), _plain(words).removesuffix(" time")
    if wanted in zones:
        return zones[wanted]
    near = process.extractOne(wanted, list(zones), scorer=fuzz.ratio, score_cutoff=_LIKE_A_TYPO)
    advice = f"Did you mean {near[0].title()}?" if near else f"Name one with your time, like {_EXAMPLES}."
    raise BadInput(f"I don't know a zone or a city called “{words}”. {advice}")


def _zones_by_name() -> dict[str, str]:
    zones = sorted(zoneinfo.available_timezones(), reverse=True)  # America/ comes last, so it wins a city
    return {
        **{_plain(zone.rpartition("/")[2]): zone for zone in zones},
        **{_plain(zone): zone for zone in zones},
        **{name: zone for zone, names in _ALSO_CALLED.items() for name in names.split(", ")},
    }


def _plain(name: str) -> str:
    return fold(name).replace("_", " ")
