"""A form that stays open, with everything as it was typed, until what it submits has worked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Button, Input, Select, Static, TextArea

from homebase.common.errors import BadInput
from homebase.common.text import clean, one_line
from homebase.tui.background import flow, off_thread
from homebase.tui.dialogs.dialog import Choice, Dialog
from homebase.tui.dialogs.question import CANCEL
from homebase.tui.plain_text import cell, plain
from homebase.tui.themes import GOOD, WAITING

T = TypeVar("T")
Values = dict[str, str]

_PATIENCE_SECONDS = 0.3


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    value: str = ""
    hint: str = ""
    kind: Literal["line", "secret", "text"] = "line"
    options: tuple[str, ...] = ()
    required: bool = False
    echo: Callable[[str], str] | None = None  # says what was understood, or raises BadInput


class FieldView(HorizontalGroup):
    def __init__(self, field: Field) -> None:
        super().__init__(classes="-echoing" if field.echo else "")
        self.field = field
        self.editor = _editor(field)
        self._echo = Static(classes="echo")

    def compose(self) -> ComposeResult:
        yield Static(cell(self.field.label), classes="label")
        yield VerticalGroup(self.editor, *([self._echo] if self.field.echo else []))

    @property
    def value(self) -> str:
        return self.editor.text if isinstance(self.editor, TextArea) else str(self.editor.value)

    def on_input_changed(self) -> None:
        if self.field.echo is None:
            return
        try:
            understood = self.field.echo(self.value.strip()) if self.value.strip() else ""
            self._echo.update(plain("" if understood == self.value.strip() else f"→ {understood}", GOOD))
        except BadInput as unclear:
            self._echo.update(plain(str(unclear), WAITING))


def _editor(field: Field) -> Input | TextArea | Select[str]:
    if field.options:
        options = [(cell(option), option) for option in field.options]
        value = field.value if field.value in field.options else field.options[0]
        return Select(options, value=value, allow_blank=False, compact=True, id=field.key)
    if field.kind == "text":
        return TextArea(
            clean(field.value),
            placeholder=field.hint,
            compact=True,
            highlight_cursor_line=False,
            id=field.key,
        )
    secret = field.kind == "secret"
    return Input(one_line(field.value), field.hint, password=secret, compact=True, id=field.key)


class Form(Dialog[T]):
    """`submit` runs in a thread. The form closes with what it returns, or shows what it raises."""

    AUTO_FOCUS = "Input, TextArea, Select"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit", show=False),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Values], T],
        *,
        verb: str = "Save",
        intro: str = "",
        also: Sequence[Choice] = (),
    ) -> None:
        key = "ctrl+s" if any(field.kind == "text" or field.options for field in fields) else "enter"
        super().__init__(title, Choice("submit", verb, key, "success"), *also, CANCEL)
        self._views, self._submit, self._intro = [FieldView(field) for field in fields], submit, intro
        self._submitting = False

    def body(self) -> ComposeResult:
        if self._intro:
            yield Static(plain(self._intro), classes="intro")
        yield from self._views

    def on_input_submitted(self) -> None:
        """Enter goes to the next thing that must be filled in, and submits when there is none."""
        blank = self._first_blank()
        if blank and blank.editor is not self.focused:
            blank.editor.focus()
        else:
            self.action_submit()

    def on_button_pressed(self, message: Button.Pressed) -> None:
        if message.button.id == "submit":
            self.action_submit()
        elif message.button.id == CANCEL.id:
            self.action_close()

    def _first_blank(self) -> FieldView | None:
        return next((view for view in self._views if view.field.required and not view.value.strip()), None)

    def action_close(self) -> None:
        if not self._submitting:  # a thread cannot be stopped, so its result must be heard
            self.close(None)

    @flow
    async def action_submit(self) -> None:
        if blank := self._first_blank():
            blank.editor.focus()
            raise BadInput(f"Fill in “{blank.field.label}” first.")
        self._submitting = True
        slow = self.set_timer(_PATIENCE_SECONDS, lambda: setattr(self.frame, "border_subtitle", "working…"))
        try:
            values = {view.field.key: view.value.strip() for view in self._views}
            self.close(await off_thread(self._submit, values))
        finally:
            slow.stop()
            self._submitting, self.frame.border_subtitle = False, ""
