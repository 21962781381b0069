"""A run's folder: where each stage keeps what it made."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.training.examples import Example, read_examples
from homebase.training.recipe import Recipe

StageName = Literal["sft", "grpo"]
DataName = Literal["sft", "grpo", "development"]


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    folder: Path

    def data_file(self, name: DataName) -> Path:
        return self.folder / "data" / f"{name}.jsonl"

    @property
    def sources(self) -> Path:
        """How many of a reader's requests came from where."""
        return self.folder / "data" / "sources.json"

    @property
    def earlier(self) -> "Run | None":
        """The run whose reader this one goes on training."""
        name = self.recipe.reader and self.recipe.reader.starts_from
        return Run(self.recipe.model_copy(update={"name": name}), self.folder.parent / name) if name else None

    def development_choices(self) -> list[Example]:
        """Those that a stage's summary has `chances` for, in the same order."""
        return [example for example in self.examples("development") if example.rewards]

    def examples(self, name: DataName) -> list[Example]:
        path = self.data_file(name)
        if not path.exists():
            raise BadInput(f"There is no {path}. Run `homebase-train data` with this recipe first.")
        return read_examples(path) if path.stat().st_size else []

    def weights(self, stage: StageName) -> Path:
        return self.folder / stage / "final"

    def finished(self, stage: StageName) -> bool:
        return (self.folder / stage / "summary.json").exists()

    def summary(self, stage: StageName) -> dict[str, Any]:
        if not self.finished(stage):
            raise BadInput(
                f"{self.folder} has no finished {stage} stage. Run `homebase-train {stage}` first."
            )
        return dict(json.loads((self.folder / stage / "summary.json").read_text()))

    def finish(self, stage: StageName, summary: dict[str, Any]) -> None:
        write_atomically(self.folder / stage / "summary.json", json.dumps(summary, indent=2))
        if self.recipe.lora is None:  # nothing resumes a finished stage, and the next one needs the room
            for save in (self.folder / stage).glob("checkpoint-*"):
                shutil.rmtree(save)

    def begin(self, stage: StageName) -> None:
        """Save the stage's settings. Resuming under others would give a model that no recipe describes."""
        path = self.folder / stage / "settings.json"
        data_hash = hashlib.sha256(self.data_file(stage).read_bytes()).hexdigest()
        ignored = {"size", "data", "reader", *(["grpo"] if stage == "sft" else [])}
        settings = self.recipe.model_dump(mode="json", exclude=ignored) | {"data": data_hash}
        if path.exists() and json.loads(path.read_text()) != settings and any(path.parent.glob("*/")):
            raise BadInput(
                f"{path.parent} was started with another recipe or other data. Remove it, or change --out."
            )
        write_atomically(path, json.dumps(settings, indent=2))

    def latest_save(self, stage: StageName) -> Path | None:
        """The trainer writes its state last, so a save without one was cut short."""
        saves = (self.folder / stage).glob("checkpoint-*/trainer_state.json")
        return max((one.parent for one in saves), key=lambda path: int(path.name[11:]), default=None)
