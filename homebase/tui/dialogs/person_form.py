"""Adding or changing a member of the household or a contact."""

from typing import Any

from homebase.common.errors import BadInput
from homebase.household.model import Contact, Person
from homebase.session import Session
from homebase.tui.dialogs.form import Field, Form, Values


def say_relations(person: Person) -> str:
    return ", ".join(f"{relation}: {name}" for relation, name in person.relations.items())


def _parts(words: str) -> list[str]:
    return [part.strip() for part in words.split(",") if part.strip()]


def _relations(words: str) -> dict[str, str]:
    pairs = [part.split(":" if ":" in part else None, 1) for part in _parts(words)]
    if any(len(pair) != 2 for pair in pairs):
        raise BadInput("Write each relation as what they are, then who: “wife: Dana, brother: Tom”.")
    return {relation.strip(): name.strip() for relation, name in pairs}


def person_form(
    session: Session, *, member: bool, existing: Contact | None = None, name: str = ""
) -> Form[Contact]:
    """Changes `existing`, or else adds someone, starting from `name`."""
    fields = [
        Field("name", "Name", existing.name if existing else name, required=True),
        Field("aliases", "Also called", ", ".join(existing.aliases) if existing else "", "grandma, the vet…"),
        Field("email", "Email", existing.email or "" if existing else ""),
        Field("phone", "Phone", existing.phone or "" if existing else ""),
        Field("address", "Address", existing.address or "" if existing else ""),
    ]
    if member:
        person = existing if isinstance(existing, Person) else None
        fields.insert(1, Field("role", "Role", person.role if person else "", options=("child", "adult")))
        fields.append(Field("relations", "Relations", say_relations(person) if person else "", "wife: Dana"))

    def save(values: Values) -> Contact:
        entry: dict[str, Any] = values | {"aliases": _parts(values["aliases"])}
        if member:
            entry["relations"] = _relations(values["relations"])
        return session.people.save(entry, replacing=existing.name if existing else None)

    if existing:
        voids = "A new name keeps everything. Any other change ends their promotions, grants and approvals."
        return Form(f"Edit {existing.name}", fields, save, intro=voids)
    return Form("Add to the household" if member else "Add a contact", fields, save)
