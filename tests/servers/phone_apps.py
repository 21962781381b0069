"""What lies between an ntfy server and a screen, none of which runs on loopback.

Shaped by ntfy's `server/server_firebase.go`, and by `NotificationContent.swift` in its iOS app.
"""

import json
import re


def _go_json(value):
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return re.sub("[<>&\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def firebase_sizes(shown):
    """The bytes of the whole Firebase message, which is cut over 4,000, and of its part for iOS."""
    data = {key: str(shown.get(key, "")) for key in ("id", "time", "event", "topic", "sequence_id", "click")}
    data |= {
        key: shown.get(key, "") for key in ("tags", "icon", "title", "message", "content_type", "encoding")
    }
    data["priority"] = str(shown.get("priority", 0))
    if "actions" in shown:
        data["actions"] = _go_json(shown["actions"])
    text = shown["message"].encode()
    body = text if len(text) < 100 else text[:97] + b"..."
    # Go writes six bytes for each byte of a character that was cut in two.
    alert = {
        "title": data["title"],
        "body": re.sub("[\udc80-\udcff]", "ufffd.", body.decode(errors="surrogateescape")),
    }
    apple = {"aps": {"alert": alert, "mutable-content": 1}, **data}
    whole = {
        "topic": shown["topic"],
        "data": data,
        "android": {"priority": "high"},
        "apns": {"payload": apple},
    }
    return len(_go_json(whole).encode()), len(_go_json(apple).encode())


def working_on_lock_screen(phone):
    """An iPhone keeps one set of buttons for all notifications: those of the last that had any."""
    return [shown for shown in phone.everything if shown.get("actions")][-1]
