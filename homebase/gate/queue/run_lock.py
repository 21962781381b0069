"""Locks that say which steps are running and which requests are watched. Each dies with its process."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from homebase.authority.steps import Step
from homebase.household.folder import HomeFolder


def claim(step: Step, folder: HomeFolder, patience: float = 0) -> AbstractContextManager[bool]:
    """Held while a slow step runs, so a free lock on a running step means a crash."""
    # Each try has a file of its own, which nobody has a use for once that try has ended.
    return _locked(folder.locks / f"step-{step.id}-{step.retries}", patience)


def watching(request: str | None, folder: HomeFolder) -> AbstractContextManager[bool]:
    """Held from before a request's steps become ready until its asker's own pass over them has ended."""
    return _locked(folder.locks / f"request-{request}") if request else nullcontext(False)


def is_watched(request: str, folder: HomeFolder) -> bool:
    if not (path := folder.locks / f"request-{request}").exists():
        return False
    with _locked(path) as free:
        return not free


@contextmanager
def _locked(path: Path, patience: float = 0) -> Iterator[bool]:
    from filelock import FileLock, Timeout  # slow to import, and a command that only reads locks nothing

    lock = FileLock(path)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
        with suppress(OSError):
            path.unlink()
