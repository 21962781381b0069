"""Finding a home's reader, and loading it once."""

import os
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import READER_SLOTS
from homebase.common.errors import HomebaseError
from homebase.household.folder import shipped

_LOADING = Lock()


def reader_folder(home: Path) -> Path:
    """`HOMEBASE_READER`, or else the home's own `reader`, or else the one that comes with Homebase."""
    if chosen := os.environ.get("HOMEBASE_READER"):
        return Path(chosen).expanduser()
    return home / "reader" if (home / "reader").is_dir() else shipped("models") / "reader"


def read(text: str, home: Path) -> list[Clause]:
    """The clauses of `text`, which cover it in order. Blank text has none."""
    with _LOADING:
        reader = _loaded(reader_folder(home))
    # A reader that a family trained may know an action that Homebase has since dropped.
    return [one if one.intent in READER_SLOTS else Clause("none", one.text) for one in reader(text)]


@cache
def _loaded(folder: Path) -> Callable[[str], list[Clause]]:
    from homebase.agent.reader.network import Network

    try:
        network = Network(folder)
    except Exception as problem:  # onnxruntime and tokenizers have no narrower class in common
        raise HomebaseError(
            f"The reader in {folder} cannot be loaded ({problem}). Export it again, or do without it."
        ) from None
    return lru_cache(maxsize=16)(network.read)  # one turn asks about the same words several times
