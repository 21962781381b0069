"""Finding a home's reader, and loading it once."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import READER_SLOTS
from homebase.common.errors import HomebaseError
from homebase.household.folder import shipped

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_LOADING = Lock()
_alongside: "Connection | None" = None


def reader_folder(home: Path | None) -> Path:
    """`HOMEBASE_READER`, or else the home's own `reader`, or else the one that comes with Homebase."""
    if chosen := os.environ.get("HOMEBASE_READER"):
        return Path(chosen).expanduser()
    return home / "reader" if home and (home / "reader").is_dir() else shipped("models") / "reader"


def read(text: str, home: Path) -> list[Clause]:
    """The clauses of `text`, which cover it in order. Blank text has none."""
    with _LOADING:
        clauses = _read_with(reader_folder(home), text)
    # A reader that a family trained may know an action that Homebase has since dropped.
    return [one if one.intent in READER_SLOTS else Clause("none", one.text) for one in clauses]


def _read_with(folder: Path, text: str) -> list[Clause]:
    if _alongside:
        with suppress(EOFError, OSError):  # it failed there, and loading it here will say why
            _alongside.send((folder, text))
            return list(_alongside.recv())
    return _loaded(folder)(text)


def load_alongside() -> None:
    """Load the reader in a second process, for a command that has yet to open its home.

    Most of the loading is importing, which a thread could not do at the same time as the command's own.
    """
    global _alongside
    if sys.platform != "linux":  # elsewhere, forking is not safe
        return
    from multiprocessing.connection import Pipe

    ours, theirs = Pipe()
    if os.fork() == 0:
        try:
            ours.close()
            for stream in range(3):  # whoever reads the command's output must not wait for this process
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            os.environ["OPENBLAS_NUM_THREADS"] = "1"
            _loaded(reader_folder(None))
            while True:  # until the command ends, and its end of the pipe with it
                theirs.send(_read_with(*theirs.recv()))
        finally:
            os._exit(0)
    theirs.close()
    _alongside = ours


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
