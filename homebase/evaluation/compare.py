"""Two readings of one suite, item by item."""

from pydantic import BaseModel

from homebase.errors import BadInput, HomebaseError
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
    marks = {
        first.id: (first.passed, second.passed)
        for first, second in zip(before.results, after.results, strict=True)
        if first.passed is not None and second.passed is not None
    }
    if not marks:
        raise BadInput("No item was marked in both readings. Take each with a model.")
    fixes = [name for name, pair in marks.items() if pair == (False, True)]
    regressions = [name for name, pair in marks.items() if pair == (True, False)]
    return Comparison(
        suite=after.suite,
        before=before.id,
        after=after.id,
        n=len(marks),
        differences=differences(before.results, after.results, seed),
        fixes=fixes,
        regressions=regressions,
        p=exact_paired_test(len(fixes), len(regressions)),
    )
