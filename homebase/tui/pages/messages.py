"""A person's own messages."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.actions.messages import SEND_MESSAGE
from homebase.common.errors import NotAllowed
from homebase.common.records import Message, MessageState
from homebase.common.text import listed
from homebase.session import Session
from homebase.tui.background import flow, off_thread, refresher
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.link import follow
from homebase.tui.widgets.rows import Card, Row, sections

_FOLDERS: dict[MessageState, str] = {
    "delivered": "Inbox",
    "unsent": "Not sent yet: the link sends it",
    "scheduled": "Scheduled",
    "draft": "Drafts",
    "sent": "Sent",
}
_MOST_IN_A_FOLDER = 200


class MessagesPage(ListPage):
    title = "Messages"
    purpose = "Your inbox, drafts and what you sent"
    help = (
        "Only you see these. A message to someone in the household goes straight to their inbox. One to "
        "anyone else is signed as Homebase; with no mail server, it waits here with a link that sends it."
    )
    empty = "No messages yet. Press a to write one."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "write", "Write", tooltip="Write a message"),
        Binding("r", "reply", "Reply", tooltip="Reply to this message"),
        Binding("o", "link('open')", "Open link", tooltip="Open this message's link"),
        Binding("c", "link('copy')", "Copy link", tooltip="Copy this message's link"),
        Binding("x", "call_off", "Call off", tooltip="Call off this scheduled message"),
    ]

    @staticmethod
    def badge(session: Session) -> int:
        try:
            return session.look().unread(0)[1]
        except NotAllowed:
            return 0

    def read(self) -> list[Row]:
        messages = self.session.look().messages(_MOST_IN_A_FOLDER)
        folders = ((title, [m for m in messages if m.state == state]) for state, title in _FOLDERS.items())
        return sections(*((title, list(map(self._row, held[:_MOST_IN_A_FOLDER]))) for title, held in folders))

    def _row(self, message: Message) -> Row:
        received, when = message.state == "delivered", self.status.say(message.at)
        who, weight = message.sender if received else f"To {listed(message.to)}", "bold" * message.unread
        text = cell("•" * message.unread, BRAND, 2) + line(
            cell(who, weight, 12), cell(when, MUTED, 19), cell(message.body, weight)
        )
        title = f"From {message.sender} to {listed(message.to)}" if received else who
        card = Card(f"{title}, {when}", text=message.body, link=message.link)
        return Row(f"{message.id} {message.step}", text, message, card)

    def follow_cursor(self) -> None:
        super().follow_cursor()
        self._mark_read()

    @refresher
    async def _mark_read(self) -> None:
        message = self.rows.selected(Message)
        if message and message.unread and self.is_in_front:
            await off_thread(lambda: self.session.look().mark_read([message.id]))
            self.host.reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        message = self.rows.selected(Message)
        if message is None:
            return action == "write"
        answerable = message.state == "delivered" and bool(self.status.household.known(message.sender))
        wanted = {"reply": answerable, "link": bool(message.link), "call_off": message.state == "scheduled"}
        return wanted.get(action, True)

    def on_rows_chosen(self) -> None:
        if self.check_action("reply", ()):
            self.action_reply()

    def action_link(self, how: str) -> None:
        if (message := self.rows.selected(Message)) and message.link:
            follow(self, message.link, how)

    @flow
    async def action_write(self) -> None:
        await self.fill_in("Write a message", SEND_MESSAGE, {}, "Send")

    @flow
    async def action_reply(self) -> None:
        if message := self.rows.selected(Message):
            await self.fill_in(f"Reply to {message.sender}", SEND_MESSAGE, {"to": [message.sender]}, "Send")

    @flow
    async def action_call_off(self) -> None:
        if (message := self.rows.selected(Message)) and message.step:
            await self.host.report(await off_thread(self.session.undo, message.step))
