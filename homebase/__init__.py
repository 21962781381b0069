"""Homebase: a household assistant for the terminal. `docs/reference.md` names the public surface."""

from typing import TYPE_CHECKING

from homebase.common.errors import BadInput, HomebaseError, NotAllowed, StorageError

if TYPE_CHECKING:
    from homebase.home import Home

__all__ = ["BadInput", "Home", "HomebaseError", "NotAllowed", "StorageError"]


def __getattr__(name: str) -> object:
    if name == "Home":  # loaded on first use, so that `homebase --help` stays quick
        from homebase.home import Home

        return Home
    raise AttributeError(name)
