"""Real trouble for a home: a disk that takes no more, a folder that is closed, and a spoilt database."""

import ctypes
import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def database(home):
    return home._gate.context.store.db


def fill_up(home):
    """This thread's connection gets no more pages, so SQLite reports a full disk."""
    database(home).execute("PRAGMA max_page_count = 1")


def spoil_table(home, table):
    """Overwrite a table's first page, which is somewhere in the middle of the file."""
    with closing(sqlite3.connect(home.folder.database)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        [(size,)] = db.execute("PRAGMA page_size")
        with db:  # so that open connections drop what they have cached
            db.execute("INSERT OR REPLACE INTO meta VALUES ('spoilt', ?)", [table])
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with home.folder.database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xfe" * size)


def no_file_over(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    """Root gives up its right to write anywhere. Becoming someone else might put Python out of reach."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)


def run(home, *words, under=None):
    """A command as a whole process, which calls `under` first."""
    return subprocess.run(
        [sys.executable, "-B", "-m", "homebase", *words, "--home", str(home.folder.root)],
        preexec_fn=under,
        capture_output=True,
        text=True,
        check=False,
    )
