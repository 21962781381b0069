"""Cutting an `.ics` text into its top-level blocks, with the number of every line.

icalendar counts no lines and refuses a whole file for one missing END, so it is given one block at a time.
"""

from dataclasses import dataclass, field

from homebase.common import text
from homebase.common.limits import (
    LARGEST_CALENDAR,
    LARGEST_EVENT,
    MB,
    MOST_CALENDAR_LINES,
    MOST_EVENT_PARTS,
    MOST_EVENTS,
)
from homebase.storage.calendar.lines import Line, unfolded

_TOP_LEVEL = {"VEVENT", "VTODO", "VJOURNAL", "VFREEBUSY", "VTIMEZONE"}


class Fault(ValueError):
    """What is wrong, and on which line."""

    def __init__(self, number: int, what: str) -> None:
        super().__init__(what)
        self.number = number


def advised(fault: str, advice: str) -> str:
    """A document's fault as a sentence. One that ends in a full stop has its own advice."""
    return fault if fault.endswith(".") else fault + advice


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
        return Fault(self.number, f"BEGIN:{text.shorten(self.name)} is cut short, with no END")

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
