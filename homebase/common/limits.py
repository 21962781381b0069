"""How much of each thing Homebase will read. `docs/files.md` has the table, and a test keeps it true.

Each is far above a family's use, and low enough that whatever is past it is refused at once.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from homebase.common.errors import BadInput
from homebase.common.text import shorten

MB = 2**20

LONGEST_REQUEST = 4000  # characters of a person's own words
LONGEST_LINE = 4000  # characters in a title, a name or a setting
LONGEST_PROSE = 100_000  # characters in a message or a note
LONGEST_REPEAT = 2000  # characters in an RRULE
DEEPEST = 20  # levels of nesting

LARGEST_HOUSEHOLD = 1 * MB
MOST_YAML_VALUES = 100_000
MOST_PEOPLE = 100

LARGEST_RULES_FILE = 5 * MB
MOST_RULES_FILES = 100
MOST_RULES = 2000  # to a file
LONGEST_RULE = 1000  # characters
MOST_MISREAD = 15_000  # characters of one file that are not understood

LARGEST_CALENDAR = 50 * MB
MOST_CALENDAR_LINES = 2_000_000
MOST_EVENTS = 50_000  # to a file
LARGEST_EVENT = 2 * MB
MOST_EVENT_PARTS = 10_000  # lines, and added or skipped dates
MOST_REPEATS = 5  # RRULEs to an event
LONGEST_OCCURRENCE = 1000  # days; each one overlaps all those that start within it
MOST_A_DAY = 48  # occurrences of one series

LONGEST_PASTE = 100_000  # characters of outside text, pasted or in a file
TOO_LONG_A_PASTE = (
    f"That is over {LONGEST_PASTE:,} characters of text. Paste only the part that has the dates."
)
LARGEST_DROPPED = 25 * MB  # a mail with its attachments, or a PDF
LARGEST_MARKUP = 1 * MB  # text, a page or an invitation
MOST_PAGES = 40
MOST_FOUND = 60  # events and deadlines on one checklist

LARGEST_SUITE = 200 * MB
LONGEST_ROW = 1_000_000  # characters
LARGEST_BATCH = 5 * MB

MOST_LISTED = 100  # values in one argument, or arguments in one step
MOST_PATHS = 100_000

_PROSE = ("body", "notes", "text", "path")  # the disk says better what is wrong with a long path


def check_arguments(args: Mapping[str, Any]) -> None:
    """Raises BadInput for a step that is too large to look at, let alone to keep in the log for good."""
    if len(args) > MOST_LISTED:
        raise BadInput(f"That has over {MOST_LISTED} arguments.")
    for name, value in args.items():
        longest = LONGEST_PROSE if name in _PROSE else LONGEST_LINE
        most = MOST_PATHS if name == "paths" else MOST_LISTED
        if is_too_deep(value):
            raise BadInput(f"{shorten(name, 30)!r} is nested too deeply.")
        values = [one for level in _levels(value) for one in level]
        if len(values) - 1 > most:
            raise BadInput(f"{shorten(name, 30)!r} holds over {most:,} values. Do it in smaller parts.")
        if any(isinstance(one, str) and len(one) > longest for one in (name, *values)):
            raise BadInput(f"{shorten(name, 30)!r} is over {longest:,} characters. Do it in smaller parts.")


def is_too_deep(value: object) -> bool:
    return any(islice(_levels(value), DEEPEST, DEEPEST + 1))


def _levels(value: object) -> Iterator[list[Any]]:
    """The value, then what it holds, and so on. Recursion is what deep nesting would break."""
    level = [value]
    while level:
        yield level
        level = [inner for outer in level for inner in _within(outer)]


def _within(value: object) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return list(value) if isinstance(value, list | tuple) else []
