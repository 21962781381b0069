"""The files of a local model: its GGUF weights and adapters, and the checkpoint.json that names them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError, field_validator, model_validator

from homebase.common.disk.file_identity import file_digest
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.llm.model import ModelError

FILE_NAME = "checkpoint.json"


class Checkpoint(BaseModel):
    """`base` is a listed name, a Hugging Face repository or a path. The rest are files in the folder."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base: str | None = None
    model: str | None = None
    judge: str | None = None
    planner: str | None = None
    leaning: dict[str, FiniteFloat] = {}
    """Added to these labels' logits, as training leaves a model too sure of itself to ask."""
    measured: str | None = None
    """A sentence of readings, for `homebase model list`."""

    @field_validator("model", "judge", "planner")
    @classmethod
    def _in_the_folder(cls, name: str | None) -> str | None:
        if name is not None and (Path(name).name != name or not name.endswith(".gguf")):
            raise ValueError("it must name a .gguf file in the same folder")
        return name

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if not (self.model or (self.base and (self.judge or self.planner))):
            raise ValueError("it needs a `model`, or a `base` with a `judge` or a `planner`")
        return self

    @property
    def plans(self) -> bool:
        return bool(self.planner or self.model)

    @property
    def files(self) -> list[str]:
        return sorted({name for name in (self.model, self.judge, self.planner) if name})

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / FILE_NAME
        try:
            checkpoint = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            first = error.errors()[0]
            what = ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])
            raise BadInput(f"{path}: {what}. Correct it, or export the checkpoint again.") from None
        for name in checkpoint.files:
            if not (folder / name).is_file():
                raise BadInput(f"{path} names {name}, which is not there. Export the checkpoint again.")
        return checkpoint

    def write(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.model_dump_json(indent=2) + "\n")


@dataclass(frozen=True)
class Weights:
    name: str
    model: Path
    judge: Path | None = None
    planner: Path | None = None
    tuned: bool = False
    plans: bool = True
    leaning: Mapping[str, float] = field(default_factory=dict, hash=False)

    @property
    def files(self) -> list[Path]:
        return [self.model, *dict.fromkeys(path for path in (self.judge, self.planner) if path)]

    def fingerprint(self) -> str:
        """The file's own SHA-256, or else a hash of each file's in its role, and of the leaning."""
        hashes: dict[Path | None, str] = {path: file_digest(path) for path in self.files}
        if not (self.judge or self.planner or self.leaning):
            return hashes[self.model]
        roles = ",".join(hashes.get(path, "") for path in (self.model, self.judge, self.planner))
        leaning = "".join(f",{label}={by}" for label, by in sorted(self.leaning.items()))
        return hashlib.sha256((roles + leaning).encode()).hexdigest()


def require_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"I can't read {path}: {error.strerror}. See `homebase model list`.") from None
    if magic != b"GGUF":
        raise ModelError(f"{path} is not a GGUF file. Get a model with `homebase model install`.")
