"""How things stand with a person's requests: "why?" and "what's waiting?"."""

from datetime import timedelta

from homebase.actions.resolving.clauses import Clause
from homebase.agent.replies.step_wording import awaited, ruling
from homebase.agent.turns.turn import Turn
from homebase.authority.steps import Step, Verdict
from homebase.common.text import capitalised

_MEANINGS: dict[Verdict, str] = {
    "do": "I may do that",
    "ask": "that takes a yes",
    "suggest": "that isn't mine to do",
    "refuse": "I may not do that",
}
_LATELY = timedelta(days=3)  # since it was asked, so a day past the longest wait
_RECENT_STEPS, _MOST_ANSWERS = 200, 3


def why(turn: Turn, clause: Clause) -> None:
    ledger = turn.talk.ledger
    if not ledger.request:
        return turn.reply.say("Ask me for something first, and then “why?” shows what I knew and where from.")
    steps = [] if turn.dry_run else [turn.gate.steps.get(step_id) for step_id in dict.fromkeys(ledger.steps)]
    verdicts = [
        f"{capitalised(step.summary)}: {_MEANINGS[step.verdict]} ({step.verdict.upper()}). {step.because}"
        for step in steps
        if step.verdict
    ]
    return turn.reply.say(f"For “{ledger.request}”:", *verdicts, *ledger.lines())


def waiting(turn: Turn, clause: Clause) -> None:
    steps = [step for step in turn.gate.steps.having("waiting") if step.involves(turn.person)]
    lines = [_still_waiting(step, turn.person) for step in steps]
    if clause.intent != "yes":
        turn.reply.say("Waiting for a yes:" if steps else "Nothing is waiting.", *lines)
        if answered := _answered_lately(turn):
            turn.reply.say("Answered lately:", *answered)
    elif any(step.awaits(turn.person) for step in steps):
        turn.reply.say("A yes here answers nothing. These wait in Approvals:", *lines)
    else:
        turn.reply.say("The yes has to come from someone else:" if steps else "All right.", *lines)


def _still_waiting(step: Step, listener: str | None) -> str:
    so_far = step.said_yes if step.person == listener else None
    line = f"{step.id}. {capitalised(step.summary)} (for {awaited(step, listener)})"
    return f"{line}. {so_far}" if so_far else line


def _answered_lately(turn: Turn) -> list[str]:
    since = turn.context.lookup.now - _LATELY
    own = (
        s for s in turn.gate.steps.latest(_RECENT_STEPS) if s.person == turn.person and s.created_at > since
    )
    return [f"{capitalised(step.summary)}: {said}" for step in own if (said := ruling(step))][:_MOST_ANSWERS]
