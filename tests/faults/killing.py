"""Running work in a forked process that SIGKILLs itself at a chosen point.

A point is a moment just before an SQL statement that writes, a rename, a link, a removal or a connection,
or on either side of opening a file to write, an fsync, a socket send or an acknowledgement.
"""

import builtins
import io
import os
import signal
import socket
import sqlite3
import sys
import traceback
from dataclasses import dataclass

_AUDITED = {"os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir", "socket.connect"}
_HARMLESS = ("SELECT", "PRAGMA", "--")
_ACKNOWLEDGED = "acknowledgement"


@dataclass(frozen=True)
class Ending:
    killed: bool
    points: list[str]  # those that it reached, by kind
    acknowledged: int


class _Fuse:
    def __init__(self, fatal_point, pipe):
        self._left, self._pipe = fatal_point, pipe

    def point(self, kind):
        os.write(self._pipe, f"{kind}\n".encode())
        self._left -= 1
        if self._left == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def acknowledge(self):
        self.point("end of an act")
        self.point(_ACKNOWLEDGED)

    def light(self):
        """An audit hook cannot be removed, so this is only for a process that is about to end."""
        sys.addaudithook(lambda event, _: event in _AUDITED and self.point(event))
        os.fsync = self._around(os.fsync, "fsync")
        socket.socket.send = self._around(socket.socket.send, "send")
        socket.socket.sendall = self._around(socket.socket.sendall, "send")
        to_read, to_write, connect = io.open, self._around(io.open, "open"), sqlite3.connect

        def opening(file, mode="r", *more, **options):
            return (to_write if set(mode) & set("wax+") else to_read)(file, mode, *more, **options)

        def connecting(*args, **options):
            connection = connect(*args, **options)
            connection.set_trace_callback(self._statement)
            return connection

        builtins.open = io.open = opening
        sqlite3.connect = connecting

    def _statement(self, sql):
        if not sql.lstrip().upper().startswith(_HARMLESS):
            self.point("sql")

    def _around(self, function, kind):
        def wrapped(*args, **options):
            self.point(kind)
            result = function(*args, **options)
            self.point(kind)
            return result

        return wrapped


def run_forked(work, fatal_point=0):
    """Points count from 1, so 0 lets it finish. `work` is given a function to call after each act."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            fuse = _Fuse(fatal_point, writing)
            fuse.light()
            work(fuse.acknowledge)
            os._exit(0)
        except BaseException:
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        points = pipe.read().splitlines()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), "the work failed by itself"
    return Ending(status != 0, points, points.count(_ACKNOWLEDGED))
