"""The first screen: pick a name, and give its PIN if it has one."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from homebase.home import Home
from homebase.session import Session
from homebase.tui.background import Failed, flow, off_thread, refresher
from homebase.tui.plain_text import cell, line, plain
from homebase.tui.status import Status
from homebase.tui.themes import BAD, BRAND, MUTED
from homebase.tui.widgets.rows import Row, Rows

DEMO_HOST = "Sam"


class SignInScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), f"pick({number - 1})", show=False) for number in range(1, 10)),
    ]

    class SignedIn(Message):
        def __init__(self, session: Session, status: Status) -> None:
            super().__init__()
            self.session, self.status = session, status

    def __init__(self, home: Home, expected: str | None) -> None:
        super().__init__()
        self._home, self._guest, self._expected = home, home.session(), expected
        self._people = Rows(one_click=True)
        self._note = Static(id="sign-in-note")
        self._troubled = False

    def compose(self) -> ComposeResult:
        with Vertical(id="sign-in"):
            yield Static("⌂ Homebase", id="sign-in-name")
            self._people.border_title = "Who are you?"
            yield self._people
            yield self._note
        yield Static("Press your number, or ctrl+q to quit.", id="sign-in-keys")

    def on_mount(self) -> None:
        self._open()

    @flow
    async def _open(self) -> None:
        try:
            if first := self._expected or await off_thread(self._demo_host):
                self.post_message(self.SignedIn(*await off_thread(self._session_of, first)))
        finally:
            self.reload()

    def _session_of(self, name: str) -> tuple[Session, Status]:
        session = self._home.session(name)
        return session, Status.read(session)

    def _demo_host(self) -> str | None:
        if not self._guest.demo:
            return None
        household = self._guest.household
        return DEMO_HOST if household.member(DEMO_HOST) else next(iter(household.adults), None)

    def reopen(self, reason: str, successor: str | None) -> None:
        self._note.update(plain(reason))
        self.reload()
        if successor:
            self._sign_in(successor)

    @refresher
    async def reload(self) -> None:
        self._people.show(await off_thread(self._members))
        if self._troubled:
            self._troubled = False
            self._note.update("")

    def _members(self) -> list[Row]:
        return [
            Row(
                person.name,
                line(
                    cell(str(number) if number < 10 else "", BRAND, 1),
                    cell(person.name, "bold", 24),
                    cell("PIN" if self._guest.pins.needed(person.name) else "", MUTED),
                ),
                person.name,
            )
            for number, person in enumerate(self._guest.household.people, start=1)
        ]

    def show_trouble(self, reason: str) -> None:
        self._troubled = True
        self._note.update(plain(reason, BAD))

    def on_failed(self, message: Failed) -> None:
        self._note.update(plain(message.reason, BAD))

    def action_pick(self, index: int) -> None:
        if index < len(self._people.rows):
            self._people.highlighted = index
            self._people.action_select()

    def on_rows_chosen(self, message: Rows.Chosen) -> None:
        self._sign_in(message.row.key)

    @flow
    async def _sign_in(self, name: str) -> None:
        from homebase.tui.dialogs.pin import prove_identity  # forms are slow to load, and can wait until now

        self._note.update("")
        session, status = await off_thread(self._session_of, name)
        if not status.needs_pin or await prove_identity(self.app, self._guest, status.person):
            self.post_message(self.SignedIn(session, status))
