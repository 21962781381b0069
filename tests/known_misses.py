"""Marks for tests that assert the right behaviour, where Homebase does not have it yet."""

import pytest


def known_miss(what_happens):
    """Strict, so a fix must take the mark off. Only a failed assertion counts: a crash is still a failure."""
    return pytest.mark.xfail(strict=True, raises=AssertionError, reason=what_happens)


def missed(what_happens, *case):
    """One case of a parametrised test."""
    return pytest.param(*case, marks=known_miss(what_happens))
