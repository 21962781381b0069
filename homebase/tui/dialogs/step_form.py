"""Forms whose result is a step: a person's own edit, or their correction of one that waits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from homebase.authority.steps import Step
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.text import capitalised, clean, listed, one_line
from homebase.common.times import parse_moment
from homebase.dates import UnclearWhen, read_number
from homebase.home import Home
from homebase.household.names import candidates, group_named
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.form_dates import Span, read_span, with_repeat
from homebase.tui.status import Status

Args = dict[str, Any]


@dataclass(frozen=True)
class Slot:
    """One field, and the way between its words and an action's arguments. This one copies the words."""

    field: Field
    echoes = False

    def words(self, args: Args, status: Status) -> str:
        value = args.get(self.field.key, "")
        return f"{value:g}" if isinstance(value, float) else str(value)

    def read(self, words: str, was: Args, status: Status) -> Args:
        """The arguments that `words` give. None removes one."""
        return {self.field.key: words or None}


class Number(Slot):
    def read(self, words: str, was: Args, status: Status) -> Args:
        number = read_number(words.lstrip("$€£")) if words else None
        if words and number is None:
            raise BadInput(f"“{words}” is not a number. Check “{self.field.label}”.")
        return {self.field.key: int(number) if number and number == int(number) else number}


class Paths(Slot):
    def words(self, args: Args, status: Status) -> str:
        return "\n".join(args.get(self.field.key, ()))

    def read(self, words: str, was: Args, status: Status) -> Args:
        return {self.field.key: [path for path in words.splitlines() if path.strip()]}


class Names(Slot):
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        return ", ".join(args.get(self.field.key, ()))

    def read(self, words: str, was: Args, status: Status) -> Args:
        names = []
        for said in filter(None, map(str.strip, words.replace(" and ", ",").split(","))):
            group = group_named(status.household, said, status.person)
            found = group or candidates(status.household, said, status.person, typos=False)
            if len(found) > 1 and not group:
                raise BadInput(f"“{said}” could be {listed(found, 'or')}. Which one?")
            if not found and self.field.required:
                raise BadInput(f"I don't know anyone called “{said}”. An adult can add them under People.")
            names += found or [said]
        return {self.field.key: names or None}


class Assignee(Slot):
    echoes = True

    def read(self, words: str, was: Args, status: Status) -> Args:
        found = candidates(status.household, words, status.person, typos=False)
        if words and not (len(found) == 1 and status.household.member(found[0])):
            raise BadInput(f"Choose {listed((person.name for person in status.household.people), 'or')}.")
        return {self.field.key: found[0] if words else None}


@dataclass(frozen=True)
class Times(Slot):
    """An event's start and end."""

    repeats: bool = False
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        span = self._span(args)
        return span.say(status.today) if span else ""

    def read(self, words: str, was: Args, status: Status) -> Args:
        span = read_span(words, status, self._span(was))
        return {"start": span.start.isoformat(), "end": span.end.isoformat()} | _repeat(span, self.repeats)

    def _span(self, args: Args) -> Span | None:
        if "start" not in args:
            return None
        return Span(parse_moment(args["start"]), parse_moment(args["end"]), args.get("repeat"))


@dataclass(frozen=True)
class Time(Slot):
    """When a task is due or a message goes."""

    repeats: bool = False
    needs_clock: bool = False
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        moment = args.get(self.field.key)
        return with_repeat(status.say(parse_moment(moment)), args.get("repeat")) if moment else ""

    def read(self, words: str, was: Args, status: Status) -> Args:
        if not words:
            return {self.field.key: None, "repeat": None}
        span = read_span(words, status)
        if self.needs_clock and not isinstance(span.start, datetime):
            raise UnclearWhen("At what time?")
        if self.needs_clock and isinstance(span.start, datetime) and span.start < status.now:
            raise UnclearWhen(f"{status.say(span.start)} has gone. Which day?")
        return {self.field.key: span.start.isoformat()} | _repeat(span, self.repeats)


def _repeat(span: Span, allowed: bool) -> Args:
    if span.repeat and not allowed:
        raise UnclearWhen("This takes one day and time, with no repeat. When do you mean?")
    return {"repeat": span.repeat}


_ITEM = Slot(Field("item", "Item", required=True))
_MESSAGE = (
    Names(Field("to", "To", hint="a name, or several", required=True)),
    Slot(Field("body", "Message", kind="text", required=True)),
)
_PATHS = (Paths(Field("paths", "Files", hint="one to a line", kind="text", required=True)),)

FIELDS: dict[str, tuple[Slot, ...]] = {
    "calendar.add": (
        Slot(Field("title", "Event", required=True)),
        Times(Field("when", "When", hint="Friday at 3, every Tuesday 4-5pm…", required=True), repeats=True),
        Slot(Field("location", "Where")),
        Names(Field("people", "With")),
    ),
    "calendar.move": (Times(Field("when", "Move to", hint="at 4, Friday, an hour later…", required=True)),),
    "calendar.rename": (Slot(Field("new_title", "New title", required=True)),),
    "message.send": (*_MESSAGE, Time(Field("at", "Send", hint="now, or tomorrow at 8"), needs_clock=True)),
    "message.draft": _MESSAGE,
    "message.send_as": _MESSAGE,
    "file.write": (
        Slot(Field("path", "File", required=True)),
        Slot(Field("text", "Text", kind="text", required=True)),
    ),
    "file.archive": _PATHS,
    "file.delete": _PATHS,
    "config.set": (
        Slot(Field("key", "Setting", required=True)),
        Slot(Field("value", "Value", required=True)),
    ),
    "pantry.set": (_ITEM, Number(Field("count", "How many", required=True))),
    "shopping.add": (_ITEM, Slot(Field("quantity", "How much", hint="2, a dozen, 500g…"))),
    "purchase.order": (
        _ITEM,
        Number(Field("quantity", "How many", hint="the usual")),
        Number(Field("amount", "Total", hint="the usual price")),
    ),
    "purchase.mark": (Number(Field("amount", "Total paid")),),
    "routine.add": (
        Slot(Field("request", "Request", required=True)),
        Time(Field("start", "When", hint="every Monday at 7am", required=True), repeats=True),
    ),
    "task.add": (
        Slot(Field("title", "Task", required=True)),
        Assignee(Field("assignee", "For", hint="anyone")),
        Time(Field("due", "Due", hint="tomorrow, every Sunday…"), repeats=True),
    ),
}


def hand_form(home: Home, status: Status, title: str, action: str, args: Args, verb: str) -> Form[Step]:
    """A person's own edit, starting from `args`."""
    return _form(
        home, status, title, action, args, verb, lambda new: home.by_hand(action, new, status.person)
    )


def edit_form(home: Home, step: Step, status: Status) -> Form[Step]:
    def replace_step(args: Args) -> Step:
        return home.edit(step.id, args, status.person)

    # Once a house rule has refused the correction, the original is gone and there is nothing to try again.
    title = f"Edit: {capitalised(step.summary)}"
    return _form(home, status, title, step.action, step.args, "Save", replace_step, retry=False)


def _form(
    home: Home,
    status: Status,
    title: str,
    action: str,
    args: Args,
    verb: str,
    send: Callable[[Args], Step],
    *,
    retry: bool = True,
) -> Form[Step]:
    slots = FIELDS[action]
    shown = {slot.field.key: slot.words(args, status) for slot in slots}

    def read(slot: Slot, words: str) -> Args:
        """Words that were left alone keep their exact arguments."""
        start = shown[slot.field.key]
        untouched = words in (one_line(start), clean(start).strip())
        return {} if untouched else slot.read(words, args, status)

    def field(slot: Slot) -> Field:
        def echo(words: str) -> str:
            return slot.words(_given(args | read(slot, words)), status)

        return replace(slot.field, value=shown[slot.field.key], echo=echo if slot.echoes else None)

    def submit(values: Values) -> Step:
        changed = dict(args)
        for slot in slots:
            changed |= read(slot, values[slot.field.key])
        step = send(_given(changed))
        if retry and step.outcome in ("refused", "failed"):
            raise HomebaseError(step.because)
        if retry and step.outcome == "incomplete":
            raise HomebaseError(step.question)
        return step

    return Form(title, [field(slot) for slot in slots], submit, verb=verb)


def _given(args: Args) -> Args:
    return {name: value for name, value in args.items() if value is not None}
