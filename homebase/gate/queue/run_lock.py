"""Telling a step that is running from one whose process has died."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from homebase.authority.steps import Step
from homebase.household.folder import HomeFolder


@contextmanager
def claim(step: Step, folder: HomeFolder, patience: float = 0) -> Iterator[bool]:
    """The system frees this lock when its holder dies, so a free lock on a running step means a crash."""
    # Each try has a file of its own, which nobody has a use for once that try has ended.
    path = folder.locks / f"step-{step.id}-{step.retries}"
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
