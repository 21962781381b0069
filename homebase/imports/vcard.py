"""vCard 2.1, 3.0 and 4.0.

vobject unfolds and splits the lines. Its card reader is not used: one bad photo or line stops it, and it
cannot say on which line a card began.
"""

import io
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from vobject.base import ParseError, getLogicalLines, parseLine
from vobject.icalendar import stringToTextValues

from homebase.imports.cards import Address, Card
from homebase.imports.report import Report, Unusable
from homebase.imports.source import LONGEST_VALUE, MOST_ENTRIES, too_many
from homebase.text import decode, encoding_of, one_line

_BEGIN = re.compile(r"(?i)(?:\xef\xbb\xbf)?BEGIN: ?VCARD\s*")  # files joined end to end keep their BOMs
_END = re.compile(r"(?i)END: ?VCARD\s*")
_WANTED = re.compile(r"(?i)(?:[\w-]+\.)?(?:FN|N|ORG|NICKNAME|EMAIL|TEL|(?:X-ADDRESSBOOKSERVER-)?KIND)[;:]")
_MOST_PROPERTIES = 100

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class _Property:
    name: str
    label: str  # its parameters, in lower case
    value: str

    def split(self, separator: str | None) -> list[str]:
        return [one_line(part) for part in stringToTextValues(self.value, listSeparator=separator)]

    @property
    def text(self) -> str:
        return self.split(None)[0]


def is_vcard(data: bytes) -> bool:
    return bool(re.search(r"(?im)^\s{0,8}BEGIN: ?VCARD", decode(data[:2000])))


def read_vcards(data: bytes, report: Report) -> list[Card]:
    cards = []
    for number, (start, lines, ended) in enumerate(_blocks(data), start=1):
        if number > MOST_ENTRIES:
            raise too_many(report.source, f"{MOST_ENTRIES:,} cards")
        try:
            if not ended:
                raise Unusable("the card is cut off before its END:VCARD")
            cards.append(_card(start, lines))
        except Unusable as cause:
            report.skip(start, cause)
    return cards


def _blocks(data: bytes) -> Iterator[tuple[int, Lines, bool]]:
    """Each card's first line, the lines that matter, and whether it ended."""
    if encoding_of(data) != "utf-8":
        data = decode(data).encode()
    # Latin-1 keeps the bytes: a fold may fall inside a character, and each value may have its own charset.
    stream = io.StringIO(data.decode("latin-1").replace("\r\r\n", "\n"), newline=None)
    start, lines = 0, Lines()
    for text, number in getLogicalLines(stream):
        begins, ends = _BEGIN.fullmatch(text.lstrip()), _END.fullmatch(text)
        if start and (begins or ends):
            yield start, lines, bool(ends)
        if begins or ends:
            start, lines = number if begins else 0, []
        elif _WANTED.match(text) and len(lines) <= _MOST_PROPERTIES:
            lines.append((number, text))
    if start:
        yield start, lines, False


def _card(start: int, lines: Lines) -> Card:
    if len(lines) > _MOST_PROPERTIES:
        raise Unusable(f"the card has more than {_MOST_PROPERTIES} names and addresses")
    properties = [_property(number, text) for number, text in lines]

    def every(name: str) -> list[_Property]:
        return [found for found in properties if found.name.endswith(name) and found.text]

    if any(kind.text.lower() == "group" for kind in every("KIND")):
        raise Unusable("the card is a group, not a person")
    names = (
        *(full.text for full in every("FN")),
        *(_in_spoken_order(parts.split(";")) for parts in properties if parts.name == "N"),
        *(company.split(";")[0] for company in every("ORG")),
    )
    return Card(
        line=start,
        name=next(filter(None, names), ""),
        nicknames=[name for found in every("NICKNAME") for name in found.split(",")],
        emails=[Address(found.text, found.label) for found in every("EMAIL")],
        phones=[Address(found.text, found.label) for found in every("TEL")],
    )


def _in_spoken_order(parts: list[str]) -> str:
    family, given, middle, title, suffix = [*parts, "", "", "", ""][:5]
    return one_line(f"{title} {given} {middle} {family} {suffix}")


def _property(number: int, text: str) -> _Property:
    if len(text) > LONGEST_VALUE:
        raise Unusable(f"line {number} of the card is over {LONGEST_VALUE:,} characters")
    try:
        name, parameters, value, _group = parseLine(text)
    except ParseError:
        raise Unusable(f"line {number} of the card is not valid vCard") from None
    label = " ".join("=".join(parameter) for parameter in parameters).lower()
    raw = value.encode("latin-1")
    content = quopri.decodestring(raw) if "quoted-printable" in label else raw
    # vCard 4.0 ranks with PREF=1 to 100, and only the first is the preferred one.
    return _Property(name.upper(), re.sub(r"pref=(?!1\b)", "", label), _decoded(content, label))


def _decoded(content: bytes, label: str) -> str:
    """UTF-8 comes first, because an editor that saves the file again leaves its CHARSET as it was."""
    for charset in ("utf-8", *re.findall(r"charset=(\S+)", label)):
        with suppress(LookupError, ValueError):
            return content.decode(charset)
    return decode(content)
