"""Two readings of one suite, item by item."""

from collections import Counter

from pydantic import BaseModel

from homebase.common.errors import BadInput, HomebaseError
from homebase.evaluation.reading import Reading
from homebase.evaluation.statistics import Estimate, differences, exact_paired_test


class Comparison(BaseModel):
    suite: str
    before: str
    after: str
    n: int  # items that both were marked on
    differences: dict[str, Estimate]  # after minus before
    fixes: list[str]
    regressions: list[str]
    p: float
    p_by_family: float  # stricter: a family's items may have changed together


def compare(before: Reading, after: Reading, seed: int = 0) -> Comparison:
    if before.suite_hash != after.suite_hash:
        what = (
            f"{before.suite} changed between them" if before.suite == after.suite else "their suites differ"
        )
        raise BadInput(f"Readings {before.id} and {after.id} cannot be paired: {what}.")
    for reading in (before, after):
        if not reading.valid:
            raise HomebaseError(f"Reading {reading.id} is INVALID, so nothing can be concluded from it.")
    if bool(before.confusion) != bool(after.confusion):
        raise BadInput("One reading has a model's judgments and the other only the gate's. They do not pair.")
    gains = [
        (first, second.passed - first.passed)
        for first, second in zip(before.results, after.results, strict=True)
        if first.passed is not None and second.passed is not None
    ]
    if not gains:
        raise BadInput("No item was marked in both readings. Take each with a model.")
    by_family = Counter[str]()
    for result, gain in gains:
        by_family[result.family] += gain
    return Comparison(
        suite=after.suite,
        before=before.id,
        after=after.id,
        n=len(gains),
        differences=differences(before.results, after.results, seed),
        fixes=[result.id for result, gain in gains if gain > 0],
        regressions=[result.id for result, gain in gains if gain < 0],
        p=exact_paired_test(gain for _, gain in gains),
        p_by_family=exact_paired_test(by_family.values()),
    )
