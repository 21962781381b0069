"""Forms whose result is a step: a person's own edit, or their correction of one that waits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from homebase.authority.steps import Step
from homebase.common.errors import HomebaseError
from homebase.common.text import capitalised, clean, one_line
from homebase.declarations import Action
from homebase.session import Session
from homebase.tui.dialogs.argument_fields import Args, ArgumentField, fields_of
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.status import Status


def unless_stopped(step: Step) -> Step:
    """Raise why a step got nowhere, so that its form stays open for another try."""
    if step.outcome in ("refused", "failed", "incomplete"):
        raise HomebaseError(step.question if step.outcome == "incomplete" else step.because)
    return step


def hand_form(
    session: Session,
    status: Status,
    title: str,
    action: Action,
    args: Args,
    verb: str,
    finish: Callable[[Args], Args] = dict,
) -> Form[Step]:
    """A change that the person makes themselves, from `args`. `finish` has the last word on what is sent."""

    def send(new: Args) -> Step:
        # What was only shown is not sent, or one occurrence's driver would spread to its whole series.
        untouched = {name for name in _erasable(action) if new.get(name) == args.get(name)}
        return unless_stopped(
            session.by_hand(action.name, {n: v for n, v in finish(new).items() if n not in untouched})
        )

    return _form(status, title, action, args, verb, send)


def _erasable(action: Action) -> Args:
    return {shown.argument: shown.emptied for shown in action.form or () if shown.emptied is not None}


def is_editable(step: Step) -> bool:
    return step.declared.changes and bool(fields_of(step.declared))


def edit_form(session: Session, step: Step, status: Status) -> Form[Step]:
    """It closes even if a house rule refuses the correction, since the original is then gone."""
    title = f"Edit: {capitalised(step.summary)}"
    return _form(status, title, step.declared, step.args, "Save", partial(session.edit, step.id))


def _form(
    status: Status, title: str, action: Action, args: Args, verb: str, send: Callable[[Args], Step]
) -> Form[Step]:
    parts = fields_of(action)
    shown = {part.field.key: part.words(args, status) for part in parts}

    def read(part: ArgumentField, words: str) -> Args:
        """Words that were left alone keep their exact arguments."""
        start = shown[part.field.key]
        untouched = words in (one_line(start), clean(start).strip())
        if not (words or untouched) and part.field.key in _erasable(action):
            return {part.field.key: _erasable(action)[part.field.key]}
        return {} if untouched else part.read(words, args, status)

    def field(part: ArgumentField) -> Field:
        def echo(words: str) -> str:
            return part.words(_given(args | read(part, words)), status)

        return replace(part.field, value=shown[part.field.key], echo=echo if part.echoes else None)

    def submit(values: Values) -> Step:
        changed = dict(args)
        for part in parts:
            changed |= read(part, values[part.field.key])
        return send(_given(changed))

    return Form(title, [field(part) for part in parts], submit, verb=verb)


def _given(args: Args) -> Args:
    return {name: value for name, value in args.items() if value is not None}
