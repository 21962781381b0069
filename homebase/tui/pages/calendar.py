"""The calendar, a week at a time."""

from datetime import date, datetime
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Click
from textual.message import Message
from textual.widgets import Static

from homebase.actions.calendar import ADD_EVENT, CANCEL_EVENT, MOVE_EVENT, RENAME_EVENT
from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError
from homebase.common.records import Event
from homebase.common.repeats import say_repeat
from homebase.common.text import counted, listed
from homebase.common.times import DAY, WEEK, day_of, instant, say_day, say_span, say_time
from homebase.tui.background import flow, off_thread, refresher
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.form import Field, Form
from homebase.tui.dialogs.form_dates import read_day
from homebase.tui.dialogs.question import CANCEL, CLOSE, Question
from homebase.tui.import_export import import_calendar
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.rows import GAP, Card, Row, secret_mark


def _key(uid: str, day: date) -> str:
    return f"{uid} {day}"


def _hours(event: Event, day: date) -> str:
    start, end = event.start, event.end
    if not (isinstance(start, datetime) and isinstance(end, datetime)) or start.date() < day < end.date():
        return "all day"
    if start.date() < day:
        return f"until {say_time(end)}"
    return f"{say_time(start)}–{say_time(end)}" if start < end and end.date() == day else say_time(start)


class CalendarPage(ListPage):
    title = "Calendar"
    purpose = "The week: add, move, remove"
    help = (
        "Seven days at a time. Type dates as you would say them: “Friday at 3”, “every Tuesday 4-5pm”, "
        "“an hour later”. Homebase never cancels an event, but you can remove one here, or press r to "
        "rename it. A child's change waits for an adult."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add an event"),
        Binding("m", "move", "Move", tooltip="Move this event"),
        Binding("r", "rename", show=False, tooltip="Rename this event"),
        Binding("x,delete", "remove", "Remove", key_display="x", tooltip="Remove this event"),
        Binding("left", "turn(-1)", "Earlier", priority=True, tooltip="The week before"),
        Binding("right", "turn(1)", "Later", priority=True, tooltip="The week after"),
        Binding("t", "today", "Today", tooltip="Back to today"),
        Binding("g", "jump", "Date", tooltip="Go to a date"),
        Binding("i", "import", show=False, tooltip="Import a calendar from a file"),
        Binding("p", "problems", show=False, tooltip="Show the calendar files that I could not read"),
    ]

    class ShowEvent(Message):
        """From another page: turn to the event that `pointer` names, and say `passage` beneath it."""

        def __init__(self, pointer: dict[str, Any], passage: Passage) -> None:
            super().__init__()
            self.pointer, self.passage = pointer, passage

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._first: date | None = None  # None follows today, through midnight
        self._wanted: str | None = None  # the row for the cursor, once it is loaded
        self._problems: list[str] = []
        self._warning = Static(classes="warning")

    def compose(self) -> ComposeResult:
        yield self._warning
        yield from super().compose()

    @property
    def first(self) -> date:
        return self._first or self.status.today

    def point_at(self, pointer: dict[str, Any]) -> None:
        """Turn to the event that a step's result names."""
        day = date.fromisoformat(pointer["day"])
        self._wanted = _key(pointer["uid"], day)
        if not self.first <= day < self.first + WEEK:
            self._first = day
        self.host.reload()

    async def load(self) -> None:
        first, today, wanted, self._wanted = self.first, self.status.today, self._wanted, None
        await super().load()
        self.rows.border_title = f"{say_day(first, today)} to {say_day(first + WEEK - DAY, today)}"
        if wanted:
            self.rows.move_to(wanted)
        self._check_files()

    @refresher
    async def _check_files(self) -> None:
        """Apart from `load`, because the first time it reads every file in full."""
        self._problems = await off_thread(lambda: self.session.look().calendar_problems())
        trouble = (
            f"! {counted(len(self._problems), 'problem')} in the calendar's files. Press p to read more."
        )
        self._warning.update(cell(trouble))
        self._warning.display = bool(self._problems)

    def read(self) -> list[Row]:
        first, zone, rows = self.first, self.status.household.zone, list[Row]()
        look = self.session.look()
        events = look.events(first, first + WEEK)
        free = f"Nothing planned. Press a to add an event{', or i to import a calendar' * self.status.adult}."
        roomy = self.host.has_class("-wide")
        for day in (first + DAY * ahead for ahead in range(7)):
            midnight, today = instant(day, zone), day == self.status.today
            name = cell("Today" if today else say_day(day), f"bold {BRAND}" if today else "bold", 10)
            on_it = [
                event
                for event in events
                if day_of(event.start) == day
                or instant(event.start, zone) < midnight < instant(event.end, zone)
            ]
            rows += [GAP] if rows and roomy else []
            if not on_it:
                card = Card(say_day(day, self.status.today), text=free)
                rows.append(Row(str(day), line(name, cell("·", MUTED)), day, card))
            for event in on_it:
                notes = " ".join(filter(None, ("↻" if event.repeat else "", event.location)))
                title = line(cell(event.title), secret_mark(look.kept_from(event)))
                text = line(name, cell(_hours(event, day), MUTED, 15), title, cell(notes, MUTED))
                rows.append(Row(_key(event.uid, day), text, event, self._card(event)))
                name = cell("", width=10)
        return rows

    def _card(self, event: Event) -> Card:
        details = facts(
            ("When", say_span(event.start, event.end, self.status.today)),
            ("Repeats", event.repeat and say_repeat(event.repeat)),
            ("Where", event.location),
            ("With", listed(guest.name or guest.email for guest in event.attendees)),
            ("From", event.feed and f"{event.feed}, which only its owner can change"),
        )
        return Card(event.title, details)

    @on(Click, ".warning")
    def _read_warning(self) -> None:
        self.action_problems()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("move", "rename", "remove"):
            event = self.rows.selected(Event)
            return event is not None and not event.feed
        return {"problems": bool(self._problems), "import": self.status.adult}.get(action, True)

    def _turn_to(self, first: date | None) -> None:
        self._first = first
        self.host.reload()

    def action_turn(self, weeks: int) -> None:
        self._turn_to(self.first + WEEK * weeks)

    def action_today(self) -> None:
        self.rows.action_first()
        self._turn_to(None)

    @flow
    async def action_jump(self) -> None:
        def echo(words: str) -> str:
            return say_day(read_day(words, self.status), self.status.today)

        field = Field("day", "Date", hint="next month, 14 June…", required=True, echo=echo)
        form = Form("Go to a date", [field], lambda values: read_day(values["day"], self.status), verb="Go")
        if day := await self.app.push_screen_wait(form):
            self.rows.action_first()
            self._turn_to(day)

    @flow
    async def action_import(self) -> None:
        await import_calendar(self.host)

    def action_problems(self) -> None:
        lead = "The rest of the calendar is shown as usual."
        found = tuple((str(number), text) for number, text in enumerate(self._problems, start=1))
        self.app.push_screen(Question("What I could not read", lead, CLOSE, facts=found))

    def on_rows_chosen(self) -> None:
        if self.rows.selected(date):
            self.action_add()
        elif self.check_action("move", ()):
            self.action_move()

    @flow
    async def action_add(self) -> None:
        day = self.rows.selected(date)
        args = {"start": day.isoformat(), "end": (day + DAY).isoformat()} if day else {}
        self._follow(await self.fill_in("Add an event", ADD_EVENT, args))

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
        if step and step.result and "uid" in step.result.data:
            self.point_at(step.result.data)

    async def _which(self, event: Event, verb: str, *, confirm: bool = False) -> dict[str, Any] | None:
        """The arguments that name this occurrence or its whole series, as the person chooses."""
        whole: dict[str, Any] = {"event": event.title, "uid": event.uid}
        if event.occurrence:
            choices = [
                Choice("one", "Only this one", "o", "primary"),
                Choice("all", "The whole series", "s", "error"),
            ]
        elif confirm:
            choices = [Choice("all", verb, "y", "error")]
        else:
            return whole
        question = Question(f"{verb} it?", event.title, *choices, CANCEL, facts=self._card(event).facts)
        answer = await self.app.push_screen_wait(question)
        return {"one": whole | {"occurrence": event.occurrence}, "all": whole}.get(answer or "")
