"""One item of a checklist in words, for a reply or a dialog."""

from datetime import date

from homebase.agent.replies.step_wording import awaited
from homebase.authority.steps import Step
from homebase.common.text import capitalised
from homebase.common.times import parse_moment, say_moment


def item_lines(step: Step, listener: str | None, today: date) -> list[str]:
    """What and when; the line that it came from; then each warning."""
    args, details = step.args, dict(step.details)
    due = f"due {say_moment(parse_moment(args['due']), today)}" if args.get("due") else None
    facts = [due, *(value for label, value in details.items() if value != args["title"])]
    warnings = [f"{capitalised(concern.fact)}." for concern in step.concerns]
    warnings += [need.because for need in step.pending if "House rule" in need.because]
    if step.awaits(listener) and any(
        need.unmet(step.approved_by | {listener or ""}) for need in step.pending
    ):
        warnings.append(f"It needs a yes from {awaited(step, listener)}.")
    return [
        f"{args['title']}: {', '.join(filter(None, facts))}",
        f"“{step.words}”",
        *(f"! {warning}" for warning in dict.fromkeys(warnings)),
    ]
