"""Cutting an `.ics` text into top-level blocks of lines: unfolded, numbered and rid of what pasting does.

icalendar counts no lines and refuses a whole file for one missing END, so it is given one block at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from homebase.common.limits import (
    LARGEST_CALENDAR,
    LARGEST_EVENT,
    MB,
    MOST_CALENDAR_LINES,
    MOST_EVENT_PARTS,
    MOST_EVENTS,
)
from homebase.common.text import as_it_looks, lines_of, shorten

_TOP_LEVEL = {"VEVENT", "VTODO", "VJOURNAL", "VFREEBUSY", "VTIMEZONE"}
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


class Fault(ValueError):
    """What is wrong, and on which line."""

    def __init__(self, number: int, what: str) -> None:
        super().__init__(what)
        self.number = number


@dataclass
class Block:
    name: str
    number: int
    lines: list[Line] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)  # only in a VCALENDAR
    ended: bool = False

    def value(self, name: str) -> str:
        return next((line.value for line in self.lines if line.name == name), "")

    def cut_short(self) -> Fault:
        return Fault(self.number, f"BEGIN:{shorten(self.name)} is cut short, with no END")

    def check_size(self) -> None:
        """Raises Fault."""
        if len(self.lines) > MOST_EVENT_PARTS:
            raise Fault(self.number, f"BEGIN:{self.name} has over {MOST_EVENT_PARTS:,} lines")
        if sum(len(line.text) for line in self.lines) > LARGEST_EVENT:
            raise Fault(self.number, f"BEGIN:{self.name} is over {LARGEST_EVENT // MB} MB")


def split(source: str) -> list[Block]:
    """Every VCALENDAR in `source`. Text outside them is ignored, unless it is a bare event.

    Raises Fault for a text that is past the limits.
    """
    check_size(source)
    calendars: list[Block] = []
    calendar = block = None
    for line in unfolded(source):
        kind = line.value.upper() if line.name in ("BEGIN", "END") else ""
        if kind == "VCALENDAR":
            if calendar and line.name == "END":
                calendar.ended = True
            calendar, block = Block(kind, line.number) if line.name == "BEGIN" else None, None
            calendars += filter(None, [calendar])
        elif line.name == "BEGIN" and kind in _TOP_LEVEL:
            if not calendar:
                calendars.append(calendar := Block("VCALENDAR", line.number, ended=True))
            calendar.blocks.append(block := Block(kind, line.number))
        elif block and line.name == "END" and kind == block.name:
            block.ended, block = True, None
        elif holder := block or calendar:
            if line.name:
                holder.lines.append(line)
            elif holder.lines and (last := holder.lines[-1]).name not in ("UID", "BEGIN", "END"):
                holder.lines[-1] = last._replace(text=f"{last.text} {line.text}")  # wrapped, but not folded
    return calendars


def check_size(source: str) -> None:
    """Raises Fault."""
    if len(source) > LARGEST_CALENDAR:
        raise Fault(1, f"the calendar is too large: the limit is {LARGEST_CALENDAR // MB} MB")
    if max(source.count("\n"), source.count("\r")) > MOST_CALENDAR_LINES:
        raise Fault(1, f"the calendar is too large: the limit is {MOST_CALENDAR_LINES:,} lines")
    if source.upper().count("BEGIN:VEVENT") > MOST_EVENTS:
        raise Fault(1, f"the calendar is too large: the limit is {MOST_EVENTS:,} events")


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
