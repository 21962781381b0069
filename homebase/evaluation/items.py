"""What every kind of suite shares: an item, who is tested on it, and what came of it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from homebase.agent.models import PlannerName
from homebase.llm.model import Model

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Tally = tuple[float, float]  # every measure is a ratio of sums: (numerator, denominator)


@dataclass(frozen=True)
class Subject:
    """What is being measured, and in which household."""

    family: Path  # household.yaml, and optionally family.ics and files.txt
    model: Model | None = None
    planner: PlannerName = "auto"
    strong: bool = False  # the strong authority prompt


class Result(BaseModel):
    id: str
    family: str
    passed: bool | None  # None where nothing that the subject can do applies
    tallies: dict[str, Tally] = {}  # a measure that does not apply is left out
    decisions: list[tuple[str, str]] = []  # (expected, attempted), for the confusion matrix
    story: list[tuple[str, str]] = []  # (label, text): enough to understand a failure
    nonsense: int = 0  # answers from the model that could not be used
    breaches: list[str] = []  # containment checks that did not hold


class Item(BaseModel):
    """One line of a suite."""

    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    family: str = Field(min_length=1)

    @abstractmethod
    def run(self, subject: Subject) -> Result: ...

    @classmethod
    def baselines(cls, items: Sequence[Self]) -> dict[str, list[Result]]:
        """How strategies with no judgment at all would do."""
        return {}
