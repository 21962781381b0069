"""What became of a request that waited for other people, told to the one who asked."""

from dataclasses import replace

from homebase.agent.replies.reply import Passage
from homebase.authority.steps import Step
from homebase.common.text import listed


def was_withdrawn(step: Step) -> bool:
    own_no = f"{step.person} withdrew it", f"{step.person} said no"
    return step.outcome == "denied" and step.because.startswith(own_no)


def yeses(step: Step) -> str | None:
    """ "Dana and Sam said yes.", leaving out the asker's own."""
    others = sorted(step.approved_by - {step.person})
    return f"{listed(others)} said yes." if others else None


def ruling(step: Step) -> str | None:
    """None while it waits, and if nobody but its asker had a say."""
    match step.outcome:
        case "denied" if not was_withdrawn(step):
            return step.because
        case "expired" if step.verdict == "ask":
            return "The answer didn't come in time."
        case "done" | "scheduled" | "suggested":
            return yeses(step)
    return None


def with_yeses(step: Step, passage: Passage) -> Passage:
    """A no is already in the step's own description; a yes is not."""
    said = yeses(step) if step.outcome in ("done", "scheduled", "suggested") else None
    return replace(passage, text=f"{said} {passage.text}") if said else passage
