"""vCard 2.1, 3.0 and 4.0, read by vobject.

It is given one card at a time, with only the lines that are wanted. Given a whole file, it stops at the first
card that is cut off or has a bad photo, cannot say on which line a card began, and takes neither
"BEGIN: VCARD" nor the byte order mark between two files that were joined.
"""

import io
import re
from collections.abc import Iterator

from vobject.base import ContentLine, VObjectError, getLogicalLines, readOne

from homebase.common.disk.encodings import decode_folded
from homebase.common.text import lines_of, one_line
from homebase.connectors.imports.cards import Address, Card
from homebase.connectors.imports.report import LONGEST_VALUE, MOST_ENTRIES, Report, Unusable, too_many

_BEGIN = re.compile(r"(?im)^[\s\ufeff]{0,8}BEGIN: ?VCARD")
_END = re.compile(r"(?i)\s*END: ?VCARD")
_WANTED = re.compile(r"(?i)(?:[\w-]+\.)?(?:FN|N|ORG|NICKNAME|EMAIL|TEL|(?:X-ADDRESSBOOKSERVER-)?KIND)[;:]")
_CHARSET = re.compile(rb"(?i);CHARSET=([\w-]+)[^:\r\n]*:[^\r\n\x80-\xff]*[\x80-\xff]")
_MOST_PROPERTIES = 100


def is_vcard(data: bytes) -> bool:
    return bool(_BEGIN.search(data[:2000].replace(b"\0", b"").decode("ascii", "ignore")))


def read_vcards(data: bytes, report: Report) -> list[Card]:
    declared = _CHARSET.search(data)  # vobject heeds it only in a quoted-printable value
    text = decode_folded(data, report.source, declared[1].decode() if declared else "")
    cards = []
    for number, (start, lines, ended) in enumerate(_blocks(text), start=1):
        if number > MOST_ENTRIES:
            raise too_many(report.source, f"{MOST_ENTRIES:,} cards")
        try:
            if not ended:
                raise Unusable("the card is cut off before its END:VCARD")
            cards.append(_card(start, _parsed(lines)))
        except Unusable as cause:
            report.skip(start, cause)
    return cards


def _blocks(text: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each card's first line, the lines that matter, and whether it ended."""
    start, lines = 0, list[str]()
    for line, number in getLogicalLines(io.StringIO("\n".join(lines_of(text)))):
        begins, ends = _BEGIN.match(line), _END.match(line)
        if start and (begins or ends):
            yield start, lines, bool(ends)
        if begins or ends:
            start, lines = number if begins else 0, []
        elif _WANTED.match(line) and len(lines) <= _MOST_PROPERTIES:
            lines.append(line)
    if start:
        yield start, lines, False


def _parsed(lines: list[str]) -> list[ContentLine]:
    if len(lines) > _MOST_PROPERTIES:
        raise Unusable(f"the card has more than {_MOST_PROPERTIES} names and addresses")
    if any(len(line) > LONGEST_VALUE for line in lines):
        raise Unusable(f"a line of the card is over {LONGEST_VALUE:,} characters")
    # vobject leaves a value as "=CE=EB" unless this word is in capitals.
    lines = [re.sub(r"(?i)quoted-printable(?=[;:])", "QUOTED-PRINTABLE", line) for line in lines]
    try:
        return list(readOne("\n".join(["BEGIN:VCARD", *lines, "END:VCARD"])).lines())
    except (UnicodeError, LookupError):
        raise Unusable("the card's CHARSET is missing or wrong; export it again as UTF-8") from None
    except (VObjectError, ValueError):
        raise Unusable("a line of the card is not valid vCard") from None


def _card(start: int, lines: list[ContentLine]) -> Card:
    def every(*names: str) -> list[ContentLine]:
        return [line for name in names for line in lines if line.name == name and _text(line)]

    if any(_text(kind).lower() == "group" for kind in every("KIND", "X-ADDRESSBOOKSERVER-KIND")):
        raise Unusable("the card is a group, not a person")
    return Card(
        line=start,
        name=next(map(_text, every("FN", "N", "ORG")), ""),
        nicknames=[name.strip() for line in every("NICKNAME") for name in _text(line).split(",")],
        emails=[Address(_text(line), _label(line)) for line in every("EMAIL")],
        phones=[Address(_text(line), _label(line)) for line in every("TEL")],
    )


def _text(line: ContentLine) -> str:
    """A name comes in spoken order, and a company without its departments."""
    value = line.value[0] if isinstance(line.value, list) else line.value
    return one_line(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


def _label(line: ContentLine) -> str:
    # vCard 4.0 ranks with PREF=1 to 100, and only the first is the preferred one.
    preferred = ["pref"] if line.params.get("PREF") == ["1"] else []
    return " ".join([*line.params.get("TYPE", []), *line.singletonparams, *preferred]).lower()
