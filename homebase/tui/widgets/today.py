"""The day at a glance, beside the conversation."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from homebase.common.text import capitalised
from homebase.common.times import DAY, day_of, instant
from homebase.session import Session
from homebase.tui.plain_text import cell, show
from homebase.tui.themes import BAD, BRAND, MUTED, WAITING
from homebase.tui.widgets.rows import GAP, Row, heading, if_allowed, remark, sections
from homebase.visibility.lookup import Lookup
from homebase.week.layout import lay_out

_MOST_OF_A_KIND = 5
_TIME_WIDTH = 8


def today_rows(session: Session) -> list[Row]:
    """Each row's value is the title of the page that tells more."""
    look = session.look()
    waiting = [
        Row("", cell(capitalised(step.summary)), "Approvals")
        for step in session.approvals()
        if step.awaits(session.person)
    ]
    today = if_allowed(lambda: _day(look, 0))
    later = sections(
        ("Tomorrow", if_allowed(lambda: _day(look, 1, _MOST_OF_A_KIND))),
        (heading("Waiting for you", WAITING), _capped(waiting)),
        ("To do", _capped(if_allowed(lambda: _tasks(look)))),
        (heading("Unread", BRAND), if_allowed(lambda: _unread(look))),
        ("Running low", _capped(if_allowed(lambda: _low(look)))),
    )
    return [*today, GAP, *later]


def _capped(rows: list[Row]) -> list[Row]:
    more = rows[_MOST_OF_A_KIND:]
    return rows[:_MOST_OF_A_KIND] + [_more(len(more), row.value) for row in more[:1]]


def _more(count: int, page: object) -> Row:
    return Row("", cell(f"and {count} more", MUTED), page)


def _day(look: Lookup, days_ahead: int, most: int | None = None) -> Iterator[Row]:
    """Its events, each with who drives while that still matters, and then dinner."""
    first = look.now.date() + days_ahead * DAY
    [day] = lay_out(look, first, first + DAY).days
    if not day.entries:
        yield remark("Nothing on the calendar.")
    for entry in day.entries[:most]:
        over = instant(entry.event.end, look.household.zone) <= look.now
        parts = (
            cell(entry.at, MUTED if over else BRAND, _TIME_WIDTH),
            cell(entry.label, MUTED if over else ""),
        )
        yield Row("", Content.assemble(*parts), "Calendar")
        for words in () if over else entry.legs:
            yield Row("", Content.assemble(" " * _TIME_WIDTH, cell(words, f"italic {MUTED}")), "Calendar")
        if entry.missing:
            yield Row("", Content.assemble(" " * _TIME_WIDTH, cell(entry.missing, WAITING)), "Calendar")
    if left_out := len(day.entries) - len(day.entries[:most]):
        yield _more(left_out, "Calendar")
    if day.dinner:
        yield Row("", Content.assemble(cell("Dinner", BRAND, _TIME_WIDTH), cell(day.dinner)), "Meals")


def _unread(look: Lookup) -> Iterator[Row]:
    newest, count = look.unread(_MOST_OF_A_KIND)
    for message in newest:
        yield Row("", Content.assemble(cell(message.sender, "bold"), " ", cell(message.body)), "Messages")
    if count > len(newest):
        yield _more(count - len(newest), "Messages")


def _tasks(look: Lookup) -> Iterator[Row]:
    """Whatever is due by today, and this person's own that have no date."""
    today = look.now.date()
    for task in look.tasks():
        if day_of(task.due) <= today if task.due else task.assignee in (look.person, None):
            whose = cell(task.assignee or "" if task.assignee != look.person else "", MUTED)
            late = task.due is not None and day_of(task.due) < today
            yield Row("", Content.assemble(cell(task.title, BAD if late else ""), " ", whose), "Lists")


def _low(look: Lookup) -> Iterator[Row]:
    for item in look.pantry():
        if item.is_low:
            yield Row(
                "", Content.assemble(cell(item.name), " ", cell(f"{item.count:g} left", MUTED)), "Lists"
            )


class Today(VerticalScroll):
    BORDER_TITLE = "Today"

    def compose(self) -> ComposeResult:
        lines = Static()
        lines.auto_links = False
        yield lines

    def show(self, rows: list[Row]) -> None:
        lines = (
            row.line.stylize(f"@click=screen.visit({row.value!r})") if row.value else row.line for row in rows
        )
        show(self.query_one(Static), Content("\n").join(lines))
