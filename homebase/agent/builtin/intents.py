"""How the built-in planner groups the labels of `agent/labels.py`."""

from homebase.agent.labels import SLOTS

MESSAGES = ("message.send", "message.send_as", "message.draft")
FREE_TEXT = ("body", "text")  # slots whose words may read like a request and are not one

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
