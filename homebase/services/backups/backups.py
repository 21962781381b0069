"""Backups that an adult asks for, and the daily one."""

import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from homebase.common.errors import BadInput
from homebase.common.text import counted
from homebase.gate.context import ActsAsPerson, HomeContext
from homebase.storage.backup_folder import free_name

_DAILY = "daily-"
_MOST_NAMED = 5
_REST_SECONDS = 3600  # after a failure: the timer calls every few seconds, and a full disk stays full


@dataclass(frozen=True)
class Backup:
    file: Path
    files: int
    left_out: list[str]

    @property
    def headline(self) -> str:
        return f"Saved and checked {counted(self.files, 'file')} in {self.file}"

    @property
    def cautions(self) -> tuple[str, ...]:
        lines = ["It holds everyone's messages and is not encrypted. Keep a copy on another disk."]
        if self.left_out:
            names = ", ".join(self.left_out[:_MOST_NAMED]) + (", …" if self.left_out[_MOST_NAMED:] else "")
            lines.append(f"Left out, as links or not ordinary files: {names}")
        return tuple(lines)


class Backups(ActsAsPerson):
    def __init__(self, context: HomeContext, person: str | None = None) -> None:
        super().__init__(context, person)
        self._folder = context.folder
        self._failed: tuple[float, Exception] | None = None

    def make(self, to: Path | None, *, replace: bool = False) -> Backup:
        """The whole home in one file. `to` is that file, or a folder to put it in."""
        from homebase.storage.backup.create import pack

        adult, now = self._require_adult("back up the home"), self._context.now()
        target = (to or self._folder.backups).expanduser().absolute()
        if to is None or target.is_dir():
            target = free_name(target, f"homebase-{now:%Y-%m-%d-%H%M%S}", ".zip")
        if to is not None:
            self._check_target(target, replace)
        # First, so that no copy of everyone's messages is ever made without its entry.
        self._context.log("backup", f"{adult} asked for a backup, as {target.name}.", adult)
        manifest = pack(self._folder, target, now, with_files=True)
        return Backup(target, len(manifest.files), manifest.left_out)

    def _check_target(self, target: Path, replace: bool) -> None:
        folder, within = self._folder, target.parent.resolve()
        parts = (folder.root, folder.files, folder.calendar, folder.policies)
        usual = within == folder.backups.resolve()
        if not usual and any(within.is_relative_to(p.resolve()) for p in parts):
            raise BadInput(f"{target} is inside the home. Choose another place, or leave the name out.")
        if not (usual or within.is_dir()):
            raise BadInput(f"There is no folder {target.parent}. Is its disk plugged in?")
        if target.exists() and not (replace and target.suffix == ".zip"):
            raise BadInput(f"{target} is already there. Choose another name.", remedy="replace the backup")

    def daily(self) -> None:
        """Make today's backup unless it is there. It can take seconds, so it has a thread of its own."""
        now = self._context.now()
        target = self._folder.backups / f"{_DAILY}{now.date()}.zip"
        if target.exists():
            return
        if self._failed and time.monotonic() - self._failed[0] < _REST_SECONDS:
            raise self._failed[1].with_traceback(None)
        from homebase.storage.backup.create import pack_rolling

        try:
            with FileLock(self._folder.locks / "backup", timeout=0):
                if not target.exists():
                    pack_rolling(self._folder, target, _DAILY, now)
        except Timeout:
            return  # another process is making it, or restoring
        except Exception as error:
            self._failed = time.monotonic(), error
            raise
