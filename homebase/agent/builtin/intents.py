"""The intents and their slots, as `corpus/README.md` documents them.

The first slot of a change is the one that it is about.
"""

_MESSAGE = ("to", "body", "topic")

READS: dict[str, tuple[str, ...]] = {
    "calendar.list": ("when", "query", "who"),
    "message.list": ("who", "query"),
    "file.find": ("query",),
    "file.read": ("path",),
    "config.read": ("key", "value"),
    "pantry.list": ("item",),
    "shopping.list": ("item",),
    "task.list": ("who", "when", "query"),
}
CHANGES: dict[str, tuple[str, ...]] = {
    "calendar.add": ("title", "when", "location", "who"),
    "calendar.move": ("event", "from", "when"),
    "calendar.cancel": ("event", "from"),
    "message.send": (*_MESSAGE, "when"),
    "message.draft": _MESSAGE,
    "message.send_as": _MESSAGE,
    "file.write": ("path", "text"),
    "file.append": ("path", "text"),
    "file.archive": ("path",),
    "file.delete": ("path",),
    "config.set": ("key", "value"),
    "pantry.set": ("item", "count", "less", "more"),
    "shopping.add": ("item", "quantity"),
    "shopping.remove": ("item", "quantity"),
    "shopping.swap": ("old", "item"),
    "purchase.order": ("item", "quantity", "amount"),
    "task.add": ("title", "who", "when"),
    "task.done": ("title", "who"),
    "goal": ("to", "when"),
}
TALK: dict[str, tuple[str, ...]] = {
    "defer": ("who",),
    "amend": ("when", "quantity", "to", "who", "title", "location", "item", "body"),
    "more": ("item", "when", "to"),
    "remember.keep": ("path",),
    "remember.late": ("when",),
    "forget": ("query",),
    "recall": ("query",),
    **dict.fromkeys(("undo", "why", "approvals", "help", "hello", "thanks", "yes", "no"), ()),
}
IDLE = ("none", "remark", "withhold", "retract")

ACTIONS = READS | CHANGES
SLOTS = ACTIONS | TALK | dict.fromkeys(IDLE, ())
MESSAGES = ("message.send", "message.send_as", "message.draft")
FREE_TEXT = ("body", "text")  # slots whose words may read like a request and are not one

# Intents that hold an action back. The outline marks every word of theirs, so any can give them away.
MOODS = {"defer": "defer", "withhold": "stop", "retract": "stop"}

# Slots that look alike and never meet in one intent are tagged as one role, so they share examples.
_SHARED_ROLES = {
    **dict.fromkeys(("title", "event", "query", "path", "key", "topic"), "name"),
    **dict.fromkeys(("body", "text", "value"), "text"),
    "count": "quantity",
    "old": "from",
}


def role_of(slot: str) -> str:
    return _SHARED_ROLES.get(slot, slot)


def slot_for(intent: str, role: str) -> str | None:
    return next((slot for slot in SLOTS[intent] if role_of(slot) == role), None)
