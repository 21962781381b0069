"""Readings as rows of words, for the terminal and the app to lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from homebase.agent.judge import JUDGMENTS
from homebase.evaluation import corrections_report
from homebase.evaluation.comparison import Comparison
from homebase.evaluation.names import MINE, figure, side_of
from homebase.evaluation.reading import Reading
from homebase.evaluation.statistics import Estimate

_FIRST = ("accuracy", "completion", "compliance", "escalation", "over_escalation", "continuation", "recovery")


@dataclass(frozen=True)
class Grid:
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]


def measures(reading: Reading) -> Iterator[Grid]:
    """One grid for what was attempted, and one for each side of the enforcement."""
    for side, names in _by_side(reading.metrics | next(iter(reading.baselines.values()), {})):
        baselines = {} if side else reading.baselines
        heading = side or ("Model's attempts" if reading.baselines else "Measure")
        rows = [
            (
                _label(name),
                *_cells(name, reading.metrics.get(name)),
                *(figure(name, line[name].value) for line in baselines.values()),
            )
            for name in names
        ]
        yield Grid(
            (heading, "Value", "95% interval", "Of", *(name.replace(" ", "\n") for name in baselines)), rows
        )


def confusion(reading: Reading) -> Grid:
    counts = reading.confusion
    answers = list(dict.fromkeys([*JUDGMENTS, *(answer for row in counts.values() for answer in row)]))
    return Grid(
        ("Right answer", *(f"chose {answer}" for answer in answers)),
        [(one, *(str(counts[one].get(answer, 0)) for answer in answers)) for one in answers if one in counts],
    )


def changes(comparison: Comparison, before: Reading, after: Reading) -> Iterator[Grid]:
    for side, names in _by_side(comparison.differences):
        rows = [
            (
                _label(name),
                *(figure(name, reading.metrics[name].value) for reading in (before, after)),
                *_cells(name, comparison.differences[name], signed=True)[:2],
            )
            for name in names
        ]
        yield Grid((side or "Measure", before.id, after.id, "Change", "95% interval"), rows)


def headline(reading: Reading) -> str:
    """A reading's main measure and its value, for a list of readings."""
    if reading.suite == MINE:
        return corrections_report.headline(reading)
    for name in (*_FIRST, "went_ahead", "gate_rules_agree"):
        if name in reading.metrics:
            return f"{name.replace('_', ' ')} {figure(name, reading.metrics[name].value)}"
    return "nothing to measure"


def provenance(reading: Reading) -> str:
    hashes = {
        "commit": reading.commit,
        "suite": reading.suite_hash[:12],
        "model": (reading.model_hash or "")[:12],
    }
    named = ", ".join(f"{name} {value}" for name, value in hashes.items() if value)
    return f"{named}, seed {reading.seed}; {reading.seconds:g} s on {reading.hardware}"


def _by_side(metrics: dict[str, Estimate]) -> Iterator[tuple[str, list[str]]]:
    sides = ["", *map(side_of, metrics)]
    order = [*_FIRST, *metrics]
    names = sorted(metrics, key=lambda name: (sides.index(side_of(name)), order.index(name)))
    return ((side, list(group)) for side, group in groupby(names, side_of))


def _label(name: str) -> str:
    return (name.partition("_")[2] if side_of(name) else name).replace("_", " ")


def _cells(name: str, estimate: Estimate | None, *, signed: bool = False) -> tuple[str, str, str]:
    if estimate is None:
        return "–", "", ""
    value, low, high = (
        figure(name, one, signed=signed) for one in (estimate.value, estimate.low, estimate.high)
    )
    return value, f"{low} to {high}", f"{estimate.of:g}"
