"""What a phone shows."""

import json
from collections.abc import Callable
from typing import Any

from homebase.authority.steps import Step
from homebase.records import Message
from homebase.store.pushes import Answer
from homebase.text import capitalised, clean, listed, shorten
from homebase.times import say_moment

# ntfy takes 4,096 bytes, but cuts the text to fit Firebase's 4,000, which the buttons and title share.
ROOM = 2400
_LONGEST_LINK = 600
_LABELS: dict[Answer, str] = {"approve": "Approve", "deny": "Deny"}


def _fits(text: str) -> bool:
    """Measured as the server encodes it: JSON, with six bytes for each of `<`, `>` and `&`."""
    return len(json.dumps(text, ensure_ascii=False).encode()) + 5 * sum(map(text.count, "<>&")) <= ROOM


def request(step: Step, person: str, reply_to: str, token_for: Callable[[Answer], str]) -> dict[str, Any]:
    """Nobody can approve what they cannot read in full, so a long action gets only Deny."""
    details = step.preview.details if step.preview else ()
    reasons = dict.fromkeys(need.because for need in step.pending if person in need.approvers)
    # It comes first, since the first line is what a locked phone shows.
    hush = f"Keep this secret from {listed(names)}.\n\n" if (names := step.kept_from_besides(person)) else ""
    facts = (f"{label}: {value}" for label, value in details)
    lines = [hush + capitalised(step.summary), "", *facts, "", *reasons]
    if step.expires_at:
        lines.append(f"Answer by {say_moment(step.expires_at)}.")
    text, answers = clean("\n".join(lines)), list(_LABELS)
    if not _fits(text):
        answers.remove("approve")
        text = (
            f"{hush}{shorten(capitalised(step.summary), 200)}\n\n"
            f"This is too long to show here in full. To approve it, open Homebase (step {step.id})."
        )
    asker = shorten(step.person or "Someone", 40)
    return {
        "title": f"{asker}’s routine needs your yes"
        if step.origin == "routine"
        else f"{asker} needs your yes",
        "message": text,
        "priority": 4,
        "actions": [
            {"action": "http", "label": _LABELS[a], "url": reply_to, "body": token_for(a), "clear": True}
            for a in answers
        ],
    }


def news(message: Message) -> dict[str, Any]:
    text = clean(message.body)
    while not _fits(text):
        text = f"{text[: len(text) * 3 // 4].rstrip()}… (the rest is in Homebase)"
    notification: dict[str, Any] = {"title": shorten(message.sender, 40), "message": text}
    link = message.link or ""
    if link.startswith(("https://", "mailto:", "sms:")) and len(link) <= _LONGEST_LINK:
        notification["actions"] = [{"action": "view", "label": "Open", "url": link}]
    return notification
