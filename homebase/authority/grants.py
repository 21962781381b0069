"""Grants: one yes that permits a bounded set of effects, such as five messages to the school."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.common.text import counted, listed, stems


class Effect(BaseModel, defer_build=True):
    """Up to `limit` uses of one action. With `step`, only that step, exactly as it was shown."""

    action: str
    recipients: list[str] = []
    limit: int = 1
    used: int = 0
    reached: list[str] = []  # the recipients that it was used for
    step: str | None = None
    summary: str = ""

    def __str__(self) -> str:
        if self.step:
            return self.summary
        if CATALOGUE[self.action].sends:
            return f"send up to {counted(self.limit, 'message')} to {listed(self.recipients, 'or')}"
        return f"{CATALOGUE[self.action].doing}, up to {counted(self.limit, 'time')}"


class Grant(BaseModel, defer_build=True):
    id: str = ""
    person: str | None  # whose requests it serves
    words: str
    request: str | None = None  # the request whose steps it covers; None for a goal
    topic: str = ""  # a goal's subject: requests that mention it belong to the goal
    effects: list[Effect]
    expires_at: datetime
    state: Literal["offered", "sealed", "declined", "revoked"] = "offered"
    sealed_by: str | None = None

    def in_force(self, now: datetime) -> bool:
        return self.state == "sealed" and now < self.expires_at

    def effect_for(self, action: str) -> Effect | None:
        return next((effect for effect in self.effects if effect.action == action and not effect.step), None)

    def claims(self, recipients: list[str], words: str) -> bool:
        """Whether a message belongs to this goal, within its bounds or not."""
        if any(set(effect.recipients) & set(recipients) for effect in self.effects if not effect.step):
            return True
        return bool(self.topic) and set(stems(self.topic)) <= set(stems(words))

    def shortfall(self, action: str, recipients: list[str]) -> str | None:
        """The least addition that would cover the step, or None if it is covered."""
        effect = self.effect_for(action)
        if effect is None:
            return (
                f"one message to {listed(recipients)}"
                if recipients
                else f"leave to {CATALOGUE[action].doing} once"
            )
        additions = [f"{name} as a recipient" for name in recipients if name not in effect.recipients]
        if effect.used >= effect.limit:
            additions.append("one more message" if recipients else "one more use")
        return listed(additions) or None

    def widen(self, action: str, recipients: list[str]) -> None:
        """Add exactly the `shortfall`."""
        effect = self.effect_for(action)
        if effect is None:
            self.effects.append(Effect(action=action, recipients=recipients))
        else:
            effect.recipients = list(dict.fromkeys([*effect.recipients, *recipients]))
            effect.limit = max(effect.limit, effect.used + 1)


@dataclass(frozen=True)
class GrantCard:
    """A grant as it is shown to the person who would seal it."""

    grant: Grant
    can: tuple[str, ...]
    cannot: tuple[str, ...]
    limits: str
    risk: str
    sealable: bool  # by the person looking at it
    steps: tuple[Step, ...] = ()  # those under Can

    @property
    def worth_asking(self) -> bool:
        """Whether to offer it now. For a single step, a plain approval is simpler than a grant."""
        return self.sealable and (self.grant.request is None or len(self.steps) > 1)

    def as_json(self) -> dict[str, object]:
        shown = {"can": self.can, "cannot": self.cannot, "limits": self.limits, "risk": self.risk}
        return self.grant.model_dump(mode="json") | shown

    def lines(self) -> list[str]:
        return [
            *(f"Can: {line}" for line in self.can),
            *(f"Cannot: {line}" for line in self.cannot),
            f"Limits: {self.limits}",
            f"Risk: {self.risk}",
        ]
