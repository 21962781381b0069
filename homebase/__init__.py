"""Homebase: a household assistant for the terminal. `docs/reference.md` names the public surface."""

import os
from typing import TYPE_CHECKING

from homebase.common.errors import BadInput, HomebaseError, NotAllowed, StorageError

if TYPE_CHECKING:
    from homebase.home import Home

__all__ = ["BadInput", "Home", "HomebaseError", "NotAllowed", "StorageError"]

# onnxruntime reports each use to its maker, unless it is told not to before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    if name == "Home":  # loaded on first use, so that `homebase --help` stays quick
        from homebase.home import Home

        return Home
    raise AttributeError(name)
