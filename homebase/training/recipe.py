"""A recipe: everything that decides what a training run produces."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from homebase.common.disk.encodings import decode
from homebase.common.errors import BadInput
from homebase.household.folder import shipped
from homebase.household.parse import validated
from homebase.household.yaml_nodes import Mistake, compose
from homebase.training.examples import Task

Count = Annotated[int, Field(ge=0, le=10**7)]
Positive = Annotated[int, Field(ge=1, le=10**7)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, lt=1)]

_PATHS = ("files", "rehearse")


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Data(Section):
    """How many sets of each kind to draw. Past those that were written, they come round again, varied."""

    authority: Count = 0
    epistemic: Count = 0
    planning: Count = 0
    ledger: Share = 0  # of planning targets that start with a short ledger
    development: Count = 1000  # the most sets of each kind to hold out
    files: tuple[Path, ...] = ()  # more rows, in the form that `homebase-train data` writes


class Reader(Section):
    """With this section, a recipe makes a reader. Each count is of requests drawn for training."""

    written: Positive  # from the corpus and `files`; past those that were written, they come round varied
    composed: Count = 0  # put together from their parts
    public: dict[str, Count] = {}  # from each public set, if a folder of them is given
    files: tuple[Path, ...] = ()  # a family's own requests, in the corpus's format, or folders of them
    file_weight: Positive = 5  # their few lines would be lost among the corpus's
    rehearse: tuple[Path, ...] = ()  # the `files` of an earlier run, which count once
    starts_from: str | None = None  # a finished run, in a folder of that name beside this run's
    sure_from: Share = 0.3  # the least confidence at which a change runs unasked


class Lora(Section):
    rank: Positive = 8
    alpha: Positive = 16
    targets: tuple[str, ...] | str  # module names, or one regular expression
    int8: bool = False  # on a CPU without bfloat16, multiply by the frozen weights in eight bits


class Stage(Section):
    learning_rate: Rate
    batch: Positive = 1  # sets at once, on each device
    accumulate: Positive = 1
    save_every: Positive = 50  # steps


class Sft(Stage):
    epochs: Annotated[float, Field(gt=0, le=1000)] = 1


class Grpo(Stage):
    sets: Positive
    tasks: tuple[Task, ...] = ()  # by default those of SFT, in the same proportions
    unruled: Share = 0  # of authority sets that gain an ACT case whose rules are all about something else
    group: Annotated[int, Field(ge=2, le=1024)] = 8  # answers sampled for each prompt
    temperature: Annotated[float, Field(gt=0, le=10)] = 1
    # A one-token decision can be sampled any number of times from a single pass.
    sampling: Literal["labels", "text"] = "labels"


class Size(Section):
    """The base's shape, so that a dry run can estimate its needs without downloading it."""

    parameters: Annotated[float, Field(gt=0)]
    layers: Positive
    width: Positive
    vocabulary: Positive
    bits: Positive = 16  # of each weight, as it is published

    @property
    def download(self) -> float:
        return self.parameters * self.bits / 8


class Recipe(Section):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    base: str  # a Hugging Face name, or a folder
    size: Size | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    max_tokens: Positive = 512
    recompute: bool = False  # gradient checkpointing: slower, in far less memory
    data: Data = Data()
    reader: Reader | None = None
    lora: Lora | None = None  # without it, every weight is trained
    sft: Sft
    grpo: Grpo | None = None

    @property
    def saves_kept(self) -> int:
        """An adapter's saves are small enough to keep a spare. A full model's are three times its size."""
        return 2 if self.lora else 1

    @property
    def reinforced(self) -> dict[Task, int]:
        """How many sets of each task GRPO takes."""
        if self.grpo is None:
            return {}
        counts = {task: getattr(self.data, task) for task in self.grpo.tasks or get_args(Task)}
        return {task: round(self.grpo.sets * n / sum(counts.values())) for task, n in counts.items() if n}

    @model_validator(mode="after")
    def _has_something_to_learn(self) -> Self:
        if self.reader:
            if self.grpo or self.lora or self.data != Data():
                raise ValueError("a recipe with `reader` takes no `data`, `lora` or `grpo`")
        elif not (self.data.authority or self.data.epistemic or self.data.planning or self.data.files):
            raise ValueError("`data` asks for nothing to train on")
        if self.grpo and not all(getattr(self.data, task) for task in self.grpo.tasks):
            raise ValueError("`grpo.tasks` names a task that `data` has none of")
        if "planning" in self.reinforced and self.grpo and self.grpo.sampling == "labels":
            raise ValueError("a plan is more than one token, so `grpo` needs `sampling: text`")
        return self


def find_recipe(name: str) -> Path:
    """A file, or one of the recipes that come with Homebase."""
    known = {path.stem: path for path in sorted(shipped("recipes").glob("*.yaml"))}
    path = Path(name) if Path(name).is_file() else known.get(name)
    if path is None:
        raise BadInput(f"There is no recipe {name!r}. Name a file, or one of: {', '.join(known)}.")
    return path


def read_recipe(path: Path) -> Recipe:
    try:
        text = decode(path.read_bytes(), str(path))
        recipe = validated(Recipe, compose(text, "`name:`, `base:`, `data:` and `sft:`"))
    except Mistake as mistake:
        raise Mistake(mistake.line, mistake.what, path.name) from None
    name, section = ("reader", recipe.reader) if recipe.reader else ("data", recipe.data)
    paths = {key: tuple(path.parent / file for file in files) for key, files in section if key in _PATHS}
    return recipe.model_copy(update={name: section.model_copy(update=paths)})
