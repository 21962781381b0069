"""PyYAML's reader, made to forgive pasted text and to refuse what would take too long."""

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import yaml
from yaml.composer import Composer

from homebase.common.limits import DEEPEST, LONGEST_LINE, MOST_YAML_VALUES
from homebase.common.text import IDLE_JOINER, INVISIBLE, plain_spaces, shorten

_UNSEEN = re.compile(f"{INVISIBLE.pattern}|{IDLE_JOINER.pattern}", re.DOTALL)
_CURLY = r"""(?:[“”„]([^“”„"\r\n]*)[“”"]|[‘’‚]((?:[^‘’‚\r\n]|(?<=\w)’(?=\w))*)[‘’'])"""
# Only quotes around a whole value are YAML's. Those in `title: “Wicked” tickets` are the family's.
_QUOTED = re.compile(_CURLY + r"(?= *(?:[#\r\n\0]|:[\s\0]))")
_QUOTED_IN_BRACKETS = re.compile(_CURLY + r"(?= *[#\r\n\0:,\]}])")
_PASTED = re.compile(rf"{_UNSEEN.pattern}|(?<!\w)[“”„‘’‚]|\t", re.DOTALL)


class Refused(Exception):
    def __init__(self, mark: yaml.Mark, what: str) -> None:
        super().__init__(what)
        self.line = mark.line + 1


def load(text: str) -> yaml.Node | None:
    """Raises Refused or a YAMLError."""
    if yaml.__with_libyaml__ and not _PASTED.search(text):
        with suppress(yaml.YAMLError):  # the other reader says better what is wrong
            return _Quick(text).get_single_node()
    return _Forgiving(text).get_single_node()


class _Careful(Composer):
    """Makes nodes of a parser's events, within the limits."""

    peek_event: Callable[[], Any]  # the parser's

    def __init__(self, text: str) -> None:
        Composer.__init__(self)
        self._text, self._depth, self._values = text, 0, 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event = self.peek_event()
        self._depth, self._values = self._depth + 1, self._values + 1
        if what := self._excess(event) or self._cut_by_a_comma(index, event):
            raise Refused(event.start_mark, what)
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


class _Quick(_Careful, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """libyaml reads a long list of contacts several times as fast, and every command reads it."""

    def __init__(self, text: str) -> None:
        _Careful.__init__(self, text)
        yaml.CBaseLoader.__init__(self, plain_spaces(text))


class _Forgiving(_Careful, yaml.BaseLoader):
    def __init__(self, text: str) -> None:
        self._gaps = [unseen.start() - before for before, unseen in enumerate(_UNSEEN.finditer(text))]
        _Careful.__init__(self, text)
        yaml.BaseLoader.__init__(self, plain_spaces(_UNSEEN.sub("", text)))

    def get_mark(self) -> yaml.Mark:
        """With its index in the text as it was saved, which is what an edit changes."""
        mark: yaml.Mark = super().get_mark()
        mark.index += bisect_right(self._gaps, mark.index)
        return mark

    def scan_plain(self) -> yaml.ScalarToken:
        quoted = (_QUOTED_IN_BRACKETS if self.flow_level else _QUOTED).match(self.buffer, self.pointer)
        if not quoted:
            token: yaml.ScalarToken = super().scan_plain()
            return token
        start = self.get_mark()
        self.forward(len(quoted[0]))
        return yaml.ScalarToken(quoted[1] or quoted[2] or "", False, start, self.get_mark(), '"')
