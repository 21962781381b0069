"""The bridge for a cancellation: a dialog in which the person removes the event with their own hand."""

from homebase.actions.calendar import CANCEL_EVENT
from homebase.authority.steps import Step
from homebase.tui.background import off_thread
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.question import Question
from homebase.tui.page_host import PageHost


async def offer_removals(host: PageHost, steps: list[Step]) -> None:
    """From a flow. It opens over the prompt, so its keys are none that "yes", "ok" or "sure" would press."""
    for step in steps:
        if step.action == CANCEL_EVENT.name and step.outcome == "suggested" and step.result and step.preview:
            one = {name: step.result.data[name] for name in ("event", "uid", "occurrence")}
            choices = [Choice("one", "Only this one" if one["occurrence"] else "Remove", "x", "error")]
            choices += [Choice("all", "The whole series", "X", "error")] if one["occurrence"] else []
            facts = tuple(
                ("When" if label == "Now" else label, value)
                for label, value in step.preview.details
                if label not in ("Event", "Series")
            )
            keep = Choice("keep", "Keep it", "escape")
            answer = await host.app.push_screen_wait(
                Question("Remove it?", one["event"], *choices, keep, facts=facts)
            )
            if args := {"one": one, "all": one | {"occurrence": None}}.get(answer or ""):
                await host.report(await off_thread(host.session.by_hand, CANCEL_EVENT.name, args))
