"""Changing who is in the household and who it knows. No tool reaches this; it takes an adult's signature."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.text import fold
from homebase.gate.context import ActsAsPerson
from homebase.gate.queue.runner import Runner
from homebase.gate.rules.signed_config import as_signed, roster
from homebase.gate.secrets import Secrets
from homebase.household.model import Contact, Household, Person
from homebase.household.names import called
from homebase.household.renames import renames_between
from homebase.household.yaml_edit import put, revise
from homebase.services.identity.pins import Pins
from homebase.services.identity.rename import Renaming
from homebase.services.identity.rule_clashes import RuleClashes

if TYPE_CHECKING:
    from homebase.connectors.imports.report import Report

_SECTIONS = ("people", "contacts")


def _entries(signed: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {entry["name"]: entry for section in _SECTIONS for entry in signed.get(section, [])}


def _differences(old: Household, new: Household, renamed: dict[str, str]) -> dict[str, str]:
    """What changed besides names, by the name that it touches."""
    before = {renamed.get(name, name): entry for name, entry in _entries(roster(old)).items()}
    after = _entries(roster(new))
    changes = {name: f"{name} is removed" for name in before if name not in after}

    def whom(entry: dict[str, Any], household: Household, names: dict[str, str]) -> dict[str, list[str]]:
        relations = entry.get("relations", {}).items()
        return {what: [names.get(n, n) for n in called(name, household.everyone)] for what, name in relations}

    for name, entry in after.items():
        was = before.get(name, {}) | {"name": name}
        followed = renamed and whom(was, old, renamed) == whom(entry, new, {})
        fields = [
            f"{key}: {_shown(was.get(key))} → {_shown(entry.get(key))}"
            for key in was | entry
            if was.get(key) != entry.get(key) and not (key == "relations" and followed)
        ]
        if name not in before:
            details = ", ".join(f"{key}: {_shown(value)}" for key, value in entry.items() if key != "name")
            changes[name] = f"{name} is added" + (f" ({details})" if details else "")
        elif fields:
            changes[name] = f"{name} changes ({'; '.join(fields)})"
    return changes


def _sentences(renamed: dict[str, str], changes: dict[str, str]) -> list[str]:
    return [*(f"{old} is renamed {new}" for old, new in renamed.items()), *changes.values()]


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{relation} {name}" for relation, name in value.items())
    return ", ".join(value) if isinstance(value, list) else value or "none"


class PeopleEditor(ActsAsPerson):
    def unsigned(self) -> list[str]:
        """Changes in `household.yaml` that are not in force yet."""
        if self._context.signed.demo or not self._context.signed.people_edited():
            return []
        before, after = self._signed(), self._context.folder.household()
        renamed = renames_between(before, after)
        return _sentences(renamed, _differences(before, after, renamed))

    def rename_caution(self) -> str | None:
        """For whoever is about to sign a hand edit that looks like a rename."""
        if not (self.unsigned() and renames_between(self._signed(), self._context.folder.household())):
            return None
        return (
            "Whoever is renamed keeps their messages, tasks, PIN and rules. If it is really someone else, "
            "sign the removal first, and add the newcomer after that."
        )

    def identity(self, name: str) -> tuple[str, int]:
        """What tells the person who has this name from everyone else, whatever they come to be called."""
        return self._store.renames.history().identity(name)

    def _signed(self) -> Household:
        written, signed = self._context.folder.household(), self._store.signatures.latest("people")
        return as_signed(written, signed) if signed else written

    def sign(self) -> list[str]:
        """Put the file's people and contacts in force. Returns what changed."""
        adult = self._require_adult("sign changes to people")
        with self._store.db.transaction():
            changes = self._record(adult)
        if changes:
            Runner(self._context).advance()
        return changes

    def adopt_demo_edits(self) -> None:
        """A demo home has no PINs to sign with, so edits take effect as they are saved."""
        with self._store.db.transaction():
            self._record(None)

    def save(self, fields: dict[str, Any], *, replacing: str | None = None) -> Contact:
        """Add or change someone, and sign that. With a `role` they are a member; without, a contact."""
        given = {key: value for key, value in fields.items() if value}
        try:
            entry = (Person if "role" in given else Contact).model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise BadInput(
                f"Check the {first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}."
            ) from None
        section = "people" if "role" in given else "contacts"
        new = entry.model_dump(mode="json", exclude_defaults=True)

        def edit(text: str, household: Household) -> str:
            if household.known(entry.name) and fold(entry.name) != fold(replacing or ""):
                raise BadInput(f"There is already someone called {entry.name}. Add a surname or an initial.")
            place = _place(household, replacing) if replacing else None
            if place and place[0] == section:
                for key in type(entry).model_fields:
                    text = put(text, [*place, key], new.get(key))
                return text
            text = put(text, [section, len(getattr(household, section))], new)
            return put(text, place, None) if place else text

        old = self._context.household.known(replacing or "")
        self._edit(edit, {old.name: entry.name} if old and old.name != entry.name else {})
        return entry

    def import_contacts(self, file: Path, *, dry_run: bool = False) -> "Report":
        """Add an address book's contacts in one edit, and sign that."""
        from homebase.connectors.imports.contacts import plan_contacts, read_contacts  # few runs need vobject

        self._require_adult("import contacts")
        cards, report = read_contacts(file)

        folder, clash = self._context.folder, RuleClashes(self._context).rule_changed_by
        if dry_run:
            plan_contacts(cards, folder.household(), report, clash)
            return report
        with self._signed_edit({}):
            if revision := plan_contacts(cards, folder.household(), report, clash):
                folder.edit_household(lambda text: revise(text, revision))
        return report

    def remove(self, name: str) -> None:
        if [fold(name)] == list(map(fold, self._context.adults)):
            raise BadInput(f"{name} is the only adult, and a home needs one. Add another first.")
        self._edit(lambda text, household: put(text, _place(household, name), None), {})

    def _edit(self, edit: Callable[[str, Household], str], renamed: dict[str, str]) -> None:
        folder = self._context.folder
        with self._signed_edit(renamed):
            folder.edit_household(lambda text: edit(text, folder.household()))

    @contextmanager
    def _signed_edit(self, renamed: dict[str, str]) -> Iterator[None]:
        """Sign the edit of `household.yaml` that is made within. If signing fails, the edit is undone."""
        adult = self._require_adult("change people and contacts")
        with self._store.db.transaction():
            if self.unsigned():  # signing this edit would otherwise sign someone else's unseen
                raise HomebaseError(
                    "household.yaml has unsigned changes. Review them first.", remedy="sign the people"
                )
            yield
            self._record(adult, renamed)
        Runner(self._context).advance()

    def _record(self, by: str | None, renamed: dict[str, str] | None = None) -> list[str]:
        """Sign and log what has changed, in the caller's transaction. A hand edit gives no `renamed`."""
        if not self._context.signed.people_edited():
            return []
        context, now, before = self._context, self._context.now(), self._signed()
        if renamed is None:
            renamed = renames_between(before, context.folder.household())
        changes = _differences(before, context.folder.household(), renamed)
        sentences, signer = _sentences(renamed, changes), by and renamed.get(by, by)
        with Renaming(context, before, renamed).around_signing():
            self._store.signatures.add("people", roster(context.folder.household()), signer, now)
            if sentences:  # moving a line changes only the order
                self._store.log.append("people", now, decided_by=signer, summary=f"{'. '.join(sentences)}.")
        household = context.folder.household()
        children = {renamed.get(name, name) for name in before.children}
        known = {entry.name for entry in household.everyone}
        for name in changes:
            member = household.member(name)
            # A child's PIN was chosen to guard far less than an adult's does.
            if member is None or (member.is_adult and name in children):
                Pins(context).forget(name)
            self._store.pushes.void(name)
            if name not in known:
                context.store.incoming.end_all(name)
                context.connections.forget_person(name)
            self._store.db.execute("DELETE FROM tokens WHERE person = ?", name)
        Secrets(context).follow_people()
        if changes:
            self._void(set(changes))
        return sentences

    def _void(self, touched: set[str]) -> None:
        """Withdraw the promotions, grants and approvals that involve anyone whose details have changed."""
        store = self._store
        for scope, trust in store.trust.every().items():
            if trust.tier in (None, "DO") and touched & {scope.person, scope.target, trust.moved_by}:
                store.trust.remove(scope)
        for grant in store.grants.having("sealed"):
            recipients = (name for effect in grant.effects for name in effect.recipients)
            if touched & {grant.person, grant.sealed_by, *recipients}:
                grant.state = "revoked"
                store.grants.save(grant)
        for step in store.steps.having("held", "waiting", "scheduled"):
            involved = {
                step.person,
                *step.approved_by,
                *step.args.get("to", ()),
                *step.args.get("people", ()),
            }
            if step.outcome == "waiting":
                if touched & involved:
                    step.approvals = []
                Runner(self._context).ask_afresh(step)
            elif touched & involved:
                step.outcome, step.approvals = "held", []
                store.steps.save(step)


def _place(household: Household, name: str) -> tuple[str, int]:
    wanted = household.known(name)
    for section in _SECTIONS:
        for index, entry in enumerate(getattr(household, section)):
            if entry is wanted:
                return section, index
    raise BadInput(f"There is nobody called {name!r}. `homebase people` lists everyone.")
