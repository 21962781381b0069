"""Pieces that name another time zone, and what their times come to at home."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from itertools import takewhile
from zoneinfo import ZoneInfo

from homebase.common.repeats import occurrences
from homebase.common.times import DAY, day_of
from homebase.dates.reading import Reading
from homebase.dates.rules import Rules
from homebase.dates.when import UnclearWhen, When

rule = Rules("time")

# Each zone's initials, then its places. People write "EST" all year, and mean New York's clock.
_ZONES = {
    "America/New_York": ("est edt et", "eastern|east coast|new york|nyc|ny|boston|toronto|miami|atlanta"),
    "America/Chicago": ("cst cdt ct", "central|chicago|dallas|houston"),
    "America/Denver": ("mst mdt mt", "mountain|denver|colorado"),
    "America/Phoenix": ("", "arizona|phoenix"),
    "America/Los_Angeles": ("pst pdt pt", "pacific|west coast|california|los angeles|la|seattle|vancouver"),
    "America/Anchorage": ("akst akdt", "alaska"),
    "America/Halifax": ("adt", "atlantic|halifax"),
    "America/Mexico_City": ("", "mexico city"),
    "Pacific/Honolulu": ("hst", "hawaii|hawaiian|honolulu"),
    "Europe/London": ("bst", "london|uk|british|england|irish|ireland|dublin|lisbon"),
    "Europe/Paris": (
        "cet cest",
        "central european|paris|france|berlin|germany|german|madrid|spain|rome|italy|amsterdam",
    ),
    "Europe/Athens": ("eet eest", "eastern european|athens|greece"),
    "Africa/Lagos": ("", "lagos|nigeria"),
    "Africa/Johannesburg": ("sast", "johannesburg|south africa"),
    "Asia/Dubai": ("", "dubai"),
    "Asia/Kolkata": ("", "india|indian|delhi|mumbai"),
    "Asia/Shanghai": ("hkt sgt", "china|beijing|shanghai|hong kong|singapore|manila|philippines|perth"),
    "Asia/Tokyo": ("jst kst", "japan|tokyo|korea|seoul"),
    "Australia/Sydney": ("aest aedt", "sydney|melbourne"),
    "Pacific/Auckland": ("nzst nzdt", "new zealand|nz|auckland"),
}
_REGIONS = "eastern|central|mountain|pacific"


def _zone(key: str, initials: str, places: str) -> None:
    def zone(reading: Reading, said: str) -> None:
        home = reading.now.tzinfo
        if key.startswith("America") and str(home).startswith("Australia") and said in f"{_REGIONS}|est|cst":
            raise UnclearWhen(f"“{reading.piece}” is more than one zone. What time is that here?")
        reading.note(zone=home if said.upper() == reading.now.tzname() else ZoneInfo(key))

    rule(f"({places})(?: standard| daylight| summer)? time(?: zone)?")(zone)
    # In running text, "PT" and "Central" are seldom zones.
    if bare := [*initials.split(), *(place for place in places.split("|") if place in _REGIONS.split("|"))]:
        rule(f"({'|'.join(bare)})(?: time| standard)?", "link")(zone)


for _key, (_initials, _places) in _ZONES.items():
    _zone(_key, _initials, _places)


@rule("(?:utc|gmt)(?: (and|-) (1[0-4]|0?[0-9])(?::?([0-5][0-9]))?)?(?: time)?")
def from_greenwich(reading: Reading, sign: str, hours: str, minutes: str) -> None:
    """The plus of "UTC+2" is spelled "and"."""
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    reading.note(zone=timezone(-offset if sign == "-" else offset) if offset else UTC)


@rule("(?:my|our|local|home) time", "link")
def home_zone(reading: Reading) -> None:
    reading.note(zone=reading.now.tzinfo)


def at_home(when: When, reading: Reading, earliest: date) -> When:
    """`when`, which was said in `reading.zone`, on the home's clock."""
    zone, home = reading.zone, reading.now.tzinfo
    if zone is None or zone == home:
        return when
    if when.time is None:
        raise UnclearWhen(f"“{reading.piece}” names a zone but no time. What time do you mean?")

    def here(day: date, clock: time) -> datetime:
        return datetime.combine(day, clock, zone).astimezone(home)

    day = when.day or reading.anchor or earliest
    start, others = here(day, when.time), [here(day, clock) for clock in when.other_times]
    end = when.end_time and here(when.last_day or day + DAY * (when.end_time < when.time), when.end_time)
    steady = all(other.date() == start.date() for other in others)
    if when.repeat:
        year = takewhile(lambda one: day_of(one) < day + DAY * 366, occurrences(when.repeat, day))
        steady &= start.date() == day and all(here(one, when.time).time() == start.time() for one in year)
    if not steady:
        raise UnclearWhen(f"“{reading.piece}” does not keep to one day and time here. When is it here?")
    return replace(
        when,
        day=start.date() if when.day or (reading.anchor and start.date() != day) else None,
        last_day=when.last_day and (end or here(when.last_day, when.time)).date(),
        time=start.time(),
        end_time=end.time() if end else None,
        other_times=tuple(other.time() for other in others),
        guessed_meridiem=False,
        converted=True,
    )
