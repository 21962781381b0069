"""Requests that need no answer any more: someone has done the thing, or what it was about is gone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from homebase.actions.toolkit.checks import checks_of, paths_in
from homebase.authority.steps import Outcome, Step
from homebase.common.errors import HomebaseError
from homebase.common.matching import name_words
from homebase.declarations import Domain
from homebase.gate.context import HomeContext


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

    def sweep(self, steps: list[Step]) -> None:
        """Of these, end the requests whose event, task or files have gone, whichever program took them."""
        for seen in self._maybe_gone(steps):
            if self._why_gone(seen):
                with self._store.db.transaction():  # another process may have been midway through a change
                    step = self._store.steps.get(seen.id)
                    if step.outcome == "waiting" and (because := self._why_gone(step)):
                        self._close(step, "skipped", because)

    def _effect(self, step: Step) -> list[object] | None:
        """Two steps that do the same thing have equal effects. None for one that nothing can stand for."""
        if step.declared.reads or step.declared.addressed:
            return None
        checks = checks_of(step.declared.domain)
        if checks.adds_up(step) or not (request := checks.stands_for(step, self._store)):
            return None
        action, args = request
        names = action.args.model_fields if action.same_when is None else action.same_when
        return [action, *(_comparable(name, args.get(name)) for name in names)] if names else None

    def _maybe_gone(self, steps: list[Step]) -> Iterator[Step]:
        by_domain = defaultdict[Domain, list[Step]](list)
        for step in steps:
            if step.outcome == "waiting" and (step.declared.picks or paths_in(step.args)):
                by_domain[step.declared.domain].append(step)
        for domain, pointing in by_domain.items():
            with suppress(HomebaseError, OSError):
                yield from checks_of(domain).maybe_gone(pointing, self._context)

    def _why_gone(self, step: Step) -> str | None:
        with suppress(HomebaseError, OSError):  # what cannot be checked is not known to be gone
            return checks_of(step.declared.domain).gone(step, self._context, self._now)
        return None


def _comparable(name: str, value: Any) -> object:
    """Titles that differ only as "the swim meet" and "Swim meet" do are the same."""
    return (name_words(value) or value) if name in ("title", "item") and value else value
