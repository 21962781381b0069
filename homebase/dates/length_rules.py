"""Pieces that measure time: how long, how far off, and how far to move."""

import re
from datetime import timedelta

from homebase.common.numerals import read_number
from homebase.common.times import after
from homebase.dates.arithmetic import Days
from homebase.dates.reading import Clock, Reading
from homebase.dates.rules import COUNT, LONG, UNIT, Rules, count_of, counted
from homebase.dates.when import UnclearWhen

rule = Rules("length")

_AMOUNT = rf"(?:[0-9]{{1,4}}(?:\.[0-9]{{1,2}})?|{COUNT})(?: and a half| 1/2| ½)?"
_QUARTERS = "(?:(?:a |3 )?quarters?(?: of)?(?: a)?|(?:a )?half(?: a| of a)?|1/2(?: a)?) hour"
_SHORT = f"(?:{_QUARTERS}|(?:{_AMOUNT} )?hour(?: and a half|(?: and)? [0-9]{{1,2}} minute| (?:15|30|45)$)?"
_SHORT += f"|{_AMOUNT} minute)"
_TIMED = f"(?:{LONG}(?: and)? )?{_SHORT}"
_JUST = "(?:(?:exactly|around|another|just|like) )?"
_ANY = f"(?:{_TIMED}|{LONG})"


@rule(f"(?:(?:for|lasting|lasts) )?(?:around |a full |a whole )?({_SHORT})(?: long)?(?! before$| from now)")
def duration(reading: Reading, words: str) -> None:
    reading.note(duration=_measure(reading, words))


@rule(f"(?:for|lasting|lasts) (?:around )?({COUNT}) ({UNIT}|nights?)(?! before| from now)")
@rule(f"({COUNT}) ({UNIT}|nights)(?: long)?", "weak")
def length(reading: Reading, count: str, unit: str) -> None:
    if not count_of(count):
        raise UnclearWhen(f"“{reading.piece}” is no time at all. How long do you mean?")
    reading.note(length=(count_of(count), "day" if unit.startswith("night") else unit))


@rule(f"(?:in|after) (?:around |another |exactly )?({_TIMED})(?: time| from now)?()")
@rule(f"({_TIMED}) (?:from (?:right )?now|(ago))")
def soon(reading: Reading, words: str, ago: str) -> None:
    then = after(reading.now, _measure(reading, words) * (-1 if ago else 1))
    reading.note_day(days=Days.one(then.date()))
    reading.note(clock=Clock(then.hour, then.minute, exact=True), zone=then.tzinfo)


@rule(f"(?:the )?next ({_SHORT})|within (?:the (?:next )?)?({_SHORT})")
def from_now(reading: Reading, *words: str) -> None:
    reading.note_day(days=Days.one(reading.today))
    reading.note(clock=Clock(reading.now.hour, reading.now.minute, exact=True))
    duration(reading, "".join(words))


@rule(f"(?:by )?({_ANY}) (?:later|late|back|out)|({_SHORT}) (?:after(?: that)?|afterwards?)$")
@rule(f"(?:(?:back|later|out|off)(?: by)?|by) {_JUST}({_ANY})")
@rule(f"(?:for )?(?:another ({_ANY})|({COUNT}) more( minute| hour| day| week))")
def later(reading: Reading, *words: str) -> None:
    reading.note(shift=_measure(reading, "".join(words)))


@rule(f"(?:by )?({_ANY}) (?:earlier|early|sooner)|({_SHORT}) before(?: that)?$")
@rule(f"(?:up|earlier|sooner|(?:bring|brought|pull)(?: it)? forwards?)(?: by)? {_JUST}({_ANY})")
def earlier(reading: Reading, *words: str) -> None:
    reading.note(shift=-_measure(reading, "".join(words)))


@rule(f"(?:forwards?|ahead)(?: by)? {_ANY}|{_ANY} (?:forwards?|ahead)")
def forward(reading: Reading) -> None:
    # "Bring it forward" is earlier, but "move it forward" is later to many people.
    raise UnclearWhen(f"“{reading.piece}” can mean either way. Earlier or later?")


@rule(f"({_SHORT}) (before|after)(?= )")
def beside_a_time(reading: Reading, words: str, direction: str) -> None:
    reading.note(lead=_measure(reading, words) * (-1 if direction == "before" else 1))


def _measure(reading: Reading, words: str) -> timedelta:
    if found := re.fullmatch(f"({LONG})(?: and)? ?(.*)", words):
        origin = reading.anchor or reading.today
        measured = counted(origin, found[1]) - origin
        measured += _measure(reading, found[2]) if found[2] else timedelta()
    elif re.fullmatch(_QUARTERS, words):
        measured = timedelta(minutes=45 if words.startswith("3") else 15 if "quarter" in words else 30)
    else:
        hours, has_hours, rest = words.rpartition("hour")
        minutes = rest.removesuffix("minute").strip().removeprefix("and ")
        measured = timedelta(
            hours=(read_number(hours or "1") or 0) if has_hours else 0,
            minutes=30 if minutes == "a half" else round(read_number(minutes) or 0),
        )
    if not measured:
        raise UnclearWhen(f"“{reading.piece}” is no time at all. How long do you mean?")
    return measured
