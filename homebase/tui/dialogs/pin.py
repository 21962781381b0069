"""Giving a PIN, and choosing a new one."""

from typing import ClassVar, Literal

from textual import on
from textual.app import App
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input

from homebase.common.errors import BadInput
from homebase.session import Session
from homebase.tui.background import Failed
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.question import Question

_NEW_PIN = (
    Field("pin", "New PIN", hint="at least 4 digits or letters", kind="secret", required=True),
    Field("again", "Once more", kind="secret", required=True),
)
_WHY_A_CHILD = "It keeps others from acting under this name and reading its messages. Cancel to do without."


def _confirmed(values: Values) -> str:
    if values["pin"] != values["again"]:
        raise BadInput("The two PINs differ. Type them again.")
    return values["pin"]


class PinEntry(Form[Literal["proved", "forgotten"]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "forgotten", show=False)]

    def __init__(self, session: Session, name: str) -> None:
        def verify(values: Values) -> Literal["proved"]:
            session.pins.verify(name, values["pin"])
            return "proved"

        super().__init__(
            f"Hello, {name}",
            [Field("pin", "Your PIN", kind="secret", required=True)],
            verify,
            verb="Sign in",
            also=[Choice("forgotten", "Use the recovery code", "ctrl+r")],
        )

    @on(Failed)
    def _start_again(self) -> None:
        self.query_one(Input).clear()

    def on_button_pressed(self, message: Button.Pressed) -> None:
        if message.button.id == "forgotten":
            self.action_forgotten()

    def action_forgotten(self) -> None:
        self.close("forgotten")


async def prove_identity(app: App[object], session: Session, name: str) -> bool:
    """From a flow, whether the person at the keyboard showed that they are `name`."""
    answer = await app.push_screen_wait(PinEntry(session, name))
    if answer != "forgotten":
        return answer == "proved"
    recovery = Form(
        f"A new PIN for {name}",
        [Field("code", "Recovery code", hint="XXXX-XXXX-XXXX-XXXX", required=True), *_NEW_PIN],
        lambda values: session.pins.recover(name, _confirmed(values), values["code"]),
        intro="The code was printed when this home was set up. Another adult can also set a PIN for you, "
        "under People.",
    )
    code = await app.push_screen_wait(recovery)
    if code is None:
        return False
    note = "The old code is used up. Write this one down now: it is shown only this once."
    kept = Choice("kept", "I have written it down", "y", "success")
    await app.push_screen_wait(Question("Your new recovery code", note, kept, facts=(("Code", code),)))
    return True


def new_pin_form(session: Session, name: str, *, required: bool) -> Form[str]:
    def save(values: Values) -> str:
        session.pins.set(name, _confirmed(values))
        return f"{name}’s PIN is set."

    return Form(f"A new PIN for {name}", _NEW_PIN, save, intro="" if required else _WHY_A_CHILD)
