"""Reading a Hugging Face folder: its JSON files, and its weights one tensor at a time."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from homebase.llm.model import ModelError

Config = dict[str, Any]
Floats = NDArray[np.float32]

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 100_000_000


def cannot_convert(what: str) -> ModelError:
    return ModelError(f"I can't convert {what}. Install a ready-made GGUF of this model instead.")


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """These files come from anywhere, so a missing key or a wrong shape is the folder's fault."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise ModelError(f"The files in {folder} are incomplete or do not fit together: {error!r}.") from None


def read_json(path: Path, *, optional: bool = False) -> Config:
    if not path.is_file():
        if optional:
            return {}
        raise ModelError(f"{path.parent} has no {path.name}, which the conversion needs.")
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise ModelError(f"{path} is damaged. Download it again.") from None


@dataclass(frozen=True)
class Stored:
    """A tensor that is still on disk."""

    path: Path
    dtype: str
    shape: tuple[int, ...]
    offset: int

    def load(self) -> Floats:
        raw = np.fromfile(self.path, _TYPES[self.dtype], math.prod(self.shape), offset=self.offset)
        if self.dtype == "BF16":  # numpy has no such type, but it is the top half of a float32
            raw = (raw.astype(np.uint32) << 16).view(np.float32)
        return raw.astype(np.float32, copy=False).reshape(self.shape)


def read_weights(folder: Path) -> dict[str, Stored]:
    index = read_json(folder / "model.safetensors.index.json", optional=True)
    files = sorted(set(index["weight_map"].values())) if index else ["model.safetensors"]
    return {name: tensor for file in files for name, tensor in read_safetensors(folder / file).items()}


def read_safetensors(path: Path) -> dict[str, Stored]:
    if not path.is_file():
        raise ModelError(f"{path.parent} has no {path.name}, which the conversion needs.")
    damaged = ModelError(f"{path} is damaged or incomplete. Download it again.")
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        try:
            header = json.loads(file.read(min(length, _LONGEST_HEADER)))
        except ValueError:
            raise damaged from None
    header.pop("__metadata__", None)
    tensors = {}
    for name, entry in header.items():
        if entry["dtype"] not in _TYPES:
            raise cannot_convert(f"weights of type {entry['dtype']}")
        start, end = (8 + length + offset for offset in entry["data_offsets"])
        if end > path.stat().st_size:
            raise damaged
        tensors[name] = Stored(path, entry["dtype"], tuple(entry["shape"]), start)
    return tensors
