"""YAML read as plain text, so that `no` and `16:00` stay what the family typed."""

from collections.abc import Sequence
from typing import Any

import yaml

from homebase.errors import BadInput

FILE_NAME = "household.yaml"
Route = Sequence[str | int]


class Mistake(BadInput):
    def __init__(self, line: int, what: str, file: str = FILE_NAME) -> None:
        super().__init__(f"{file}, line {line}: {what}. Correct it and try again.")
        self.line, self.what = line, what


class _Loader(yaml.BaseLoader):
    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if self.check_event(yaml.AliasEvent):  # a few aliases can expand to gigabytes
            line = self.line + 1
            raise Mistake(line, "YAML aliases (*name) are not supported; write the value out")
        return super().compose_node(parent, index)


def compose(text: str, least: str = "`timezone:` and `people:`") -> yaml.MappingNode:
    try:
        root = yaml.compose(text.replace("\xa0", " "), Loader=_Loader)  # pasted text has no-break spaces
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        what = f"this is not valid YAML ({error.problem})"
        if mark and text[mark.index : mark.index + 1] == "\t":
            what = "it has a tab, and YAML needs spaces"
        elif error.context_mark and mark and error.context_mark.line != mark.line:
            what += (
                f"; look for a missing bracket, quote or indent from line {error.context_mark.line + 1} on"
            )
        raise Mistake(mark.line + 1 if mark else 1, what) from None
    except yaml.reader.ReaderError as error:
        raise Mistake(text.count("\n", 0, error.position) + 1, "it holds a control character") from None
    except RecursionError:
        raise Mistake(1, "it is nested too deeply") from None
    if not isinstance(root, yaml.MappingNode):
        raise Mistake(1, f"it should hold at least {least}")
    return root


def plain(node: yaml.Node) -> Any:
    """Text, lists and mappings. A key with nothing after it is left out."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in ("", "~", "null") else node.value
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
