"""What a phone shows."""

from collections.abc import Callable
from typing import Any

from homebase.authority.steps import Step
from homebase.common.records import Message
from homebase.common.text import capitalised, clean, listed, shorten
from homebase.common.times import say_moment
from homebase.services.phones.size_limit import arrives_whole
from homebase.storage.pushes import TOKEN_LENGTH, Answer

_LONGEST_LINK = 600
_AT_A_GLANCE = 400  # characters; a phone folds a longer text until it is opened
_LABELS: dict[Answer, str] = {"approve": "Approve", "deny": "Deny"}
_HIGH, _SILENT = 4, 2
Notification = dict[str, Any]


def hush(step: Step, person: str) -> str:
    """The warning that a step is secret. It comes first, since a locked phone shows only the first line."""
    return f"Keep this secret from {listed(names)}.\n\n" if (names := step.kept_from_besides(person)) else ""


def request(
    step: Step, person: str, reply_to: str, token_for: Callable[[Answer], str], *, again: bool = False
) -> Notification:
    """Nobody can approve what they cannot read in full, so a long action gets only Deny."""

    def button(answer: Answer, token: str) -> dict[str, object]:
        return {"action": "http", "label": _LABELS[answer], "url": reply_to, "body": token, "clear": True}

    reasons = dict.fromkeys(need.because for need in step.pending if person in need.approvers)
    facts = (f"{label}: {value}" for label, value in step.details)
    lines = [hush(step, person) + capitalised(step.summary), "", *facts, "", *reasons]
    if step.expires_at:
        lines.append(f"Answer by {say_moment(step.expires_at)}.")
    text = clean("\n".join(lines))
    asker = shorten(step.person or "Someone", 40) + "’s routine" * (step.origin == "routine")
    title = f"{asker} {'still ' * again}needs your yes"
    shown = {
        "title": title + ": open it to read it all" * (len(text) > _AT_A_GLANCE),
        "message": text,
        "priority": _SILENT if again else _HIGH,
    }
    if arrives_whole(shown | {"actions": [button(answer, "0" * TOKEN_LENGTH) for answer in _LABELS]}):
        return shown | {"actions": [button(answer, token_for(answer)) for answer in _LABELS]}
    return _cut_to_fit(
        shown | {"title": title, "actions": [button("deny", token_for("deny"))]},
        hush(step, person) + shorten(capitalised(step.summary), 200),
        f"\n\nThis is too long to show here in full. To approve it, open Homebase (step {step.id}).",
    )


def news(message: Message, *, with_button: bool = True) -> Notification:
    """Without a button, tapping the notification itself opens its link."""
    shown: Notification = {"title": shorten(message.sender, 40)}
    link = message.link or ""
    if link.startswith(("https://", "mailto:", "sms:")) and len(link) <= _LONGEST_LINK:
        button = {"action": "view", "label": "Open", "url": link}
        linked = shown | ({"actions": [button]} if with_button else {"click": link})
        shown = linked if arrives_whole(linked | {"message": "…" * 100}) else shown
    return _cut_to_fit(shown, message.body)


def acknowledgement(title: str, text: str) -> Notification:
    return _cut_to_fit({"title": title}, text)


def _cut_to_fit(shown: Notification, text: str, ending: str = "") -> Notification:
    text, cut = clean(text), ""
    while text and not arrives_whole(shown | {"message": text + cut + ending}):
        text, cut = text[: len(text) * 9 // 10].rstrip(), "… (the rest is in Homebase)"
    return shown | {"message": text + cut + ending}
