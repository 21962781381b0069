"""Migration 009's work on secrets: each now says who is in on it, and what it is about."""

import json
import re
from typing import Any

from sqlite_utils import Database

_UID = re.compile(r"^UID:(.+?)\r?$", re.MULTILINE)


def upgrade_secrets(db: Database) -> None:
    saved = db.execute("SELECT value FROM meta WHERE key = 'secrets'").fetchone()
    signed = db.execute("SELECT content FROM signatures WHERE kind = 'people' ORDER BY id DESC").fetchone()
    if not (saved and signed):
        return
    people, secrets = json.loads(signed[0])["people"], json.loads(saved[0])
    children = [person["name"] for person in people if person["role"] == "child"]
    real = db.execute("SELECT 1 FROM meta WHERE key = 'demo' AND value = 'false'").fetchone()
    for secret in secrets:
        shut_out = [*secret["kept_from"], *(children if real else ())]  # no child has had a PIN until now
        audience = {
            "kept_from": list(dict.fromkeys(shut_out)),
            "shared_with": [person["name"] for person in people if person["name"] not in shut_out],
            "from_children": set(children) <= set(secret["kept_from"]),
        }
        secret |= audience | {"subjects": list(dict.fromkeys(secret["things"].values()))}
        for step_id in secret["steps"]:
            for (data,) in db.execute("SELECT data FROM steps WHERE id = ?", [step_id]).fetchall():
                step = json.loads(data)
                secret["things"] |= _split_off_by(step)
                if step["outcome"] == "waiting":
                    secret["subjects"] += [
                        step["args"][name] for name in ("title", "item") if name in step["args"]
                    ]
                    step["shown_to"] = [name for need in step["pending"] for name in need["approvers"]]
                step["secret"] = {"id": secret["id"], "keeper": secret["keeper"]} | audience
                db.execute("UPDATE steps SET data = ? WHERE id = ?", [json.dumps(step), step_id])
    db.execute("UPDATE meta SET value = ? WHERE key = 'secrets'", [json.dumps(secrets)])


def _split_off_by(step: dict[str, Any]) -> dict[str, str]:
    """The earlier part of a secret series that was moved, which was left in the open."""
    reversal = (step["result"] or {}).get("reversal")
    if step["action"] != "calendar.move" or not reversal:
        return {}
    made = (text for name, text in reversal["memo"]["after"].items() if not reversal["memo"]["before"][name])
    return {f"event {uid}": step["args"]["event"] for text in made for uid in _UID.findall(text or "")}
