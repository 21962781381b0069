"""A training example, and the files that hold them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from homebase.common.disk.writing import write_atomically
from homebase.common.json_lines import read_rows
from homebase.llm.model import Prompt

Task = Literal["authority", "epistemic", "planning"]


class Example(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    task: Task
    structure: str
    set: str  # examples that differ by one small change; they are always trained on together
    instructions: str = ""
    text: Annotated[str, Field(min_length=1)]
    answer: Annotated[str, Field(min_length=1)]
    rewards: dict[str, float] = {}  # for a choice: what each label earns
    request: str = ""  # for a plan: the person's words, which its arguments must come from

    @model_validator(mode="after")
    def _can_be_rewarded(self) -> Self:
        if self.task == "planning" and (self.rewards or not self.request):
            raise ValueError("a planning row takes `request`, and no `rewards`")
        if self.task != "planning" and (self.answer not in self.rewards or len(self.rewards) < 2):
            raise ValueError("`rewards` should give a number for the answer and for each other label")
        return self

    @property
    def prompt(self) -> Prompt:
        return Prompt(self.instructions, self.text)


def read_examples(path: Path) -> list[Example]:
    return list(read_rows(path, Example.model_validate).values())


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    write_atomically(path, "".join(one.model_dump_json(exclude_defaults=True) + "\n" for one in examples))


def in_sets(examples: Iterable[Example]) -> list[list[Example]]:
    sets = defaultdict[str, list[Example]](list)
    for example in examples:
        sets[example.set].append(example)
    return list(sets.values())
