"""Asking for free times and clashes in the days that the Calendar page shows."""

from datetime import date
from typing import Any

from homebase.actions.calendar import FIND_CLASHES, FIND_FREE_TIME
from homebase.common.times import DAY, say_day
from homebase.declarations import Action
from homebase.session import Session
from homebase.tui.dialogs.argument_fields import NumberField
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.question import CLOSE, Question
from homebase.tui.dialogs.step_form import unless_stopped
from homebase.tui.status import Status

_HOURS = {"any": None, "morning": "08:00-12:00", "afternoon": "12:00-17:00", "evening": "18:00-22:00"}

Answer = tuple[str, tuple[str, ...]]  # a heading and its lines


def _look_up(session: Session, action: Action, first: date, end: date, **more: Any) -> Answer:
    args = {"start": first.isoformat(), "end": end.isoformat()} | more
    said = session.describe(unless_stopped(session.by_hand(action.name, args)))
    return said.text, said.lines


def find_clashes(session: Session, first: date, end: date) -> Answer:
    return _look_up(session, FIND_CLASHES, first, end)


def free_time_form(session: Session, status: Status, first: date, end: date) -> Form[Answer]:
    minutes = NumberField(Field("minutes", "Minutes", hint="30 or more"))

    def submit(values: Values) -> Answer:
        people, length = list(filter(None, [values["people"]])), minutes.read(values["minutes"], {}, status)
        return _look_up(
            session, FIND_FREE_TIME, first, end, people=people, hours=_HOURS[values["hours"]], **length
        )

    fields = [
        Field("people", "For", status.person or "", "a name, several, or everyone"),
        minutes.field,
        Field("hours", "Time of day", options=tuple(_HOURS)),
    ]
    intro = f"From {say_day(first, status.today)} to {say_day(end - DAY, status.today)}."
    return Form("Find a free time", fields, submit, verb="Find", intro=intro)


def answer_dialog(title: str, answer: Answer) -> Question:
    """Each line opens with its day, which becomes its label."""
    heading, lines = answer
    parts = (line.partition(": ") for line in lines)
    return Question(title, heading, CLOSE, facts=tuple((a, b) if b else ("", a) for a, _, b in parts))
