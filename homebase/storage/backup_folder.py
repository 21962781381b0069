"""The home's `backups/` folder: what is in it, and how many of each kind stay."""

import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from homebase.household.folder import HomeFolder

KEPT = 7
_WORK = ".work-"
_ABANDONED_SECONDS = 24 * 3600


def newest_first(folder: HomeFolder, kind: str = "") -> list[Path]:
    """By when each was written: a name holds the home's clock, which `--now` can set to anything."""
    found = []
    for path in folder.backups.glob(f"{kind}*.zip"):
        with suppress(OSError):  # another process pruned it
            found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


def how_to_restore(folder: HomeFolder) -> str:
    for latest in newest_first(folder):
        command = f"homebase restore {shlex.quote(str(latest))}"
        return f"To go back to the latest backup, run `{command}`, naming this home and an adult."
    return f"There is no backup in {folder.backups}. If you have one elsewhere, run `homebase restore FILE`."


def free_name(within: Path, stem: str, suffix: str = "") -> Path:
    paths = (within / (f"{stem}{suffix}" if n == 1 else f"{stem}-{n}{suffix}") for n in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def workspace(folder: HomeFolder) -> Iterator[Path]:
    """A private, temporary folder on the home's own disk, so that things leave it by renaming."""
    import tempfile  # every command loads this module

    folder.backups.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_WORK, dir=folder.backups, ignore_cleanup_errors=True) as path:
        yield Path(path)


def prune(folder: HomeFolder, made: Path, kind: str) -> None:
    """Keep `made` and the latest few of its kind, and clear up after any process that was killed."""
    for old in [path for path in newest_first(folder, kind) if path != made][KEPT - 1 :]:
        old.unlink(missing_ok=True)
    for work in folder.backups.glob(f"{_WORK}*"):
        with suppress(OSError):
            if time.time() - work.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(work)
