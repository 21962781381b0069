"""The fields of an action's form, worked out from its declaration and the types of its arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from homebase.common.errors import BadInput
from homebase.common.repeats import say_repeat
from homebase.common.text import capitalised, listed
from homebase.common.times import DAY, HOUR, parse_moment
from homebase.dates import UnclearWhen, read_number
from homebase.declarations import Action, ErasableProse, FormField, Names, Prose, Repeat, TaskRepeat
from homebase.household.names import candidates, group_named
from homebase.tui.dialogs.form import Field
from homebase.tui.dialogs.form_dates import Span, read_day, read_span, with_repeat
from homebase.tui.status import Status

Args = dict[str, Any]


@dataclass(frozen=True)
class ArgumentField:
    """Turns an action's arguments into a field's words, and back. This plain kind copies the words."""

    field: Field
    echoes = False  # whether to show, under the field, how its words were understood

    def words(self, args: Args, status: Status) -> str:
        value = args.get(self.field.key, "")
        return f"{value:g}" if isinstance(value, float) else str(value)

    def read(self, words: str, was: Args, status: Status) -> Args:
        """The arguments that `words` give. None removes one."""
        return {self.field.key: words or None}


class NumberField(ArgumentField):
    def read(self, words: str, was: Args, status: Status) -> Args:
        number = read_number(words.lstrip("$€£")) if words else None
        if words and number is None:
            raise BadInput(f"“{words}” is not a number. Check “{self.field.label}”.")
        return {self.field.key: int(number) if number and number == int(number) else number}


@dataclass(frozen=True)
class ChoiceField(ArgumentField):
    choices: dict[str, object]

    def words(self, args: Args, status: Status) -> str:
        return next((words for words, value in self.choices.items() if value == args.get(self.field.key)), "")

    def read(self, words: str, was: Args, status: Status) -> Args:
        return {self.field.key: self.choices[words]}


class LinesField(ArgumentField):
    def words(self, args: Args, status: Status) -> str:
        return "\n".join(map(str, args.get(self.field.key, ())))

    def read(self, words: str, was: Args, status: Status) -> Args:
        return {self.field.key: [line for line in words.splitlines() if line.strip()]}


class PeopleField(ArgumentField):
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


class PersonField(ArgumentField):
    echoes = True

    def read(self, words: str, was: Args, status: Status) -> Args:
        found = candidates(status.household, words, status.person, typos=False)
        if len(found) > 1:
            raise BadInput(f"“{words}” could be {listed(found, 'or')}. Which one?")
        if words and not found:
            raise BadInput(f"I don't know anyone called “{words}”. An adult can add them under People.")
        return {self.field.key: found[0] if words else None}


class MemberField(ArgumentField):
    echoes = True

    def read(self, words: str, was: Args, status: Status) -> Args:
        found = candidates(status.household, words, status.person, typos=False)
        if words and not (len(found) == 1 and status.household.member(found[0])):
            raise BadInput(f"Choose {listed((person.name for person in status.household.people), 'or')}.")
        return {self.field.key: found[0] if words else None}


@dataclass(frozen=True)
class SpanField(ArgumentField):
    """A `start` and an `end`, typed as one: "Friday 4-5pm"."""

    repeat: str | None  # the argument for "every Sunday", if there is one
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        span = self._span(args)
        return span.say(status.today) if span else ""

    def read(self, words: str, was: Args, status: Status) -> Args:
        if not words:
            return dict.fromkeys(filter(None, ("start", "end", self.repeat)))
        span = read_span(words, status, self._span(was))
        return {"start": span.start.isoformat(), "end": span.end.isoformat()} | _repeat(span, self.repeat)

    def _span(self, args: Args) -> Span | None:
        if "start" not in args:
            return None
        start = parse_moment(args["start"])
        usual_length = HOUR if isinstance(start, datetime) else DAY
        end = parse_moment(args["end"]) if "end" in args else start + usual_length
        return Span(start, end, args.get(self.repeat or ""))


@dataclass(frozen=True)
class TimeField(ArgumentField):
    """A day, with or without a time."""

    repeat: str | None  # the argument for "every Sunday", if there is one
    future: bool  # it needs a time of day that is yet to come
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        moment = args.get(self.field.key)
        return with_repeat(status.say(parse_moment(moment)), args.get(self.repeat or "")) if moment else ""

    def read(self, words: str, was: Args, status: Status) -> Args:
        if not words:
            return dict.fromkeys(filter(None, (self.field.key, self.repeat)))
        span = read_span(words, status)
        if self.future and not isinstance(span.start, datetime):
            raise UnclearWhen("At what time?")
        if self.future and isinstance(span.start, datetime) and span.start < status.now:
            raise UnclearWhen(f"{status.say(span.start)} has gone. Which day?")
        return {self.field.key: span.start.isoformat()} | _repeat(span, self.repeat)


class PastDayField(TimeField):
    """ "Friday" is the one that has gone."""

    def read(self, words: str, was: Args, status: Status) -> Args:
        return {self.field.key: read_day(words, status, behind=True).isoformat() if words else None}


class RepeatField(ArgumentField):
    echoes = True

    def words(self, args: Args, status: Status) -> str:
        return say_repeat(args[self.field.key]) if self.field.key in args else ""

    def read(self, words: str, was: Args, status: Status) -> Args:
        repeat = read_span(words, status).repeat if words else None
        if words and not repeat:
            raise UnclearWhen("How often? Say something like “every Sunday”.")
        return {self.field.key: repeat}


def _repeat(span: Span, argument: str | None) -> Args:
    if span.repeat and not argument:
        raise UnclearWhen("This takes one day and time, with no repeat. When do you mean?")
    return {argument: span.repeat} if argument else {}


def _parts(annotation: object) -> Iterator[object]:
    """The types, validators and literal values that an annotation is made of, however deeply nested."""
    if isinstance(annotation, FieldInfo):
        yield from annotation.metadata
    elif annotation is not type(None):
        yield get_origin(annotation) or annotation
        for inner in get_args(annotation):
            yield from _parts(inner)


def _is(argument: FieldInfo, kind: object) -> bool:
    """Whether the argument is of this type, even if it is optional or has further limits."""
    own = list(_parts(argument.rebuild_annotation()))
    return all(part in own for part in _parts(kind))


def _choices(argument: FieldInfo) -> dict[str, object]:
    """For an argument that has only a few values, each by its words. The default comes first."""
    parts = list(_parts(argument.annotation))
    enums = [kind for kind in parts if isinstance(kind, type) and issubclass(kind, Enum)]
    values: list[object] = [member.value for kind in enums for member in kind]
    if Literal in parts:
        values += [part for part in parts if isinstance(part, (str, int))]
    choices: dict[str, object] = {str(value): value for value in values}
    choices |= {"no": False, "yes": True} if bool in parts else {}
    choices |= {"none": None} if choices and argument.default is None else {}
    return dict(sorted(choices.items(), key=lambda choice: choice[1] != argument.default))


def _is_a_repeat(argument: FieldInfo) -> bool:
    return _is(argument, Repeat) or _is(argument, TaskRepeat)


def _field_for(shown: FormField, action: Action, repeat: str | None) -> ArgumentField:
    """`repeat` names the argument that takes "every Sunday", if this field may set it."""
    name, arguments = shown.argument, action.args.model_fields
    argument, label = arguments[name], shown.label or capitalised(name.replace("_", " "))
    field = Field(name, label, hint=shown.hint, required=argument.is_required())
    if _is(argument, date):
        field = replace(field, required=field.required or bool(repeat and arguments[repeat].is_required()))
        if name == "start" and action.takes("end"):
            return SpanField(replace(field, key="when"), repeat)
        kind = PastDayField if shown.kind == "past day" else TimeField
        return kind(field, repeat, future=shown.kind == "future time")
    if shown.kind == "member":
        return MemberField(field)
    if shown.kind == "person":
        return PersonField(field)
    if shown.kind == "people" or _is(argument, Names):
        return PeopleField(field)
    if _is(argument, list):
        return LinesField(replace(field, kind="text", hint=field.hint or "one to a line"))
    if choices := _choices(argument):
        return ChoiceField(replace(field, options=tuple(choices)), choices)
    if _is_a_repeat(argument):
        return RepeatField(field)
    if any(_is(argument, kind) for kind in (int, float, Decimal)) and not _is(argument, str):
        return NumberField(field)
    return ArgumentField(
        replace(field, kind="text") if _is(argument, Prose) or _is(argument, ErasableProse) else field
    )


def fields_of(action: Action) -> list[ArgumentField]:
    """The first time in a form also takes the action's repeat, and a `start` also takes its `end`."""
    arguments = action.args.model_fields
    form = tuple(map(FormField, arguments)) if action.form is None else action.form
    times = [shown.argument for shown in form if _is(arguments[shown.argument], date)]
    repeat = next((name for name in arguments if times and _is_a_repeat(arguments[name])), None)
    return [
        _field_for(shown, action, repeat if shown.argument in times[:1] else None)
        for shown in form
        if shown.argument not in (repeat, "end" if "start" in times else None)
    ]
