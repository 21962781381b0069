"""Learning what changed in a folder without looking at every file in it.

Linux queues each change before the call that made it returns, and the queue is read at the moment of
asking, so nothing is ever late. watchdog and watchfiles read it from a thread, which can be.
"""

import os
import sys
import weakref
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# Any other kind of disk may be changed from another machine, which this one's kernel never hears of.
_LOCAL_DISKS = frozenset({"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay"})


@cache
def _is_local(folder_device: int) -> bool:
    device = f"{os.major(folder_device)}:{os.minor(folder_device)}"
    with suppress(OSError, IndexError):
        for mount in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
            if mount.split()[2] == device:
                return mount.partition(" - ")[2].split()[0] in _LOCAL_DISKS
    return False


class Watch:
    """Some folders, but not those inside them. It is for one thread at a time."""

    def __init__(self) -> None:
        self._inotify: Any = None
        self._folders: dict[int, str] = {}
        self._blind = True
        self._process = os.getpid()

    def add(self, folder: Path | str) -> None:
        """Call this before listing the folder, so that no change can fall between the two."""
        try:
            if sys.platform == "linux" and _is_local(Path(folder).stat().st_dev):
                self._folders[self._listen(folder)] = os.fspath(folder).rstrip(os.sep)
            else:
                self._blind = True
        except OSError:
            self._blind = True

    def changes(self) -> set[str] | None:
        """The paths that changed since the last call.

        None means that it cannot tell, as on the first call: `add` each folder and look at everything.
        """
        if self._inotify is None or self._process != os.getpid():  # a fork would empty its parent's queue
            self._blind = False
            return None
        blind, self._blind = self._blind, False
        changed = set()
        for event in self._inotify.read(timeout=0):
            if event.name and event.wd in self._folders:
                changed.add(f"{self._folders[event.wd]}{os.sep}{event.name}")
            else:  # the queue overflowed, or a folder itself was moved, removed or closed
                blind = True
        return None if blind or not self._folders else changed

    def _listen(self, folder: Path | str) -> int:
        from inotify_simple import INotify, flags, masks  # it is installed only on Linux

        if self._inotify is None:
            self._inotify = INotify()
            weakref.finalize(self, self._inotify.close)
        reading = flags.ACCESS | flags.OPEN | flags.CLOSE_NOWRITE
        return int(self._inotify.add_watch(folder, masks.ALL_EVENTS & ~reading))
