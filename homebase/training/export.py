"""A finished stage as a checkpoint that the assistant loads, checked against the torch model."""

from contextlib import closing
from pathlib import Path

from pydantic import BaseModel
from tqdm import tqdm
from transformers import AutoConfig

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.llm.checkpoint import FILE_NAME, Checkpoint
from homebase.llm.choose import open_model
from homebase.llm.convert import convert_adapter, convert_model
from homebase.llm.install import install_base
from homebase.llm.known_models import find_listed
from homebase.llm.model import likeliest
from homebase.training.leaning import chosen, fit_leaning
from homebase.training.run import Run, StageName

LEAST_AGREEMENT = 0.98


class Agreement(BaseModel):
    fingerprint: str
    same: int
    of: int

    @property
    def passed(self) -> bool:
        return self.same >= LEAST_AGREEMENT * self.of

    def __str__(self) -> str:
        if not self.of:
            return "loads, but has no development decisions to be compared on"
        return f"agrees with the torch model on {self.same} of {self.of} development decisions"


def export(run: Run, stage: StageName, folder: Path) -> Path:
    """Returns the GGUF. An adapter joins the one that `folder` already has for the other role."""
    recipe, tasks = run.recipe, {example.task for example in run.examples("sft")}
    leaning = fit_leaning(run.development_choices(), run.summary(stage)["chances"])
    folder.mkdir(parents=True, exist_ok=True)
    if recipe.lora is None:
        name = "model.gguf"
        convert_model(run.weights(stage), folder / name, "F16")
        checkpoint = Checkpoint(model=name, leaning=leaning)
    else:
        roles = sorted({"planner" if task == "planning" else "judge" for task in tasks})
        name, base = "-".join(roles) + ".gguf", _base_of(recipe.base)
        earlier = Checkpoint.read(folder) if (folder / FILE_NAME).exists() else None
        if earlier and earlier.base != base:
            raise BadInput(f"{folder} holds a checkpoint of another base. Export to somewhere else.")
        convert_adapter(run.weights(stage), AutoConfig.from_pretrained(recipe.base).to_dict(), folder / name)
        kept = earlier.model_dump(include={"judge", "planner", "leaning"}) if earlier else {}
        kept |= {"leaning": leaning} if "judge" in roles else {}
        checkpoint = Checkpoint(base=base, **kept | dict.fromkeys(roles, name))
    checkpoint.write(folder)
    return folder / name


def check(run: Run, stage: StageName, folder: Path) -> Agreement:
    """Put the development set to the export. The answer is kept, for exporting again to refresh the card."""
    choices, checkpoint = run.development_choices(), Checkpoint.read(folder)
    install_base(checkpoint, folder)
    with closing(open_model(str(folder))) as model:
        kept = run.folder / stage / f"agreement-{model.fingerprint[:12]}.json"
        if not kept.exists():
            ours = (model.weigh(one.prompt, list(one.rewards)) for one in tqdm(choices, "Agreement"))
            same = sum(
                list(example.rewards)[likeliest(one)] == chosen(example, other, checkpoint.leaning)
                for example, one, other in zip(choices, ours, run.summary(stage)["chances"], strict=True)
            )
            found = Agreement(fingerprint=model.fingerprint, same=same, of=len(choices))
            write_atomically(kept, found.model_dump_json())
    return Agreement.model_validate_json(kept.read_bytes())


def _base_of(base: str) -> str:
    listed = find_listed(base)
    return listed.name if listed else str(Path(base).absolute()) if Path(base).exists() else base
