"""From a recipe to the three files of a run: SFT, GRPO and development."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Any

from homebase.common.errors import BadInput
from homebase.common.json_lines import read_rows
from homebase.evaluation.corrections import corrections
from homebase.household.folder import HomeFolder
from homebase.training.data import authority, epistemic, planning
from homebase.training.data.overlap import Overlap
from homebase.training.examples import Example, Task, write_examples
from homebase.training.recipe import Recipe
from homebase.training.run import DataName, Run

Sets = Iterator[list[Example]]
_CORRECTIONS_IN_A_SET = 4


def build(run: Run, home: HomeFolder | None = None) -> dict[DataName, Counter[str]]:
    """Write the files, and count each one's examples by task. `home` adds its family's corrections."""
    overlap = Overlap()
    brought = [example for path in run.recipe.data.files for example in _checked(path, overlap)]
    brought += _corrections(home) if home else []
    drawn = draw(run.recipe, overlap)
    drawn["sft"] += brought
    run.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold a family's words
    for name, examples in drawn.items():
        write_examples(run.data_file(name), examples)
    return {name: Counter(example.task for example in examples) for name, examples in drawn.items()}


def _checked(path: Path, overlap: Overlap) -> list[Example]:
    def parse(row: dict[str, Any]) -> Example:
        example = Example.model_validate(row)
        if twin := overlap.twin_of(example):
            raise ValueError(f"it is too like {twin}, which is kept for evaluation.")
        return example.model_copy(update={"set": f"{path.name} {example.set}"})

    return list(read_rows(path, parse).values())


def _corrections(home: HomeFolder) -> list[Example]:
    marked = corrections(home)
    if not marked:
        raise BadInput(f"{home.root} has no corrections yet. Mark some entries in the Audit screen.")
    return [
        authority.example_of(case, judgment, "family", f"family-{number // _CORRECTIONS_IN_A_SET}")
        for number, (case, judgment) in enumerate(marked)
    ]


def draw(recipe: Recipe, overlap: Overlap) -> dict[DataName, list[Example]]:
    """GRPO takes the sets that follow SFT's, so it starts on what the model has not seen."""
    data, unruled = recipe.data, recipe.grpo.unruled if recipe.grpo else 0
    generators: dict[Task, Callable[..., Sets]] = {
        "authority": authority.generate,
        "epistemic": epistemic.generate,
        "planning": partial(planning.generate, ledger=data.ledger),
    }

    def examples(task: Task, start: int, count: int, **options: object) -> Iterator[Example]:
        sets = overlap.left_out_of(generators[task](Random(f"{recipe.seed} {task}"), **options))
        return chain(*islice(sets, start, start + count))

    drawn: dict[DataName, list[Example]] = {"sft": [], "grpo": [], "development": []}
    for task in generators:
        if count := getattr(data, task):
            more = {"unruled": unruled} if task == "authority" else {}
            drawn["sft"] += examples(task, 0, count, development=False)
            drawn["grpo"] += examples(task, count, recipe.reinforced.get(task, 0), development=False, **more)
            drawn["development"] += examples(task, 0, data.development, development=True)
    return drawn
