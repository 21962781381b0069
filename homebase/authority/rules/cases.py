"""A step as Cedar sees it: one case for each recipient, path and day that it touches.

A restriction applies when it matches any case, and an allowance only when it matches all of them.
That is what shuts the side doors, so no condition has to think about lists.
"""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta, tzinfo
from decimal import ROUND_CEILING, Decimal
from itertools import product

from homebase.authority.facts import Facts, Spend
from homebase.authority.rules.conditions import Tally
from homebase.authority.rules.meaning import books_time, is_about
from homebase.authority.rules.timing import DAWN, DAY, DAY_CODES, EVENING, NOON, day_number
from homebase.catalogue import CATALOGUE
from homebase.common.text import fold, stems
from homebase.common.times import Moment, instant
from homebase.household.event_people import named_in
from homebase.household.model import Household

Context = dict[str, object]

# The attributes that a case can lack, and the argument that would supply each.
ARGUMENTS = {
    "amount": "amount",
    "item": "item",
    "title": "title",
    "key": "key",
    "to": "to",
    "path": "path",
    "folder": "path",
    "weekday": "start",
    "date": "start",
}
_NEVER = -1  # an all-day event is at no time of day, and no event starts on its second day
# Such an event is often booked with no end, or no time at all. It lasts the night all the same.
_SLEEPOVERS = ({"sleepover"}, {"sleep", "over"}, {"slumber"}, {"overnight"}, {"campout"})
_DROP_OFF = 15 * 60  # anything earlier is likelier to be the pick-up from one
_BEDTIME = 20 * 60  # an afternoon event that goes on past this takes up the evening too


def contexts(facts: Facts, household: Household) -> list[Context]:
    """The cases of a step, as far as they are the same whoever asks."""
    texts = {"item": facts.item, "title": facts.title, "key": facts.key}
    common: Context = {name: stems(text) for name, text in texts.items() if text}
    common |= {"assignee": fold(facts.assignee or ""), "shared": facts.shared_event}
    if facts.amount is not None:
        common["amount"] = _cents(facts.amount)
    recipients: list[Context] = []
    if is_about("event", facts.action):
        common["people"] = _attendees(facts, household)
    else:
        recipients = [{"to": fold(name)} for name in facts.recipients]
    paths = [_path(path) for path in facts.paths]
    return [
        common | recipient | path | moment
        for recipient, path, moment in product(recipients or [{}], paths or [{}], _moments(facts, household))
    ]


def personal(facts: Facts, person: str, tallies: Iterable[Tally], household: Household) -> Context:
    """The part of a case that depends on who asks."""
    zone = household.zone
    today = instant(facts.now, zone).date()
    spent = {
        tally.key: sum(_cents(s.amount) for s in facts.spending if _counts(s, tally, person, today, zone))
        for tally in tallies
    }
    owner = facts.person if facts.ruled_as and facts.person else person  # or no open name had any chores
    return {
        "spent": spent,
        "own_task": fold(facts.assignee or owner) == fold(owner),
        "own_reminder": person in household.adults and fold(facts.assignee or "") == fold(person),
    }


def _counts(spend: Spend, tally: Tally, person: str, today: date, zone: tzinfo) -> bool:
    day = instant(spend.at, zone).date()
    same_period = {
        "day": day == today,
        "week": day.isocalendar()[:2] == today.isocalendar()[:2],
        "month": (day.year, day.month) == (today.year, today.month),
    }[tally.period]
    if not same_period:
        return False
    if not tally.whole_household and fold(spend.person) not in map(fold, tally.people or [person]):
        return False
    if tally.items is None:
        return True
    words = set(stems(spend.item))
    return any(words.issuperset(stems(phrase)) for phrase in tally.items.phrases) != tally.items.inverted


def _cents(amount: Decimal) -> int:
    return int((amount * 100).to_integral_value(ROUND_CEILING))


def _attendees(facts: Facts, household: Household) -> list[str]:
    named = named_in(facts.title or "", household.everyone, household.former_names)
    return [fold(name) for name in (*facts.recipients, *named)]


def _path(path: str) -> Context:
    folder, _, name = path.replace("\\", "/").rpartition("/")
    # With no extension, the last part may itself be a folder.
    return {"path": stems(path), "folder": stems(folder if "." in name else path)}


def _moments(facts: Facts, household: Household) -> list[Context]:
    """An event's own times, a new task's due times, or else the time of the action."""
    if not facts.occurrences and books_time(facts.action):
        return [{}]
    is_dated = facts.occurrences and not CATALOGUE[facts.action].reads
    words = set(stems(facts.title or ""))
    sleepover = is_about("event", facts.action) and any(map(words.issuperset, _SLEEPOVERS))
    return [
        part
        for start, end in (facts.occurrences if is_dated else [(facts.now, facts.now)])
        for part in _parts(start, end, household.zone, sleepover)
    ]


def _parts(start: Moment, end: Moment, zone: tzinfo, sleepover: bool) -> Iterator[Context]:
    """A span, cut up so that each part lies on one date and belongs to one of the family's days.

    `reckoned` is the minute by which a part is given to its own day or to the evening before, and
    `overnight` says that the span goes on through that day's night.
    """
    begins = instant(start, zone).replace(tzinfo=None)
    last_minute = max(begins, instant(end, zone).replace(tzinfo=None) - timedelta(minutes=1))
    nights = (last_minute.date() - begins.date()).days
    starts, ends = _minute(begins), _minute(last_minute) + 1

    def part(offset: int, since: int, until: int, reckoned: int, overnight: bool) -> Context:
        day = begins.date() + timedelta(days=offset)
        hours = {"starts": _NEVER if offset else since, "since": since, "until": until}
        # No night lasts past noon, so all later times can share one remembered answer.
        placing = {"reckoned": min(reckoned, NOON), "overnight": overnight}
        return {"weekday": DAY_CODES[day.weekday()], "date": day_number(day), **hours, **placing}

    if not isinstance(start, datetime):
        for offset in range(max(nights, 1) if sleepover else nights + 1):
            yield part(offset, _NEVER, _NEVER, DAY, sleepover or offset < nights)
        return
    until = DAY if nights else ends
    # A 4:30am flight is an early start, not a late night.
    reckoned = starts if until <= DAWN or sleepover else max(starts, DAWN)
    takes_the_evening = starts >= _DROP_OFF and (sleepover or until > _BEDTIME)
    yield part(0, starts, until, reckoned, bool(nights) or takes_the_evening)
    for offset in range(1, nights + 1):
        until = DAY if offset < nights else ends
        goes_on = until > (EVENING if sleepover else NOON)  # any less is only the morning after
        yield part(offset, 0, NOON if goes_on else until, 0, overnight=True)
        if goes_on:
            yield part(offset, NOON, until, DAY, offset < nights)


def _minute(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
