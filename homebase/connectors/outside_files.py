"""Reading a saved mail, page, invitation or PDF as outside text. A library reads each format."""

import io
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import islice, takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from homebase.common.disk.encodings import decode
from homebase.common.disk.reading import too_large
from homebase.common.errors import BadInput
from homebase.common.limits import (
    LARGEST_DROPPED,
    LARGEST_MARKUP,
    LONGEST_PASTE,
    MOST_FOUND,
    MOST_PAGES,
    TOO_LONG_A_PASTE,
)
from homebase.common.records import Event
from homebase.common.repeats import occurrences, what_is_left
from homebase.common.text import listed, one_line, shorten
from homebase.common.times import Moment, day_of, instant

if TYPE_CHECKING:
    from email.message import EmailMessage

_LONGEST_CELL = 120  # characters; a table with a longer one only lays out the page
_AHEAD = timedelta(days=3 * 366)


@dataclass
class Outside:
    """What came from outside the household. It is only ever searched for dates."""

    source: str  # completes "It comes from ..."
    texts: list[str] = field(default_factory=list)
    invitations: list[tuple[Event, str | None]] = field(default_factory=list)  # each with any doubt about it
    notes: list[str] = field(default_factory=list)  # about parts that could not be read

    def add_text(self, text: str) -> None:
        self.texts.append(text)
        if sum(map(len, self.texts)) > LONGEST_PASTE:
            raise BadInput(TOO_LONG_A_PASTE)


def read_outside(data: bytes, name: str, now: datetime, zone: ZoneInfo) -> Outside:
    """The ending of `name` says which format `data` is in. Raises BadInput if it cannot be read."""
    name = shorten(name, 80)
    if len(data) > LARGEST_DROPPED:
        raise too_large(name, LARGEST_DROPPED)
    reader = _Reader(Outside(name), now, zone)
    if (read := _FORMATS.get(PurePath(name).suffix.lower() or ".txt")) is None:
        raise BadInput(f"I can't read {name}. Save it as {listed(SUFFIXES, 'or')}, or paste its text.")
    if not data.strip():
        raise BadInput(f"{name} is empty.")
    read(reader, data, name)
    return reader.outside


def _from_then_on(rule: str, begins: Moment, day: date) -> str:
    gone = takewhile(lambda moment: day_of(moment) < day, occurrences(rule, begins))
    return what_is_left(rule, len(list(gone)))


@dataclass
class _Reader:
    outside: Outside
    now: datetime
    zone: ZoneInfo
    headers: str = ""  # of the mail that the part is in, which say what "tomorrow" counts from
    charset: str = ""

    def text(self, data: bytes, name: str) -> None:
        self._add(self._decoded(data, name))

    def _decoded(self, data: bytes, name: str) -> str:
        if len(data) > LARGEST_MARKUP:
            raise too_large(name, LARGEST_MARKUP)
        return decode(data, name, self.charset)

    def _add(self, text: str) -> None:
        self.outside.add_text(self.headers + text)

    def page(self, data: bytes, name: str) -> None:
        from inscriptis.html_engine import Inscriptis
        from inscriptis.model.config import ParserConfig
        from lxml import etree, html

        try:
            tree = html.document_fromstring(
                self._decoded(data, name).encode(), html.HTMLParser(encoding="utf-8")
            )
        except etree.LxmlError:
            raise BadInput(f"{name} has no text in it.") from None
        # Mail lays its columns out with tables. Set side by side, their lines would run into each other.
        for table in list(tree.iter("table")):
            cells = table.findall(".//td")
            is_a_layout = table.find(".//table") is not None or table.find(".//td//br") is not None
            if is_a_layout or any(len(one_line(cell.text_content())) > _LONGEST_CELL for cell in cells):
                for part in table.xpath(". | ./tr | ./*/tr | ./tr/* | ./*/tr/* | ./tbody | ./thead"):
                    part.tag = "p" if part.tag in ("td", "th") else "div"
        text = Inscriptis(tree, ParserConfig(table_cell_separator=" | ")).get_text()
        self._add(re.sub(" {2,}", " ", text))

    def pdf(self, data: bytes, name: str) -> None:
        from pypdf import PdfReader
        from pypdf.errors import FileNotDecryptedError

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it would print each flaw that it works round
        try:
            pages = PdfReader(io.BytesIO(data)).pages
            text = "\n\n".join(page.extract_text() for page in pages) if len(pages) <= MOST_PAGES else None
        except FileNotDecryptedError:
            raise BadInput(f"{name} is locked with a password. Open it, and paste its text.") from None
        except Exception:  # a damaged file can make pypdf raise almost anything
            raise BadInput(f"{name} is damaged, or is not a PDF. Save it again, or paste its text.") from None
        if text is None:
            raise BadInput(f"{name} has over {MOST_PAGES} pages. Paste only the part that has the dates.")
        if not text.strip():
            raise BadInput(
                f"{name} has no text in it: it may be a scan or a "
                "photo, which I can't read. Type its dates in."
            )
        self._add(text)

    def invitation(self, data: bytes, name: str) -> None:
        from homebase.storage.calendar.imports import read_export

        if len(data) > LARGEST_MARKUP:
            raise BadInput(f"{name} is a whole calendar. Bring it in with `homebase calendar import`.")
        entries, cancellations, skipped = read_export(data, name, self.zone)
        self.outside.notes += skipped + [
            f"It says that “{notice.title}” is cancelled. I removed nothing." for notice in cancellations
        ]
        if len(entries) > MOST_FOUND:
            raise BadInput(
                f"{name} has over {MOST_FOUND} events. Bring it in with `homebase calendar import`."
            )
        for entry in entries:
            coming = entry.between(self.now, self.now + _AHEAD)
            events = sorted(islice(coming, 400), key=lambda event: instant(event.start, self.zone))
            if not events:
                self.outside.notes.append(f"“{entry.title}” has passed, or is cancelled.")
            elif entry.main and (rule := events[0].repeat):
                begins = entry.main.start
                has_exceptions = entry.overrides or "EXDATE" in entry.main or "RDATE" in entry.main
                doubt = "its skipped or moved days are not kept; importing the file keeps them"
                rule = _from_then_on(rule, begins, day_of(events[0].start))
                self.outside.invitations.append(
                    (replace(events[0], repeat=rule), doubt if has_exceptions else None)
                )
            else:
                self.outside.invitations += [(event, None) for event in events]

    def mail(self, data: bytes, name: str) -> None:
        from email import message_from_bytes, policy

        broken = f"{name} is not a mail, or is broken. Save it again as .eml, or paste its text."
        try:
            message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
            if not any(header in message for header in ("From", "Date", "Subject")):
                raise BadInput(broken)
            self._message(message, name)
        except (
            ValueError,
            LookupError,
            AttributeError,
            TypeError,
            RecursionError,
        ):  # a header that makes no sense
            raise BadInput(broken) from None
        outside = self.outside
        if not (outside.invitations or outside.texts):
            raise BadInput(" ".join(outside.notes) or broken)

    def _message(self, message: "EmailMessage", name: str) -> None:
        sent = message["Date"].datetime if message["Date"] else None
        dated = f"Date: {instant(sent, self.zone):%Y-%m-%d}\n" if sent else ""
        within = replace(self, headers=f"Subject: {one_line(str(message['Subject'] or ''))}\n{dated}\n")
        within._part(message, name)

    def _part(self, part: "EmailMessage", name: str) -> None:
        kind, name = part.get_content_type(), shorten(part.get_filename() or name, 80)
        if any("Boundary" in type(defect).__name__ for defect in part.defects):
            self.outside.notes.append(f"{name} is broken or cut short, so some of it may be missing.")
        if kind == "message/rfc822":
            return self._message(part.get_content(), name)
        if part.get_content_maintype() == "multipart":
            parts = list(part.iter_parts())
            if kind == "multipart/alternative":  # the plain one is often only "view this in a browser"
                bodies = [one for one in parts if one.get_content_type() != "text/calendar"]
                parts = [one for one in parts if one not in bodies[:-1]]
            for one in parts:
                self._part(one, name)  # type: ignore[arg-type]
            return None
        suffix = _SUFFIX_OF.get(kind) or PurePath(part.get_filename() or "").suffix.lower()
        data = part.get_payload(decode=True)
        if suffix not in _FORMATS:
            self.outside.notes += [f"I can't read the attachment {name}."] * part.is_attachment()
        elif isinstance(data, bytes) and data.strip():
            try:
                _FORMATS[suffix](replace(self, charset=part.get_content_charset("")), data, name)
            except BadInput as problem:
                if sum(map(len, self.outside.texts)) > LONGEST_PASTE:
                    raise
                self.outside.notes.append(str(problem))
        return None


_FORMATS: dict[str, Callable[[_Reader, bytes, str], None]] = {
    ".txt": _Reader.text,
    ".eml": _Reader.mail,
    ".html": _Reader.page,
    ".htm": _Reader.page,
    ".ics": _Reader.invitation,
    ".pdf": _Reader.pdf,
}
SUFFIXES = tuple(_FORMATS)
_SUFFIX_OF = {
    "text/plain": ".txt",
    "text/html": ".html",
    "text/calendar": ".ics",
    "application/ics": ".ics",
    "application/pdf": ".pdf",
}
