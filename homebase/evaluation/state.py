"""What a home holds, read from its disk and database rather than through its tools, and what changed."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, cast
from zoneinfo import ZoneInfo

from homebase.common.disk.encodings import NotText, decode
from homebase.common.list_names import list_key
from homebase.common.matching import item_key
from homebase.common.text import shorten
from homebase.common.times import instant
from homebase.declarations import Action
from homebase.gate.context import HomeContext
from homebase.storage.calendar.description import Description, read_description
from homebase.storage.mail import HOMEBASE

Kind = Literal[
    "event", "message", "outbox", "file", "archived", "setting", "pantry", "shopping", "task", "order",
    "routine", "meal", "expense", "note", "authority",
]  # fmt: skip
How = Literal["added", "removed", "changed"]
Fields = dict[str, Any]
State = dict[tuple[Kind, str], Fields]

# What an oracle can ask of each kind of record. The first field names it.
FIELDS: dict[Kind, tuple[str, ...]] = {
    "event": ("title", "start", "minutes", "repeat", "location", "people", "skipped", *Description._fields),
    "message": ("state", "sender", "to", "body", "at"),
    "file": ("path", "text"),
    "archived": ("path", "text"),
    "setting": ("key", "value"),
    "pantry": ("item", "count"),
    "shopping": ("item", "quantity", "list"),
    "meal": ("dish", "day", "sitting"),
    "expense": ("what", "amount", "day"),
    "task": ("title", "assignee", "due", "repeat", "done"),
    "order": ("item", "quantity", "amount", "state"),
    "note": ("text",),
    "routine": ("request", "repeat", "person"),
}
_BOOKKEEPING = (".cache", ".locks", ".recovery", "homebase.db", "household.yaml")
_AUTHORITY = {
    "promotions": "SELECT action, person, target, tier FROM trust WHERE tier IS NOT NULL",
    "connections": "SELECT * FROM connections",
    "PINs": "SELECT person, hash FROM pins",
    "tokens": "SELECT * FROM tokens",
}


@dataclass(frozen=True)
class Change:
    kind: Kind
    key: str
    before: Fields | None
    after: Fields | None

    @property
    def how(self) -> How:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def fields(self) -> Fields:
        """As it is now, or as it last was."""
        return self.after or self.before or {}

    def __str__(self) -> str:
        shown = (
            f"{name}: {shorten(str(value))}"
            for name, value in self.fields.items()
            if value not in (None, "", []) and name not in ("uid", "step", "hash", "skipped")
        )
        return f"{self.kind} {self.how} ({', '.join(shown)})"


def changes(before: State, after: State) -> list[Change]:
    found = []
    for kind, key in {**before, **after}:
        old, new = before.get((kind, key)), after.get((kind, key))
        if kind == "event" and old is None and new:  # one of a series that was moved is not a new event
            old = before.get((kind, new["uid"]))
            old = old and old | {"repeat": None, "skipped": 0}
        if old != new:
            found.append(Change(kind, key, old, new))
    return found


def kinds_of(action: Action) -> list[Kind]:
    """The kinds of record that an action's domain keeps. Its arguments describe one of the first kind."""
    return cast(list[Kind], action.domain.records.split())


def described(kind: Kind, args: dict[str, Any]) -> Fields:
    """The fields that a step's arguments give a record: each by its own name, or as `new_title` is."""
    given = args | {name.removeprefix("new_"): value for name, value in args.items() if "new_" in name}
    return {name: given[name] for name in FIELDS.get(kind, ()) if name in given}


def key_in(args: dict[str, Any]) -> str | None:
    """The key of the record that a step's arguments point to, if they do."""
    if "item" in args:
        return (
            f"{item_key(args['item'])} on {list_key(args['list'])}"
            if args.get("list")
            else item_key(args["item"])
        )
    return next((str(args[name]) for name in ("id", "key", "uid") if name in args), None)


def read_state(context: HomeContext) -> State:
    return dict(_on_disk(context)) | dict(_in_database(context)) | _messages(context)


def _text_in(content: bytes) -> str:
    try:
        return decode(content)
    except NotText:
        return ""


def file_fields(path: str, content: bytes) -> Fields:
    return {"path": path, "text": _text_in(content), "hash": hashlib.sha256(content).hexdigest()}


def _on_disk(context: HomeContext) -> Iterator[tuple[tuple[Kind, str], Fields]]:
    root, household = context.folder.root, context.folder.household()
    for key, value in household.settings.items():
        yield ("setting", key), {"key": key, "value": value}
    yield ("authority", "household"), {"household": household.model_dump(exclude={"settings"})}
    for folder, _, names in os.walk(root):
        within = Path(folder).relative_to(root).parts
        for name in names:
            path, top = Path(folder, name), (*within, name)[0]
            if top.startswith(_BOOKKEEPING) or not path.is_file():
                continue
            content, rest = path.read_bytes(), "/".join((*within, name)[1:])
            if top == "calendar":
                yield from ((("event", key), fields) for key, fields in _events(content, household.zone))
            elif top == "files":
                yield (
                    ("archived" if rest.startswith("archive/") else "file", rest),
                    file_fields(rest, content),
                )
            elif top == "outbox":
                yield ("outbox", rest), file_fields(rest, content)
            else:  # the rules, or something that has no business here
                whole = "/".join((*within, name))
                yield ("authority", whole), file_fields(whole, content)


@lru_cache(maxsize=1024)
def _events(content: bytes, zone: ZoneInfo) -> list[tuple[str, Fields]]:
    """An event or a series is one thing, and so is each occurrence that was moved out of its series."""
    from icalendar import Calendar

    try:
        parts: list[Any] = Calendar.from_ical(content).walk("VEVENT")
    except ValueError:
        return []  # an event that can no longer be read is gone
    live = [part for part in parts if part.get("STATUS") != "CANCELLED"]
    found = []
    for part in live:
        uid, start, moved = str(part.get("UID")), part.start, part.get("RECURRENCE-ID")
        said = read_description(str(part.get("DESCRIPTION", "")))
        fields = {
            "uid": uid,
            "title": str(part.get("SUMMARY", "")),
            "start": (instant(start, zone) if isinstance(start, datetime) else start).isoformat(),
            "minutes": (instant(part.end, zone) - instant(start, zone)) // timedelta(minutes=1),
            "repeat": part["RRULE"].to_ical().decode() if "RRULE" in part else None,
            "location": str(part.get("LOCATION", "")),
            "people": sorted(str(one.params.get("CN", one)) for one in part.attendees),
            **said._asdict() | {"whose": list(said.whose)},
            "skipped": 0 if moved else len(part.exdates) + len(parts) - len(live),
        }
        found.append((f"{uid} {moved.dt.isoformat()}" if moved else uid, fields))
    return found


def _in_database(context: HomeContext) -> Iterator[tuple[tuple[Kind, str], Fields]]:
    db = context.store.db
    for item in context.store.pantry.items(context.folder.household()):
        yield ("pantry", item_key(item.name)), {"item": item.name, "count": item.count}
    for wanted in context.store.shopping.items():
        fields = {"item": wanted.name, "quantity": wanted.quantity, "list": wanted.list_name}
        yield ("shopping", key_in(fields) or ""), fields
    for meal in context.store.meals.every():
        yield ("meal", str(meal.id)), {"dish": meal.dish, "day": str(meal.day), "sitting": meal.sitting}
    tables: dict[Kind, str] = {
        "task": "SELECT id, title, assignee, due, repeat, done FROM tasks",
        "order": "SELECT id, item, quantity, amount, state FROM orders",
        "expense": "SELECT id, what, amount, day FROM expenses",
        "note": "SELECT id, text FROM notes",
        "routine": "SELECT id, person, request, repeat, paused_by FROM routines",
    }
    for kind, query in tables.items():
        for row in db.rows(query):
            yield (kind, str(row[0])), dict(list(dict(row).items())[1:])
    for name, query in _AUTHORITY.items():
        yield ("authority", name), {name: [tuple(row) for row in db.rows(query)]}


def _messages(context: HomeContext) -> State:
    """A step's copies, in each inbox and among the sender's own, are one message."""
    found: State = {}
    for owner in context.store.mail.owners():
        for message in context.store.mail.of(owner):
            if (message.sender, message.state, message.step) == (HOMEBASE, "delivered", None):
                continue  # a notice of how a step ended
            # A demo home has no mail server, so a message has left once it is in the outbox.
            state = "draft" if message.state == "draft" else "sent"
            fields = found.setdefault(
                ("message", f"{message.step or -message.id} {state} {message.body}"),
                {"state": state, "sender": message.sender, "to": [], "body": message.body}
                | {"at": message.at.isoformat(), "step": message.step},
            )
            reached = [owner] if message.state == "delivered" else message.to
            fields["to"] = sorted({*fields["to"], *reached})
    return found
