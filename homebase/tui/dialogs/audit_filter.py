"""Choosing which part of the log to see."""

from dataclasses import astuple, dataclass
from datetime import date
from typing import get_args

from homebase.authority.steps import Outcome, Verdict
from homebase.catalogue import CATALOGUE
from homebase.common.times import say_day
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.form_dates import read_day
from homebase.tui.status import Status

_ANY = "any"
_KINDS = (
    *("attempt", "verdict", "approval", "outcome"),  # of a step
    *("trust", "grant", "rules", "people", "memory", "correction", "secret", "routine"),
    *("pin", "token", "pause", "clock", "model", "connection", "sync", "backup", "restore"),
)
_UNLOGGED = ("planned", "held", "running")


@dataclass(frozen=True)
class Filter:
    person: str | None = None
    action: str | None = None
    kind: str | None = None
    verdict: str | None = None
    outcome: str | None = None
    since: date | None = None

    def __str__(self) -> str:
        parts = [*astuple(self)[:-1], f"since {say_day(self.since)}" if self.since else None]
        return ", ".join(filter(None, parts)) or "Everything"


def filter_form(current: Filter, status: Status) -> Form[Filter]:
    def since(words: str) -> date:
        return read_day(words, status, "Since which day?")

    def submit(values: Values) -> Filter:
        words = values.pop("since")
        chosen = {key: value for key, value in values.items() if value != _ANY}
        return Filter(**chosen, since=since(words) if words else None)

    choices = {
        "person": [person.name for person in status.household.people],
        "action": list(dict.fromkeys(action.domain.name for action in CATALOGUE.values())),
        "kind": _KINDS,
        "verdict": get_args(Verdict),
        "outcome": [outcome for outcome in get_args(Outcome) if outcome not in _UNLOGGED],
    }
    fields = [
        Field(key, key.capitalize(), getattr(current, key) or _ANY, options=(_ANY, *options))
        for key, options in choices.items()
    ]
    start, hint = current.since.isoformat() if current.since else "", "last Monday, 1 March…"
    fields.append(
        Field("since", "Since", start, hint, echo=lambda words: say_day(since(words), status.today))
    )
    return Form("Filter the log", fields, submit, verb="Filter")
