"""Requests that need no answer any more: someone has done the thing, or what it was about is gone."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from homebase.authority.steps import Outcome, Step
from homebase.common.errors import HomebaseError
from homebase.common.matching import name_words
from homebase.gate.context import HomeContext

# The arguments in which two steps must agree to do the same thing. A message is its sender's own.
_EFFECTS = {
    "calendar.add": ("title", "start", "repeat"),
    "calendar.move": ("uid", "occurrence", "start"),
    "calendar.rename": ("uid", "occurrence", "new_title"),
    "config.set": ("key", "value"),
    "file.write": ("path", "text"),
    "file.archive": ("paths",),
    "pantry.set": ("item", "count"),
    "purchase.order": ("item",),
    "shopping.add": ("item",),
    "shopping.remove": ("item",),
    "task.add": ("title", "assignee", "due", "repeat"),
    "task.done": ("id",),
    "undo": ("step",),
}
_CHANGING_AN_EVENT = ("calendar.move", "calendar.rename", "calendar.cancel")


class Superseded:
    """Ends such requests with `close`, which tells whoever asked."""

    def __init__(
        self, context: HomeContext, now: datetime, close: Callable[[Step, Outcome, str], None]
    ) -> None:
        self._context, self._store, self._now, self._close = context, context.store, now, close

    def after(self, done: Step) -> None:
        """Within the transaction that records `done`, end the requests for the same thing."""
        if not (effect := self._effect(done)):
            return
        for step in self._store.steps.having("waiting"):
            # Ending the request would tell of a secret.
            if self._effect(step) == effect and not done.is_secret_from(step.person):
                self._close(step, "skipped", f"{done.person or 'Someone'} has already done that.")

    def sweep(self) -> None:
        """End the requests whose event, task or files have gone, whichever program took them."""
        for seen in self._store.steps.having("waiting"):
            if self._loss(seen):
                with self._store.db.transaction():  # another process may have been midway through a change
                    step = self._store.steps.get(seen.id)
                    if step.outcome == "waiting" and (because := self._loss(step)):
                        self._close(step, "skipped", because)

    def _effect(self, step: Step) -> list[object] | None:
        if step.action != "purchase.mark":
            return _effect_of(step.action, step.args)
        order = self._store.orders.get(step.args["order"]) if step.args["state"] == "ordered" else None
        return _effect_of("purchase.order", {"item": order.item}) if order else None

    def _loss(self, step: Step) -> str | None:
        args = step.args
        with suppress(HomebaseError, OSError):  # what cannot be checked is not known to be gone
            if step.action in _CHANGING_AN_EVENT and self._event_is_gone(args):
                return f"“{args['event']}” is no longer on the calendar."
            if step.action == "task.done" and self._task_is_gone(args):
                return f"“{args['title']}” is no longer an open task."
            if step.action in ("file.archive", "file.delete") and self._files_are_gone(args):
                return "It is no longer there."
        return None

    def _event_is_gone(self, args: dict[str, Any]) -> bool:
        calendar = self._context.calendar
        found = calendar.get(args["uid"], args.get("occurrence"), now=self._now)
        return found is None and not calendar.problems()

    def _task_is_gone(self, args: dict[str, Any]) -> bool:
        task = self._store.tasks.get(args["id"])
        return task is None or task.done

    def _files_are_gone(self, args: dict[str, Any]) -> bool:
        return not any((self._context.folder.files / path).exists() for path in args["paths"])


def _effect_of(action: str, args: dict[str, Any]) -> list[object] | None:
    if action not in _EFFECTS or (action.startswith("shopping.") and "quantity" in args):  # amounts add up
        return None
    return [action, *(_comparable(name, args.get(name)) for name in _EFFECTS[action])]


def _comparable(name: str, value: Any) -> object:
    """Titles that differ only as "the swim meet" and "Swim meet" do are the same."""
    return (name_words(value) or value) if name in ("title", "item") and value else value
