"""Reading JSON Lines that people write, with every mistake reported by its line."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from homebase.errors import BadInput
from homebase.text import decode

Row = TypeVar("Row")
_LARGEST = 200 * 2**20
_SHOWN = 10
_CULPRITS = {
    **dict.fromkeys("“”", "a curly quote"),
    **dict.fromkeys("#/", "a comment"),
    "\xa0": "a non-breaking space",
    "`": "a Markdown fence",
}


def read_rows(path: Path, parse: Callable[[dict[str, Any]], Row]) -> dict[int, Row]:
    """Each line's `parse(object)`, by line number. `parse` raises ValueError for a row that it cannot use."""
    rows, problems = {}, []
    # Not splitlines(): a JSON string may hold other line separators.
    for number, line in enumerate(_text_of(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            try:
                rows[number] = parse(_object_in(line.strip()))
            except ValueError as error:
                problems.append(f"{path.name}, line {number}: {explain_invalid(error)}")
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


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST:
            raise BadInput(f"{path} is over {_LARGEST // 2**20} MB. Split it.")
        return decode(path.read_bytes())
    except OSError as error:
        raise BadInput(f"I can't read {path}: {error.strerror}.") from None


def _object_in(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line, object_pairs_hook=_without_repeats)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        culprit = line[error.pos : error.pos + 1]
        hint = "the start of a list; write one object to a line" if line == "[" else _CULPRITS.get(culprit)
        raise ValueError(f"it is not JSON ({hint or error.msg} at column {error.colno}).") from None
    except RecursionError:
        raise ValueError("it is nested too deeply.") from None
    except UnicodeEncodeError:
        raise ValueError("it holds half of a surrogate pair.") from None
    if not isinstance(value, dict):
        raise ValueError("each line should be one JSON object, in braces.")
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for name, value in pairs:
        if name in seen:
            raise ValueError(f"{name!r} is given twice.")
        seen[name] = value
    return seen
