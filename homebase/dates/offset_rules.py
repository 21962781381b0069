"""Pieces that count from another day: one named beside them, or that of the event being moved."""

from datetime import date

from homebase.common.times import DAY, WEEK
from homebase.dates.arithmetic import SATURDAY, Days, add, nth_weekday, on_or_after, week_of, weekend_of
from homebase.dates.day_rules import PERIOD, PERIODS, near_day, period, weekday
from homebase.dates.reading import Reading
from homebase.dates.rules import COUNT, LONG, MONTH, TO, WEEKDAY, Rules, counted, nth_of
from homebase.dates.when import UnclearWhen
from homebase.dates.words import WEEKDAYS

rule = Rules("day")


@rule(f"(?:the )?following {PERIOD}")
@rule(f"the {PERIOD} after(?: that)?(?= *$| at | on )")
def following_period(reading: Reading, unit: str) -> None:
    origin = reading.anchor or reading.today
    reading.note_day(days=PERIODS[unit](add(origin, 1, unit.removesuffix("end"))))


@rule(f"(?:the )?(?:same|that) {PERIOD}", "weak")
def same_period(reading: Reading, unit: str) -> None:
    reading.note_day(days=PERIODS[unit](reading.anchored()))


@rule("(?:the )?(?:(?:same|that) (?:day|date)|day of$)")
def same_day(reading: Reading) -> None:
    reading.anchored()
    reading.same_day = True


@rule("(?:this|(?:the )?same) (?:day|date)(?= next (?:week|month|year))")
def this_day_next(reading: Reading) -> None:
    reading.anchor, reading.same_day = reading.anchor or reading.today, True


@rule("(?:the )?(next|following|previous) day")
def neighbouring_day(reading: Reading, which: str) -> None:
    reading.note_day(days=Days.one(reading.anchored() + (-DAY if which == "previous" else DAY)))


@rule(f"(?:in )?({LONG}) (from|after|before)(?: that)?(?! now| [0-9:.]{{1,5}}(?: am| pm| {TO}|$))")
@rule("(?:the )?()day (after|before)(?: that)?(?! (?:school|work|lunch|dinner))")
@rule(f"(?<!for )({COUNT} (?:week|fortnight))()(?= (?:on )?(?:next |this )?{WEEKDAY}| today| tomorrow)")
def offset(reading: Reading, words: str, direction: str) -> None:
    def step(days: Days) -> Days:
        if direction == "before":
            return Days.one(counted(days.first, words or "a day", -1))
        return Days.one(counted(days.last if direction == "after" else days.first, words or "a day"))

    reading.day.steps.append(step)


@rule("after(?= (?:the|this|next) weekend| christmas| easter| thanksgiving| halloween| new year)", "link")
def just_after(reading: Reading) -> None:
    offset(reading, "", "after")


@rule("(today|tomorrow) (week|fortnight)")
def near_day_week(reading: Reading, word: str, unit: str) -> None:
    offset(reading, f"a {unit}", "after")
    near_day(reading, word)


@rule(f"({WEEKDAY}) (week|fortnight)(?! (?:of|after|before))")
def weekday_week(reading: Reading, name: str, unit: str) -> None:
    offset(reading, f"a {unit}", "after")
    weekday(reading, "", name)


@rule(
    f"({WEEKDAY}) (after|before)(?: that|(?= *$| at | {MONTH}| the [0-9]| christmas| easter| thanksgiving))"
)
@rule(f"the ({WEEKDAY}) (after|before)(?! next$| noon| school| work| [0-9:]+(?: am| pm|$))")
def weekday_beside(reading: Reading, name: str, direction: str) -> None:
    def step(days: Days) -> Days:
        origin = days.last + DAY if direction == "after" else days.first - WEEK
        return Days.one(on_or_after(origin, WEEKDAYS.index(name)))

    reading.day.steps.append(step)


@rule("(?:the )?(weekend|week) (of|after|before)(?! next$)", "link")
def period_beside(reading: Reading, unit: str, relation: str) -> None:
    def step(days: Days) -> Days:
        day = days.first
        if unit == "week":
            return week_of(day + WEEK * {"of": 0, "after": 1, "before": -1}[relation])
        if relation == "of":
            return _long_weekend(day)
        return weekend_of(on_or_after(day + DAY, SATURDAY) if relation == "after" else day - WEEK)

    if (wanted := reading.day.weekday) is not None:  # "Tuesday the week of May 12"
        reading.day.weekday = None
        reading.day.steps.append(lambda days: Days.one(on_or_after(days.first, wanted)))
    reading.day.steps.append(step)


@rule("(?:the )?(end|last day|start|beginning|1th day|middle) of()", "link")
@rule(f"()(mid|early|late)(?: in)?(?= (?:next|this|the) (?:week|month|year)| {MONTH})", "link")
def edge(reading: Reading, end: str, stretch: str) -> None:
    def step(days: Days) -> Days:
        first, last, _ = days
        third = (last - first) // 3
        if stretch:
            middle = Days(first + third, last - third)
            return {"early": Days(first, first + third), "late": Days(last - third, last)}.get(
                stretch, middle
            )
        if end == "middle":
            return Days.one(first + (last - first) // 2)
        return Days.one(last if end in {"end", "last day"} else first)

    reading.day.steps.append(step)


@rule(f"(?:the )?([1-4]th|last) (week|weekend) (?:of|in)(?= {MONTH}| (?:the|this|next) month)", "link")
def nth_week(reading: Reading, nth: str, unit: str) -> None:
    def step(month: Days) -> Days:
        if unit == "weekend":
            return weekend_of(nth_weekday(month.first, nth_of(nth), SATURDAY))
        first = month.last - DAY * 6 if nth == "last" else month.first + WEEK * (nth_of(nth) - 1)
        return Days(first, first + DAY * 6)

    reading.day.steps.append(step)


@rule("end of (week|month|year)|(week|month|year) end")
def end_of_period(reading: Reading, *units: str) -> None:
    edge(reading, "end", "")
    period(reading, "this", "".join(units))


@rule("(?<=[a-z] )week", "weak")
def week(reading: Reading) -> None:
    """ "Thanksgiving week"."""
    if not (reading.day.month and (reading.day.number or reading.day.nth)):
        raise UnclearWhen(f"I can't tell which “{reading.piece}” that is. When do you mean?")
    reading.day.steps.insert(0, lambda days: week_of(days.first))


@rule("weekend")
def weekend(reading: Reading) -> None:
    if reading.day.names_a_day:  # "Easter weekend"
        reading.day.steps.append(lambda days: _long_weekend(days.first))
    else:
        period(reading, "this", "weekend")


def _long_weekend(day: date) -> Days:
    """The weekend nearest to `day`, stretched to take it in."""
    first, last, _ = weekend_of(day - DAY * 2)
    return Days(min(first, day), max(last, day))
