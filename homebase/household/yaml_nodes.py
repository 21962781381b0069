"""Parsing household.yaml into nodes of plain text, so that `no` and `16:00` stay what the family typed.

PyYAML's reader is made to forgive pasted text, and to refuse what would take too long.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import yaml
from yaml.composer import Composer

from homebase.common.errors import BadInput
from homebase.common.limits import DEEPEST, LONGEST_LINE, MOST_YAML_VALUES
from homebase.common.text import IDLE_JOINER, INVISIBLE, lines_of, plain_spaces, shorten
from homebase.household.settings import standard_key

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
        root = _load(text)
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


_UNSEEN = f"(?s:{INVISIBLE.pattern}|{IDLE_JOINER.pattern})"
_CURLY = r"""(?:[“”„]([^“”„"\r\n]*)[“”"]|[‘’‚]((?:[^‘’‚\r\n]|(?<=\w)’(?=\w))*)[‘’'])"""
# Only quotes around a whole value are YAML's. Those in `title: “Wicked” tickets` are the family's.
_QUOTED = _CURLY + r"(?= *(?:[#\r\n\0]|:[\s\0]))"
_QUOTED_IN_BRACKETS = _CURLY + r"(?= *[#\r\n\0:,\]}])"
_PASTED = rf"{_UNSEEN}|(?<!\w)[“”„‘’‚]|\t"


def _load(text: str) -> yaml.Node | None:
    """Raises Mistake or a YAMLError."""
    if yaml.__with_libyaml__ and not re.search(_PASTED, text):
        with suppress(yaml.YAMLError):  # the other reader says better what is wrong
            return _Quick(text).get_single_node()
    return _Forgiving(text).get_single_node()


class _Limited(Composer):
    """Makes nodes of a parser's events, within the limits."""

    peek_event: Callable[[], Any]  # the parser's

    def __init__(self, text: str) -> None:
        Composer.__init__(self)
        self._text, self._depth, self._values = text, 0, 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event = self.peek_event()
        self._depth, self._values = self._depth + 1, self._values + 1
        if what := self._excess(event) or self._cut_by_a_comma(index, event):
            raise Mistake(event.start_mark.line + 1, what)
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def _excess(self, event: yaml.Event) -> str | None:
        if isinstance(event, yaml.AliasEvent):  # a few aliases can expand to gigabytes
            return "YAML aliases (*name) are not supported; write the value out"
        if self._depth > DEEPEST:
            return f"it is nested too deeply; the limit is {DEEPEST} levels"
        if self._values > MOST_YAML_VALUES:
            return f"it holds over {MOST_YAML_VALUES:,} keys and values"
        if isinstance(event, yaml.ScalarEvent) and len(event.value) > LONGEST_LINE:
            return f"“{shorten(event.value, 30)}” is over {LONGEST_LINE:,} characters"
        return None

    def _cut_by_a_comma(self, key: object, value: yaml.Event) -> str | None:
        """YAML reads `{price: 42,99}` as a price of 42, and a key `99` that has no colon."""
        if not (isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.ScalarEvent)) or value.value:
            return None
        if not value.start_mark or ":" in self._text[key.end_mark.index : value.start_mark.index]:
            return None
        return (
            f"{shorten(key.value, 30)!r} is not a `key: value` pair; put a space after a colon, "
            "quotes around text that holds a comma, and a point in a number like 42.99"
        )


class _Quick(_Limited, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """libyaml reads a long list of contacts several times as fast, and every command reads it."""

    def __init__(self, text: str) -> None:
        _Limited.__init__(self, text)
        yaml.CBaseLoader.__init__(self, plain_spaces(text))


class _Forgiving(_Limited, yaml.BaseLoader):
    """Reads pasted text: it skips invisible characters, and takes curly quotes for straight ones."""

    def __init__(self, text: str) -> None:
        self._gaps = [unseen.start() - before for before, unseen in enumerate(re.finditer(_UNSEEN, text))]
        _Limited.__init__(self, text)
        yaml.BaseLoader.__init__(self, plain_spaces(re.sub(_UNSEEN, "", text)))

    def get_mark(self) -> yaml.Mark:
        """With its index in the text as it was saved, which is what an edit changes."""
        mark: yaml.Mark = super().get_mark()
        mark.index += bisect_right(self._gaps, mark.index)
        return mark

    def scan_plain(self) -> yaml.ScalarToken:
        pattern = re.compile(_QUOTED_IN_BRACKETS if self.flow_level else _QUOTED)
        quoted = pattern.match(self.buffer, self.pointer)
        if not quoted:
            token: yaml.ScalarToken = super().scan_plain()
            return token
        start = self.get_mark()
        self.forward(len(quoted[0]))
        return yaml.ScalarToken(quoted[1] or quoted[2] or "", False, start, self.get_mark(), '"')
