"""Cutting a text into entries, whatever its layout. An entry holds a day, with the words that go with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from homebase.agent.outside import titles
from homebase.agent.outside.mentions import (
    DAY,
    MONTH,
    NUMBER,
    REPEAT,
    TIME,
    TO,
    WEEKDAY,
    is_only_when,
    spelt_out,
)
from homebase.common.text import clean, lines_of, plain_spaces

_QUOTING = re.compile(r"^(?:\s*>)+ ?")
_BULLET = re.compile(r"^(?:(?:[-*+o–—]|#+|\d{1,2}[.)]|\[[ x]?\])\s+|[^\w\s$(\[\"“'‘|#&.,:-]+\s*)+")
_PICTURED = {"📅": "Date", "🗓": "Date", "📆": "Date", "⏰": "Time", "🕒": "Time", "📍": "Where"}
_HEADER = re.compile(r"(?i)(from|to|cc|bcc|reply-to|subject|re|date|sent)\s*:\s*(.*)")
_WROTE = re.compile(r"(?i)on (.{6,120})wrote:$")
_CHAT = re.compile(r"\[?(\d[\d/.]{5,9},? \d\d?:\d\d)(?::\d\d)?( ?[APap][Mm])?(?:\]| -) [^:]{1,40}: (.*)")
_MASTHEAD = re.compile(
    r"(?i)\b(?:news\w*|weekly|bulletin|issue|vol|volume|edition|update|notes|digest|week of|posted)\b"
)
_GREETING = re.compile(r"(?i)(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening))\b")
_RUNS_ON = re.compile(
    rf"(?i)(?:,|\b(?:the|an?|and|or|of|on|at|by|to|from|for|in|is|are|be|our|your|with|than|due|{MONTH}))$"
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|vs|Mt|Rm|No))(?<!Mrs)(?<!\b[ap]\.m)[.!?]+[\"”)]? +(?![a-z]?\d)"
    r"|(?<=[ap]\.m)\. (?=[A-Z])(?!\w+day)|[.!?] (?=\d\w* [a-z]{2})"
)
_SHORTENED = re.compile(
    r"(?i)\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?"
    r"|wed|thu\w{0,2}|fri|sat|sun)\.(?=,? ?(?:\d|\w{3,9}\.? \d))"
)
_CELL_GAP = re.compile(r"\s*[|\t]\s*| {2,}")
_LABELS = {
    "day": r"(?:(?:appointment|event|visit|start|party|game) )?(?:dates?|day|when)(?:(?: and | & |/)time)?",
    "due": r"due(?: date| by)?|deadline",
    "time": r"(?:(?:appointment|event|start|game) )?times?|hours|starts?|kick-?off",
    "end": r"ends?(?: time)?",
    "place": r"where|location|place|venue|address|field|room|site",
    "title": r"what|event|title|activity|(?:(?:appointment|visit) )?type"
    r"|appointment|visit|reason(?: for visit)?"
    r"|service|program(?:me)?|class|course|item|assignment|description|procedure|occasion|session",
    "whose": r"patient(?: name)?|student|child|camper|participant|pet|for",
    "with": r"provider|doctor|with|dentist|teacher|instructor",
    "against": r"opponent|vs\.?|against",
}
_LABELLED = re.compile(r"([A-Za-z][A-Za-z &/]{1,24}?)\s*(?::|\||\t|  |$)[\s|]*(.*)")


@dataclass(frozen=True)
class Entry:
    line: str  # as it was written
    text: str  # one sentence or row
    message: int = 0  # which of a thread's it is in
    sent: str = ""  # the words for when its message was written
    subject: str = ""
    heading: str = ""  # the title that it stands under
    earlier: tuple[str, ...] = ()  # the sentences and rows before it, nearest first
    later: tuple[str, ...] = ()  # the rest of its paragraph
    fields: dict[str, str] = field(default_factory=dict)  # what a label or a column says outright


@dataclass
class Row:
    text: str  # empty between paragraphs
    bulleted: bool = False


@dataclass
class Message:
    sent: str = ""
    subject: str = ""
    lines: list[str] = field(default_factory=list)


def entries_in(text: str) -> Iterator[Entry]:
    for number, message in enumerate(_messages(text)):
        for entry in _Reader(message).entries():
            yield replace(entry, message=number, sent=message.sent, subject=message.subject)


def is_a_letter(text: str) -> bool:
    """Whether it is laid out as mail or as prose, as a person's own list of requests is not."""
    lines = [_QUOTING.sub("", line).strip() for line in lines_of(text)]
    opens = any(_HEADER.match(line) or _GREETING.match(line) or _WROTE.match(line) for line in lines)
    return opens or any(len(line.split()) > 25 or len(_sentences(line)) > 2 for line in lines)


def _messages(text: str) -> list[Message]:
    """A thread is several messages, each with its own date. Their headers are no part of what they say."""
    lines = [
        _QUOTING.sub("", plain_spaces(clean(line))).replace("**", "").strip(" ") for line in lines_of(text)
    ]
    messages, at = [Message()], 0
    while at < len(lines):
        headers: dict[str, str] = {}
        while at + len(headers) < len(lines) and (header := _HEADER.match(lines[at + len(headers)])):
            if header[1].lower() in headers:
                break
            headers[header[1].lower()] = header[2]
        line, last = lines[at], messages[-1]
        is_mail = headers.keys() - {"date", "from", "to"} or not DAY.search(
            f"{headers.get('from')}{headers.get('to')}"
        )
        if is_mail and headers.keys() - {"date"}:
            sent = headers.get("date") or headers.get("sent") or last.sent
            messages.append(Message(sent, headers.get("subject") or headers.get("re") or last.subject))
            at += len(headers) - 1
        elif wrote := _WROTE.match(line) or (
            "wrote:" in "".join(lines[at + 1 : at + 2]) and _WROTE.match(f"{line} {lines[at + 1]}")
        ):
            messages.append(Message(wrote[1], last.subject))
        elif chat := _CHAT.match(line):
            messages.append(Message(f"{chat[1]}{chat[2] or ''}", lines=[chat[3]]))
        elif _is_a_dateline(lines, at, last):
            last.sent = last.sent or line
        else:
            last.lines.append(line)
        at += 1
    return messages


def _is_a_dateline(lines: list[str], at: int, message: Message) -> bool:
    """The date at the head of a newsletter or a letter."""
    line = lines[at]
    if (
        sum(map(bool, message.lines[:20])) > 3
        or len(message.lines) > 20
        or not DAY.search(line)
        or TIME.search(line)
    ):
        return False
    if is_only_when(re.sub(r"(?i)^date:", "", line)):
        below = next(filter(None, lines[at + 1 : at + 4]), "")
        above = next(filter(None, reversed(message.lines)), "")
        return bool(_GREETING.match(below) or (_MASTHEAD.search(above) and re.search(r"\d{4}", line)))
    return bool(_MASTHEAD.search(line)) and not (
        titles.is_sentence(line) or titles.OCCASION.search(_MASTHEAD.sub("", line))
    )


def _rows(lines: list[str]) -> list[Row]:
    """Without bullets, and with each line that was only broken for its width made whole."""
    width = max((len(line) for line in lines if len(line) <= 100), default=0)
    rows, last = list[Row](), ""
    for line in lines:
        if line[:1] in _PICTURED and ":" not in line[:12].replace(":00", "").replace(":30", ""):
            line = f"{_PICTURED[line[0]]}: {_BULLET.sub('', line)}"
        words = _BULLET.sub("", line.lstrip())
        bulleted, words = words != line.lstrip(), _SHORTENED.sub(r"\1", words)
        if not re.search(r"\w", words):
            rows += [] if "|" in words or (rows and not rows[-1].text) else [Row("")]
            words = ""
        elif last and not bulleted and _is_wrapped(last, words, width):
            rows[-1].text += f" {words}"
        else:
            rows.append(Row(words.rstrip(), bulleted))
        last = words.rstrip()
    return rows


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if _CELL_GAP.search(re.sub(r"(?<=[.!?]) +", " ", f"{line} {following}")) or _field(following):
        return False
    if _GREETING.match(line) and len(line) < 50:
        return False
    if _RUNS_ON.search(line) and len(line.split()) > 2:
        return True
    is_full = len(line) >= 45 and len(line) + len(following.split()[0]) >= width * 0.85
    both_dated = DAY.match(line) and DAY.match(following)
    goes_on = following[0].islower() or titles.is_sentence(line) or bool(_SENTENCE_END.search(line))
    return is_full and goes_on and not both_dated and not line.endswith((":", ".", "!", "?"))


def _sentences(row: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(row) if part.strip()]


def _kind_of(label: str) -> str | None:
    return next(
        (kind for kind, words in _LABELS.items() if re.fullmatch(words, label.strip(" :").lower())), None
    )


def _field(row: str) -> tuple[str, str] | None:
    """ "Where: the gym" as its kind and its value."""
    labelled = _LABELLED.fullmatch(row.strip("| "))
    return (kind, labelled[2]) if labelled and (kind := _kind_of(labelled[1])) else None


def _cells(row: str) -> list[str]:
    return _CELL_GAP.split(re.sub(r"^\s*\|\s*|\s*\|\s*$", "", row)) if "\t" not in row else row.split("\t")


def _is_dated(row: str) -> bool:
    return bool(DAY.search(row) or REPEAT.search(row))


class _Reader:
    """Goes down one message. Each way of reading takes the rows that it can, from `_at`, and moves it on."""

    def __init__(self, message: Message) -> None:
        self._rows, self._at = _rows(message.lines), 0
        self._earlier: list[str] = []
        self._heading = self._month = ""
        self._heading_at = -9

    def entries(self) -> Iterator[Entry]:
        while self._at < len(self._rows):
            start = self._at
            if self._text(start):
                for way in (self._table, self._labelled, self._under_a_day, self._prose):
                    yield from way()
                    if self._at > start:
                        break
            elif self._heading_at != start - 1:
                self._heading = ""
            self._at = max(self._at, start + 1)

    def _text(self, at: int) -> str:
        return self._rows[at].text if at < len(self._rows) else ""

    def _entry(self, line: str, text: str, later: list[str], fields: dict[str, str] | None = None) -> Entry:
        return Entry(
            " ".join(line.replace("\t", " | ").split()),
            spelt_out(text),
            heading=self._heading,
            earlier=tuple(self._earlier[:-9:-1]),
            later=tuple(map(spelt_out, later[:6])),
            fields=fields or {},
        )

    def _paragraph_from(self, at: int) -> list[str]:
        """Its sentences, as far as the next row that stands by itself."""
        sentences = list[str]()
        while (text := self._text(at)) and not (self._rows[at].bulleted or _is_dated(text) or sentences[6:]):
            sentences += _sentences(text)
            at += 1
        return sentences

    def _of_fields(self, line: str, fields: dict[str, str]) -> Entry:
        when = f"due {fields['due']}" if "day" not in fields else fields["day"]
        hours = " - ".join(filter(None, (fields.get("time"), fields.get("end"))))
        if re.fullmatch(r"\d\d?(?: ?- ?\d\d?)?", hours):
            hours = f"at {hours}"
        return self._entry(line, f"{self._with_month(when)}, {hours}", self._paragraph_from(self._at), fields)

    def _table(self) -> Iterator[Entry]:
        header = _cells(self._text(self._at))
        kinds = list(map(_kind_of, header))
        if (
            len(kinds) < 2
            or not {"day", "due"} & set(kinds)
            or re.search(r"\d", " ".join(header))
            or _is_dated(header[1])
        ):
            return
        self._at += 1
        while len(cells := _cells(row := self._text(self._at))) > 1 or (
            not row and len(_cells(self._text(self._at + 1))) == len(kinds)
        ):
            self._at += 1
            if len(cells) != len(kinds):  # a blank cell has left no trace, so the columns cannot be trusted
                yield from [self._entry(row, " | ".join(cells), [])] if row else []
                continue
            named = [(kind, cell.strip()) for kind, cell in zip(kinds, cells, strict=True) if cell.strip()]
            nameless = [cell for kind, cell in named if not kind and re.search("[A-Za-z]{3}", cell)]
            fields = {"title": nameless[0]} if nameless else {}
            for kind, cell in reversed([one for one in named if one[0]]):
                fields[kind or ""] = f"{cell} {fields['day']}" if kind == "day" and kind in fields else cell
            if "day" in fields and "due" in fields:
                yield self._of_fields(
                    row, {kind: cell for kind, cell in fields.items() if kind not in ("day", "time")}
                )
            if fields.keys() & {"day", "due"}:
                yield self._of_fields(row, fields)

    def _labelled(self) -> Iterator[Entry]:
        """ "Date: …", "Time: …" and the like. A label that comes again begins the next block."""
        at, fields, used, others = self._at, dict[str, str](), list[str](), list[str]()
        while at < len(self._rows):
            row = self._text(at)
            kind, value = _field(row) or ("", "")
            if kind and not value:  # the label has a line to itself
                at += 1 + (not self._text(at + 1))
                value = self._text(at)
                row = f"{row.rstrip(':')}: {value}"
            if kind == "day" and "day" in fields and not re.search(r"\d", fields["day"]):  # "Day: Friday"
                value = f"{fields.pop('day')} {value}"
            if (
                kind in fields
                and kind in ("day", "time", "title", "whose")
                and (kind != "title" or "day" in fields)
            ):
                break
            if kind and kind != "due":
                fields.setdefault(kind, value)
                used += [row] * (kind in ("title", "day", "time"))
            elif fields and re.match(r"[\w #'’/]{2,24}: ", row):
                others.append(row)
            elif row or not (fields and _field(self._text(at + 1))):
                break
            at += 1
        if _is_dated(fields.get("day", "")):
            self._at = at
            yield self._of_fields(" · ".join(used), fields)
            yield from (self._entry(row, row, []) for row in others if _is_dated(row))

    def _under_a_day(self) -> Iterator[Entry]:
        """A day on a line of its own belongs to the title above it, or else to the lines below."""
        at, day = self._at, self._with_month(self._text(self._at)).rstrip(":")
        if not (_is_dated(day) and is_only_when(spelt_out(day))):
            return
        first = at + 1 + (not self._text(at + 1))
        end = first
        while (it := self._text(end)) and not (is_only_when(it) and _is_dated(it)) and not DAY.match(it):
            end += 1
        below = self._rows[first:end]
        if not below or self._belongs_above(below, is_beside=first == at + 1):
            self._at += 1
            yield self._entry(
                " · ".join(filter(None, (self._heading, day))), day, [row.text for row in below]
            )
            return
        self._at, self._heading = end, ""
        items = list[list[str]]()
        for row in below:
            is_timed = bool(TIME.search(row.text)) and not is_only_when(row.text)
            names = not titles.is_sentence(row.text) and re.search(
                rf"{titles.OCCASION.pattern}|\bdue\b", row.text
            )
            if (
                not items
                or row.bulleted
                or _is_dated(row.text)
                or ((is_timed or names) and not is_only_when(items[-1][-1]))
                or (names and len(items[-1]) > 1)
            ):
                items.append([])
            items[-1] += _sentences(row.text)
        for item in items:
            size = 2 if item[1:] and is_only_when(item[0]) else 1
            head = " ".join(item[:size])
            has_its_own = any(found["date"] for found in DAY.finditer(head))
            yield self._entry(
                f"{day}: {head}", head if has_its_own else f"{day} - {DAY.sub('', head)}", item[size:]
            )
            self._earlier.append(head)
            yield from (self._entry(one, one, []) for one in item[size:] if _is_dated(one))

    def _belongs_above(self, below: list[Row], *, is_beside: bool) -> bool:
        touching = self._heading_at == self._at - 1
        above = self._heading if self._heading_at >= self._at - 2 else ""
        named = next((row for row in below if not is_only_when(row.text)), None)
        if named is None or (not is_beside and self._at and self._text(self._at - 1)):
            return True
        if named.bulleted or (TIME.search(named.text) and titles.OCCASION.search(named.text)):
            return False
        names_below = bool(titles.OCCASION.search(named.text)) and not titles.is_sentence(named.text)
        if above and titles.OCCASION.search(above):
            return touching or not names_below
        is_timed = bool(TIME.search(f"{self._text(self._at)} {below[0].text}"))
        return not names_below and (
            bool(above and touching) or (is_timed and bool(self._at and self._text(self._at - 1)))
        )

    def _prose(self) -> Iterator[Entry]:
        row, self._at = self._rows[self._at], self._at + 1
        if month := re.fullmatch(rf"(?i)({MONTH})(?: 20\d\d)?(?: events| dates)?:?", row.text):
            self._month, self._heading = month[1], ""
            return
        sentences = _sentences(self._with_month(row.text))
        following = self._paragraph_from(self._at)
        for at, sentence in enumerate(sentences):
            if _is_dated(sentence):
                line = row.text if len(row.text) < 100 else sentence
                yield self._entry(line, sentence, [*sentences[at + 1 :], *following])
            self._earlier.append(spelt_out(sentence))
        heading = titles.as_heading(row.text) if not (_is_dated(row.text) or row.text[:1].isdigit()) else ""
        if heading and not is_only_when(row.text):
            is_a_subtitle = self._heading_at == self._at - 2 and titles.OCCASION.search(self._heading)
            self._heading, self._heading_at = self._heading if is_a_subtitle else heading, self._at - 1

    def _with_month(self, row: str) -> str:
        """Under the heading "April", a row that begins "9 -" or "Thu 9" is on April 9."""
        numbered = re.match(
            rf"(?i)({WEEKDAY},? )?(?={NUMBER}(?:{TO}{NUMBER})?(?: ?[-–—:|,(]|\s+[A-Z]|$))", row
        )
        if not (self._month and numbered) or re.match(rf"(?i)\S+(?: of)? {MONTH}", row[numbered.end() :]):
            return row
        return f"{numbered[0]}{self._month} {row[numbered.end() :]}"
