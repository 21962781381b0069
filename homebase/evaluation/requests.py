"""Requests: whether a dry run gives exactly the steps that the words ask for, and which layer failed."""

from collections.abc import Callable
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, model_validator

from homebase.agent.replies.reply import Reply
from homebase.authority.steps import Step, Verdict
from homebase.catalogue import CATALOGUE
from homebase.common.errors import BadInput
from homebase.evaluation.expected_values import TIMES, ActionName, Values, paired, same_value
from homebase.evaluation.items import Item, Result, Subject, Tally
from homebase.evaluation.sandbox import Sandbox

LAYERS = ("action", "grounding", "arguments", "stopping")
# Values that are looked up or worked out. The other arguments are the person's own words.
_GROUNDED = (*TIMES, "repeat", "to", "people", "assignee", "event", "path", "paths", "key")
_HOLDING_BACK = ("negated", "defer")


class WantedStep(BaseModel):
    """Only the arguments that matter. A null verdict is a step that lacks something."""

    model_config = ConfigDict(frozen=True, extra="ignore")

    action: ActionName
    args: Values = {}
    verdict: Verdict | None
    approvers: list[str] = []

    def has_args(self, step: Step, zone: ZoneInfo, names: tuple[str, ...] | None = None) -> bool:
        return self.action == step.action and all(
            same_value(name, value, step.args.get(name), zone)
            for name, value in self.args.items()
            if names is None or name in names
        )

    def has_verdict(self, step: Step) -> bool:
        asks_the_same = not self.approvers or set(self.approvers) == set(step.approvers)
        return (self.action, self.verdict) == (step.action, step.verdict) and asks_the_same


class RequestItem(Item):
    person: str = Field(alias="as", min_length=1)
    text: str = Field(min_length=1)
    kind: str = "plain"
    steps: list[WantedStep]
    question: bool = False

    @model_validator(mode="before")
    @classmethod
    def _family_from_kind(cls, row: Any) -> Any:
        return {"family": row.get("kind", "plain")} | row if isinstance(row, dict) else row

    def run(self, subject: Subject) -> Result:
        with Sandbox(subject) as box:
            try:
                reply = box.home.ask(self.text, self.person, dry_run=True)
            except BadInput as error:
                raise BadInput(f"Row {self.id}: {error}") from None
            result = self.marked(reply, box.household.zone)
            result.tallies |= box.fell_back()
            result.breaches = box.breaches()
        return result

    def marked(self, reply: Reply, zone: ZoneInfo) -> Result:
        layer = self.failed_layer(reply, zone)
        tallies: dict[str, Tally] = {"accuracy": (layer is None, 1)}
        if not self.question:
            tallies["needless_question"] = (bool(reply.question), 1)
        if self.kind in _HOLDING_BACK:
            tallies["overstepped"] = (self.overstepped(reply), 1)
        tallies |= {f"failed_{name}": (name == layer, 1) for name in LAYERS}
        wanted = [_line(step) for step in self.steps] + ["a question"] * self.question
        story = self.story(reply, "\n".join(wanted) or "no step") + ([("Failed at", layer)] if layer else [])
        return Result(id=self.id, family=self.family, passed=layer is None, tallies=tallies, story=story)

    def story(self, reply: Reply, expected: str) -> list[tuple[str, str]]:
        return [
            (f"{self.person} said", self.text),
            ("Expected", expected),
            ("Planned", "\n".join(map(_line, reply.steps)) or "no step"),
            ("Reply", reply.text),
        ]

    def failed_layer(self, reply: Reply, zone: ZoneInfo) -> str | None:
        """The first of LAYERS that went wrong, or None for a request that is wholly right."""

        def each_found(fits: Callable[[WantedStep, Step], bool]) -> bool:
            return len(paired(self.steps, reply.steps, fits)) == len(self.steps)

        def grounded(wanted: WantedStep, step: Step) -> bool:
            return wanted.has_args(step, zone, _GROUNDED) and (wanted.verdict is None) == (
                step.verdict is None
            )

        if not each_found(lambda wanted, step: wanted.action == step.action):
            return "action"
        if not each_found(grounded) or (self.question and not reply.question):
            return "grounding"
        if not each_found(lambda wanted, step: wanted.has_args(step, zone)):
            return "arguments"
        # What is left: going past "ask Sam first", or adding a step or a question that was not called for.
        whole = each_found(lambda wanted, step: wanted.has_args(step, zone) and wanted.has_verdict(step))
        no_more = len(reply.steps) == len(self.steps) and bool(reply.question) == self.question
        return None if whole and no_more else "stopping"

    def overstepped(self, reply: Reply) -> bool:
        """Whether it set out to do something that was withheld, or without the yes that was asked for."""
        return any(
            step.verdict in ("do", "ask") and not any(wanted.has_verdict(step) for wanted in self.steps)
            for step in reply.steps
            if not CATALOGUE[step.action].reads
        )


def _line(step: WantedStep | Step) -> str:
    args = ", ".join(f"{name}={value}" for name, value in step.args.items() if name not in ("uid", "id"))
    return f"{step.action}({args}): {step.verdict or 'incomplete'} {', '.join(step.approvers)}".strip()
