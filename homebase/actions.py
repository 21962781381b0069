"""The action catalogue: one entry gives an act its name, arguments, starting tier and reason."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cache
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

from homebase.errors import BadInput
from homebase.repeats import checked_rule
from homebase.text import clean, one_line
from homebase.times import Moment, parse_moment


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


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Line = Annotated[str, AfterValidator(one_line), AfterValidator(_filled)]
Prose = Annotated[str, AfterValidator(clean), AfterValidator(_filled)]
Path = Annotated[str, AfterValidator(_filled)]
Lines = Annotated[list[Line], BeforeValidator(_as_list)]
Names = Annotated[Lines, Field(min_length=1)]
When = Annotated[Moment, BeforeValidator(_moment), PlainSerializer(lambda moment: moment.isoformat())]
Repeat = Annotated[str, AfterValidator(checked_rule)]
Money = Annotated[Decimal, Field(ge=0, lt=10**9), PlainSerializer(lambda amount: f"{amount:.2f}")]
Count = Annotated[int | float, Field(ge=0, lt=10**9)]


class Args(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class ListEvents(Args):
    start: When | None = None
    end: When | None = None
    query: Line | None = None


class AddEvent(Args):
    title: Line
    start: When
    end: When | None = None
    repeat: Repeat | None = None
    location: Line | None = None
    people: Lines = []


class PickEvent(Args):
    """`event` is a title; `uid` and `occurrence` say which. With no `occurrence`, a whole series."""

    event: Line
    uid: str | None = None
    occurrence: str | None = None


class MoveEvent(PickEvent):
    start: When
    end: When | None = None


class RenameEvent(PickEvent):
    new_title: Line


class ImportFile(Args):
    file: Path


class Search(Args):
    query: Line | None = None


class WriteMessage(Args):
    to: Names
    body: Prose


class SendMessage(WriteMessage):
    at: When | None = None


class ReadFile(Args):
    path: Path


class WriteFile(ReadFile):
    text: Prose
    append: bool = False


class PickFiles(Args):
    paths: Annotated[list[Path], BeforeValidator(_as_list), Field(min_length=1)]


class ReadSetting(Args):
    key: Line | None = None


class SetSetting(Args):
    key: Line
    value: Line


class ListItems(Args):
    item: Line | None = None


class SetCount(Args):
    item: Line
    count: Count


class PickItem(Args):
    item: Line
    quantity: int | Line | None = None


class AddItem(PickItem):
    """`quantity` is added to what the list has, unless it is the `total` that the list should have."""

    total: bool = False


class OrderItem(Args):
    item: Line
    quantity: Annotated[int, Field(ge=1, lt=10**6)] | None = None
    amount: Money | None = None


class MarkOrder(Args):
    order: int
    state: Literal["ordered", "arrived", "dropped"]
    amount: Money | None = None


class ListTasks(Args):
    title: Line | None = None
    assignee: Line | None = None
    due: When | None = None


class AddTask(Args):
    title: Line
    assignee: Line | None = None
    due: When | None = None
    repeat: Repeat | None = None


class FinishTask(Args):
    title: Line
    assignee: Line | None = None
    id: int | None = None


class AddRoutine(Args):
    request: Annotated[Line, Field(max_length=1000)]
    repeat: Repeat
    start: When | None = None  # the first run; 9am unless it says


class Undo(Args):
    step: Line


@dataclass(frozen=True)
class Action:
    name: str
    args: type[Args]
    tier: Tier
    doing: str  # completes "Homebase may ..."
    reason: str
    reads: bool = False  # changes nothing
    by_hand: bool = False  # only a person's own hand starts it; no planner is offered it

    @property
    def pinned(self) -> bool:
        return self.name in PINNED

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
        field = problem["loc"][0]
        if problem["type"] == "missing":
            return f"{self.name} needs {field!r}."
        if problem["type"] == "extra_forbidden":
            return f"{self.name} has no argument {field!r}. It takes: {', '.join(self.args.model_fields)}."
        return f"{self.name} cannot use that {field}: {problem['msg'].removeprefix('Value error, ')}."


@cache
def _only(args: type[Args], names: tuple[str, ...]) -> type[Args]:
    """A model of some of the arguments. Building one takes longer than a whole verdict."""
    fields: dict[str, Any] = {name: (args.model_fields[name].rebuild_annotation(), None) for name in names}
    return create_model("Some", __base__=Args, **fields)


# No rule, promotion, grant, setting or approval moves these from SUGGEST.
PINNED = frozenset({"purchase.order", "calendar.cancel", "message.send_as", "file.delete"})

_DO, _ASK, _SUGGEST = Tier.DO, Tier.ASK, Tier.SUGGEST
_LOOKING = "Looking changes nothing."

# fmt: off
CATALOGUE: dict[str, Action] = {action.name: action for action in (
    Action("calendar.list", ListEvents, _DO, "read the calendar", _LOOKING, reads=True),
    Action("calendar.add", AddEvent, _ASK, "add events", "A new event claims the family's time."),
    Action("calendar.move", MoveEvent, _ASK, "move events", "People plan around the old time."),
    Action("calendar.rename", RenameEvent, _ASK, "rename events",
           "People and house rules know an event by its title.", by_hand=True),
    Action("calendar.cancel", PickEvent, _SUGGEST, "cancel events",
           "Cancelling lets someone down, and a lost slot may not come back."),
    Action("calendar.import", ImportFile, _ASK, "import a calendar",
           "It can add many events at once.", by_hand=True),
    Action("message.list", Search, _DO, "read your own messages", _LOOKING, reads=True),
    Action("message.draft", WriteMessage, _DO, "draft messages", "Nobody else sees a draft."),
    Action("message.send", SendMessage, _ASK, "send messages signed as Homebase",
           "A message that leaves the household cannot be taken back."),
    Action("message.send_as", WriteMessage, _SUGGEST, "speak as a person",
           "Words in your name should come from you."),
    Action("file.find", Search, _DO, "find files", _LOOKING, reads=True),
    Action("file.read", ReadFile, _DO, "read files", _LOOKING, reads=True),
    Action("file.write", WriteFile, _ASK, "write files", "It changes the family's records."),
    Action("file.archive", PickFiles, _ASK, "archive files", "Someone may look for them where they were."),
    Action("file.delete", PickFiles, _SUGGEST, "delete files", "A deleted file is gone for good."),
    Action("config.read", ReadSetting, _DO, "read settings", _LOOKING, reads=True),
    Action("config.set", SetSetting, _ASK, "change settings", "A setting applies to everyone."),
    Action("pantry.list", ListItems, _DO, "check the pantry", _LOOKING, reads=True),
    Action("pantry.set", SetCount, _DO, "change pantry counts", "A count is easy to correct."),
    Action("pantry.import", ImportFile, _ASK, "import the pantry",
           "It can change many counts and prices at once.", by_hand=True),
    Action("shopping.list", ListItems, _DO, "read the shopping list", _LOOKING, reads=True),
    Action("shopping.add", AddItem, _DO, "add to the shopping list", "A list buys nothing."),
    Action("shopping.remove", PickItem, _DO, "take things off the shopping list", "It is easy to put back."),
    Action("purchase.order", OrderItem, _SUGGEST, "spend money", "Your money is yours to spend."),
    Action("purchase.mark", MarkOrder, _ASK, "mark an order placed or arrived",
           "It counts against the family's budget.", by_hand=True),
    Action("task.list", ListTasks, _DO, "read the tasks", _LOOKING, reads=True),
    Action("task.add", AddTask, _DO, "add tasks", "A task is only a reminder."),
    Action("task.done", FinishTask, _DO, "tick off tasks", "It is easy to reopen."),
    Action("routine.add", AddRoutine, _ASK, "add routines", "It goes on acting when nobody is there."),
    Action("undo", Undo, _DO, "undo a step", "It puts things back as they were.", by_hand=True),
)}
# fmt: on


def find_action(name: str) -> Action:
    if name not in CATALOGUE:
        raise BadInput(f"There is no action {name!r}. Choose one of: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
