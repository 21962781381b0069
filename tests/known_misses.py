"""Marks for tests that assert the right behaviour, where Homebase does not have it yet."""

from pathlib import Path

import pytest


def known_miss(what_happens):
    """Strict, so a fix must take the mark off. Only a failed assertion counts: a crash is still a failure."""
    return pytest.mark.xfail(strict=True, raises=AssertionError, reason=what_happens)


def missed(what_happens, *case):
    """One case of a parametrised test."""
    return pytest.param(*case, marks=known_miss(what_happens))


def mark_misreadings(items):
    """Those that turn on the reader's weights are in one list, since each training changes them."""
    reasons, reason = {}, ""
    for line in Path(__file__).with_name("misreadings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            reason = line[2:]
        else:
            reasons[line] = reason
    for item in items:
        if item.nodeid in reasons:  # the last two are a step, or its argument, that is absent
            errors = (AssertionError, ValueError, KeyError)
            item.add_marker(pytest.mark.xfail(strict=True, raises=errors, reason=reasons[item.nodeid]))
