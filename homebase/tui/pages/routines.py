"""The routines: list, pause, resume and remove them."""

from datetime import datetime
from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.common.text import capitalised
from homebase.services.routines.manage import RoutineListing
from homebase.tui.background import flow, off_thread
from homebase.tui.dialogs.question import confirm
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED, WAITING
from homebase.tui.widgets.rows import Card, Row, heading, sections


def _row(one: RoutineListing, now: datetime) -> Row:
    routine, request = one.routine, capitalised(one.routine.request)
    text = line(cell(routine.person, BRAND, 8), cell(request), cell(one.schedule, MUTED))
    facts = (
        ("Repeats", one.schedule),
        ("Next run", one.standing(now)),
        ("Acts as", f"{routine.person}, under the rules of the day"),
    )
    return Row(str(routine.id), text, one, Card(f"Routine {routine.id}: {request}", facts))


class RoutinesPage(ListPage):
    title = "Routines"
    purpose = "What Homebase does again and again"
    help = (
        "Ask for a routine in the conversation: “every Monday at 7am tell Sam to put the bins out”. Each run "
        "is a new request from its author, so whatever needs a yes still waits for one. Routines run while "
        "this app is open, or while `homebase daemon` is running."
    )
    empty = "No routines yet. Press Esc and ask for one: “every Sunday add milk to the list”."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "pause", "Pause", tooltip="Pause this routine"),
        Binding("p", "resume", "Resume", tooltip="Resume this routine"),
        Binding("x", "remove", "Remove", tooltip="Remove this routine"),
    ]

    def read(self) -> list[Row]:
        listed, now = self.session.routines.listed(), self.session.now()
        return sections(
            ("Running", [_row(one, now) for one in listed if one.next_run]),
            (heading("Paused", WAITING), [_row(one, now) for one in listed if one.routine.paused_by]),
            ("Finished", [_row(one, now) for one in listed if not (one.next_run or one.routine.paused_by)]),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        one = self.rows.selected(RoutineListing)
        if one is None:
            return False
        return {"pause": bool(one.next_run), "resume": bool(one.routine.paused_by)}.get(action, True)

    @flow
    async def action_pause(self) -> None:
        if one := self.rows.selected(RoutineListing):
            await off_thread(self.session.routines.pause, one.routine.id)
            self.host.done(f"Paused “{one.routine.request}”.")

    @flow
    async def action_resume(self) -> None:
        if one := self.rows.selected(RoutineListing):
            await off_thread(self.session.routines.resume, one.routine.id)
            self.host.done(f"Resumed “{one.routine.request}”. The runs that it missed are not made up.")

    @flow
    async def action_remove(self) -> None:
        if one := self.rows.selected(RoutineListing):
            text = f"Remove “{one.routine.request}”, {one.schedule}? It cannot be undone."
            if await confirm(self.app, "Remove a routine", text, "Remove", loses=True):
                await off_thread(self.session.routines.remove, one.routine.id)
                self.host.done(f"Removed “{one.routine.request}”.")
