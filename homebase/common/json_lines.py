"""Reading JSON Lines that people write, with every mistake reported by its line."""

import json
import re
from collections.abc import Callable, Iterable
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from homebase.common.disk.reading import read_text
from homebase.common.errors import BadInput
from homebase.common.limits import LARGEST_SUITE, LONGEST_ROW, is_too_deep
from homebase.common.text import as_it_looks

Row = TypeVar("Row")
_SHOWN, _MOST_PROBLEMS = 10, 1000
_CULPRITS = {
    **dict.fromkeys("“”‘’", "a curly quote"),
    **dict.fromkeys("#/", "a comment"),
    **dict.fromkeys("}]", "a spare comma or a missing value"),
    "'": "a single quote, where JSON needs a double one",
    "`": "a Markdown fence",
}
# A curly quote that is escaped, or that stands where JSON opens or closes a text.
_CURLY_IN_PLACE = re.compile(r"([{\[,:] {0,9}|\\)[“”]|[“”](?= {0,9}[:,\]}])")


def read_rows(path: Path, parse: Callable[[dict[str, Any]], Row]) -> dict[int, Row]:
    """Each line's `parse(object)`, by line number. `parse` raises ValueError for a row that it cannot use."""
    rows, problems = {}, list[str]()
    for number, line in enumerate(StringIO(read_text(path, LARGEST_SUITE), newline=None), 1):
        try:
            if (value := object_in(line)) is not None:
                rows[number] = parse(value)
        except ValueError as error:
            problems.append(f"{path.name}, line {number}: {explain_invalid(error)}")
        if len(problems) == _MOST_PROBLEMS:
            raise BadInput("\n".join([*problems[:_SHOWN], "…and so on. Check that it is the right file."]))
    if problems:
        more = [f"…and {len(problems) - _SHOWN} more."] if len(problems) > _SHOWN else []
        raise BadInput("\n".join(problems[:_SHOWN] + more))
    if not rows:
        raise BadInput(f"{path} is empty. Write one JSON object to a line.")
    return rows


def explain_invalid(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    field, message = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        return f"it needs {field!r}."
    if problem["type"] == "extra_forbidden":
        return f"there is no such field as {field!r}."
    return f"{field!r}: {message}." if field else f"{message}."


def object_in(saved: str) -> dict[str, Any] | None:
    """What one line holds, or None if it is blank. Raises ValueError."""
    if len(saved) > LONGEST_ROW:
        raise ValueError(f"it is over {LONGEST_ROW:,} characters.")
    line = as_it_looks(saved).strip()
    if not line:
        return None
    if '"' not in line:  # a word processor curled them all; where only some are, which is a guess
        line = _CURLY_IN_PLACE.sub(r'\1"', line)
    try:
        value = json.loads(line, object_pairs_hook=without_repeats)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        culprit = line[error.pos : error.pos + 1]
        hint = "the start of a list; write one object to a line" if line == "[" else _CULPRITS.get(culprit)
        if '"' not in saved and "”" in saved:
            hint = "a curly quote"
        raise ValueError(f"it is not JSON ({hint or error.msg} at column {error.colno}).") from None
    except RecursionError:
        raise ValueError("it is nested too deeply.") from None
    except UnicodeEncodeError:
        raise ValueError("it holds half of a surrogate pair.") from None
    if not isinstance(value, dict):
        raise ValueError("each line should be one JSON object, in braces.")
    if is_too_deep(value):
        raise ValueError("it is nested too deeply.")
    return value


def without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for name, value in pairs:
        if name in seen:
            raise ValueError(f"{name!r} is given twice.")
        seen[name] = value
    return seen
