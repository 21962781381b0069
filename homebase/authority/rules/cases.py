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
from homebase.authority.rules.meaning import BOOKING
from homebase.authority.rules.timing import DAY, DAY_CODES, day_number
from homebase.household.mentions import named_in
from homebase.household.model import Household
from homebase.text import fold, stems
from homebase.times import Moment, instant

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
_NO_HOURS = {"starts": -1, "since": -1, "until": -1}  # an all-day event is at no time of day


def contexts(facts: Facts, household: Household) -> list[Context]:
    """The cases of a step, as far as they are the same whoever asks."""
    texts = {"item": facts.item, "title": facts.title, "key": facts.key}
    common: Context = {name: stems(text) for name, text in texts.items() if text}
    common |= {"assignee": fold(facts.assignee or ""), "shared": facts.shared_event}
    if facts.amount is not None:
        common["amount"] = _cents(facts.amount)
    recipients: list[Context] = []
    if facts.action.startswith("calendar."):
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
    return {"spent": spent, "own_task": fold(facts.assignee or person) == fold(person)}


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
    if facts.occurrences and facts.action.startswith("calendar.") and facts.action != "calendar.list":
        return [day for start, end in facts.occurrences for day in _days(start, end, household.zone)]
    if facts.action in BOOKING:
        return [{}]
    return list(_days(facts.now, facts.now, household.zone))


def _days(start: Moment, end: Moment, zone: tzinfo) -> Iterator[Context]:
    """Each local day that the span covers, with the minutes that it takes up."""
    begins = instant(start, zone).replace(tzinfo=None)
    last_minute = max(begins, instant(end, zone).replace(tzinfo=None) - timedelta(minutes=1))
    starts = begins.hour * 60 + begins.minute
    for offset in range((last_minute.date() - begins.date()).days + 1):
        day = begins.date() + timedelta(days=offset)
        until = last_minute.hour * 60 + last_minute.minute + 1 if day == last_minute.date() else DAY
        hours = {"starts": starts, "since": 0 if offset else starts, "until": until}
        yield {
            "weekday": DAY_CODES[day.weekday()],
            "date": day_number(day),
            **(hours if isinstance(start, datetime) else _NO_HOURS),
        }
