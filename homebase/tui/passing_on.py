"""Sending someone what a screen lists."""

from homebase.authority.steps import Step
from homebase.tui.approving import decide_each
from homebase.tui.dialogs.form import Field, Form, Values
from homebase.tui.dialogs.step_form import unless_stopped
from homebase.tui.page_host import PageHost


async def pass_on(host: PageHost, contents: str) -> None:
    """`contents` are words such as "the Costco list". A message that needs a yes is then shown in full."""

    def send(values: Values) -> Step:
        return unless_stopped(host.session.pass_on(values["contents"], values["to"]))

    fields = [
        Field("to", "To", hint="a name, or several", required=True),
        Field("contents", "What", contents, "a list, the week ahead, Mia's chores…", required=True),
    ]
    intro = "Whatever they may not see is left out."
    if step := await host.app.push_screen_wait(
        Form("Send to someone", fields, send, verb="Send", intro=intro)
    ):
        await host.report(step)
        await decide_each(host, [step])
