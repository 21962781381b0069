"""Whether a notification reaches a phone whole.

ntfy hands it to Firebase as one JSON document, and cuts the text of Android's copy to bring that under
4,000 bytes. The document holds everything twice, once for iOS, whose own limit of 4,096 is thereby met too.
"""

import json
from typing import Any

_LIMIT = 4000
_ENVELOPE = 720  # keys, ids, times and the topic, with some to spare
_PREVIEW = 100  # bytes of the text that go in a third time, with the title, for iOS's alert


def _as_json(value: object) -> str:
    """As Go writes it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.translate({ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"})


def _bytes(text: str) -> int:
    return len(_as_json(text).encode())


def arrives_whole(notification: dict[str, Any]) -> bool:
    title, text = notification["title"], notification["message"]
    # The server gives each button an id and a `clear`, and sends them all as JSON inside a JSON string.
    buttons = _as_json([{"id": "0" * 10, "clear": False, **each} for each in notification.get("actions", ())])
    copy = sum(map(_bytes, (title, text, buttons, notification.get("click", ""))))
    preview = text.encode()[:_PREVIEW].decode(errors="ignore")
    return _ENVELOPE + 2 * copy + _bytes(title) + _bytes(preview) <= _LIMIT
