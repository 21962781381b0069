"""Pieces that make a series."""

import re

from homebase.dates.clock_rules import part
from homebase.dates.reading import Reading
from homebase.dates.rules import COUNT, DAY_PART, MONTH, NTH, TO, UNIT, WEEKDAY, Rules, count_of, nth_of
from homebase.dates.when import UnclearWhen
from homebase.dates.words import MONTHS, WEEKDAYS

rule = Rules("repeat")

_EVERY = "every(?: single)?(?: (other|[0-9]{1,3}(?:th)?))?"
_JOIN = f"(?: and| /| {TO})?"
_GROUP = (
    f"(?:{WEEKDAY}|weekday|weeknight|weekend|workday|(?:school|work|working|business|week) (?:day|night))"
)
_LIST = f"{_GROUP}s?(?:{_JOIN} {_GROUP}s?)*"
_PLURAL = f"(?:{WEEKDAY}|weekday|weeknight|weekend|workday|school night)s"
_EXCEPT = "(?:except|but(?: not)?|excluding|not|other than|apart from|besides|skip(?:ping)?|minus)"
_EDGES = {"last": -1, "end": -1, "start": 1, "beginning": 1, "middle": 15}
_EDGE = "|".join(_EDGES)
_EACH_MONTH = "(?:of |in )?every (?:(other|[0-9]{1,2}) )?month"


@rule(f"{_EVERY} ({UNIT})")
@rule(f"(?:once (?:a|per)|per)() ({UNIT})")
def every(reading: Reading, interval: str, unit: str) -> None:
    size = 2 if interval == "other" else int(interval.removesuffix("th") or 1)
    if size == 0:
        raise UnclearWhen(f"“{reading.piece}” never comes round. How often do you mean?")
    if unit == "fortnight":
        size, unit = size * 2, "week"
    # "Every day on weekdays" and "Tuesdays, monthly" keep the longer unit.
    if {unit, reading.every} == {"day", "week"} and reading.weekdays:
        reading.every, unit = "week", "week"
    reading.at_end = False  # "Until June, weekly on Friday"
    reading.note(every=unit, interval=size if size > 1 else None)


@rule(f"{_EVERY} ({DAY_PART})")
@rule(f"()({DAY_PART})s", "weak")
def every_part(reading: Reading, interval: str, name: str) -> None:
    if reading.start.weekday is not None and not reading.starting:  # "Friday nights"
        every(reading, interval, "week")
    elif not reading.every:
        every(reading, interval, "day")
    part(reading, name)


@rule(f"{_EVERY} ({_LIST})")
@rule(f"()((?:{_GROUP}{_JOIN} )*{_PLURAL}(?:{_JOIN} {_LIST})?)")
@rule("()(weekday|school day)", "weak")
def every_weekday(reading: Reading, interval: str, names: str) -> None:
    if interval and names in {"weekday", "workday"}:
        raise UnclearWhen(f"“{reading.piece}” falls on different days each week. Which days do you mean?")
    reading.weekdays += _weekdays(names)
    every(reading, interval, "week")
    if "night" in names:
        part(reading, "night")


@rule(
    f"{_EXCEPT}(?: on| for| the)* ({_LIST}(?: n?or {_LIST})?)",
    "weak",
)
def except_weekdays(reading: Reading, names: str) -> None:
    reading.skipped += _weekdays(names)


@rule(f"(?:every )?({NTH}(?: and {NTH})*) ({WEEKDAY})s? {_EACH_MONTH}")
@rule(f"({NTH}) ({WEEKDAY})()(?= {DAY_PART} (?:of |in )?every month)")
@rule(f"every ({NTH}(?: and {NTH})*) ({WEEKDAY})s? (?:of|in) (?:the|a) month()")
@rule(f"every (1th|last|{NTH}(?: and {NTH})+) ({WEEKDAY})s?()")
@rule(f"(1th|[3-5]th|{NTH}(?: and {NTH})+) ({WEEKDAY})s(?: of the month)?()")
@rule(f"every month (?:on )?(?:the )?({NTH}(?: and {NTH})*) ({WEEKDAY})(?: of the month)?()")
def every_nth_weekday(reading: Reading, nths: str, name: str, interval: str) -> None:
    reading.nths += map(nth_of, nths.split(" and "))
    reading.weekdays.append(WEEKDAYS.index(name))
    every(reading, interval, "month")


@rule(f"(?:the )?((?:[0-9]{{1,2}}th and (?:the )?)*(?:[0-9]{{1,2}}th|{_EDGE}))(?: day)? {_EACH_MONTH}")
@rule("every month (?:at the )?(end)(?: of the month)?()$")
@rule("every month on the ((?:[0-9]{1,2}th and (?:the )?)+[0-9]{1,2}th|last day)()")
@rule("every ([0-9]{1,2}th(?: and [0-9]{1,2}th)*)(?: of (?:the )?month|$|(?= at))()")
def every_number(reading: Reading, numbers: str, interval: str) -> None:
    said = re.findall(f"[0-9]+|{_EDGE}", numbers)
    reading.numbers += (_EDGES.get(word) or int(word) for word in said)
    every(reading, interval, "month")


@rule(f"every(?= {MONTH} [0-9]| [0-9]+(?:th)? (?:of )?{MONTH}| christmas| halloween| thanksgiving| new year)")
def every_year(reading: Reading) -> None:
    every(reading, "", "year")


@rule(
    f"(?:(?:the )?([0-9]{{1,2}}th|{_EDGE})(?: day)? of )?every (?:year in )?"
    f"({MONTH}(?:(?: and)? {MONTH})*)(?! [0-9])"
)
def every_named_month(reading: Reading, day: str, names: str) -> None:
    """ "Every January" is on its first day, unless the words name another."""
    reading.months += (MONTHS.index(name) + 1 for name in re.findall(MONTH, names))
    reading.numbers += [_EDGES.get(day) or int(day.removesuffix("th"))] if day else []
    every(reading, "", "year")


@rule("(?:the )?(end|start|beginning) of every (day|week|quarter|year)")
def every_edge(reading: Reading, edge: str, unit: str) -> None:
    """A week's work ends on Friday."""
    ends = edge == "end"
    if unit == "day":
        every(reading, "", unit)
        part(reading, "end of day" if ends else "1th thing")
    elif unit == "week":
        every_weekday(reading, "", "friday" if ends else "monday")
    else:
        months = range(2 if ends else 0, 12, 3) if unit == "quarter" else [11 if ends else 0]
        every_named_month(reading, edge, " ".join(MONTHS[month] for month in months))


_AFTER = "(?:counting |counted )?(?:after|from|since) "
_AFTER += "(?:when(?:ever)? |the (?:day|date) |(?:the last|every) time )?"
_WHO = "(?:that )?(?:i|we|you|he|she|they|someone|it)(?: is| was| were| gets| has| have| ve)?(?: been)?"
_DID = "(?:do|does|did|done|finish(?:es|ed)?|completes?|completed)"
_IT = "(?: it| so| them| that)?(?: off)?"
_LAST = "(?:the |my |our |every )?(?:last|previous)"
_DONE = (
    f"{_AFTER}(?:{_WHO} (?:(?:actually )?{_DID}{_IT}(?: last)?|last [a-z]+{_IT})"
    f"|{_LAST} (?:time|1|done|dose|completion)(?: is done| was done)?"
    "|(?:every )?completion|every time|(?:doing|finishing) it)"
)


@rule(f"(?:(?:{_EVERY}|({COUNT})) ({UNIT}) )?{_DONE}")
# "After the last bath" needs its "every": "2 days after the last game" may be one date.
@rule(f"{_EVERY}() ({UNIT}) {_AFTER}(?:the|my|our) last (?!{WEEKDAY}|{UNIT})[a-z]+")
def from_done(reading: Reading, interval: str, count: str, unit: str) -> None:
    if unit:
        every(reading, interval or str(count_of(count or "a")), unit)
    reading.from_done = True


@rule(f"(?:for )?({COUNT}) (?:times|doses|sessions|lessons|classes|occurrences)|x ([0-9]{{1,3}})", "weak")
def times(reading: Reading, *count: str) -> None:
    reading.note(count=count_of("".join(count)))


@rule("(twice|[0-9]{1,2}(?= times| x| day))(?: times| x| day)? (?:a|per|every) (day|week|month)")
def often(reading: Reading, count: str, unit: str) -> None:
    reading.note(often=(2 if count == "twice" else int(count), unit))
    if not reading.every:
        every(reading, "", unit)


@rule(f"every (?:(other|{COUNT}) )?hour|hourly")
def every_few_hours(reading: Reading, count: str) -> None:
    hours = 2 if count == "other" else count_of(count or "a")
    if not (hours and reading.several):
        too_often(reading)
    reading.note(hourly=hours)


@rule("every (?:(?:[0-9]{1,3} )?minute|half (?:a )?hour)")
def too_often(reading: Reading) -> None:
    raise UnclearWhen(f"I can't repeat “{reading.piece}”, only at named times. Which days and times?")


def _weekdays(names: str) -> list[int]:
    days: list[int] = []
    for joined, name in re.findall(f"({TO} )?({_GROUP})", names):
        if name not in WEEKDAYS:
            days += {"weekend": [5, 6], "school night": [6, 0, 1, 2, 3]}.get(name, [0, 1, 2, 3, 4])
        elif joined and days:
            days += [(days[-1] + step + 1) % 7 for step in range((WEEKDAYS.index(name) - days[-1]) % 7)]
        else:
            days.append(WEEKDAYS.index(name))
    return days
