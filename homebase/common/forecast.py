"""When a pantry item will run out, from counts that are sparse, sometimes wrong, and broken by restocks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import median

_DAY = 24 * 60 * 60
_ONE_SITTING = 60 * 60  # counts this close together are one count and its corrections
_MEMORY = 365 * _DAY
_LATEST_STRETCHES = 8
_OUTLIER = 3  # times the usual pace, either way
_LEAST_DOUBT = 1.15  # however steady the past was
_MOST_DOUBT = 6  # a wider range says nothing
_FURTHEST_DAYS = 3650


@dataclass(frozen=True)
class Forecast:
    earliest: date
    latest: date


@dataclass(frozen=True)
class _Count:
    at: float
    amount: float
    raised: bool  # it went up within the sitting: a corrected slip or a restock, and nobody can say which


@dataclass(frozen=True)
class _Stretch:
    used: float = 0
    days: float = 0

    def __add__(self, other: "_Stretch") -> "_Stretch":
        return _Stretch(self.used + other.used, self.days + other.days)

    @property
    def pace(self) -> float:
        return self.used / self.days


def forecast(history: Sequence[tuple[datetime, float]], now: datetime) -> Forecast | None:
    """The days between which the last count will be used up, or None if there is too little to tell."""
    counts = _sittings([seen for seen in history if 0 <= now.timestamp() - seen[0].timestamp() < _MEMORY])
    stretches = _stretches(counts)[-_LATEST_STRETCHES:]
    if len(stretches) >= 3:
        usual = median(stretch.pace for stretch in stretches)
        stretches = [stretch for stretch in stretches if usual / _OUTLIER <= stretch.pace <= usual * _OUTLIER]
    if len(stretches) < 2:
        return None
    paces, overall = [stretch.pace for stretch in stretches], sum(stretches, _Stretch()).pace
    fastest, slowest = max(*paces, overall * _LEAST_DOUBT), min(*paces, overall / _LEAST_DOUBT)
    if fastest > slowest * _MOST_DOUBT:
        return None
    last = counts[-1]
    counted_at = datetime.fromtimestamp(last.at, now.tzinfo)
    earliest, latest = (min(last.amount / pace, _FURTHEST_DAYS) for pace in (fastest, slowest))
    return Forecast((counted_at + timedelta(earliest)).date(), (counted_at + timedelta(latest)).date())


def _sittings(history: Sequence[tuple[datetime, float]]) -> list[_Count]:
    counts: list[_Count] = []
    for moment, amount in history:
        at, raised = moment.timestamp(), False
        if counts and at - counts[-1].at < _ONE_SITTING:
            replaced = counts.pop()
            raised = replaced.raised or amount > replaced.amount
        counts.append(_Count(at, amount, raised))
    return counts


def _usage(counts: list[_Count]) -> Iterator[_Stretch]:
    """What went between each two counts, wherever nothing can have been added or miscounted."""
    dips = {
        middle
        for before, middle, after in zip(counts, counts[1:], counts[2:], strict=False)
        if middle.amount < after.amount <= before.amount
    }
    for before, after in pairwise(counts):
        # An empty shelf stays empty, which says nothing about the pace.
        if before.amount and after.amount <= before.amount and not after.raised and after not in dips:
            yield _Stretch(before.amount - after.amount, (after.at - before.at) / _DAY)


def _stretches(counts: list[_Count]) -> list[_Stretch]:
    """Usage pooled until it covers a whole day and some use: one morning's pace is not the week's."""
    stretches, pool = list[_Stretch](), _Stretch()
    for usage in _usage(counts):
        pool += usage
        if pool.used and pool.days > 0.9:
            stretches.append(pool)
            pool = _Stretch()
    if stretches:
        stretches[-1] += pool
    return stretches


def time_left(expected: Forecast, today: date) -> str:
    """ "3–5 days", for a narrow column."""
    soonest, latest = max((expected.earliest - today).days, 0), (expected.latest - today).days
    if latest < 0:
        return "recount"
    if soonest > 365:
        return "over a year"
    unit, size = ("months", 30) if soonest >= 90 else ("weeks", 7) if soonest >= 21 else ("days", 1)
    return f"{soonest // size}–{max(math.ceil(latest / size), soonest // size + 1)} {unit}"


def say_forecast(expected: Forecast | None, today: date) -> str:
    """ "runs out in 3–5 days"."""
    if expected is None:
        return "too little to tell when it runs out"
    if expected.latest < today:
        return "has probably run out since it was counted"
    return f"runs out in {time_left(expected, today)}"
