"""An event's DESCRIPTION: its notes, and under them whose it is and who drives.

    Bring shin pads.

    -- Homebase --
    For: Leo; Mia
    Drop-off: Sam
    Pick-up: Grandma

Phones drop X- properties and never show them, and a server may send an ATTENDEE an invitation. Every program
keeps and shows DESCRIPTION, so that is the only copy, and a line that is corrected on a phone counts.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from homebase.common.limits import LONGEST_LINE
from homebase.common.text import clean, one_line

_HEADING = "-- Homebase --"  # without it, a school's own "Pick-up: 3:15 at the gate" would name a driver
_BREAK = re.compile(r"\n|<br ?/?>")  # Google Calendar turns a description that is edited there into HTML
_LINE = re.compile(r"(for|drop-?off|pick-?up): ?(.*)", re.IGNORECASE)


class Description(NamedTuple):
    notes: str = ""
    whose: tuple[str, ...] = ()
    dropoff: str = ""
    pickup: str = ""

    def text(self) -> str:
        said = {"For": "; ".join(self.whose), "Drop-off": self.dropoff, "Pick-up": self.pickup}
        lines = [f"{label}: {one_line(names)}" for label, names in said.items() if names]
        if not lines and _HEADING not in self.notes:  # notes that quote the heading must stay notes
            return self.notes
        return "\n".join([self.notes, "", _HEADING, *lines]).strip()

    def renamed(self, names: dict[str, str]) -> "Description":
        dropoff, pickup, *whose = (names.get(one, one) for one in (self.dropoff, self.pickup, *self.whose))
        return Description(self.notes, tuple(whose), dropoff, pickup)


@lru_cache(maxsize=64)  # so that a series' occurrences share one copy of long notes
def read_description(text: str) -> Description:
    notes, heading, below = clean(text).rpartition(_HEADING)
    if not heading:
        return Description(below.strip())
    said, others = dict[str, str](), []
    for line in _BREAK.split(below):
        if len(line) <= LONGEST_LINE and (found := _LINE.fullmatch(one_line(line))):
            said[found[1].lower().replace("-", "")] = found[2]
        elif line.strip():
            others.append(line)  # typed at the end, on a phone
    whose = tuple(filter(None, map(str.strip, said.get("for", "").split(";"))))
    notes = "\n".join([notes.strip(), *others]).strip()
    return Description(notes, whose, said.get("dropoff", ""), said.get("pickup", ""))
