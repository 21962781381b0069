"""The lines of an `.ics` text: unfolded, numbered, and rid of what pasting does to their syntax."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from homebase.common.text import as_it_looks, lines_of

_NAME = re.compile(r"[\w-]+(?= *(?::|;.*:))|(?:DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID)\b")
_CURLY_PARAMETER = re.compile(r'=[“”„]([^“”„"]*)[“”]')
_HEAD = re.compile(rf'(?:"[^"]*"|{_CURLY_PARAMETER.pattern}|[^:])*+')  # the name and its parameters
# Any other value may be someone's own words, which an edit must write back as they were.
_MEANT_FOR_PROGRAMS = (
    *("BEGIN", "END", "METHOD", "UID", "STATUS", "SEQUENCE", "CREATED", "LAST-MODIFIED", "ACTION", "TRIGGER"),
    *("DT", "DURATION", "RRULE", "RDATE", "EX", "RECURRENCE-ID", "TZ", "X-WR-TIMEZONE"),
)


class Line(NamedTuple):
    number: int
    name: str
    text: str

    @property
    def value(self) -> str:
        return self.text.partition(":")[2].strip()


def unfolded(source: str) -> Iterator[Line]:
    """A run of lines with no name comes as one."""
    for named, run in groupby(_lines(source), key=lambda line: bool(line.name)):
        if named:
            yield from run
        else:
            strays = list(run)
            yield Line(strays[0].number, "", " ".join(line.text for line in strays))


def _lines(source: str) -> Iterator[Line]:
    for number, pieces in _folded(lines_of(source)):
        whole = "".join(pieces)
        whole = whole if whole.isascii() else _with_tidy_head(whole)
        name = found[0].upper() if (found := _NAME.match(whole)) else ""
        yield Line(
            number, name, as_it_looks(whole).rstrip() if name.startswith(_MEANT_FOR_PROGRAMS) else whole
        )


def _folded(rows: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The pieces of each line, and the row on which it begins."""
    first = next((row for row in rows if row.strip()), "")
    indent = first.removesuffix(first.lstrip())
    begins, pieces = 0, list[str]()
    for number, raw in enumerate(rows, 1):
        row = raw.removeprefix(indent).lstrip("\ufeff\u200b")
        if pieces and row.startswith((" ", "\t", "\xa0")):
            pieces.append(row[1:])
        elif row.strip():
            if pieces:
                yield begins, pieces
            begins, pieces = number, [row]
    if pieces:
        yield begins, pieces


def _with_tidy_head(line: str) -> str:
    head = next(_HEAD.finditer(line))[0]
    if head == line:  # no colon: the rest of a line that was wrapped
        return line
    return _CURLY_PARAMETER.sub(r'="\1"', as_it_looks(head)) + line[len(head) :]
