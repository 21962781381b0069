"""From a phrase to a `When`."""

from datetime import date, datetime

from homebase.common.text import shorten
from homebase.common.times import DAY, WEEK
from homebase.dates.arithmetic import Days, add, day_in, in_week_of
from homebase.dates.grammar import pieces_of
from homebase.dates.reading import Reading
from homebase.dates.settle_days import settle_range, settle_since
from homebase.dates.settle_hourly import name_the_hours, settle_hourly
from homebase.dates.settle_hours import settle_hours
from homebase.dates.settle_series import settle_series
from homebase.dates.when import UnclearWhen, When
from homebase.dates.zones import at_home

_LONGEST_PHRASE = 300


def read_when(
    text: str,
    now: datetime,
    *,
    anchor: date | None = None,
    past: bool = False,
    day_first: bool = False,
    several: bool = False,
    behind: bool = False,
) -> When:
    """Read every word of `text`, whose pieces may come in any order. Raises only `UnclearWhen`.

    `now` is on the household's clock. `anchor` is the day of an event being moved, which "same day" and
    "the day after" count from. With `past`, a date without a year is the nearer one even if it has gone.
    With `day_first`, 3/4 is 3 April. Without `several`, "8am and 8pm" and "every 6 hours"
    are questions. With `behind`, it is about what has been: "Friday" and "October" are the latest ones,
    and "this month" is all of it.
    """
    if len(text) > _LONGEST_PHRASE:
        raise UnclearWhen(f"“{shorten(text, 30)}” is too long for a day or time. When do you mean?")
    reading = Reading(now, anchor, past or behind, day_first, several, behind)
    try:
        _read(text, reading)
        reading.piece = shorten(text)
        when = _settle(reading)
    except (OverflowError, ValueError):  # `date` ends at the years 1 and 9999.
        raise UnclearWhen(f"“{shorten(text)}” is off the calendar. When do you mean?") from None
    if when.other_times and not several:
        raise UnclearWhen(f"“{shorten(text)}” is more than one time, and I can take one here. Which?")
    if when == When() and not reading.same_time:
        said = f"“{shorten(text)}” names no day or time." if text.strip() else "I need a day or time."
        raise UnclearWhen(f"{said} When do you mean?")
    return when


def _read(text: str, reading: Reading) -> None:
    for piece in pieces_of(text):
        reading.piece = shorten(text[piece.start : piece.end])
        if piece.rule is None:
            raise UnclearWhen(f"I can't read “{shorten(text)}” as a day or time. When do you mean?")
        piece.rule.handler(reading, *piece.groups)


def _settle(reading: Reading) -> When:
    if reading.hourly:
        name_the_hours(reading, reading.hourly)
    if reading.hourly:
        return settle_hourly(reading, reading.hourly)
    _infer_weekly(reading)
    hours = settle_hours(reading)
    if reading.all_day and (hours.start or hours.end):
        raise UnclearWhen(f"“{reading.piece}” is both all day and at a time. Which do you mean?")
    deadline = max(hours.others, default=hours.start) or (reading.part.end if reading.part else None)
    zone = reading.now.tzinfo and (reading.zone or reading.now.tzinfo)
    gone = deadline and not hours.next_day and datetime.combine(reading.today, deadline, zone) <= reading.now
    earliest = reading.today + DAY if gone else reading.today

    duration, repeat, last_day, period = reading.duration, None, None, False
    day: date | None = None
    if reading.every:
        day, repeat = settle_series(reading, earliest, hours.next_day)
    else:
        if days := _days(reading, earliest):
            day, period = days.first, days.loose
            last_day = days.last if days.loose or days.last > days.first else None
            if hours.next_day and not last_day:
                day += DAY
        if reading.length:
            origin = day or reading.today
            reading.note(duration=add(origin, *reading.length) - origin)
            duration = reading.duration
    when = When(
        day=day,
        last_day=last_day,
        period=period,
        time=hours.start,
        end_time=hours.end,
        other_times=hours.others,
        guessed_meridiem=hours.guessed,
        part=reading.part[:2] if reading.part and not hours.start else None,
        duration=duration,
        shift=reading.shift,
        all_day=reading.all_day,
        repeat=repeat,
        from_done=reading.from_done,
    )
    return at_home(when, reading, earliest)


def _infer_weekly(reading: Reading) -> None:
    """ "Tuesday at 4 for 6 weeks" repeats without saying "every"."""
    timed = reading.clock and reading.start.weekday is not None
    for_weeks = reading.length and reading.length[1] in {"week", "month"} and reading.length != (1, "week")
    ends = reading.count or for_weeks or (reading.weekdays and reading.end.names_a_day)
    if not reading.every and (timed or reading.weekdays) and ends:
        reading.every = "week"


def _days(reading: Reading, earliest: date) -> Days | None:
    """The day or days of something that does not repeat."""
    if reading.count is not None or reading.skipped or reading.from_done:
        raise UnclearWhen(f"“{reading.piece}” does not say how it repeats. How often do you mean?")
    if reading.weekdays:
        first, last = reading.weekdays[0], reading.weekdays[-1]
        if reading.weekdays != [(first + step) % 7 for step in range(len(reading.weekdays))]:
            raise UnclearWhen(f"“{reading.piece}” names separate days. Which one, or is it every week?")
        reading.at_end = False
        reading.note_day(weekday=first)
        reading.at_end = True
        reading.note_day(weekday=last)

    if reading.since:
        return settle_since(reading)
    start, end = settle_range(reading, earliest)
    if end:
        return Days(start.first if start else min(reading.today, end.first), end.last, loose=False)
    if reading.anchor and start and start.loose and (reading.same_day or reading.same_time):
        return _matching(reading.anchor, start)
    if reading.anchor and reading.same_day:
        if start and start.first != reading.anchor:
            raise UnclearWhen(f"“{reading.piece}” names two days. Which do you mean?")
        return Days.one(reading.anchor)
    # A question about March is about all of it; a plan for March is for what is left.
    whole = reading.behind or (reading.past and reading.start.month)
    return start.left_on(reading.today) if start and start.loose and not whole else start


def _matching(anchor: date, period: Days) -> Days:
    """The anchor's place in another week or month: "same time next week"."""
    if period.last - period.first > WEEK * 5:
        return Days.one(add(anchor, period.first.year - anchor.year, "year"))
    if period.last - period.first > WEEK:
        return Days.one(day_in(period.first, anchor.day))
    day = in_week_of(period.first, anchor.weekday())
    if not period.first <= day <= period.last:
        return period
    return Days.one(day + WEEK if day == anchor else day)
