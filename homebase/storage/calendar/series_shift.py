"""Where each occurrence of a series goes when the whole series moves."""

from calendar import monthrange
from datetime import UTC, date, datetime
from typing import Any

from dateutil.relativedelta import relativedelta, weekday
from icalendar import Event as VEvent
from icalendar import vRecur

from homebase.common.repeats import WEEKDAY_CODES, days_meant, month_days, occurrences
from homebase.common.times import Moment, day_of
from homebase.storage.calendar.event_times import on_clock, start_of, values, zone_of
from homebase.storage.calendar.rrules import last_start, rule_text

_CLOCK_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")


class Shift:
    """Takes the occurrence in `slot` to `start`, and the others likewise.

    Raises ValueError for a pattern with no such move, like "the 1st and the 15th" put a day later.
    """

    def __init__(self, series: VEvent, slot: Moment, start: Moment) -> None:
        self._first, self._start, rules = start_of(series), start, values(series, "RRULE")
        old, new = day_of(on_clock(slot, zone_of(self._first))), day_of(start)
        self._step = relativedelta(days=(new - old).days)
        self._parts: dict[str, list[Any]] = {key: [] for key in _CLOCK_PARTS}
        for rule in rules:
            several_a_day = rule["FREQ"] == ["HOURLY"] or any(len(rule.get(k, ())) > 1 for k in _CLOCK_PARTS)
            if several_a_day or (old != new and len(rules) > 1):
                raise ValueError(rule)
            if old != new and rule["FREQ"][0] in ("DAILY", "WEEKLY"):
                self._by_days(rule, (new - old).days)
            elif old != new:
                self._by_months(rule, old, new)

    def __call__(self, slot: Moment) -> Moment:
        day = day_of(on_clock(slot, zone_of(self._first))) + self._step
        return datetime.combine(day, self._start.timetz()) if isinstance(self._start, datetime) else day

    def rule(self, rule: vRecur) -> vRecur:
        parts = dict(rule) | self._parts
        if "UNTIL" in rule:  # the last occurrence stays the last, even if it now falls after the old end
            last = self(max(occurrences(rule_text(rule), self._first), default=rule["UNTIL"][0]))
            parts["UNTIL"] = [last_start(day_of(last), self._start, UTC)]
        return vRecur({key: value for key, value in parts.items() if value})

    def _by_days(self, rule: vRecur, days: int) -> None:
        def later(day: str) -> str:
            return WEEKDAY_CODES[(WEEKDAY_CODES.index(day[-2:]) + days) % 7]

        if "BYMONTHDAY" in rule or "BYSETPOS" in rule:
            raise ValueError(rule)
        self._parts["BYDAY"] = weekdays = [later(day) for day in rule.get("BYDAY", [])]
        if rule.get("INTERVAL", [1]) != [1] and len(weekdays) > 1:  # days that shared a week still have to
            self._parts["WKST"] = [later(rule.get("WKST", ["MO"])[0])]

    def _by_months(self, rule: vRecur, old: date, new: date) -> None:
        step = (new.year - old.year) * 12 + new.month - old.month
        months, weekdays, numbers, positions = (
            rule.get(key, []) for key in ("BYMONTH", "BYDAY", "BYMONTHDAY", "BYSETPOS")
        )
        numbers = days_meant(numbers, positions) or numbers
        several = len(weekdays + numbers) > 1 or len(positions) > 1 or (step and len(months) > 1)
        if several or "BYYEARDAY" in rule or "BYWEEKNO" in rule:
            raise ValueError(rule)
        days_left = monthrange(new.year, new.month)[1] - new.day
        if len(months) == 1 or (rule["FREQ"] == ["YEARLY"] and not months):
            self._parts["BYMONTH"] = [new.month]
        if weekdays:
            which = positions[0] if positions else weekdays[0].relative  # Outlook says 2TU with BYSETPOS
            if not which:
                raise ValueError(rule)
            which = -1 if days_left < 7 and (which < 0 or new.day > 28) else (new.day + 6) // 7
            self._parts |= {"BYDAY": [f"{which}{WEEKDAY_CODES[new.weekday()]}"], "BYSETPOS": []}
            nth = weekday(new.weekday(), which)
            self._step = relativedelta(months=step, day=1 if which > 0 else 31, weekday=nth)
        else:
            at_end = numbers == [-1] and not days_left
            spelled_out = numbers or new.day > 28  # DTSTART may be in a month with no such day
            at_end |= (rule["FREQ"], new.month, new.day) == (["YEARLY"], 2, 29)
            days = [-1] if at_end else [new.day] if spelled_out else []
            monthly = days and rule["FREQ"] == ["MONTHLY"]
            self._parts |= month_days(days) if monthly else {"BYMONTHDAY": days}
            self._step = relativedelta(months=step, day=31 if at_end else new.day)
