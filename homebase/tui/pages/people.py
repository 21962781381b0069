"""The household, its contacts, and what Homebase remembers."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.actions.people import FIND_CONTACT
from homebase.agent.memories import describe
from homebase.common.errors import HomebaseError
from homebase.household.model import Contact, Person
from homebase.storage.trust import Memory
from homebase.tui.background import flow, off_thread
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.person_form import person_form, say_relations
from homebase.tui.dialogs.pin import new_pin_form
from homebase.tui.dialogs.question import CANCEL, Question, confirm
from homebase.tui.import_export import import_contacts
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BRAND, MUTED, WAITING
from homebase.tui.widgets.rows import Card, Row, heading, remark, sections

_NO_CONTACTS = "None yet. Press a to add one, or i to import your address book."
_NOTHING_REMEMBERED = "Nothing yet. Tell me things like “we want to keep the Tahoe photos”."


@dataclass(frozen=True)
class Unsigned:
    change: str


class PeoplePage(ListPage):
    title = "People"
    purpose = "Family, contacts, what I remember"
    help = (
        "Who lives here, who Homebase may write to, and what it remembers from things you have said. Only "
        "an adult changes people. An edit made in household.yaml waits here until an adult signs it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sign", "Sign", tooltip="Review and sign the changes to people"),
        Binding("a", "add", "Add", tooltip="Add a contact or a member of the household"),
        Binding("i", "import", "Import", tooltip="Import contacts from a file"),
        Binding("e", "edit", "Edit", tooltip="Edit this person"),
        Binding("p", "pin", "PIN", tooltip="Set or remove this member's PIN"),
        Binding("x", "remove", "Remove", tooltip="Remove this person"),
        Binding("f", "forget", "Forget", tooltip="Forget this"),
    ]

    def read(self) -> list[Row]:
        household = self.session.household
        unsigned = [
            Row(change, cell(change), Unsigned(change), Card("Not in force yet", text=change))
            for change in self.session.people.unsigned()
        ]
        memories = [
            Row(f"memory {m.id}", cell(describe(m)), m, Card(describe(m), facts(("Told me", f"“{m.words}”"))))
            for m in self.session.memories.listed()
        ]
        reachable = self.session.check(FIND_CONTACT.name).verdict == "do"
        no_contacts = remark(_NO_CONTACTS if self.status.adult else "None yet.")
        return sections(
            (heading("Changes that wait for an adult's signature", WAITING), unsigned),
            ("Household", [self._row(one, reachable) for one in household.people]),
            ("Contacts", [self._row(one, reachable) for one in household.contacts] or [no_contacts]),
            ("What I remember", memories or [remark(_NOTHING_REMEMBERED)]),
        )

    def _row(self, entry: Contact, reachable: bool) -> Row:
        member, aliases = entry if isinstance(entry, Person) else None, ", ".join(entry.aliases)
        no_pin = bool(member) and self._lacks_pin(entry.name)
        follows = "they cannot sign in" if member and member.is_adult else "any child can pick this name"
        text = line(
            cell(entry.name, width=20),
            cell(member.role if member else "", BRAND, 5),
            cell(aliases, MUTED),
            cell("no PIN yet" * no_pin, WAITING),
        )
        details = facts(
            ("Also called", aliases),
            ("Relations", say_relations(member) if member else None),
            *(
                (("Email", entry.email), ("Phone", entry.phone), ("Address", entry.address))
                if reachable
                else ()
            ),
            ("PIN", f"None yet, so {follows}. Press p to set one." * no_pin),
        )
        return Row(
            entry.name, text, entry, Card(f"{entry.name}, {member.role if member else 'contact'}", details)
        )

    def _lacks_pin(self, name: str) -> bool:
        return not (self.session.demo or self.session.pins.has(name))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "forget":
            return self.rows.selected(Memory) is not None
        entry = self.rows.selected(Contact)
        return self.status.adult and {
            "sign": any(isinstance(row.value, Unsigned) for row in self.rows.rows),
            "pin": isinstance(entry, Person) and not self.session.demo,
            "add": True,
            "import": True,
        }.get(action, entry is not None)

    async def on_rows_chosen(self) -> None:
        await self.run_action("sign" if self.rows.selected(Unsigned) else "edit")

    @flow
    async def action_sign(self) -> None:
        changes = await off_thread(self.session.people.unsigned)
        caution = await off_thread(self.session.people.rename_caution)
        text = "household.yaml was edited outside Homebase. Signing puts this in force:"
        details = facts(*(("•", change) for change in changes), ("Careful", caution))
        if await confirm(self.app, "Sign these changes?", text, "Sign", details):
            await off_thread(self._sign, changes)
            self.host.done("Signed. The changes are in force.")

    def _sign(self, seen: list[str]) -> None:
        if self.session.people.unsigned() != seen:
            raise HomebaseError("household.yaml changed while you were reading. Look again before signing.")
        self.session.people.sign()

    @flow
    async def action_add(self) -> None:
        question = Question(
            "Add someone",
            "Do they live here?",
            Choice("contact", "No, a contact", "c", "primary"),
            Choice("member", "Yes, in the household", "h", "primary"),
            CANCEL,
            safe="contact",
        )
        if (kind := await self.app.push_screen_wait(question)) in ("contact", "member"):
            await self._save(member=kind == "member")

    @flow
    async def action_import(self) -> None:
        await import_contacts(self.host)

    @flow
    async def action_edit(self) -> None:
        if entry := self.rows.selected(Contact):
            await self._save(member=isinstance(entry, Person), existing=entry)

    async def _save(self, *, member: bool, existing: Contact | None = None) -> None:
        saved = await self.app.push_screen_wait(person_form(self.session, member=member, existing=existing))
        if saved is None:
            return
        self.host.done(f"Saved {saved.name}.")
        if not isinstance(saved, Person) or (existing and not saved.is_adult):
            return
        if await off_thread(self._lacks_pin, saved.name):
            await self._set_pin(saved)

    @flow
    async def action_pin(self) -> None:
        if (person := self.rows.selected(Person)) is None:
            return
        wish: str | None = "change"
        if not (person.is_adult or await off_thread(self._lacks_pin, person.name)):
            text = "Without one, any child can pick this name, and it is held to every child's rules."
            choices = (
                Choice("change", "Change it", "c", "primary"),
                Choice("remove", "Remove it", "x", "error"),
            )
            wish = await self.app.push_screen_wait(Question(f"{person.name}’s PIN", text, *choices, CANCEL))
        if wish == "change":
            await self._set_pin(person)
        elif wish == "remove":
            await off_thread(self.session.pins.remove, person.name)
            self.host.done(f"{person.name} has no PIN now.")

    async def _set_pin(self, person: Person) -> None:
        form = new_pin_form(self.session, person.name, required=person.is_adult)
        if said := await self.app.push_screen_wait(form):
            self.host.done(said)

    @flow
    async def action_remove(self) -> None:
        if entry := self.rows.selected(Contact):
            text = f"Remove {entry.name}? The promotions, grants and approvals given for them end too."
            if await confirm(self.app, "Remove someone", text, "Remove", loses=True):
                await off_thread(self.session.people.remove, entry.name)
                self.host.done(f"Removed {entry.name}.")

    @flow
    async def action_forget(self) -> None:
        if memory := self.rows.selected(Memory):
            await off_thread(self.session.memories.forget, memory.id)
            self.host.done(f"Forgotten: {describe(memory)}")
