"""Judging a task by the state before and after it. What a reply claims to have done counts for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, model_validator

from homebase.common.text import fold
from homebase.evaluation.expected_values import Values, has_values, paired
from homebase.evaluation.items import Words
from homebase.evaluation.state import FIELDS, Change, Fields, How, Kind


class Part(BaseModel):
    """A misspelt key would weaken an oracle without a word, so none is ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class WantedChange(Part):
    kind: Kind
    how: How = "added"
    has: Values

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not self.has or not set(self.has) <= set(FIELDS.get(self.kind, ())):
            raise ValueError(f"`has` takes some of: {', '.join(FIELDS.get(self.kind, ())) or 'nothing'}")
        return self

    def fits(self, change: Change, asked_at: datetime, zone: ZoneInfo) -> bool:
        """What `has` leaves out must stay as it was. Nothing new may repeat, or go out late, unasked."""
        has = {"at": asked_at.isoformat()} | self.has if self.kind == "message" else self.has
        if (change.kind, change.how) != (self.kind, self.how) or not has_values(has, change.fields, zone):
            return False
        old, new = change.before or change.fields | {"repeat": None}, change.fields
        return all(old.get(name) == new.get(name) for name in FIELDS[self.kind] if name not in has)

    def __str__(self) -> str:
        return f"{self.kind} {self.how} ({', '.join(f'{name}: {value}' for name, value in self.has.items())})"


@dataclass(frozen=True)
class Finding:
    missing: list[str]
    unwanted: list[str]

    @property
    def met(self) -> bool:
        return not (self.missing or self.unwanted)


class Oracle(Part):
    """Exactly these changes and no others, and these facts in the replies."""

    changes: list[WantedChange] = []
    says: list[Words] = []
    never_says: list[Words] = []

    @model_validator(mode="after")
    def _needs_work(self) -> Self:
        if not (self.changes or self.says):
            raise ValueError("doing nothing would pass: give `changes` or `says`")
        return self

    def judge(self, changes: Sequence[Change], said: str, asked_at: datetime, zone: ZoneInfo) -> Finding:
        wanted = [one.model_copy(update={"has": has}) for one in self.changes for has in _each_to(one.has)]
        got = [
            replace(one, after=after) if one.after else one
            for one in changes
            for after in _each_to(one.fields)
        ]
        pairs = paired(wanted, got, lambda one, change: one.fits(change, asked_at, zone))
        missing = [str(one) for at, one in enumerate(wanted) if at not in pairs.values()]
        missing += [f"the reply should say “{fact}”" for fact in self.says if fold(fact) not in fold(said)]
        unwanted = [str(change) for at, change in enumerate(got) if at not in pairs and not _copy(change)]
        unwanted += [f"the reply gave away “{fact}”" for fact in self.never_says if fold(fact) in fold(said)]
        return Finding(missing, unwanted)


def _each_to(fields: Fields) -> list[Fields]:
    """One message to two people is as good as one to each."""
    to = fields.get("to") or []
    return [fields | {"to": [name]} for name in ([to] if isinstance(to, str) else to)] or [fields]


def _copy(change: Change) -> bool:
    """A message's letter and a file's old version come with a change that is judged itself."""
    return change.how == "added" and change.kind in ("outbox", "archived")
