"""Intervals and paired tests. Items in a family are alike, so it is families that are resampled."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import comb
from random import Random

from pydantic import BaseModel

from homebase.evaluation.items import Result, Tally

_RESAMPLES = 2000
Totals = dict[str, Tally]  # by family


class Estimate(BaseModel):
    """A value with its 95% interval, and the count that it is a share of."""

    value: float
    low: float
    high: float
    of: float


def estimates(results: Sequence[Result], seed: int) -> dict[str, Estimate]:
    return {name: _estimate(_by_family(results, name), seed) for name in _measures(results)}


def differences(before: Sequence[Result], after: Sequence[Result], seed: int) -> dict[str, Estimate]:
    """After minus before, for each measure that both have. Each resample draws the same families for both."""
    shared = set(_measures(after))
    return {
        name: _difference(_by_family(before, name), _by_family(after, name), seed)
        for name in _measures(before)
        if name in shared
    }


def exact_paired_test(fixes: int, regressions: int) -> float:
    """McNemar's two-sided p: the chance of so lopsided a split if a change were as likely either way."""
    changed = fixes + regressions
    tail = sum(comb(changed, count) for count in range(min(fixes, regressions) + 1))
    return min(1.0, 2 * tail / (1 << changed))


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


def _estimate(totals: Totals, seed: int) -> Estimate:
    value = _ratio(totals, totals)
    spread = _spread(sorted(totals), lambda families: _ratio(totals, families), seed)
    return _around(value, spread or (0, max(1, value)), totals)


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
