"""The calendar: a grid of a week or a month, above the same days as a list that holds the cursor."""

from datetime import date
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Click
from textual.widgets import Static

from homebase.actions.calendar import ADD_EVENT, CANCEL_EVENT, EDIT_EVENT, MOVE_EVENT, RENAME_EVENT
from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError, NotAllowed
from homebase.common.records import Event
from homebase.common.repeats import say_repeat
from homebase.common.text import counted, listed
from homebase.common.times import DAY, WEEK, say_day, say_span
from homebase.tui.background import flow, off_thread, refresher
from homebase.tui.dialogs.calendar_lookups import answer_dialog, find_clashes, free_time_form
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.form_dates import read_day
from homebase.tui.dialogs.menu import Menu
from homebase.tui.dialogs.question import CANCEL, CLOSE, Question
from homebase.tui.import_export import import_calendar, typed_path
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.day_grid import DayGrid, GridBar
from homebase.tui.widgets.rows import Card, Row, remark, secret_mark
from homebase.week.layout import Entry, Layout, lay_out, month_around

_CHANGES = (
    Choice("edit", "Edit", "e"),
    Choice("move", "Move", "m"),
    Choice("rename", "Rename", "r"),
    Choice("remove", "Remove", "x", "error"),
)


class CalendarPage(ListPage):
    title = "Calendar"
    purpose = "The week or month, and who drives"
    help = (
        "Each person has a colour, and the list under the grid has each event in full. The arrow keys move "
        "between days and events, and enter opens one. Type dates as you would say them: “Friday at 3”, "
        "“every Tuesday 4-5pm”, “an hour later”. Homebase never cancels an event, but you can remove one "
        "here. A child's change waits for an adult."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add an event"),
        Binding("e", "edit", "Edit", tooltip="Edit this event: whose it is, who drives, place and notes"),
        Binding("m", "move", "Move", tooltip="Move this event"),
        Binding("r", "rename", show=False, tooltip="Rename this event"),
        Binding("x,delete", "remove", "Remove", key_display="x", tooltip="Remove this event"),
        Binding("f", "filter", "Whose", tooltip="Show one person's events, or everyone's"),
        Binding("v", "view(True)", "Month", tooltip="Show the month"),
        Binding("v", "view(False)", "Week", tooltip="Show the week"),
        Binding("left", "step(-1)", show=False, priority=True),
        Binding("right", "step(1)", show=False, priority=True),
        Binding("up", "step(-7)", show=False, priority=True),
        Binding("down", "step(7)", show=False, priority=True),
        Binding(
            "pageup,comma",
            "turn(-1)",
            show=False,
            priority=True,
            key_display="pgup or ,",
            tooltip="The week or month before",
        ),
        Binding(
            "pagedown,full_stop",
            "turn(1)",
            show=False,
            priority=True,
            key_display="pgdn or .",
            tooltip="The week or month after",
        ),
        Binding("t", "today", "Today", tooltip="Back to today"),
        Binding("g", "jump", show=False, tooltip="Go to a date"),
        Binding("w", "fridge_page", show=False, tooltip="Save the week as a page to print for the fridge"),
        Binding("o", "free_time", show=False, tooltip="Find a free time in these days"),
        Binding("c", "clashes", show=False, tooltip="Look for clashes in these days"),
        Binding("i", "import", show=False, tooltip="Import a calendar from a file"),
        Binding("p", "problems", show=False, tooltip="Show the calendar files that I could not read"),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._first: date | None = None  # of the week, or any day of the month; None follows today
        self._month, self._only = False, ""
        self._wanted: tuple[date, str] | None = None  # the cursor's day and event, until they are loaded
        self._days: dict[str, date] = {}  # of each row, by its key
        self._problems: list[str] = []
        self._warning, self._bar, self._grid = Static(classes="warning"), GridBar(), DayGrid()

    def compose(self) -> ComposeResult:
        yield self._warning
        yield self._bar
        yield self._grid
        yield from super().compose()

    @property
    def first(self) -> date:
        return self._first or self.status.today

    @property
    def _span(self) -> tuple[date, date]:
        return month_around(self.first) if self._month else (self.first, self.first + WEEK)

    @property
    def day(self) -> date:
        """The one that the cursor is on, or on its way to."""
        if self._wanted:
            return self._wanted[0]
        return self._days.get(self.rows.row.key, self.first) if self.rows.row else self.first

    def _turn_to(self, first: date | None, day: date, uid: str = "") -> None:
        self._first, self._wanted = first, (day, uid)
        self.host.reload()

    async def load(self) -> None:
        span, wanted = self._span, self._wanted
        only = self._only if self._only in self.status.household.members else None
        try:
            layout = await off_thread(lambda: lay_out(self.session.look(), *span, only))
        except NotAllowed as barred:
            layout = None
            self.rows.show([remark(str(barred))])
        if layout is not None:
            key, was = self.rows.row and self.rows.row.key, self.day
            self.rows.show(self._rows(layout))
            if wanted or key not in self._days:  # when an event has gone, the cursor stays on its day
                self._put_cursor(*wanted or (was, ""))
        if self._wanted is wanted:
            self._wanted = None
        self.set_class(self._month, "-month")
        self._bar.shown = self._grid.shown = layout
        self._bar.dates = f"{self.first:%B %Y}" if self._month else layout.title if layout else ""
        self.follow_cursor()
        if wanted:  # the list may be about to change its height
            self.call_after_refresh(self.rows.scroll_to_highlight)
        self._check_files()

    def _put_cursor(self, day: date, uid: str = "") -> None:
        """On this event; or else on the day's first."""
        keys = [key for key, its_day in self._days.items() if its_day == day]
        for key in sorted(keys, key=lambda key: not key.startswith(f"{uid} "))[:1]:
            self.rows.move_to(key)

    def follow_cursor(self) -> None:
        self._grid.cursor = self.rows.row.key if self.rows.row else None
        self.detail.card = self.rows.row.card if self.rows.row and self.host.has_class("-wide") else None
        self.refresh_bindings()

    def on_resize(self) -> None:
        """At 80 columns the grid needs the card's room, and enter shows the same."""
        self.follow_cursor()

    @refresher
    async def _check_files(self) -> None:
        """Apart from `load`, because the first time it reads every file in full."""
        self._problems = await off_thread(lambda: self.session.look().calendar_problems())
        trouble = (
            f"! {counted(len(self._problems), 'problem')} in the calendar's files. Press p to read more."
        )
        self._warning.update(cell(trouble))
        self._warning.display = bool(self._problems)

    def _rows(self, layout: Layout) -> list[Row]:
        rows, self._days = list[Row](), {}
        free = f"Nothing planned. Press a to add{', or i to import a calendar' * self.status.adult}."
        for day in layout.days:
            today = day.date == layout.today
            name = cell("Today" if today else say_day(day.date), f"bold {BRAND}" if today else "bold", 10)
            on_it = [self._row(name, entry) for entry in day.entries]
            card = Card(say_day(day.date, layout.today), facts(("Dinner", day.dinner)), free)
            nothing = cell("Nothing planned." if rows else free, MUTED)
            on_it = on_it or [Row(str(day.date), line(name, nothing), day.date, card)]
            self._days |= {row.key: day.date for row in on_it}
            rows += on_it
        return rows

    def _row(self, day: Content, entry: Entry) -> Row:
        event = entry.event
        notes = " · ".join(filter(None, (entry.drivers, entry.missing, entry.place))) + " ↻" * bool(
            event.repeat
        )
        text = line(
            day,
            cell(entry.hours, MUTED, 15),
            cell(entry.label),
            secret_mark(entry.kept_from),
            cell(notes, MUTED),
        )
        details = facts(
            ("When", say_span(event.start, event.end, self.status.today)),
            ("Repeats", event.repeat and say_repeat(event.repeat)),
            ("For", listed(entry.whose)),
            ("Drop-off", event.dropoff),
            ("Pick-up", event.pickup),
            ("Where", event.location),
            ("With", listed(guest.name or guest.email for guest in event.attendees)),
            ("Notes", event.notes),
            ("Secret from", listed(entry.kept_from)),
            ("From", event.feed and f"{event.feed}, which only its owner can change"),
        )
        return Row(entry.key, text, event, Card(event.title, details))

    @on(Click, ".warning")
    def _read_warning(self) -> None:
        self.action_problems()

    def on_day_grid_clicked(self, message: DayGrid.Clicked) -> None:
        if not self.rows.move_to(message.key):
            self._put_cursor(date.fromisoformat(message.key))
        self.rows.focus()
        if message.twice:
            self.on_rows_chosen()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in (change.id for change in _CHANGES):
            event = self.rows.selected(Event)
            return event is not None and not event.feed
        if action == "view":
            return parameters != (self._month,)
        if action == "step":  # in a week, up and down are the list's own
            return self._month or parameters in ((-1,), (1,))
        return {"problems": bool(self._problems), "import": self.status.adult}.get(action, True)

    def action_step(self, days: int) -> None:
        day, (first, end) = self.day + days * DAY, self._span
        if not first <= day < end:
            self._turn_to(day if self._month else self.first + days * WEEK, day)
        elif self._wanted:
            self._turn_to(self._first, day)
        else:
            self._put_cursor(day)

    def action_turn(self, pages: int) -> None:
        if self._month:
            first = (self.first.replace(day=15) + pages * 30 * DAY).replace(day=1)
            self._turn_to(first, first)
        else:
            self._turn_to(self.first + pages * WEEK, self.day + pages * WEEK)

    def action_today(self) -> None:
        self._turn_to(None, self.status.today)

    def action_view(self, month: bool) -> None:
        """A week starts on the same weekday as today's does."""
        day, today, event = self.day, self.status.today, self.rows.selected(Event)
        first = day if month else today + (day - today) // WEEK * WEEK
        self._month = month
        self._turn_to(None if first == today else first, day, event.uid if event else "")

    def action_only(self, index: int) -> None:
        name = self.status.household.members[index]
        self._only = "" if name == self._only else name
        self.host.reload()

    @flow
    async def action_filter(self) -> None:
        names = ["", *self.status.household.members]
        entries = [(name or "Everyone", "") for name in names]
        menu = Menu("Whose events", entries, names.index(self._only) if self._only in names else 0)
        if (index := await self.app.push_screen_wait(menu)) is not None:
            self._only = names[index]
            self.host.reload()

    @flow
    async def action_jump(self) -> None:
        def echo(words: str) -> str:
            return say_day(read_day(words, self.status), self.status.today)

        field = Field("day", "Date", hint="next month, 14 June…", required=True, echo=echo)
        form = Form("Go to a date", [field], lambda values: read_day(values["day"], self.status), verb="Go")
        if day := await self.app.push_screen_wait(form):
            self._turn_to(day, day)

    @flow
    async def action_fridge_page(self) -> None:
        from homebase.week.fridge_page import save_fridge_page

        first = self.day if self._month else self.first

        def save(values: Values) -> str:
            path = typed_path(values["file"])
            layout = lay_out(self.session.look_as_anyone(), first, first + WEEK, self._only or None)
            save_fridge_page(layout, path, self.session.folder)
            return f"Saved {path}. Open it in a browser to print it."

        field = Field("file", "Save as", "~/homebase-week.html", required=True)
        intro = f"Seven days from {say_day(first, self.status.today)}, without secrets or notes."
        form = Form("A page for the fridge", [field], save, verb="Save", intro=intro)
        if said := await self.app.push_screen_wait(form):
            self.host.done(said)

    @flow
    async def action_free_time(self) -> None:
        if found := await self.app.push_screen_wait(free_time_form(self.session, self.status, *self._span)):
            self.app.push_screen(answer_dialog("Free time", found))

    @flow
    async def action_clashes(self) -> None:
        span = self._span
        found = await off_thread(lambda: find_clashes(self.session, *span))
        self.app.push_screen(answer_dialog("Clashes", found))

    @flow
    async def action_import(self) -> None:
        await import_calendar(self.host)

    def action_problems(self) -> None:
        lead = "The rest of the calendar is shown as usual."
        found = tuple((str(number), text) for number, text in enumerate(self._problems, start=1))
        self.app.push_screen(Question("What I could not read", lead, CLOSE, facts=found))

    @flow
    async def on_rows_chosen(self) -> None:
        card = self.rows.row and self.rows.row.card
        if self._month:
            self.action_view(False)
        elif self.rows.selected(date):
            self.action_add()
        elif card:
            changes = _CHANGES if self.check_action("edit", ()) else ()
            question = Question("On the calendar", card.title, *changes, CLOSE, facts=card.facts)
            if (answer := await self.app.push_screen_wait(question)) in (change.id for change in changes):
                await self.run_action(str(answer))

    @flow
    async def action_add(self) -> None:
        args = {"start": self.day.isoformat(), "end": (self.day + DAY).isoformat()}
        self._follow(await self.fill_in("Add an event", ADD_EVENT, args))

    @flow
    async def action_edit(self) -> None:
        from homebase.actions.calendar.details import editable_details  # it loads the calendar's tools

        event = self.rows.selected(Event)
        if event and (which := await self._which(event, "Edit")):
            args = which | editable_details(event, self.status.household)
            await self.fill_in(f"Edit “{event.title}”", EDIT_EVENT, args, "Save")

    @flow
    async def action_move(self) -> None:
        event = self.rows.selected(Event)
        if event is None or (which := await self._which(event, "Move")) is None:
            return
        if event.repeat and "occurrence" not in which:  # a series moves from the time that stands for it
            event = await off_thread(lambda: self.session.look().event(which["uid"], None))
        if event is None:
            raise HomebaseError(f"“{which['event']}” is no longer on the calendar.")
        times = {"start": event.start.isoformat(), "end": event.end.isoformat()}
        self._follow(await self.fill_in(f"Move “{event.title}”", MOVE_EVENT, which | times, "Move"))

    @flow
    async def action_rename(self) -> None:
        event = self.rows.selected(Event)
        if event and (which := await self._which(event, "Rename")):
            args = which | {"new_title": event.title}
            await self.fill_in(f"Rename “{event.title}”", RENAME_EVENT, args, "Rename")

    @flow
    async def action_remove(self) -> None:
        event = self.rows.selected(Event)
        if event and (which := await self._which(event, "Remove", confirm=True)):
            await self.do(CANCEL_EVENT, which)

    def _follow(self, step: Step | None) -> None:
        """Turn to the event that a step has added or moved. It may be anyone's."""
        if step and step.result and "uid" in (pointer := step.result.data):
            day, (first, end) = date.fromisoformat(pointer["day"]), self._span
            self._only = ""
            self._turn_to(self._first if first <= day < end else day, day, pointer["uid"])

    async def _which(self, event: Event, verb: str, *, confirm: bool = False) -> dict[str, Any] | None:
        """The arguments that name this occurrence or its whole series, as the person chooses."""
        whole: dict[str, Any] = {"event": event.title, "uid": event.uid}
        if event.occurrence:
            choices = [
                Choice("one", "Only this one", "o", "primary"),
                Choice("all", "The whole series" if confirm else "The series, from now on", "s", "error"),
            ]
        elif confirm:
            choices = [Choice("all", verb, "y", "error")]
        else:
            return whole
        when = facts(("When", say_span(event.start, event.end, self.status.today)))
        question = Question(f"{verb} it?", event.title, *choices, CANCEL, facts=when)
        answer = await self.app.push_screen_wait(question)
        return {"one": whole | {"occurrence": event.occurrence}, "all": whole}.get(answer or "")
