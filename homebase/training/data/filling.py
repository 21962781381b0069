"""Filling a written set's sums, counts, hours and dates with values of the order that it asks for."""

import re
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from random import Random

from homebase.common.numerals import CARDINALS
from homebase.common.times import say_time

RANGE = re.compile(r"~ (sum|count|hour|date) (\d+)-(\d+)")
PLACEHOLDER = re.compile(r"\{(sum|count|hour|date)(\d)\}")
_WORDS = {value: word for word, value in reversed(CARDINALS.items()) if value <= 12}


def filler(text: str, ranges: Mapping[str, tuple[int, int]], random: Random) -> Callable[[str], str]:
    """One draw for the placeholders in `text`. Within a kind, a higher rank gets a larger or later value."""
    used, values = sorted(set(PLACEHOLDER.findall(text))), dict[str, str]()
    for kind, (low, high) in ranges.items():
        ranks = [rank for one, rank in used if one == kind]
        pools = [pool for pool in _pools(kind, low, high) if len(pool) >= len(ranks)]
        drawn, say = sorted(random.sample(random.choice(pools), len(ranks))), _style(kind, random)
        values |= {kind + rank: say(value) for rank, value in zip(ranks, drawn, strict=True)}
    return lambda part: PLACEHOLDER.sub(lambda match: values[match[1] + match[2]], part)


def _pools(kind: str, low: int, high: int) -> list[range]:
    """Round values or any, so that roundness gives nothing away. Hours are in minutes."""
    if kind == "hour":
        return [range(low * 60, high * 60 + 1, step) for step in (5, 15, 30, 60)]
    return [range(low + -low % step, high + 1, step) for step in ((1, 1, 5) if kind != "date" else (1,))]


def _style(kind: str, random: Random) -> Callable[[int], str]:
    sign, other = random.choice("$$$££€"), random.random() < 0.25

    def say(value: int) -> str:
        if kind == "sum":
            return f"{sign}{value:,}"
        if kind == "count":
            return _WORDS.get(value, str(value)) if other else str(value)
        if kind == "hour":
            clock = time(*divmod(value, 60))
            return f"{clock:%H:%M}" if other else say_time(clock)
        day = date(2027, 1, 1) + timedelta(value - 1)
        return f"{day.day} {day:%B}" if other else f"{day:%B} {day.day}"

    return say
