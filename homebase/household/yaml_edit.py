"""Changing values in household.yaml while every other character stays as it is.

An edit replaces the characters where PyYAML found the value, and is read back as a check. ruamel.yaml 0.19
is not used, as its round trip loses what the family wrote: it drops comments inside brackets, and those that
follow a removed entry; it appends below the next section's comment; and it evens out indents and line ends.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from homebase.common.errors import BadInput
from homebase.common.text import visible
from homebase.household.yaml_nodes import FILE_NAME, Route, child, compose, plain

_LINE_END = re.compile(r"\r?\n|\r")


def put(text: str, route: Route, value: Any) -> str:
    """Set the value at `route`. None removes it; an index one past the end appends to a list."""
    root = compose(text)
    wanted = _with(before := plain(root), route, value)
    if wanted == before:
        return text
    edited = _splice(text, root, route, value)
    if edited is not None and _reads_as(edited, wanted):
        return edited
    # An unusual layout: rewrite just the part that holds the value, if that would lose no comment.
    if len(route) > 1 and not _holds_a_comment(text, root, route[:-1]):
        holder = wanted
        for key in route[:-1]:
            holder = holder[key]
        return put(text, route[:-1], holder)
    raise BadInput(f"I can't change {route[0]!r} without disturbing {FILE_NAME}. Edit that line yourself.")


@dataclass
class Revision:
    """Many changes to one top-level list of entries."""

    section: str
    changed: dict[int, dict[str, Any]] = field(default_factory=dict)  # values to set, by the entry's index
    added: list[dict[str, Any]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.changed or self.added)


def revise(text: str, revision: Revision) -> str:
    """What a `put` for each change would give, but reading the text only twice."""
    root, section = compose(text), revision.section
    entries, before = child(root, section), plain(root)
    wanted = [old | revision.changed.get(index, {}) for index, old in enumerate(before.get(section, []))]
    # From the end backwards, so that the positions of what is still to be changed hold.
    edited = _extend(text, root, section, revision.added) if revision.added else text
    for index, values in sorted(revision.changed.items(), reverse=True):
        entry = entries and child(entries, index)
        edited = _set_all(edited, entry, values) if edited and entry else None
    if edited and _reads_as(edited, before | {section: wanted + revision.added}):
        return edited
    raise BadInput(
        f"I can't change {section!r} without disturbing {FILE_NAME}. Give each entry its own line."
    )


def _extend(text: str, root: yaml.Node, section: str, added: list[dict[str, Any]]) -> str | None:
    entries = child(root, section)
    if entries is None:
        return _append(text, root, section, added)
    if isinstance(entries, yaml.SequenceNode) and entries.value:
        return _append(text, entries, len(entries.value), *added)
    # `contacts:` or `contacts: []`, perhaps with a comment after it.
    start, end = entries.start_mark.index, entries.end_mark.index
    at = _line_end(text, end)
    lines = "".join(f"{_newline(text)}  - {render(entry)}" for entry in added)
    return text[:start].rstrip(" ") + text[end:at] + lines + text[at:]


def _set_all(text: str, entry: yaml.Node, values: dict[str, Any]) -> str | None:
    def position(key: str) -> int:
        found = child(entry, key)
        return int(found.start_mark.index if found else entry.end_mark.index)

    edited: str | None = text
    for key in sorted(values, key=position)[::-1]:
        edited = edited and _splice(edited, entry, [key], values[key])
    return edited


class Numeral(str):
    """A number's digits, which need no quotes."""


def render(value: Any) -> str:
    """One line of YAML that any reader takes as text, whatever the text looks like."""
    if isinstance(value, Numeral):
        return value
    if isinstance(value, dict):
        return "{" + ", ".join(f"{render(key)}: {render(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(render, value)) + "]"
    if re.fullmatch(r"[^\W\d][\w .@/-]*(?<! )", value) and yaml.safe_load(value) == value:
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def _holds_a_comment(text: str, node: yaml.Node, route: Route) -> bool:
    for key in route:
        if (inner := child(node, key)) is None:
            return False
        node = inner
    return text.count("#", node.start_mark.index, _end(text, node)) > repr(plain(node)).count("#")


def _reads_as(text: str, wanted: Any) -> bool:
    try:
        return bool(plain(compose(text)) == wanted)
    except BadInput:
        return False


def _with(data: Any, route: Route, value: Any) -> Any:
    if not route:
        return value
    key, rest = route[0], route[1:]
    if isinstance(key, int):
        items = list(data or [])
        item = _with(items[key] if key < len(items) else None, rest, value)
        return items[:key] + ([] if item is None else [item]) + items[key + 1 :]
    mapping = dict(data or {})
    mapping[key] = _with(mapping.get(key), rest, value)
    return {name: item for name, item in mapping.items() if item is not None}


def _splice(text: str, node: yaml.Node, route: Route, value: Any) -> str | None:
    key, rest = route[0], route[1:]
    found = child(node, key)
    if found is None:
        return _append(text, node, key, _with(None, rest, value))
    if rest and not isinstance(found, yaml.ScalarNode):
        return _splice(text, found, rest, value)
    start, end = found.start_mark.index, _end(text, found)
    if value is None:
        return text[: _line_start(text, start)] + _LINE_END.sub("", text[_line_end(text, end) :], count=1)
    gap = " " if text[start - 1] == ":" else ""
    return text[:start] + gap + render(_with(None, rest, value)) + text[end:]


def _append(text: str, node: yaml.Node, key: str | int, value: Any, *more: Any) -> str | None:
    """A list can take `more` values at once."""
    if not isinstance(node, yaml.CollectionNode):
        return None
    items = [render(item) for item in (value, *more)]
    entry = ", ".join(items) if isinstance(key, int) else f"{render(key)}: {items[0]}"
    if node.flow_style:
        at = _end(text, _last(node)) if node.value else node.end_mark.index - 1
        return text[:at] + (", " if node.value else "") + entry + text[at:]
    newline = _newline(text)
    if isinstance(key, int):
        first = node.value[0].start_mark.index
        dash = text.rfind("-", 0, first)
        indent = len(visible(text[_line_start(text, dash) : dash]))
        entry = (newline + " " * indent).join(f"- {item}" for item in items)
    else:
        indent = node.value[0][0].start_mark.column
        if indent == 0 and isinstance(value, list):
            entry = f"{render(key)}:" + "".join(f"{newline}  - {render(item)}" for item in value)
        elif indent == 0 and isinstance(value, dict):
            entry = f"{render(key)}:" + "".join(
                f"{newline}  {render(k)}: {render(v)}" for k, v in value.items()
            )
    at = _line_end(text, _end(text, node))
    return text[:at] + newline + " " * indent + entry + text[at:]


def _newline(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


def _line_start(text: str, within: int) -> int:
    return max(text.rfind("\n", 0, within), text.rfind("\r", 0, within)) + 1


def _line_end(text: str, start: int) -> int:
    return found.start() if (found := _LINE_END.search(text, start)) else len(text)


def _last(node: yaml.Node) -> yaml.Node:
    last: yaml.Node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return last


def _end(text: str, node: yaml.Node) -> int:
    """Where the node's own text ends. PyYAML counts the comments after a block as part of it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(text, _last(node))
    return max(len(text[: node.end_mark.index].rstrip()), int(node.start_mark.index))
