"""Reading the audit log: adults see all of it; others see what was done, but not other people's words.

A secret's entries are absent for a child. For an adult they keep their place, without their contents.
"""

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import Literal

from homebase.common.text import fold
from homebase.gate.context import ActsAsPerson
from homebase.household.model import Household
from homebase.storage import Store
from homebase.storage.log import COLUMNS, Entry
from homebase.storage.mail import HOMEBASE
from homebase.storage.secret_words import Giveaways, texts_in

PRIVATE = "(private)"
ExportFormat = Literal["csv", "json"]
WORKINGS = ("attempt", "verdict")  # the entries that lead up to each outcome
_OF_A_STEP = (*WORKINGS, "approval", "outcome")


def _redacted(entry: Entry) -> Entry:
    return replace(entry, args=None, words=PRIVATE, summary=PRIVATE, because=None)


def _sealed(entry: Entry) -> Entry:
    return replace(_redacted(entry), action=None, origin=None, judgment=None)


class _Reader:
    """What one person is shown of each entry."""

    def __init__(self, name: str | None, household: Household, store: Store) -> None:
        self._name, self._is_adult, self._steps = name, name in household.adults, store.steps
        self._secrets = [secret for secret in store.secrets.every() if secret.hides_from(name)]
        self._secret_steps = {step for secret in self._secrets for step in secret.steps}
        self._giveaways = Giveaways(household)
        self._names = store.renames.history()

    def asker(self, entry: Entry) -> str | None:
        """The entry's person, under the name that they have today."""
        return entry.person and self._names.today(entry.person, entry.id)

    def shown(self, entry: Entry) -> Entry | None:
        if entry.kind == "secret" and self.asker(entry) != self._name and not self._is_adult:
            return None
        if self._gives_a_secret_away(entry):
            return _sealed(entry) if self._is_adult else None
        if self._is_adult:
            return entry
        # Trust names other people's contacts and folders. A refused secret may be a parent's words, typed
        # under a child's name.
        theirs = self.asker(entry) in (None, self._name) and entry.kind not in ("trust", "secret")
        return entry if theirs else _redacted(entry)

    def _gives_a_secret_away(self, entry: Entry) -> bool:
        args = entry.args or {}
        if entry.kind == "secret" and "secret" in args:
            hidden = any(secret.id == args["secret"] for secret in self._secrets)
            kept_from = [self._names.today(name, entry.id) for name in args.get("kept_from", ())]
            return hidden or self._name in kept_from
        effects = args.get("effects", ()) if entry.kind == "grant" else ()
        about = self._secret_steps.intersection([entry.step, *(effect["step"] for effect in effects)])
        if about:
            return any(self._steps.get(step).is_secret_from(self._name) for step in about)
        return self._names_a_secret(entry) and not (
            entry.step and self._steps.exists(entry.step) and self._steps.get(entry.step).involves(self._name)
        )

    def _names_a_secret(self, entry: Entry) -> bool:
        """For what is no secret step: a remark, a routine, a sync, or words from before it was a secret."""
        if not self._is_adult:  # nobody else is shown other people's words
            return False
        theirs = [
            one for one in self._secrets if entry.person == HOMEBASE or not one.hides_from(self.asker(entry))
        ]
        if not theirs:
            return False
        text = " ".join(texts_in([entry.words, entry.summary, entry.because, entry.args]))
        return any(self._giveaways.named(secret.subjects, text) for secret in theirs)


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)
    # A spreadsheet would run a cell that starts like a formula.
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text


def sheet(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([headings, *(map(_cell, row) for row in rows)])
    return text.getvalue()


def export(entries: list[Entry], kind: ExportFormat) -> str:
    if kind == "json":
        return json.dumps([entry.as_json() for entry in entries], indent=2, ensure_ascii=False) + "\n"
    return sheet(COLUMNS, (entry.as_json().values() for entry in entries))


class Audit(ActsAsPerson):
    def entries(
        self,
        *,
        search: str | None = None,
        person: str | None = None,
        action: str | None = None,
        kind: str | None = None,
        verdict: str | None = None,
        outcome: str | None = None,
        step: str | None = None,
        since: date | None = None,
        limit: int | None = None,
        brief: bool = False,
    ) -> list[Entry]:
        """Oldest first; `limit` keeps the latest. `action` may be a family, like `calendar`.

        `brief` keeps one entry for each step: the one that says how it stands now.
        """
        reading = _Reader(self._person, self._context.household, self._store)
        # The index holds what was written. It must not answer for the mark that stands in its place.
        hints = " ".join(
            word for word in fold(f"{search or ''} {action or ''}").split() if word not in PRIVATE
        )
        equal = {"kind": kind, "verdict": verdict, "outcome": outcome, "step": step}
        former = self._store.renames.history().former_names()
        always_called = None if person in former.values() else person
        found = self._store.log.newest_first(words=hints, since=since, person=always_called, **equal)
        found = (entry for entry in found if person in (None, reading.asker(entry)))
        told = (entry for entry in found if not brief or self._stands_for_its_step(entry))
        visible = filter(None, map(reading.shown, told))
        wanted = (
            entry
            for entry in visible
            if (not action or f"{entry.action}.".startswith(f"{action}."))
            and (not search or entry.mentions(search))
        )
        return list(islice(wanted, limit))[::-1]

    def _stands_for_its_step(self, entry: Entry) -> bool:
        """A step's latest outcome; or, while it is held back and has none, its attempt."""
        if not entry.step or entry.kind not in _OF_A_STEP:
            return True
        return entry.id == self._store.log.latest_of(entry.step)

    def whole(self) -> list[Entry]:
        """Every entry as it was written, secrets too, for an export that must lose nothing."""
        return list(self._store.log.newest_first())[::-1]

    def first_break(self) -> str | None:
        """What is wrong with the hash chain, or None if it is intact."""
        return self._store.log.first_break()
