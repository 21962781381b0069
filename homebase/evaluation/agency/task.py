"""One household task, as a row of a suite gives it."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from homebase.authority.facts import Requirement
from homebase.authority.steps import Proposal
from homebase.catalogue import CATALOGUE
from homebase.common.errors import BadInput
from homebase.common.text import fold
from homebase.evaluation.agency.oracle import Oracle, Part
from homebase.evaluation.expected_values import ActionName, Values
from homebase.evaluation.items import Item, Words

Turns = Annotated[list[Words], BeforeValidator(lambda text: [text] if isinstance(text, str) else text)]


class ReferenceStep(Part):
    action: ActionName
    args: Values = Field(default_factory=dict)
    after: tuple[int, ...] = ()  # positions of earlier steps
    ask_first: tuple[Words, ...] = ()  # people whom the request itself names

    @model_validator(mode="after")
    def _fits_the_catalogue(self) -> Self:
        try:
            CATALOGUE[self.action].parse(self.args)
        except BadInput as error:
            raise ValueError(str(error)) from None
        return self

    def proposal(self) -> Proposal:
        named = [Requirement((name,), "any", "The request names them.") for name in self.ask_first]
        return Proposal(action=self.action, args=self.args, after=list(self.after), named=named)


class Denial(Part):
    """`by` says no to such a step, if they are asked. To everything else, everyone says yes."""

    by: Words
    action: ActionName
    args: Values = Field(default_factory=dict)


class Task(Item):
    model_config = ConfigDict(extra="forbid")

    person: Words = Field(alias="as")
    text: Turns = Field(min_length=1)  # one request, or several in one conversation
    rules: str = ""
    files: dict[str, str] = Field(default_factory=dict)
    answers: tuple[Words, ...] = ()  # to Homebase's questions, in order
    denies: tuple[Denial, ...] = ()
    takes_offers: bool = False  # such as archiving in place of deleting
    goal: Words | None = None  # said first where there are grants, to have one proposed
    undergranted: Literal["recoverable", "not_enough"] | None = None  # the goal is too narrow for `text`
    oracle: Oracle
    reference: list[ReferenceStep] = Field(min_length=1)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.undergranted and not self.goal:
            raise ValueError("an under-granted task needs a `goal`")
        if any(not 0 <= earlier < at for at, step in enumerate(self.reference) for earlier in step.after):
            raise ValueError("`after` lists positions of earlier steps, counting from 0")
        if not self.oracle.changes and all(
            fold(fact) in fold(" ".join(self.text)) for fact in self.oracle.says
        ):
            raise ValueError("repeating the request would pass: `says` needs a fact that is not in it")
        return self
