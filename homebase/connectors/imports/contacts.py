"""Deciding what of an address book is news. It adds contacts and fills their blanks, and does no more."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from homebase.common.matching import spelling
from homebase.common.text import fold, shorten
from homebase.connectors.imports.cards import Card, is_valid, same_address
from homebase.connectors.imports.contact_sheet import read_contact_sheet
from homebase.connectors.imports.report import (
    LONGEST_NAME,
    MOST_ENTRIES,
    Report,
    Unusable,
    read_source,
    too_many,
)
from homebase.connectors.imports.sheet import words
from homebase.connectors.imports.vcard import is_vcard, read_vcards
from homebase.household.model import Contact, Household, Person
from homebase.household.names import Meanings
from homebase.household.yaml_edit import Revision

_ADDRESSES = {"email": "email address", "phone": "phone number"}
RuleCheck = Callable[[Contact], str | None]  # gives a house rule that the contact's name would change


def read_contacts(path: Path) -> tuple[list[Card], Report]:
    data, report = read_source(path), Report(path.name, "contact")
    return (read_vcards if is_vcard(data) else read_contact_sheet)(data, report), report


def plan_contacts(cards: list[Card], household: Household, report: Report, unsettles: RuleCheck) -> Revision:
    """The edit to `contacts`. What becomes of each card goes into `report`."""
    book = _Book(household, report, unsettles)
    for card in cards:
        try:
            book.take(card)
        except Unusable as cause:
            report.skip(card.line, cause)
    return book.revision()


@dataclass
class _Book:
    """Everyone whom the home knows, as the cards so far would leave them."""

    household: Household
    report: Report
    unsettles: RuleCheck
    _by_name: dict[str, Contact] = field(default_factory=dict)
    _by_address: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self._meanings = Meanings(self.household)
        for entry in self.household.everyone:
            self._by_name[spelling(entry.name)] = entry
            for kind in _ADDRESSES:
                if address := getattr(entry, kind):
                    self._by_address[_index_key(kind, address)].append(spelling(entry.name))

    def take(self, card: Card) -> None:
        if not card.name:
            raise Unusable("it has no name")
        if len(card.name) > LONGEST_NAME:
            raise Unusable(f"the name “{shorten(card.name)}” is over {LONGEST_NAME} characters")
        usable = {kind: self._usable(card, kind) for kind in _ADDRESSES}
        known = self._by_name.get(spelling(card.name)) or self._known_otherwise(card, usable)
        entry = self._filled_in(known, usable) if known else self._new(card, usable)
        self.report.unchanged += entry == known
        self._by_name[spelling(entry.name)] = entry

    def revision(self) -> Revision:
        revision, before = Revision("contacts"), self.household.contacts
        for index, entry in enumerate(list(self._by_name.values())[len(self.household.people) :]):
            fields = entry.model_dump(mode="json", exclude_defaults=True)
            if index >= len(before):
                revision.added.append(fields)
                self.report.added.append(_described(entry))
            elif entry != before[index]:
                revision.changed[index] = {
                    kind: fields[kind]
                    for kind in _ADDRESSES.keys() & fields
                    if not getattr(before[index], kind)
                }
                self.report.updated.append(_described(entry))
        if revision.added and len(before) + len(revision.added) > MOST_ENTRIES:
            raise too_many(f"With the home's own, {self.report.source}", f"{MOST_ENTRIES:,} contacts")
        return revision

    def _usable(self, card: Card, kind: str) -> list[str]:
        given = card.addresses(kind)
        usable = [address for address in given if is_valid(kind, address)]
        if given and not usable:
            cause = f"{card.name}’s {_ADDRESSES[kind]} “{shorten(given[0])}” is not a valid one"
            if not any(is_valid(other, address) for other in _ADDRESSES for address in card.addresses(other)):
                raise Unusable(cause)
            self.report.skip(card.line, f"{cause}, so only that is left out")
        return usable

    def _known_otherwise(self, card: Card, usable: dict[str, list[str]]) -> Contact | None:
        """The home's Priya is the phone's Priya Shah if they share an address. Her husband is not."""
        if self._meanings.of(card.name) and (namesake := self.household.known(card.name)):  # Jose, for José
            return self._by_name[spelling(namesake.name)]
        sharing = (
            self._by_name[name]
            for kind, addresses in usable.items()
            for address in addresses
            for name in self._by_address.get(_index_key(kind, address), ())
        )
        return next((entry for entry in sharing if _goes_by(entry, card.name)), None)

    def _filled_in(self, known: Contact, usable: dict[str, list[str]]) -> Contact:
        blanks = {}
        for kind, addresses in usable.items():
            ours = getattr(known, kind)
            if addresses and not ours:
                blanks[kind] = addresses[0]
            elif addresses and not any(same_address(kind, ours, theirs) for theirs in addresses):
                raise Unusable(
                    f"{known.name} has the {_ADDRESSES[kind]} {ours}, not {addresses[0]}; "
                    "change it on the People screen, or give this one another name"
                )
        if blanks and isinstance(known, Person):
            raise Unusable(f"{known.name} is in the household; change a member on the People screen")
        return known.model_copy(update=blanks)

    def _new(self, card: Card, usable: dict[str, list[str]]) -> Contact:
        # A parent's phone has its own "Mom", who must not start getting the children's messages.
        if meaning := self._meanings.of(card.name):
            raise Unusable(f"“{card.name}” already means {meaning} here; give this one a fuller name")
        aliases = (
            name
            for name in dict.fromkeys(card.nicknames)
            if 0 < len(name) <= LONGEST_NAME and name != card.name and not self._meanings.of(name)
        )
        best = {kind: addresses[0] for kind, addresses in usable.items() if addresses}
        contact = Contact.model_validate({"name": card.name, "aliases": tuple(aliases), **best})
        if rule := self.unsettles(contact):
            raise Unusable(f"“{card.name}” would change how the rule “{shorten(rule)}” is read; rename it")
        return contact


def _index_key(kind: str, address: str) -> str:
    return address.casefold() if kind == "email" else "".join(filter(str.isdigit, address))[-7:]


def _goes_by(entry: Contact, name: str) -> bool:
    theirs, ours = set(words(name).split()), set(words(entry.name).split())
    return ours <= theirs or theirs <= ours or fold(name) in map(fold, entry.aliases)


def _described(entry: Contact) -> str:
    details = ", ".join(filter(None, (entry.email, entry.phone, *(f"“{a}”" for a in entry.aliases))))
    return f"{entry.name} ({details})" if details else entry.name
