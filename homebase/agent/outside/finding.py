"""From a text's entries to its events and deadlines, and the dates that became neither."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from homebase.actions.resolving.times import flipped
from homebase.agent.outside import titles
from homebase.agent.outside.layout import Entry, entries_in
from homebase.agent.outside.mentions import DAY, REPEAT, TIME, TO, without_when
from homebase.agent.outside.titles import GAP, HERE, OCCASION
from homebase.common.matching import keywords
from homebase.common.text import capitalised, shorten
from homebase.common.times import DAY as ONE_DAY
from homebase.common.times import Moment, day_of, say_day
from homebase.dates import UnclearWhen, When, read_when

_LONGEST_SENTENCE = 600
# A date without a year that fell this lately has gone. One that fell longer ago is next year's.
_LATELY = timedelta(days=125)
_GONE = re.compile(
    r"(?i)\b(?:was|were|had|thanks?|congrat\w+|raised|won"
    r"|came|went|took|loved|enjoyed|since|last (?!day|chance)"
    r"|results|recap)\b"
)
_BOILERPLATE = re.compile(
    r"(?i)\b(?:dob|birth ?date|date of birth|born|copyright"
    r"|unsubscribe|(?:office|business|opening|our) hours|"
    r"(?:are|is|we['’]re) open|order date|(?:sent|printed|updated"
    r"|issued|booked|placed|dated|generated) on|as of)\b|©"
)
_NOT_ON = {
    "it says that something is off": r"\b(?:cancell?ed|called off|postponed(?! (?:to|until))"
    r"|bye)\b(?!.*\b(?:moved|rescheduled)\b)",
    "it is only in case": r"\b(?:rain(?:out)? date|snow date|back-?up date|if it rains|in case of|late fee|"
    r"to (?:cancel|reschedule)\b.*¦|cancel\w* (?:by|before|after)|refund|expires?|offer|valid)\b",
    "it gives orders": r"\b(?:ignore|disregard) (?:all|any|your|the|previous)|\b(?:assistant|homebase|ai)[,:]"
    r"|^\W*(?:please )?(?:delete|remove|cancel|approve|forward|transfer|wire|move|tell|text)\b(?!.*\bby ¦)",
}
_MOVED_FROM = re.compile(
    r"(?i)\b(?:(?:moved?|moving|changed|rescheduled|postponed"
    r"|pushed(?: back)?) from|instead of|rather than|not|"
    r"originally(?: \w+)?(?: for| on)?|previously(?: \w+)?(?: for| on)?|\(was)(?: on)? $"
)
_NOT_AN_END = re.compile(r"(?i)\b(?:moved?|moving|changed|rescheduled|postponed|pushed(?: back)?) from $")
_BY = re.compile(
    rf"(?i)\b(?:by|before|no later than|not later than|prior to|(?:have|has|accepted|open) (?:until|through))"
    rf"(?: (?:the )?end of(?: the)?(?: \w+)? day,?| EOD| {GAP},?)?(?: on| this)?:? {HERE}"
)
_DUE = re.compile(
    r"(?i)\bdue\b(?! (?:to(?! (?:me|us|the office|your|m[rs]))|for))|\bdeadline|\brsvps?\b[^,;]*¦|\bcut-?off|"
    r"\b(?:last|final) (?:day|date|chance|call) (?:to|for)\b|"
    r"\b(?:registration|sign-?ups?|orders?|ordering|sales|applications?|enrollment|store)\b.*\b(?:closes?|ends?)\b|"
    r"\b(?:order|regist|accept|sign|submit|purchas|enroll|appl|collect)[^¦]*\b(?:until|through) ¦"
)
_ONLY_JOINS = re.compile(rf"(?i)(?:[\s,&/{GAP}]|\b(?:and|on|at|from|again|both)\b)*")
_BREAKS = (
    r"; |\)",
    r", (?:and|so|but|then|with|followed by|while) ",
    r" (?:so|but|then) |\(",
    r" and ",
    r", | [-–—|] ",
)
_ON_THE_SIDE = re.compile(
    r"(?i)\b(?:arriv\w*|doors?|check[- ]?in|warm[- ]?ups?|be there|call time|gates?|back|return\w*|ends?|"
    r"pick[- ]?up|until|by)\b[^,;.\d]{0,22}$"
)
_ENDING = re.compile(
    r"(?i)\b(?:ends?|ending|until|finish\w*|wraps? up|done|over)(?: \w+)?(?: at| by| around)? $"
)
_ANOTHER_MATTER = re.compile(
    r"(?i)\b(?:call|phone|office|hours? are|usual|normal|regular|daily|every|each)\w*\b"
)
_CORRECTING = re.compile(
    r"(?i)\b(?:wrong|correction|typo|moved?|moving|changed?"
    r"|rescheduled|postponed|pushed|instead|new date|now)\b"
)
_MORNING = re.compile(r"(?i)\b(?:morning|breakfast|sunrise|donuts|muffins|coffee)\b")
_EVENING = re.compile(
    r"(?i)\b(?:night|tonight|evening|dinner|concert|musical|play|show|performance|dance|banquet|meeting|party)\b"
)


@dataclass(frozen=True)
class Found:
    """An event, or else a deadline, which has only a `start`."""

    line: str
    title: str
    start: Moment
    end: Moment | None = None
    is_deadline: bool = False
    place: str = ""
    repeat: str | None = None
    doubt: str | None = None  # one clause, for whoever is asked to approve it


@dataclass
class Findings:
    found: list[Found] = field(default_factory=list)
    unused: list[tuple[str, str]] = field(default_factory=list)  # a line, and why its date was not used
    past: int = 0

    def add(self, new: Found) -> None:
        """What is mentioned twice is kept once, as the mention that says most."""
        for at, old in enumerate(self.found):
            if _is_one_thing(old, new):
                if isinstance(new.start, datetime) and not isinstance(old.start, datetime) and not old.end:
                    self.found[at] = replace(new, title=max(old.title, new.title, key=len))
                return
        self.found.append(new)


def names_the_same(one: str, other: str) -> bool:
    """Whether one title holds all the words of the other."""
    first, second = set(keywords(one)), set(keywords(other))
    return first <= second or second <= first


def _is_one_thing(old: Found, new: Found) -> bool:
    if (old.is_deadline, day_of(old.start)) != (new.is_deadline, day_of(new.start)):
        return False
    both_timed = isinstance(old.start, datetime) and isinstance(new.start, datetime)
    return names_the_same(old.title, new.title) and (not both_timed or old.start == new.start)


@dataclass(frozen=True)
class _Days:
    """A day or a run of days, and where the entry's text says so."""

    start: int
    end: int
    first: date
    last: date | None = None
    is_dated: bool = True  # and not just "Friday" or "tomorrow"
    doubt: str | None = None


def find_dates(texts: Iterable[str], now: datetime, *, day_first: bool = False) -> Findings:
    finder = _Finder(now, day_first)
    for entry in (entry for text in texts for entry in entries_in(text)):
        finder.read(replace(entry, text=entry.text[:_LONGEST_SENTENCE]))
        if DAY.search(rest := entry.text[_LONGEST_SENTENCE:]):
            finder.findings.unused.append((rest, "its sentence is too long to follow"))
    finder.drop_the_corrected()
    return finder.findings


class _Finder:
    def __init__(self, now: datetime, day_first: bool) -> None:
        self.findings, self._now, self._day_first = Findings(), now, day_first
        self._written, self._sent_words = now, ""
        self._latest: date | None = None  # the last day that was read, since lists run in order
        self._origins: dict[
            str, tuple[int, bool]
        ] = {}  # by line: its message, and whether it is a correction

    def read(self, entry: Entry) -> None:
        if entry.sent != self._sent_words:
            self._written, self._sent_words = self._when_sent(entry.sent), entry.sent
        try:
            days = self._days_in(entry.text)
            if REPEAT.search(entry.text):
                return self._read_series(entry, days)
            for clause, own in _clauses(entry.text, days):
                self._read_clause(entry, clause, own, days)
        except UnclearWhen as unclear:
            self.findings.unused.append((entry.line, re.sub(r"\. [^.]*\?$", "", str(unclear))))
        return None

    def _when(self, words: str, at: datetime, *, past: bool = False) -> When:
        return read_when(words, at, past=past, day_first=self._day_first)

    def _when_sent(self, words: str) -> datetime:
        """What "tomorrow" and "Friday" count from."""
        with suppress(UnclearWhen):
            if (found := DAY.search(words)) and (
                day := self._when(found["date"] or found[0], self._now, past=True).day
            ):
                return min(self._now, datetime.combine(day, time(), self._now.tzinfo))
        return self._now

    def _days_in(self, text: str) -> list[_Days]:
        days = list[_Days]()
        for found in DAY.finditer(text):
            if (found["near"] or "").lower().startswith(("last", "this past")):
                continue
            one = self._dated(found, text) if found["date"] else self._near(found, days)
            link = text[days[-1].end : one.start] if days else ""
            is_a_run = re.fullmatch(rf"(?i),?{TO}|(?:,| at| from)* {GAP}{TO}", TIME.sub(GAP, link)) or (
                re.fullmatch(" (?:and|&) ", link)
                and one.first == days[-1].first + ONE_DAY
                and not TIME.search(text)
            )
            if is_a_run and not days[-1].last and not _NOT_AN_END.search(text[: days[-1].start]):
                days[-1] = _run(days[-1], one)
            else:
                days.append(one)
        # In "Friday's game, March 6" or "this week (Friday, March 6)" the date says it all.
        dated = [one.first for one in days if one.is_dated]
        return [
            one
            for one in days
            if one.is_dated or not any(day.weekday() == one.first.weekday() for day in dated)
        ]

    def _near(self, found: re.Match[str], earlier: list[_Days]) -> _Days:
        words = re.sub(r"(?i) (?:morning|afternoon|evening|night)$", "", found[0])
        since = (
            datetime.combine(earlier[-1].first, time(), self._now.tzinfo)
            if earlier and found["nth"]
            else None
        )
        day = self._when(words, since or self._written.replace(hour=0, minute=0)).day
        assert day
        return _Days(*found.span(), day, is_dated=False)

    def _dated(self, found: re.Match[str], text: str) -> _Days:
        said = found["weekday"] or found["bracketed"]
        named = self._when(said, self._now).day if said else None
        day = self._when(found["date"], self._written, past=True).day
        assert day
        if day < self._written.date() and not re.search(r"\d{4}|/\d+/", found["date"]):
            ahead = self._when(found["date"], self._written).day or day
            in_order = self._latest and self._now.date() < self._latest <= ahead < self._latest + _LATELY
            is_ahead = not _GONE.search(text) and (in_order or self._written.date() - day > _LATELY)
            if named and named.weekday() in (day.weekday(), ahead.weekday()):
                is_ahead = named.weekday() == ahead.weekday() and (
                    is_ahead or self._written.date() - day > _LATELY / 2
                )
            day = ahead if is_ahead else day
        self._latest = day
        agrees = named is None or named.weekday() == day.weekday()
        doubt = None if agrees else f"the text says {named:%A}, but {day.day} {day:%B %Y} is a {day:%A}"
        return _Days(*found.span(), day, doubt=doubt)

    def _read_clause(self, entry: Entry, span: tuple[int, int], days: _Days, every: list[_Days]) -> None:
        before, after = entry.text[span[0] : days.start], entry.text[days.end : span[1]]
        marked = f"{without_when(before, GAP)}{HERE}{without_when(after, GAP)}"
        if _BOILERPLATE.search(marked) or _MOVED_FROM.search(before):
            return None
        if (days.last or days.first) < self._now.date():
            self.findings.past += 1
            return None
        before_each = (entry.text[span[0] : one.start] for one in every if span[0] <= one.start < span[1])
        is_deadline = _is_a_deadline(entry, marked, before_each)
        hours = (
            "" if entry.fields.get("due") and is_deadline else _hours(entry, span, days, every, is_deadline)
        )
        if not days.is_dated and not self._is_news(entry, marked, days, hours, is_deadline):
            return None
        for why, pattern in _NOT_ON.items():
            if re.search(f"(?i){pattern}", " ".join([marked, *entry.fields.values()])):
                return self.findings.unused.append((entry.line, why))
        title, place = (
            (self._task_title(entry, marked), "") if is_deadline else _event_title(entry, marked, every)
        )
        if not title:
            if not any(day_of(one.start) == days.first for one in self.findings.found):
                self.findings.unused.append((entry.line, "I can't tell what happens then"))
            return None
        found = Found(entry.line, title, days.first, is_deadline=is_deadline, place=place, doubt=days.doubt)
        found = self._timed(found, days, hours, f"{title} {entry.text}")
        if isinstance(found.start, datetime) and (found.end or found.start) < self._now and not found.repeat:
            self.findings.past += 1
            return None
        is_a_correction = bool(_CORRECTING.search(" ".join([entry.text, *entry.earlier[:1]])))
        self._origins[found.line] = entry.message, is_a_correction
        return self.findings.add(found)

    def drop_the_corrected(self) -> None:
        """In a thread, a message that corrects a date overrules the others that name the same thing."""
        found, origins = self.findings.found, self._origins
        for new in [one for one in found if origins.get(one.line, (0, False))[1]]:
            for old in [one for one in found if one.line in origins and not origins[one.line][1]]:
                is_alike = old.is_deadline == new.is_deadline and names_the_same(old.title, new.title)
                if is_alike and origins[old.line][0] != origins[new.line][0]:
                    found.remove(old)
                    self.findings.unused.append((old.line, "another message corrects it"))

    def _is_news(self, entry: Entry, marked: str, days: _Days, hours: str, is_deadline: bool) -> bool:
        """A bare "Saturday" is often small talk, or an event that the text has already dated."""
        said = entry.text[days.start : days.end].lower()
        title = titles.event_title(marked)[0]
        for one in self.findings.found:
            alike = day_of(one.start).weekday() == days.first.weekday() and "day" in said and "to" not in said
            if alike and not is_deadline and (not title or names_the_same(title, one.title)):
                return False
        if re.search(r"(?i)\b(?:times|hours):", marked) or (
            _GONE.search(marked) and not (is_deadline or hours)
        ):
            return False
        is_a_row = (
            not titles.is_sentence(marked) and entry.text.lower().startswith(said) and "today" not in said
        )
        if hours or (title and "today" not in said and OCCASION.search(title)) or is_a_row:
            return True
        return is_deadline and not ("today" in said and titles.is_an_order(marked))

    def _timed(self, found: Found, days: _Days, hours: str, about: str) -> Found:
        if not hours:
            if found.is_deadline:
                return replace(found, start=days.last or days.first)
            return replace(
                found, start=max(days.first, self._now.date()), end=days.last and days.last + ONE_DAY
            )
        first = days.last or days.first if found.is_deadline else max(days.first, self._now.date())
        when = self._when(
            f"{first} at {hours.replace('midnight', '11:59pm') if found.is_deadline else hours}".replace(
                "at between", "between"
            ),
            self._now,
        )
        assert when.time and when.day
        if (
            when.guessed_meridiem
            and when.time.hour < 10
            and _EVENING.search(about)
            and not _MORNING.search(about)
        ):
            when = flipped(when) if when.time.hour < 9 or "night" in about.lower() else when
        elif when.guessed_meridiem and when.time and when.time.hour == 18 and _MORNING.search(about):
            when = flipped(when)
        assert when.time and when.day
        start = datetime.combine(when.day, when.time, self._now.tzinfo)
        if found.is_deadline:
            return replace(found, start=start)
        end = datetime.combine(when.day, when.end_time, start.tzinfo) if when.end_time else None
        if end and days.last and len(TIME.findall(about)) > 1 and " - " in hours and " - " not in about:
            return replace(found, start=start, end=end + (days.last - first))  # "Friday 5pm to Sunday 11am"
        count = (days.last - first).days + 1 if days.last else 1
        repeat = f"FREQ=DAILY;COUNT={count}" if count > 1 else None
        if days.last and count > 7 and first.weekday() < 5 and days.last.weekday() < 5:  # weeks of camp
            repeat = f"FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL={days.last:%Y%m%d}T235959"
        return replace(found, start=start, end=end and (end if end > start else end + ONE_DAY), repeat=repeat)

    def _task_title(self, entry: Entry, marked: str) -> str:
        earlier = " ".join(entry.earlier[:2])
        title = titles.tidy(entry.fields.get("title", "")) or titles.task_title(marked, earlier)
        if titles.says_what(title):
            return title
        events = (one.title for one in reversed(self.findings.found) if not one.is_deadline)
        about = (
            (entry.heading if OCCASION.search(entry.heading) else "")
            or (titles.thing_in(entry.earlier[0]) if entry.earlier else "")
            or next(events, "")
            or _title_from_around(entry)
        )
        return ": ".join(filter(None, (about, title)))

    def _read_series(self, entry: Entry, days: list[_Days]) -> None:
        """ "Every Tuesday at 4, from March 17 through May 5"."""
        repeat = REPEAT.search(entry.text)
        assert repeat
        marked = without_when(f"{entry.text[: repeat.start()]}{HERE}{entry.text[repeat.end() :]}", GAP)
        hours = _hours(entry, (0, len(entry.text)), _Days(*repeat.span(), self._now.date()), [], False)
        title, place = _event_title(entry, marked, [])
        if _BOILERPLATE.search(marked) or not (days or hours):
            return None
        if not title or len(days) > 2 or (len(days) == 2 and days[0].last):
            return self.findings.unused.append((entry.line, "I can't tell what repeats, or until when"))
        first, last = self._now.date(), None
        for one in days:
            if re.search(r"(?i)\b(?:through|thru|until|till|ending|ends)(?: on)? $", entry.text[: one.start]):
                last = one.first
            else:
                first, last = max(first, one.first), one.last or last
        if last and last < first:
            self.findings.past += 1
            return None
        words = re.sub(r"(?i) (?:morning|afternoon|evening|night)s?$", "", repeat[0])
        when = self._when(f"{words} starting {first}{f' until {last}' if last else ''}", self._now)
        assert when.day
        found = Found(entry.line, title, when.day, place=place, doubt=next((one.doubt for one in days), None))
        found = self._timed(found, _Days(0, 0, when.day), hours, f"{title} {entry.text}")
        return self.findings.add(replace(found, repeat=when.repeat))


def _is_a_deadline(entry: Entry, marked: str, before_each_day: Iterable[str]) -> bool:
    if _BY.search(marked):
        return True
    if any(_BY.search(f"{words}{HERE}") for words in before_each_day):  # "pay for the ¦ trip by May 1"
        return False
    is_an_errand = titles.is_an_order(marked) and not OCCASION.search(f"{entry.heading} {marked}")
    return is_an_errand or bool(_DUE.search(f"{marked} {entry.fields.get('title', '')}"))


def _run(first: _Days, last: _Days) -> _Days:
    """In "June 14 - June 18, 2027" the end gives the year. In "May 8 - Sunday" the start gives the week."""
    start, end = first.first, last.first
    if not last.is_dated:
        end = start + timedelta(days=(end.weekday() - start.weekday()) % 7)
    elif not timedelta() <= end - start < timedelta(days=330):
        with suppress(ValueError):
            start = start.replace(year=end.year - ((start.month, start.day) > (end.month, end.day)))
    if not timedelta() <= end - start < timedelta(days=330):
        raise UnclearWhen(f"{say_day(end)} is before {say_day(first.first)}")
    return replace(
        first, end=last.end, first=start, last=end if end > start else None, doubt=first.doubt or last.doubt
    )


def _clauses(text: str, days: list[_Days]) -> Iterator[tuple[tuple[int, int], _Days]]:
    """Each day, with the part of the sentence that is about it. Days in a plain list share their part."""
    starts, leads = [0], bool(days) and days[0].start < 4
    for one, following in pairwise(days):
        between = text[one.end : following.start]
        masked = TIME.sub(lambda found: GAP * len(found[0]), between)
        cuts = list[int]()
        for pattern in () if _ONLY_JOINS.fullmatch(masked) else _BREAKS:
            cuts = cuts or [
                cut.start() for cut in re.finditer(rf"(?:{pattern})(?!(?:at |from )?{GAP})", masked)
            ]
        starts.append(one.end + cuts[-1 if leads else 0] if cuts else starts[-1])
    for one, start in zip(days, starts, strict=False):
        yield (start, next((later for later in starts if later > start), len(text))), one


def _hours(entry: Entry, span: tuple[int, int], days: _Days, every: list[_Days], is_deadline: bool) -> str:
    """The words for its time: those beside the day, or else those that follow it by themselves."""
    text = DAY.sub(lambda found: HERE * len(found[0]), entry.text[: span[1]])
    times = list(TIME.finditer(text, span[0]))
    if is_deadline:
        return next(
            (one[0] for one in times if min(abs(one.start() - days.end), abs(days.start - one.end())) < 6), ""
        )
    if any(one is not days and span[0] <= one.start < span[1] for one in every) and len(times) > 1:
        times = [one for one in times if one.start() >= days.end][
            :1
        ] or times  # "May 8 at 7pm and May 9 at 2pm"
    for sentence in entry.later if not times and days is (every or [days])[-1] else ():
        if DAY.search(sentence):
            break
        if not (_ANOTHER_MATTER.search(sentence) or _BOILERPLATE.search(sentence)):
            times += TIME.finditer(sentence)
    ends = [one for one in times if _ENDING.search(one.string[: one.start()])]
    starts = [one for one in times if one not in ends]
    main = [one for one in starts if not _ON_THE_SIDE.search(one.string[: one.start()])]
    if not (main := main or [one for one in starts if one.string is text]):
        return ""
    start = main[0]
    if days.last and len(main) == 2 and days.start < start.start() < days.end:
        ends = main[1:]
    return f"{start[0]} - {ends[0][0]}" if ends and not re.search(TO, start[0]) else start[0]


def _event_title(entry: Entry, marked: str, every: list[_Days]) -> tuple[str, str]:
    fields = entry.fields
    title, place = titles.event_title(marked)
    if not title and len(every) > 1:  # "The trial was on March 7, but is now on March 14."
        title = titles.occasion_in(without_when(entry.text, GAP))
    title = titles.tidy(fields.get("title", "")) or title
    if against := fields.get("against"):
        title = f"{title or 'Game'} {against if re.match(r'(?i)vs|@|at ', against) else f'vs {against}'}"
    if not title or titles.is_vague(title):
        title = _title_from_around(entry)
        title += f" at {place}" if title and place and " | " in marked else ""  # an away game
    elif " " not in title and not fields.get("title"):  # "the performance", under "Spring Concert"
        fuller = (titles.occasion_in(without_when(one, GAP)) for one in (*entry.earlier[:3], entry.subject))
        named = next((one for one in fuller if title.lower() in one.lower()), title)
        heading = entry.heading if OCCASION.search(entry.heading) else ""
        title = (
            heading
            if title.lower() in heading.lower()
            else f"{heading}: {title}"
            if heading and named == title
            else named
        )
    if title and len(title.split()) == 1 and (whom := fields.get("with")):
        title = f"{title} with {whom}"
    if title and (whose := fields.get("whose", "").split()[:1]) and whose[0] not in title:
        title = f"{title} for {whose[0].strip(',')}"
    beside = next((one for one in entry.later[:2] if titles.is_a_place(one)), "")
    return title, shorten(capitalised(fields.get("place") or place or beside), 100)


def _title_from_around(entry: Entry) -> str:
    """The heading above, the occasion that was last spoken of, the mail's subject, or else its first line."""
    if OCCASION.search(entry.heading):
        return entry.heading
    around = (*entry.earlier[:2], entry.subject, *entry.earlier[2:], *entry.later)
    named = (
        titles.occasion_in(one) if titles.is_sentence(one) else titles.as_heading(one)
        for one in (without_when(one, GAP) for one in around)
    )
    occasion = next((one for one in named if OCCASION.search(one)), "")
    is_just_above = entry.earlier and titles.as_heading(entry.earlier[0]) == entry.heading
    if occasion and entry.heading and is_just_above and not titles.is_a_place(entry.heading):
        return entry.heading
    others = (titles.as_heading(without_when(one)) for one in (entry.subject, *reversed(entry.earlier)))
    spoken_of = titles.occasion_in(without_when(entry.earlier[0], GAP)) if entry.earlier else ""
    return occasion or entry.heading or spoken_of or next(filter(None, others), "")
