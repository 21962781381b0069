"""A strict grammar for the days, times, lengths and repeats that families type.

`words` spells a phrase one way, `grammar` cuts it into pieces, each piece adds to a `Reading`, and
`resolve` turns the reading into a `When`. A word that no piece explains is a question, never a guess.
"""

from homebase.common.numerals import read_number
from homebase.dates.find import find_when
from homebase.dates.parts import FromEvent, from_event, parts_of
from homebase.dates.resolve import read_when
from homebase.dates.when import UnclearWhen, When

__all__ = [
    "FromEvent",
    "UnclearWhen",
    "When",
    "find_when",
    "from_event",
    "parts_of",
    "read_number",
    "read_when",
]
