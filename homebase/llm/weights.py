"""The files that make up a local model."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from homebase.llm.model import ModelError


@dataclass(frozen=True)
class Weights:
    name: str
    model: Path
    judge: Path | None = None
    planner: Path | None = None
    tuned: bool = False
    plans: bool = True

    @property
    def files(self) -> list[Path]:
        return [self.model, *dict.fromkeys(path for path in (self.judge, self.planner) if path)]

    def fingerprint(self) -> str:
        """The file's own SHA-256, or with adapters a hash of each file's in its role."""
        hashes: dict[Path | None, str] = {path: sha256(path) for path in self.files}
        if not (self.judge or self.planner):
            return hashes[self.model]
        roles = ",".join(hashes.get(path, "") for path in (self.model, self.judge, self.planner))
        return hashlib.sha256(roles.encode()).hexdigest()


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"I can't read {path}: {error.strerror}. See `homebase model list`.") from None
    if magic != b"GGUF":
        raise ModelError(f"{path} is not a GGUF file. Get a model with `homebase model install`.")
