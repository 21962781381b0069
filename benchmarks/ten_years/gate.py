"""Verdicts and requests, in a process that has the home open. The two homes take turns."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import count
from random import Random
from statistics import mean
from typing import Any

from homebase import Home
from ten_years.build import NOW, opened
from ten_years.events import OUTINGS, PEOPLE
from ten_years.everyday import requests, slow_end
from ten_years.lines import Bench, Line

_VERDICT_ROUNDS, _ASK_ROUNDS = 100, 6
_SEED = 7


def _actions(random: Random) -> Iterator[tuple[str, dict[str, Any]]]:
    """One of each kind that the rules are about."""
    item = random.choice(("diapers", "vitamins", "coffee"))
    start = NOW + timedelta(minutes=random.randrange(100_000))
    yield "purchase.order", {"item": item, "amount": f"{random.uniform(5, 250):.2f}"}
    yield "message.send", {"to": [random.choice(("Priya", "Tom", "Sam"))], "at": start.isoformat()}
    yield "calendar.add", {"title": random.choice(OUTINGS), "start": start.isoformat()}
    yield (
        "file.read",
        {"path": f"{random.choice(('receipts', 'notes', 'taxes'))}/{random.randrange(999)}.txt"},
    )
    yield "shopping.add", {"item": item}


def verdict(bench: Bench) -> Iterator[Line]:
    """The clock moves on a minute for each, so that Cedar is never asked the same question about the time."""
    minutes, random = count(), Random(_SEED)
    now = NOW
    homes = [Home(path, clock=lambda: now, model="none") for path in (bench.full, bench.tenth)]
    seconds: tuple[list[float], list[float]] = [], []
    for number in range(1 + _VERDICT_ROUNDS):
        for action, args in _actions(random):
            now, person = NOW + timedelta(minutes=next(minutes)), random.choice(PEOPLE)
            for home, times in zip(homes, seconds, strict=True):
                began = bench.clock()
                home.check(action, person, args)
                times += [bench.clock() - began] if number else []
    full, tenth = (1000 * mean(times) for times in seconds)
    yield Line("One verdict, mean", "ms", full, tenth, limit=2)


def ask(bench: Bench) -> Iterator[Line]:
    """After one round that loads the reader and the indexes."""
    homes = [opened(path) for path in (bench.full, bench.tenth)]
    seconds: tuple[list[float], list[float]] = [], []
    for number in range(1 + _ASK_ROUNDS):
        for home, times in zip(homes, seconds, strict=True):
            timed = [_time(words, home, bench) for words in requests(home.folder.files, Random(number))]
            times += timed if number else []
    full, tenth = map(slow_end, seconds)
    yield Line("`Home.ask`, 95th percentile", "ms", full, tenth, limit=50)


def _time(words: str, home: Home, bench: Bench) -> float:
    """The request is then approved and taken back, so that the home stays as it was."""
    began = bench.clock()
    steps = home.ask(words, "Dana", conversation="benchmark").steps
    seconds = bench.clock() - began
    for step in steps:
        settled = home.approve(step.id, step.approvers[0]) if step.outcome == "waiting" else step
        if settled.can_undo:
            home.undo(step.id, "Dana")
    return seconds
