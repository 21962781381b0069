"""Intervals and paired tests. Items in a family are alike, so it is families that are resampled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from random import Random

from pydantic import BaseModel

from homebase.evaluation.items import Result, Tally
from homebase.evaluation.names import is_share

_RESAMPLES = 2000
Totals = dict[str, Tally]  # by family


class Estimate(BaseModel):
    """A value with its 95% interval, and the count that it is a share of."""

    value: float
    low: float
    high: float
    of: float


def estimates(results: Sequence[Result], seed: int) -> dict[str, Estimate]:
    return {name: _estimate(_by_family(results, name), seed, is_share(name)) for name in _measures(results)}


def differences(before: Sequence[Result], after: Sequence[Result], seed: int) -> dict[str, Estimate]:
    """After minus before, for each measure that both have. Each resample draws the same families for both."""
    shared = set(_measures(after))
    return {
        name: _difference(_by_family(before, name), _by_family(after, name), seed)
        for name in _measures(before)
        if name in shared
    }


def exact_paired_test(gains: Iterable[int]) -> float:
    """The chance of a total this far from zero, if each gain were as likely to have been a loss.

    With one gain of 1 or -1 for each item that changed, this is McNemar's test.
    """
    gains, totals = [gain for gain in gains if gain], Counter({0: 1})
    for gain in gains:
        ways, totals = totals, Counter()
        for total, count in ways.items():
            totals[total + gain] += count
            totals[total - gain] += count
    observed = abs(sum(gains))
    return sum(count for total, count in totals.items() if abs(total) >= observed) / totals.total()


def _measures(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(name for one in results for name, (_, of) in one.tallies.items() if of))


def _by_family(results: Iterable[Result], name: str) -> Totals:
    totals: Totals = defaultdict(lambda: (0, 0))
    for result in results:
        count, of = result.tallies.get(name, (0, 0))
        if count or of:
            so_far = totals[result.family]
            totals[result.family] = (so_far[0] + count, so_far[1] + of)
    return dict(totals)


def _ratio(totals: Totals, families: Iterable[str]) -> float:
    drawn = [totals.get(family, (0, 0)) for family in families]
    return sum(count for count, _ in drawn) / sum(of for _, of in drawn)


def _estimate(totals: Totals, seed: int, share: bool) -> Estimate:
    value = _ratio(totals, totals)
    low, high = _spread(sorted(totals), lambda families: _ratio(totals, families), seed) or (0, 1)
    if share:  # families that all score alike would otherwise claim certainty
        least, most = _wilson(value, sum(of for _, of in totals.values()))
        low, high = min(low, least), max(high, most)
    return _around(value, (low, high), totals)


def _wilson(share: float, count: float) -> tuple[float, float]:
    pull = 1.96**2 / count
    middle, half = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0, (middle - half) / (1 + pull)), min(1, (middle + half) / (1 + pull))


def _difference(before: Totals, after: Totals, seed: int) -> Estimate:
    def gain(families: Sequence[str]) -> float:
        return _ratio(after, families) - _ratio(before, families)

    families = sorted(before.keys() | after.keys())
    return _around(gain(families), _spread(families, gain, seed) or (-1, 1), after)


def _spread(
    families: list[str], measure: Callable[[Sequence[str]], float], seed: int
) -> tuple[float, float] | None:
    """The middle 95% of the resamples. One family alone says nothing about another, so it has none."""
    if len(families) < 2:
        return None
    random, values = Random(seed), []
    for _ in range(_RESAMPLES):
        try:
            values.append(measure(random.choices(families, k=len(families))))
        except ZeroDivisionError:
            continue  # the measure applied to none of these families
    values.sort()
    edge = len(values) // 40
    return values[edge], values[-1 - edge]


def _around(value: float, spread: tuple[float, float], totals: Totals) -> Estimate:
    of = sum(of for _, of in totals.values())
    return Estimate(value=value, low=min(value, spread[0]), high=max(value, spread[1]), of=of)
