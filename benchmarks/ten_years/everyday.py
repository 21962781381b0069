"""What a parent asks in a day: look-ups, additions, messages, and finding and moving files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import quantiles

from ten_years.events import OUTINGS

_REQUESTS = (
    "what's on {day}",
    "what's on next week",
    "when is Mia's {outing}",
    "what's on the shopping list",
    "any messages for me",
    "what are my tasks",
    "how much coffee do we have",
    "add {grocery} to the shopping list",
    "add Leo's {outing} on {day} at {hour}pm",
    "remind me to buy {grocery} on {day}",
    "tell Sam that we are out of {grocery}",
    "tell Priya that the {outing} is on {day}",
    "order coffee",
    "find the {subject} photos from 2026",
    "find the file about {subject} in December",
    "archive {path}",
)
_FILLINGS = {
    "day": ("Monday", "Tuesday", "Thursday", "Friday", "Saturday"),
    "hour": tuple("234567"),
    "outing": OUTINGS,
    "grocery": ("flour", "onions", "lentils", "honey", "soap"),
    "subject": ("beach", "tahoe", "camping", "snow", "museum"),
}


def requests(files: Path, random: Random) -> Iterator[str]:
    """One of each kind."""
    paths = [str(path.relative_to(files)) for path in sorted(files.glob("school/2027/01/*"))]
    for wording in _REQUESTS:
        fillings = {name: random.choice(some) for name, some in _FILLINGS.items()}
        yield wording.format(path=random.choice(paths), **fillings)


def slow_end(seconds: Sequence[float]) -> float:
    """The 95th percentile, in milliseconds."""
    return 1000 * quantiles(seconds, n=20, method="inclusive")[-1]
