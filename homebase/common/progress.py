"""Progress bars: long work reports through `tracked`, and a front end sets `tracker` to draw it."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

# Given the items and what is being done with them, it hands them back one by one.
tracker: ContextVar[Callable[[Sequence[Any], str], Iterable[Any]] | None] = ContextVar(
    "tracker", default=None
)

_WORTH_SHOWING = 500


def tracked(items: Sequence[T], doing: str) -> Iterable[T]:
    track = tracker.get()
    return track(items, doing) if track and len(items) >= _WORTH_SHOWING else items
