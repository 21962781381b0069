"""What an action's declaration is made of. Each domain's folder under `actions/` declares its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cache
from pkgutil import resolve_name
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    create_model,
)

from homebase.common.errors import BadInput
from homebase.common.repeats import checked_rule
from homebase.common.text import clean, one_line
from homebase.common.times import Moment, parse_moment

# No rule, promotion, grant, setting, approval or declaration moves these from SUGGEST.
PINNED = frozenset({"purchase.order", "calendar.cancel", "message.send_as", "file.delete"})
LOOKING = "Looking changes nothing."


class Tier(StrEnum):
    SUGGEST = "SUGGEST"
    ASK = "ASK"
    DO = "DO"


def _moment(value: object) -> object:
    try:
        moment = parse_moment(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError(f"{value!r} is not a real date or time like 2027-03-11T15:00") from None
    if not isinstance(moment, Moment) or not 1900 <= moment.year <= 2200:
        raise ValueError(f"{value!r} is not a date between 1900 and 2200")
    return moment


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it cannot be empty")
    return text


def as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Line = Annotated[str, AfterValidator(one_line), AfterValidator(_filled)]
Prose = Annotated[str, AfterValidator(clean), AfterValidator(_filled)]
Path = Annotated[str, AfterValidator(_filled)]
Lines = Annotated[list[Line], BeforeValidator(as_list)]
Names = Annotated[Lines, Field(min_length=1)]
When = Annotated[Moment, BeforeValidator(_moment), PlainSerializer(lambda moment: moment.isoformat())]
Repeat = Annotated[str, AfterValidator(checked_rule)]
Money = Annotated[Decimal, Field(ge=0, lt=10**9), PlainSerializer(lambda amount: f"{amount:.2f}")]
Count = Annotated[int | float, Field(ge=0, lt=10**9)]


class Args(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class ImportFile(Args):
    file: Path


class Search(Args):
    query: Line | None = None


class ListItems(Args):
    item: Line | None = None


@dataclass(frozen=True)
class Noun:
    """What house rules call a domain, and the broad verbs that go with that word.

    A broad verb covers each action that changes the domain, or each that reads it, even one declared later.
    "avoid" stands for "is off limits", and "-" for a rule with no verb.
    """

    name: str  # one word, in lower case
    phrases: str = ""  # as `authority/rules/english/lexicon.py` writes them: "chore+, to do list+"
    changing: str = "change, touch, avoid, use"
    reading: str = "read, check, find, use"
    # For some broad verbs, the narrow verbs whose actions they leave out: "changing" an event is not adding.
    spares: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class InRules:
    """What house rules know of one action. With none of it said, its domain's broad verbs cover it."""

    verbs: str = ""  # those that single it out, as "add, book"; one that the lexicon lacks is added to it
    nouns: str = ""  # those of its domain's that it goes by, if not all
    broad: bool = True  # whether broad verbs cover it
    side_door_to: str | None = None  # an action whose end it can also reach, so a ban on that extends to it
    dated: bool = False  # a rule's days and hours go by the event's time, not by when it is done
    time: str = ""  # completes "going by ..." when a rule is read back
    doing: str = ""  # for reading a rule back, where the action's own `doing` would mislead


@dataclass(frozen=True)
class Effect:
    """What a step does to the record that its arguments describe. The evals go by this, not by the tool."""

    how: Literal["added", "changed", "removed", "archived"] = "changed"
    sets: Mapping[str, Any] = field(default_factory=dict)  # fields that no argument gives


@dataclass(frozen=True)
class Intent:
    """One thing that a planner can read a clause as."""

    resolve: str
    slots: str  # the values that the words may give; a change is about the first
    needs: str = ""  # those that only the person can supply; of "body/topic", either will do
    means: str = ""  # for a language model that was not tuned


@dataclass(frozen=True)
class Domain:
    """A part of the home that actions read or change, such as the tasks."""

    name: str  # begins the names of its actions
    package: str
    position: int  # among the domains, wherever actions are listed
    nouns: tuple[Noun, ...] = ()
    records: str = ""  # the kinds of record that it keeps, as `evaluation/state.py` reads them; its own first


@dataclass(frozen=True, eq=False)
class Action:
    """Code is named as "module:name", so that a command loads only what it runs. A dot means the domain's."""

    name: str
    domain: Domain
    args: type[Args]
    tier: Tier
    doing: str  # completes "Homebase may ..."
    reason: str
    tool: str
    resolve: str | None = None  # turns a person's words into arguments
    slots: str = ""  # these three are as on `Intent`; with no slots, no planner reads a clause as this action
    needs: str = ""
    means: str = ""
    other_intents: Mapping[str, Intent] = field(default_factory=dict)  # more readings that end in this action
    rules: InRules = field(default_factory=InRules)
    effect: Effect = field(default_factory=Effect)
    reads: bool = False  # changes nothing
    by_hand: bool = False  # only a person's own hand starts it; no planner is offered it

    @property
    def pinned(self) -> bool:
        return self.name in PINNED

    @property
    def intents(self) -> dict[str, Intent]:
        """Each reading that ends in this action, by its label."""
        if self.resolve is None:
            return {}
        own = Intent(self.resolve, self.slots, self.needs, self.means or self.doing)
        return {self.name: own, **self.other_intents}

    def load(self, code: str) -> Any:
        return resolve_name(self.domain.package + code if code.startswith(".") else code)

    def parse(self, args: dict[str, Any]) -> Args:
        try:
            return self.args.model_validate(args)
        except ValidationError as error:
            raise BadInput(self._explain(error)) from None

    def parse_some(self, args: dict[str, Any]) -> dict[str, Any]:
        """Check the arguments that are there, without asking for the rest."""
        names = tuple(name for name in self.args.model_fields if name in args)
        try:
            return dict(_only(self.args, names).model_validate(args))
        except ValidationError as error:
            raise BadInput(self._explain(error)) from None

    def _explain(self, error: ValidationError) -> str:
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "missing":
            return f"{self.name} needs {name!r}."
        if problem["type"] == "extra_forbidden":
            return f"{self.name} has no argument {name!r}. It takes: {', '.join(self.args.model_fields)}."
        return f"{self.name} cannot use that {name}: {problem['msg'].removeprefix('Value error, ')}."


@cache
def _only(args: type[Args], names: tuple[str, ...]) -> type[Args]:
    """A model of some of the arguments. Building one takes longer than a whole verdict."""
    fields: dict[str, Any] = {name: (args.model_fields[name].rebuild_annotation(), None) for name in names}
    return create_model("Some", __base__=Args, **fields)
