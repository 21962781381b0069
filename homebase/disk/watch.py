"""Learning what changed in a folder without looking at every file in it.

Linux queues each change before the call that made it returns, and the queue is read at the moment of
asking, so nothing is ever late. Watching libraries read it from a thread, which can be.
"""

import os
import struct
import sys
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# From inotify(7).
_CHANGED = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200  # written, touched, closed, moved, made, removed
_FOLDER_GONE = 0x400 | 0x800
_EVENT = struct.Struct("iIII")
# Any other kind of disk may be changed from another machine, which this one's kernel never hears of.
_LOCAL_DISKS = frozenset({"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay"})


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)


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
        self._queue: int | None = None
        self._folders: dict[int, str] = {}
        self._blind = True
        self._process = os.getpid()

    def add(self, folder: Path | str) -> None:
        """Call this before listing the folder, so that no change can fall between the two."""
        try:
            number = self._listen(folder)
        except OSError:
            number = -1
        if number < 0:
            self._blind = True
        else:
            self._folders[number] = os.fspath(folder)

    def changes(self) -> set[str] | None:
        """The paths that changed since the last call.

        None means that it cannot tell, as on the first call: `add` each folder and look at everything.
        """
        blind, self._blind = self._blind or self._process != os.getpid(), False
        changed = set()
        for number, name in self._events():
            if name and number in self._folders:
                changed.add(f"{self._folders[number]}{os.sep}{name}")
            else:  # the queue overflowed, or a folder itself was moved, removed or closed
                blind = True
        return None if blind or not self._folders else changed

    def _listen(self, folder: Path | str) -> int:
        if sys.platform != "linux" or not _is_local(Path(folder).stat().st_dev):
            return -1
        if self._queue is None:
            if (queue := _libc().inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) < 0:
                return -1
            self._queue = queue
            weakref.finalize(self, os.close, queue)
        return int(_libc().inotify_add_watch(self._queue, os.fsencode(folder), _CHANGED | _FOLDER_GONE))

    def _events(self) -> Iterator[tuple[int, str]]:
        with suppress(BlockingIOError):
            while self._queue is not None and self._process == os.getpid():  # a fork shares the queue
                data, at = os.read(self._queue, 2**16), 0
                while at < len(data):
                    number, _, _, length = _EVENT.unpack_from(data, at)
                    at += _EVENT.size + length
                    yield number, os.fsdecode(data[at - length : at].rstrip(b"\0"))
