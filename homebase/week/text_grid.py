"""A layout drawn in characters, with a column for each day."""

from dataclasses import dataclass
from itertools import cycle

from rich.console import Console
from rich.style import Style
from rich.text import Text

from homebase.common.times import say_day
from homebase.week.layout import Day, Entry, Layout

_WRAPPER = Console()  # Rich wraps only through one


@dataclass(frozen=True)
class Inks:
    """Rich styles."""

    people: dict[str, str]
    muted: str = "dim"
    rule: str = "dim"
    heading: str = "bold underline"
    today: str = "bold reverse"
    cursor: str = ""


@dataclass(frozen=True)
class TextGrid:
    """With a `height`, each day says as much as fits; with none, everything.

    Each piece of text has the key of its entry or day as `key` in its style's meta, for the mouse.
    """

    layout: Layout
    inks: Inks
    width: int
    height: int | None = None
    across: int = 7
    cursor: str | None = None  # the key of an entry, or of a day that has none

    def lines(self) -> list[Text]:
        days = self.layout.days
        bands = [days[first : first + self.across] for first in range(0, len(days), self.across)]
        lines = []
        for index, band in enumerate(bands):
            height = self.height and max(_share(self.height, len(bands), index), 1)
            widths = [max(_share(self.width, self.across, place) - 1, 1) for place in range(len(band))]
            columns = [self._column(day, width, height) for day, width in zip(band, widths, strict=True)]
            depth = height or max(map(len, columns)) + (index < len(bands) - 1)
            for day, width, column in zip(band, widths, columns, strict=True):
                column += [self._line(Text(), width, str(day.date))] * (depth - len(column))
            lines += [Text().join(row) for row in zip(*columns, strict=True)]
        return lines

    def legend(self) -> Text:
        return Text("  ").join(Text(f"■ {name}", ink) for name, ink in self.inks.people.items())

    def _column(self, day: Day, width: int, height: int | None) -> list[Text]:
        gap = [self._line(Text(), width, str(day.date))]
        for detail in (None, 3, 2, 1):
            blocks = [self._block(entry, width, detail) for entry in day.entries]
            parts = list(filter(None, (*blocks, self._dinner(day, width, detail))))
            for between in ([],) if detail else (gap, []):
                body = [line for part in parts for line in (*between, *part)][len(between) :]
                if height is None or len(body) < height:
                    return [self._heading(day, width, 0), *body]
        room = (height or 1) - 1
        under_cursor = next((at for at, entry in enumerate(day.entries) if entry.key == self.cursor), 0)
        shown = blocks[max(under_cursor - room + 1, 0) :][:room]
        return [self._heading(day, width, len(blocks) - len(shown)), *(block[0] for block in shown)]

    def _heading(self, day: Day, width: int, left_out: int) -> Text:
        date = day.date
        words = f" {date:%a} {date.day} +{left_out}" if left_out else f" {say_day(date)}"
        heading = Text(words, self.inks.today if date == self.layout.today else self.inks.heading)
        heading.truncate(width + 1, overflow="ellipsis", pad=True)
        heading.stylize(Style(meta={"key": str(date)}))
        if (self.cursor or "") in (str(date), *(entry.key for entry in day.entries)):
            heading.plain = f"▸{heading.plain[1:]}"
        return heading

    def _block(self, entry: Entry, width: int, detail: int | None) -> list[Text]:
        """`detail` is the most lines that it may take."""
        inks = [self.inks.people[name] for name in entry.whose]
        label = Text(entry.label, inks[0] if len(inks) == 1 else "")
        for name, ink in zip(entry.whose, inks, strict=True):
            label.highlight_words([name], ink)
        when = Text(entry.hours if len(entry.hours) <= width else entry.at, self.inks.muted)
        notes = [Text(words, f"italic {self.inks.muted}") for words in entry.legs]
        notes += [Text("secret", f"italic {self.inks.muted}")] * bool(entry.kept_from)
        if detail == 1:
            lines = [label]
        elif detail:
            lines = [when, label, *notes][:detail]
        else:
            place = [Text(f"at {entry.place}", self.inks.muted)] if entry.place and not self.height else []
            lines = [line for part in (when, label, *place, *notes) for line in self._wrapped(part, width)]
        bars = cycle(inks or [self.inks.muted])
        return [self._line(line, width, entry.key, Text("┃", next(bars))) for line in lines]

    def _dinner(self, day: Day, width: int, detail: int | None) -> list[Text]:
        if not day.dinner or detail == 1:
            return []
        words = Text.assemble(("Dinner: ", self.inks.muted), day.dinner)
        lines = self._wrapped(words, width)[: detail and 2]
        return [self._line(line, width, str(day.date)) for line in lines]

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        """On a screen a word that is too long is cut, since the whole of it is a key away."""
        return list(text.wrap(_WRAPPER, width, overflow="ellipsis" if self.height else "fold"))

    def _line(self, text: Text, width: int, key: str, bar: Text | None = None) -> Text:
        line = Text().join((bar or Text("│", self.inks.rule), text))
        line.rstrip()
        line.truncate(width + 1, overflow="ellipsis", pad=True)
        line.stylize(Style(meta={"key": key}))
        if key == self.cursor:
            line.stylize(self.inks.cursor)
        return line


def _share(whole: int, parts: int, index: int) -> int:
    return whole // parts + (index < whole % parts)
