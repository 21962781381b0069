"""The parsed nodes of household.yaml, read as plain text so that `no` and `16:00` stay as typed."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from homebase.common.errors import BadInput
from homebase.common.text import lines_of
from homebase.household.settings import standard_key
from homebase.household.yaml_loader import Refused, load

FILE_NAME = "household.yaml"
Route = Sequence[str | int]

_CULPRITS = {
    "\t": "it has a tab, and YAML needs spaces",
    "`": "it has a Markdown fence or a backtick, which YAML does not allow there",
}
_ODD_PAIR = re.compile(r'"[^"“]*”|“[^"”]*$')


class Mistake(BadInput):
    def __init__(self, line: int, what: str, file: str = FILE_NAME) -> None:
        super().__init__(f"{file}, line {line}: {what}. Correct it and try again.")
        self.line, self.what = line, what


def compose(text: str, least: str = "`timezone:` and `people:`") -> yaml.MappingNode:
    """The nodes of `text`, with their keys in lower case. Their marks are positions in `text`."""
    try:
        root = load(text)
    except Refused as refusal:
        raise Mistake(refusal.line, str(refusal)) from None
    except yaml.MarkedYAMLError as error:
        raise _mistake(error, text) from None
    except yaml.reader.ReaderError as error:
        raise Mistake(len(lines_of(text[: error.position])), "it holds a control character") from None
    if not isinstance(root, yaml.MappingNode):
        raise Mistake(1, f"it should hold at least {least}")
    _standardise_keys(root)
    return root


def _mistake(error: yaml.MarkedYAMLError, text: str) -> Mistake:
    mark, context = error.problem_mark or error.context_mark, error.context_mark
    line, what = mark.line + 1 if mark else 1, f"this is not valid YAML ({error.problem})"
    if mark and (culprit := _CULPRITS.get(text[mark.index : mark.index + 1])):
        return Mistake(line, culprit)
    # An open quote runs on, so the error shows some lines after its cause.
    for number, row in enumerate(lines_of(text)[:line], 1):
        if _ODD_PAIR.search(row[:1000].partition(" #")[0]) and not row.lstrip().startswith("#"):
            return Mistake(number, 'it has a curly quote with no partner; use two straight ones (")')
    if context and context.line + 1 != line:
        what += f"; look for a missing bracket, quote or indent from line {context.line + 1} on"
    return Mistake(line, what)


def _standardise_keys(node: yaml.Node, *, in_settings: bool = False) -> None:
    """What lies within one setting is the family's own, and keeps its capitals."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _standardise_keys(item)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                key.value = standard_key(key.value)
            if not in_settings:
                _standardise_keys(value, in_settings=key.value == "settings")


def plain(node: yaml.Node) -> Any:
    """Text, lists and mappings. A key with nothing after it is left out."""
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value.lower() in ("", "~", "null") else node.value
    if isinstance(node, yaml.SequenceNode):
        return [plain(child) for child in node.value]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise Mistake(key.start_mark.line + 1, "a key must be a word")
        if key.value in mapping:
            raise Mistake(key.start_mark.line + 1, f"{key.value!r} appears twice; keep one")
        mapping[key.value] = plain(value)
    return {key: value for key, value in mapping.items() if value is not None}


def child(node: yaml.Node, key: str | int) -> yaml.Node | None:
    if isinstance(node, yaml.MappingNode):
        return next((value for name, value in node.value if name.value == key), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
        found: yaml.Node = node.value[key]
        return found
    return None


def line_of(node: yaml.Node, route: Route) -> int:
    """The line of the value at `route`, or of the nearest thing that holds it."""
    for key in route:
        node = child(node, key) or node
    return int(node.start_mark.line) + 1
