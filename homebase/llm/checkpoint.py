"""A trained checkpoint: a folder whose checkpoint.json names its base and its GGUF files."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from homebase.common.disk import write_atomically
from homebase.common.errors import BadInput

FILE_NAME = "checkpoint.json"


class Checkpoint(BaseModel):
    """`base` is a listed name, a Hugging Face repository or a path. The rest are files in the folder."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base: str | None = None
    model: str | None = None
    judge: str | None = None
    planner: str | None = None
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
