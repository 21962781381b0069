"""Every model that a person could choose or install, as `homebase model list` shows them."""

from typing import Any

from homebase.common.errors import HomebaseError
from homebase.llm.checkpoint import FILE_NAME, Checkpoint
from homebase.llm.choose import find_weights
from homebase.llm.known_models import TUNED, find_listed, installed_names, listed_models, tuned_folder

_SHOWN = {"size_mb", "download_mb", "licence", "about", "run", "measured"}
_UNLISTED = {"size_mb": None, "download_mb": None, "licence": "", "about": "", "run": False, "measured": ""}


def overview() -> list[dict[str, Any]]:
    known = _tuned() | {name: one.model_dump(include=_SHOWN) for name, one in listed_models().items()}
    rows = []
    for name in dict.fromkeys([*known, *installed_names()]):
        size = _installed_mb(name)
        row = {"name": name, "installed": size is not None} | known.get(name, _UNLISTED)
        rows.append(row | {"size_mb": size or row["size_mb"]})
    return rows


def _tuned() -> dict[str, dict[str, Any]]:
    if not (tuned_folder() / FILE_NAME).is_file():
        return {}
    checkpoint = Checkpoint.read(tuned_folder())
    base = find_listed(checkpoint.base or "")
    about = f"Homebase's own checkpoint: {checkpoint.base}, trained to judge"
    about += " and to plan." if checkpoint.plans else "."
    row = base.model_dump(include=_SHOWN) if base else _UNLISTED
    return {TUNED: row | {"about": about, "run": True, "measured": checkpoint.measured or ""}}


def _installed_mb(name: str) -> int | None:
    try:
        return round(sum(path.stat().st_size for path in find_weights(name).files) / 1e6)
    except HomebaseError:
        return None
