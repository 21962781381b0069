"""Telling a file or folder from its earlier self without opening it."""

import os
import time

_COARSEST_CLOCK_NS = 2 * 10**9  # some disks keep time in steps of two seconds


def is_settled(status: os.stat_result) -> bool:
    """False while the disk's clock may not have ticked, so that a change could still leave no trace."""
    return abs(time.time_ns() - status.st_ctime_ns) >= _COARSEST_CLOCK_NS


def signature(status: os.stat_result) -> int:
    """It vouches for the content only if it was settled when taken. No program can set its ctime back."""
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def stamp_of(status: os.stat_result) -> str:
    """The signature as text, or nothing while it is not settled."""
    return str(signature(status)) if is_settled(status) else ""
