"""Pieces that name a time or a part of the day."""

import re
from datetime import time

from homebase.common.times import DAY
from homebase.dates.arithmetic import Days
from homebase.dates.reading import Clock, Part, Reading, hour_from
from homebase.dates.rules import DAY_PART, MONTH, NO_UNIT, TO, Rules
from homebase.dates.when import UnclearWhen

rule = Rules("time")

_END_OF_DAY = time(23, 59)
PARTS = {
    "morning": Part(time(8), time(12), 0),
    "early morning": Part(time(6), time(9), 0),
    "mid morning": Part(time(10), time(11), 0),
    "late morning": Part(time(10), time(12), 0),
    "1th thing": Part(time(7), time(9), 0),
    "breakfast": Part(time(7), time(9), 0),
    "before school": Part(time(7), time(8), 0),
    "before work": Part(time(7), time(9), 0),
    "after breakfast": Part(time(9), time(11), 0),
    "before lunch": Part(time(10), time(12), 1),
    "lunch": Part(time(12), time(13), 7),
    "after lunch": Part(time(13), time(15), 12),
    "afternoon": Part(time(12), time(17), 12),
    "early afternoon": Part(time(12), time(14), 12),
    "mid afternoon": Part(time(14), time(16), 12),
    "late afternoon": Part(time(15), time(18), 12),
    "after school": Part(time(15, 30), time(18), 12),
    "before dinner": Part(time(16), time(18), 12),
    "end of day": Part(time(17), _END_OF_DAY, 13),
    "after work": Part(time(17, 30), time(20), 13),
    "evening": Part(time(17), time(21), 13),
    "early evening": Part(time(17), time(19), 13),
    "late evening": Part(time(20), time(23), 13),
    "dinner": Part(time(18), time(19, 30), 13),
    "after dinner": Part(time(19), time(21), 13),
    "night": Part(time(18), _END_OF_DAY, 16),
    "bedtime": Part(time(20), time(22), 16),
    "before bed": Part(time(20), time(22), 16),
    "after bedtime": Part(time(21), time(23), 16),
    "late night": Part(time(21), _END_OF_DAY, 16),
    "late at night": Part(time(21), _END_OF_DAY, 16),
    "overnight": Part(time(21), _END_OF_DAY, 19),
}
# These end where the wider part is taken to begin, and still lie in it: "tonight before dinner".
_JUST_BEFORE = {
    frozenset((PARTS[narrow], PARTS[wide])): PARTS[narrow]
    for narrow, wide in (("before dinner", "night"), ("before school", "morning"))
}
_MEALS = ("breakfast", "lunch", "dinner", "bedtime", "overnight", "1th thing")

_MINUTES = rf"[:.][0-9]{{2}}(?::[0-5][0-9])?| [0-5][0-9](?= |$){NO_UNIT}| (?:oh|o|0) [1-9]"
_DIGITS = rf"[0-9]{{1,2}}(?:{_MINUTES})?|[0-9]{{3,4}}"
_HOUR = "(?:[0-9]{1,2}|noon|midnight)"
_FRACTION = "(?:(?:a )?quarter (?:past|after|to|until|of)|half(?: past)?"
_FRACTION += "|(?:5|10|20|25) after|2[05] to|[0-9]{1,2} (?:past|minute (?:past|after|to|until|before)))"
_SUFFIX = "(?: oclock)?(?: am| pm)?"
_TWELVE = "(?:12(?::00)?(?: oclock)? )?(?:noon|midnight)"
_CLOCK = rf"(?:{_FRACTION} {_HOUR}{_SUFFIX}|{_TWELVE}|(?:{_DIGITS}){_SUFFIX})(?= |$){NO_UNIT}"
# After "to", a number before a month is a day: "to 5 June", though not "to 5 June 3rd".
_NOT_A_DAY = rf"(?:(?<=[a-z])|(?! (?:of )?{MONTH}(?! [0-9]{{1,2}}(?:th| at|$))))"


@rule(
    f"(at|around|by|before|after|past|(?:later|earlier) than|from|to|for)(?: around)? ({_CLOCK}){_NOT_A_DAY}",
    "weak",
)
def clock(reading: Reading, preposition: str, words: str) -> None:
    said = _read_clock(words, reading.piece)
    if reading.clock and (preposition == "to" or (reading.at_end and not reading.every)):
        reading.note(end_clock=said)
    else:
        reading.note(clock=said)


@rule(f"({_CLOCK})", "weak")
def bare_clock(reading: Reading, words: str) -> None:
    if re.fullmatch("0|1[3-9]|[2-9][0-9]", words):
        raise UnclearWhen(f"“{reading.piece}” could be a day or a time. Which do you mean?")
    if reading.clock and reading.day.month and re.fullmatch("20[0-9]{2}", words):  # "Oct 27 15:50 2027"
        reading.note_day(year=int(words))
    else:
        clock(reading, "", words)


@rule(f"(?:until|through|(?:ends?|ending|finishes|finishing) at)(?: around)? ({_CLOCK}){_NOT_A_DAY}", "weak")
def end_clock(reading: Reading, words: str) -> None:
    reading.note(end_clock=_read_clock(words, reading.piece))


@rule(
    f"(?:(?:from|at|for|to|around) )?(?!2[05] to)({_CLOCK})(?: ish)? {TO}(?: around)? ({_CLOCK}){_NOT_A_DAY}",
    "weak",
)
@rule(f"from (2[05]) to ({_CLOCK})", "weak")
@rule(f"between ({_CLOCK}) (?:and|{TO}) ({_CLOCK}){_NOT_A_DAY}", "weak")
def clock_range(reading: Reading, start: str, end: str) -> None:
    reading.note(clock=_read_clock(start, reading.piece), end_clock=_read_clock(end, reading.piece))


_TIME = f"{_CLOCK}(?: (?:in the|at) {DAY_PART})?"
_MOMENT = f"(?:{_TIME}|(?:the )?(?:{DAY_PART}s?|breakfast|lunch|dinner|bedtime))"


@rule(
    f"(?<!between )(?:at )?({_MOMENT}(?:(?<=[mn]) (?:at )?{_TIME}|(?<=[a-ln-z]) (?!{_CLOCK}){_MOMENT})*"
    f"(?: and(?: then)?(?: again)?(?: at| in| with)? {_MOMENT})+){_NOT_A_DAY}(?! {TO} )",
    "weak",
)
def several_times(reading: Reading, words: str) -> None:
    """ "8am and 8pm", "morning and night"."""
    clocks = []
    for said in re.findall(_MOMENT, words):
        named = re.search(f"{DAY_PART}|breakfast|lunch|dinner|bedtime", said.replace("midnight", ""))
        if digits := re.match(_CLOCK, said):
            one = _read_clock(digits[0], reading.piece)
            if named and not one.exact:
                one = Clock(hour_from(one, PARTS[named[0]].earliest_hour), one.minute, exact=True)
        else:
            assert named
            one = Clock(PARTS[named[0]].start.hour, 0, exact=True)
        clocks.append(one)
    if re.search(f"{DAY_PART}s", words) and not reading.every:
        reading.every = "day"
    reading.note(clock=clocks[0])
    reading.other_clocks += clocks[1:]


@rule(f"now(?= (?:and|{TO}) (?!{_CLOCK}))", "weak")
def now_until_a_day(reading: Reading) -> None:
    reading.note_day(days=Days.one(reading.today))


@rule("(?:right )?now|asap|as soon as possible|right away|immediately", "weak")
def now(reading: Reading) -> None:
    reading.note_day(days=Days.one(reading.today))
    reading.note(clock=Clock(reading.now.hour, reading.now.minute, exact=True))


@rule("this time(?= tomorrow| next| on| in)")
def this_time(reading: Reading) -> None:
    reading.note(clock=Clock(reading.now.hour, reading.now.minute, exact=True))
    reading.anchor, reading.same_time = reading.anchor or reading.today, True


@rule("(?:the )?(?:same|usual) time")
def same_time(reading: Reading) -> None:
    reading.same_time = True


@rule("all day(?: long)?|(?:the |a )?(?:whole|full|entire) day")
def all_day(reading: Reading) -> None:
    reading.all_day = True


@rule(f"({'|'.join(name for name in PARTS if ' ' in name and name not in _MEALS)})")
@rule(f"({DAY_PART}|{'|'.join(_MEALS)})(?: time)?", "weak")
def part(reading: Reading, name: str) -> None:
    said, known = PARTS.get(f"{reading.stretch} {name}", PARTS[name]), reading.part
    if known and reading.at_end:
        return  # The end of "Friday evening to Sunday morning" is a day.
    # Of "tonight after dinner", keep the narrower.
    if known and max(said.start, known.start) < min(said.end, known.end):
        reading.part = Part(max(said.start, known.start), min(said.end, known.end), known.earliest_hour)
    elif known and (narrower := _JUST_BEFORE.get(frozenset((known, said)))):
        reading.part = narrower
    else:
        reading.note(part=said)


@rule("(early|late) in the (morning|afternoon|evening)")
def end_of_part(reading: Reading, end: str, name: str) -> None:
    part(reading, f"{end} {name}")


@rule("(?:in the )?(am|pm|eve)", "weak")
def half_of_day(reading: Reading, word: str) -> None:
    part(reading, {"am": "morning", "pm": "afternoon", "eve": "evening"}[word])


@rule("(?:the )?end of (?:the )?(?:work |working |business )?day|close of business")
def end_of_day(reading: Reading) -> None:
    part(reading, "end of day")


@rule(f"(this|last|(?:the )?rest of the) ({DAY_PART})|tonight")
def near_part(reading: Reading, which: str, name: str) -> None:
    reading.note_day(days=Days.one(reading.today - DAY if which == "last" else reading.today))
    part(reading, name or "night")


@rule(f"(?:the )?(?:same|that) ({DAY_PART})")
def same_part(reading: Reading, name: str) -> None:
    reading.note_day(days=Days.one(reading.anchored()))
    part(reading, name)


@rule(
    f"(?:the |^)({DAY_PART}) (before|after)(?! (?:{_CLOCK}(?! (?:of )?{MONTH})|school|work|lunch|dinner|bed))"
)
@rule(f"(?:the )?(?:next|following) ({DAY_PART})()")
def part_beside(reading: Reading, name: str, direction: str) -> None:
    step = -DAY if direction == "before" else DAY
    reading.day.steps.append(lambda days: Days.one(days.first + step))
    part(reading, name)


def _read_clock(words: str, typed: str) -> Clock:
    fraction, rest = "", words
    if found := re.match(f"({_FRACTION}) (.*)", words):
        fraction, rest = found.groups()
    digits = re.findall("[0-9]+", rest)
    if "noon" in rest or "midnight" in rest:
        hour, minute, exact = 12 if "noon" in rest else 24, 0, True
    else:
        if len(digits[0]) > 2:
            digits = [digits[0][:-2], digits[0][-2:]]
        if len(digits) == 3 and digits[1] == "0":  # "five zero five"
            del digits[1]
        hour, minute = int(digits[0]), int(digits[1]) if digits[1:] else 0
        exact = hour > 12 or digits[0].startswith("0")
    meridiem = rest[-2:] if rest.endswith(("am", "pm")) else ""
    contradicts = (meridiem == "am" and hour > 12) or (meridiem == "pm" and hour in {0, 24})
    if minute > 59 or hour * 60 + minute > 24 * 60 or contradicts:
        raise UnclearWhen(f"“{typed}” is not a time of day. What time do you mean?")
    if meridiem:
        hour, exact = hour % 12 + (12 if meridiem == "pm" else 0), True
    return Clock(hour, minute + _minutes_past(fraction), exact)


def _minutes_past(fraction: str) -> int:
    """Negative for "quarter to", which is taken off once the hour's am or pm is known."""
    if not fraction:
        return 0
    minutes = 30 if "half" in fraction else 15 if "quarter" in fraction else int(fraction.split()[0])
    return -minutes if fraction.endswith(("to", "until", "of", "before")) else minutes
