"""Settling a repeat by the hour: "every 6 hours for 3 days"."""

from datetime import datetime, time, timedelta

from homebase.common.times import DAY, HOUR, after
from homebase.dates.arithmetic import add
from homebase.dates.reading import Clock, Reading
from homebase.dates.settle_days import settle_range
from homebase.dates.settle_hours import settle_hours
from homebase.dates.when import UnclearWhen, When

_MORNING, _NIGHT = time(8), time(22)  # of "every 2 hours tomorrow"
_MOST_TIMES = 9999


def name_the_hours(reading: Reading, hours: int) -> None:
    """ "Every 3 hours from 6am to 9pm" is those six times, each day."""
    clocks = settle_hours(reading)
    if clocks.start and clocks.end and clocks.start < clocks.end:
        first, last = (clock.hour * 60 + clock.minute for clock in (clocks.start, clocks.end))
        named = [Clock(*divmod(minutes, 60), exact=True) for minutes in range(first, last + 1, hours * 60)]
        reading.clock, reading.other_clocks, reading.end_clock, reading.hourly = (
            named[0],
            named[1:],
            None,
            None,
        )
        if not reading.every and (reading.length or not reading.start.names_a_day):
            reading.every = "day"


def settle_hourly(reading: Reading, hours: int) -> When:
    """With no time to start at, the first is one wait from now."""
    now, gap, clocks = reading.now.replace(second=0), HOUR * hours, settle_hours(reading)
    if reading.every or reading.weekdays or clocks.others or reading.zone or reading.shift or reading.part:
        raise UnclearWhen(f"I can't repeat “{reading.piece}” like that. At which times of day?")
    start, end = settle_range(reading, reading.today)
    day = start.first if start else reading.today
    if clocks.start:
        first = datetime.combine(day, clocks.start, now.tzinfo)
    else:
        first = datetime.combine(day, _MORNING, now.tzinfo) if day > reading.today else after(now, gap)

    last = None
    if clocks.end:
        last = datetime.combine(end.last if end else day, clocks.end, now.tzinfo)
        while last <= (first if clocks.start else now):
            last += DAY / 2 if clocks.guessed and not clocks.start else DAY
    elif reading.length or reading.duration:
        span = add(day, *reading.length) - day if reading.length else reading.duration or timedelta()
        last = after(first, span - timedelta(minutes=1))
    elif days := end or (None if reading.starting else start):
        last = datetime.combine(days.last, time.max if end else _NIGHT, now.tzinfo)
    count = reading.count
    if last:
        count = min(
            int((last.timestamp() - first.timestamp()) // gap.total_seconds()) + 1, count or _MOST_TIMES
        )
    gone = max(-((first - now) // gap), 0)  # "starting at 8am", said after that dose
    first, count = after(first, gap * gone), count and count - gone
    if count is not None and count < 1:
        raise UnclearWhen(f"“{reading.piece}” ends before it comes round. When do you mean?")
    rule = "FREQ=HOURLY" + f";INTERVAL={hours}" * (hours > 1) + f";COUNT={count}" * bool(count)
    return When(day=first.date(), time=first.time(), repeat=rule, from_done=reading.from_done)
