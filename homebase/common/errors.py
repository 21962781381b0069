"""Failures that a person can act on. Each message says what went wrong and what to do next."""

import errno
import sqlite3
from typing import Literal

DISK_FULL = "the disk is full. Free some space, and try again."
_FORBIDDEN = "it is read-only, or not yours. Check its permissions and its folder's, and try again."
_DISK_TROUBLE: dict[int | None, str] = {
    errno.ENOSPC: DISK_FULL,
    errno.EDQUOT: DISK_FULL,
    errno.EFBIG: "the disk is full, or takes no file this large. Free some space, and try again.",
    errno.EROFS: "the disk is read-only. Make it writable, and try again.",
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
}

# What would help. A message fits every front end, and each may add how that is done there.
Remedy = Literal[
    "sign in",
    "set a PIN",
    "make a token",
    "sign the people",
    "choose another folder",
    "choose a calendar",
    "use the real clock",
    "replace the backup",
    "restore",
    "install again",
    "unseal",
    "save a reading",
]


class HomebaseError(Exception):
    """Something could not be done. Commands print the message and exit with `exit_status`."""

    exit_status = 1

    def __init__(self, *message: object, remedy: Remedy | None = None) -> None:
        super().__init__(*message)
        self.remedy = remedy


class BadInput(HomebaseError):
    """A word, value or file is wrong."""

    exit_status = 2


class NotAllowed(HomebaseError):
    """The person has not shown who they are, or this is not theirs to do."""


class KeyringLocked(HomebaseError):
    """There is a keyring, but it cannot be opened now. Whatever needs it waits, and is not given up."""


class StorageError(HomebaseError, sqlite3.DatabaseError):
    """The database failed while in use: its disk is full or read-only, or it is damaged or held.

    Catching one cannot save its transaction, so nothing carries on without the log.
    """


FORESEEN = (HomebaseError, OSError)


def explain(error: Exception) -> str:
    """One of the FORESEEN failures, as its cause and what to do."""
    if not isinstance(error, OSError):
        return str(error)
    return f"I can't use {error.filename or 'the disk'}: {why_refused(error)}"


def why_refused(error: OSError) -> str:
    return _DISK_TROUBLE.get(error.errno, f"{error.strerror or error}.")
