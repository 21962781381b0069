"""From a recipe to the three files of a run: SFT, GRPO and development."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from random import Random

from homebase.training.data import authority, epistemic, planning
from homebase.training.examples import Example, read_examples, write_examples
from homebase.training.recipe import Recipe
from homebase.training.run import DataName, Run

Sets = Iterator[list[Example]]


def build(run: Run, corrections: Iterable[Example] = ()) -> dict[DataName, Counter[str]]:
    """Write the files, and count each one's examples by task."""
    drawn = draw(run.recipe)
    brought = chain(corrections, *map(read_examples, run.recipe.data.files))
    drawn["sft"] += brought
    for name, examples in drawn.items():
        write_examples(run.data_file(name), examples)
    return {name: Counter(example.task for example in examples) for name, examples in drawn.items()}


def draw(recipe: Recipe) -> dict[DataName, list[Example]]:
    """GRPO takes the sets that follow SFT's, so it starts on what the model has not seen."""
    data, grpo = recipe.data, recipe.grpo
    kinds: dict[str, tuple[Callable[..., Sets], int]] = {
        "authority": (authority.generate, data.authority),
        "epistemic": (epistemic.generate, data.epistemic),
        "planning": (partial(planning.generate, ledger=data.ledger), data.planning),
    }
    total = sum(count for _, count in kinds.values())
    drawn: dict[DataName, list[Example]] = {"sft": [], "grpo": [], "development": []}
    for name, (generate, count) in kinds.items():
        if not count:
            continue
        sets, held_out = (generate(Random(f"{recipe.seed} {name}"), development=it) for it in (False, True))
        drawn["sft"] += chain(*islice(sets, count))
        drawn["grpo"] += chain(*islice(sets, round(grpo.sets * count / total) if grpo else 0))
        drawn["development"] += chain(*islice(held_out, data.development))
    return drawn
