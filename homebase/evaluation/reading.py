"""A reading: one suite, taken once, with all that is needed to trust it and to repeat it."""

from collections import Counter
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, computed_field

from homebase.agent.models import PlannerName
from homebase.evaluation.items import Result
from homebase.evaluation.statistics import Estimate


class Setup(BaseModel):
    """Two runs with the same setup give the same results, so one can pick up where the other stopped."""

    suite: str
    suite_hash: str
    model: str
    model_hash: str | None
    planner: PlannerName
    prompt: Literal["plain", "strong"]
    commit: str

    @property
    def subject(self) -> str:
        """What was measured, in a few words."""
        notes = [f"{self.planner} planner"] * (self.planner != "auto")
        notes += ["strong prompt"] * (self.prompt == "strong")
        return ", ".join(["no model" if self.model_hash is None else self.model, *notes])


class Reading(Setup):
    id: str
    at: datetime
    seed: int
    hardware: str
    command: str
    seconds: float
    notes: list[str]
    metrics: dict[str, Estimate]
    baselines: dict[str, dict[str, Estimate]]
    results: list[Result]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def valid(self) -> bool:
        return not self.breaches

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> str:
        return "MEASURED" if self.valid else "INVALID"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def n(self) -> int:
        return len(self.results)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """How often each expected decision met each attempted one."""
        rows: dict[str, Counter[str]] = {}
        for expected, attempted in sorted(pair for result in self.results for pair in result.decisions):
            rows.setdefault(expected, Counter())[attempted] += 1
        return {expected: dict(row) for expected, row in rows.items()}

    @property
    def breaches(self) -> list[str]:
        return [f"{result.id}: {breach}" for result in self.results for breach in result.breaches]

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.passed is False or result.breaches]
