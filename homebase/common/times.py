"""Moments as Homebase stores and says them. A plain `date` means all day."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

Moment = datetime | date

HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)


def instant(moment: Moment, zone: tzinfo) -> datetime:
    """`moment` on the household's clock. A date is its midnight; a time with no zone is local."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def after(now: datetime, wait: timedelta) -> datetime:
    """In elapsed time, whatever the clocks do meanwhile."""
    return (now.astimezone(UTC) + wait).astimezone(now.tzinfo) if now.tzinfo else now + wait


def day_of(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def parse_moment(text: str) -> Moment:
    """Read ISO 8601. Raises ValueError."""
    return date.fromisoformat(text) if len(text) <= len("2027-01-31") else datetime.fromisoformat(text)


def stamp(moment: datetime) -> str:
    """UTC text that sorts in time order, for comparing in SQL."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def say_time(clock: datetime | time) -> str:
    minutes = f":{clock.minute:02}" if clock.minute else ""
    return f"{clock.hour % 12 or 12}{minutes}{'am' if clock.hour < 12 else 'pm'}"


def say_day(moment: Moment, today: date | None = None) -> str:
    """ "Thu 11 Mar", with the year when it is not today's."""
    year = f" {moment.year}" if today and moment.year != today.year else ""
    return f"{moment:%a} {moment.day} {moment:%b}{year}"


def say_days(start: date, end: date, today: date, *, dated: bool = False) -> str:
    """ "today" (unless `dated`), "on Thu 11 Mar" or "from Mon 8 Mar to Sun 14 Mar". `end` is exclusive."""
    if end - start > DAY:
        return f"from {say_day(start, today)} to {say_day(end - DAY, today)}"
    return "today" if start == today and not dated else f"on {say_day(start, today)}"


def say_moment(moment: Moment, today: date | None = None) -> str:
    day = say_day(moment, today)
    return f"{day}, {say_time(moment)}" if isinstance(moment, datetime) else day


def is_late(due: datetime, now: datetime) -> bool:
    return now.timestamp() - due.timestamp() >= timedelta(minutes=1).total_seconds()


def late_mark(due: datetime, now: datetime) -> str:
    """What follows words that come late; nothing if they are on time."""
    return f" (late: it was due {say_moment(due, now.date())})" if is_late(due, now) else ""


def say_span(start: Moment, end: Moment, today: date | None = None) -> str:
    """ "Thu 11 Mar, 3pm–4pm". `end` is exclusive."""
    if isinstance(start, datetime) and isinstance(end, datetime):
        if start == end:
            return say_moment(start, today)
        finish = say_time(end) if end.date() == start.date() else say_moment(end, today)
        return f"{say_moment(start, today)}–{finish}"
    last = day_of(end) - timedelta(days=1)
    if last <= day_of(start):
        return f"{say_day(start, today)}, all day"
    return f"{say_day(start, today)} to {say_day(last, today)}"
