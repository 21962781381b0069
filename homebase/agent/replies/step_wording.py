"""Putting steps into words: what is done, what waits and for whom, and what is left to the person."""

from collections.abc import Sequence
from dataclasses import replace

from homebase.agent.replies.refusals import refusal_of
from homebase.agent.replies.reply import Passage, Tone
from homebase.authority.steps import Step
from homebase.common.text import capitalised, listed

ABILITIES = (
    "Calendar: “what's on tomorrow?”, “dentist Friday at 2”, “move it to 4”",
    "Messages: “tell Dad I'm home”, “draft a note to the school”",
    "Lists: “add milk”, “we're out of coffee”, “order more diapers”",
    "Tasks: “remind me to call the bank tomorrow”, “I fed the dog”",
    "Facts: “remember Leo's shoe size is 5”, “what's the vet's number?”, “who moved the dentist?”",
    "Routines: “every Monday at 7am tell Dad to put the bins out”",
    "Files and settings: “find the vet receipt”, “set quiet hours to 9pm-7am”",
    "Afterwards: “why?”, “undo that”, “what's waiting?”",
)
_REFUSAL_TONES: dict[str, Tone] = {"suggested": "yours", "refused": "stopped"}
_ORDER = ("done", "note", "waiting", "yours", "stopped", "question")


def awaited(step: Step, listener: str | None) -> str:
    """ "you or Sam", "Dana and Sam", "Mia, then Dana or Sam"."""
    groups = []
    for need in step.pending:
        left = [name for name in need.approvers if name not in step.approved_by]
        names = ["you"] * (listener in left) + [name for name in left if name != listener]
        groups.append(listed(names, "and" if need.needs == "all" else "or"))
    return ", then ".join(groups)


def _stop(text: str) -> str:
    return text if text.endswith((".", "?", "!", ".”", "?”", "!”")) else f"{text}."


def describe(step: Step, listener: str | None, adults: Sequence[str]) -> Passage:
    passage = _standing(step, listener, adults)
    is_ahead = step.outcome in ("planned", "held", "waiting", "scheduled") and not step.declined
    return replace(passage, lines=(*step.unabridged, *passage.lines)) if is_ahead else passage


def _standing(step: Step, listener: str | None, adults: Sequence[str]) -> Passage:
    if step.declined:
        return Passage("stopped", step.declined)
    if step.outcome == "planned":
        return _rehearsed(step, listener)
    elders = adults if listener and listener not in adults else ()
    refusal = refusal_of(step, elders) if step.outcome != "waiting" or step.awaits(listener) else None
    if refusal:
        tone = _REFUSAL_TONES.get(step.outcome, "question")
        return Passage(tone, refusal.statement, link=refusal.link, closing=refusal.question)
    match step.outcome:
        case "done" if step.result and step.declared.reads and listener != step.person:
            return Passage("done", f"{step.person or 'The asker'} may now {step.summary}.")
        case "done" if step.result:
            offer = f"{step.instead.label}?" if step.instead and listener == step.person else None
            unsent = step.declared.sends and step.result.link  # a tick would say that it went
            tone = "yours" if unsent else "done"
            return Passage(tone, step.result.text, step.result.lines, step.result.link, offer)
        case "done":  # the listener may not see what came of it
            return Passage("done", _stop(f"Done: {step.summary}"))
        case "waiting":
            notes = [f"{capitalised(concern.fact)}." for concern in step.concerns if listener == step.person]
            notes += [need.because for need in step.pending if "“" in need.because]
            already = "Already waiting" if step.repeated else "Waiting"
            return Passage(
                "waiting",
                _stop(f"{already} for {awaited(step, listener)} to approve: {step.summary}"),
                tuple(notes),
            )
        case "held" | "running":
            needing = f", with a yes from {awaited(step, listener)}" if step.pending else ""
            opening = f"Once that is done{needing}" if step.after else "Next"
            return Passage("waiting", _stop(f"{opening}: {step.summary}"))
        case "scheduled" if step.retry_at:
            return Passage("waiting", step.because)
        case "scheduled":
            return Passage("done", _stop(f"Scheduled: {step.summary}"))
        case "incomplete":
            return Passage("question", step.question or "What else should I know?")
        case "denied" if step.declared.asks_leave and step.args:
            return Passage("stopped", f"{step.because} {step.left_undone}")
        case "undone":
            return Passage("done", _stop(f"Undone: {step.summary}"))
    return Passage(
        "stopped", f"{_stop(_ending(step))} {step.because}", link=step.result.link if step.result else None
    )


def _ending(step: Step) -> str:
    what = step.summary if step.preview else step.declared.doing
    if step.outcome == "uncertain":
        return f"I can't tell whether this happened: {what}"
    return f"I couldn't {what}" if step.outcome == "failed" else f"I didn't {what}"


def _rehearsed(step: Step, listener: str | None) -> Passage:
    what = step.summary if step.preview else step.declared.doing
    notes = tuple(f"{capitalised(concern.fact)}." for concern in step.concerns)
    if step.verdict == "ask":
        return Passage(
            "waiting", _stop(f"Would wait for {awaited(step, listener)} to approve: {what}"), notes
        )
    if step.verdict == "do":
        return Passage("done", _stop(f"Would {what}"))
    if step.verdict == "suggest":
        return Passage("yours", f"{_stop(f'Would leave it to you to {what}')} {step.because}", notes)
    return Passage("stopped", f"{_stop(f'Would refuse to {what}')} {step.because}", notes)


def describe_all(steps: Sequence[Step], listener: str | None, adults: Sequence[str]) -> list[Passage]:
    """Done first, then waiting, then what is left to the person. A repeated refusal is explained once."""
    passages = []
    out_of_their_hands = [step for step in steps if step.outcome == "waiting" and not step.awaits(listener)]
    for position, step in enumerate(steps):
        passage = describe(step, listener, adults)
        if step in out_of_their_hands[-1:] and listener and listener == step.person and not step.declined:
            passage = replace(passage, lines=(*passage.lines, "I'll tell you when there is an answer."))
        alike = [
            n for n, other in enumerate(steps) if other.outcome == "suggested" and other.action == step.action
        ]
        if position in alike[1:] and step.result and not step.concerns:
            passage = replace(passage, text=f"Nor will I {step.summary}. {step.result.text}")
        passages.append(replace(passage, closing=None) if position in alike[:-1] else passage)
    return in_order(passages)


def in_order(passages: list[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: _ORDER.index(passage.tone))


def was_withdrawn(step: Step) -> bool:
    own_no = f"{step.person} withdrew it", f"{step.person} said no"
    return step.outcome == "denied" and step.because.startswith(own_no)


def ruling(step: Step) -> str | None:
    """None while it waits, and if nobody but its asker had a say."""
    match step.outcome:
        case "denied" if not was_withdrawn(step):
            return step.because
        case "expired" if step.verdict == "ask":
            return "The answer didn't come in time."
        case "done" | "scheduled" | "suggested":
            return step.said_yes
    return None


def with_yeses(step: Step, passage: Passage) -> Passage:
    """A no is already in the step's own description; a yes is not."""
    said = step.said_yes if step.outcome in ("done", "scheduled", "suggested") else None
    return replace(passage, text=f"{said} {passage.text}") if said else passage
