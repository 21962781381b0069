"""The parts of a request that became no step. Each is named in the reply, so that none just vanishes."""

from collections.abc import Callable
from contextlib import suppress

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.conversation import Draft, Offer
from homebase.actions.resolving.drafts import resolve
from homebase.actions.resolving.sources import Ledger
from homebase.agent.arrange import Arrangement, holds_back, quoted
from homebase.agent.replies.reply import Passage
from homebase.agent.turns.turn import Turn
from homebase.catalogue import ACTION_FOR
from homebase.common.errors import NotAllowed
from homebase.common.text import capitalised, listed

# What to say of each kind of request that Homebase cannot serve.
_UNSERVED = {
    "facts": "I can't look that up. I only know what is in this home.",
    "devices": "I can't work devices, alarms or calls. I can set a reminder, or send a message.",
    "money": "I can't reach a bank or pay anything. I can remind you to.",
    "bookings": "I can't book or track that. I can put it on the calendar, or remind you to.",
    "chat": "I can't help with that. I look after the calendar, messages, lists and tasks.",
}


def decline(turn: Turn, clause: Clause) -> None:
    if turn.reply.steps or turn.reply.passages:
        turn.reply.say(f"I can't help with {quoted(clause.text)}.")
    else:
        turn.reply.say(_UNSERVED.get(clause.about, "I can't do that. Say “help” to see what I can do."))


def confirm_doubts(turn: Turn, doubtful: list[Draft], why: str = "") -> None:
    """Show what was understood, and ask. One yes must not stand for two caveats, or answer something else."""
    if not doubtful:
        return
    first, free = doubtful[0], not (turn.talk.open_draft or turn.talk.offer)
    shown = [draft for draft in doubtful if free and draft.caveat == first.caveat]
    for draft in doubtful:
        if draft not in shown:
            left = f"so I have left {quoted(draft.text)}."
            turn.reply.say(
                f"{draft.caveat.rstrip('.')}, {left}" if draft.caveat else f"I wasn't sure, {left}"
            )
    if shown:
        doubt = first.caveat or why or f"I'm not sure about {listed(quoted(draft.text) for draft in shown)}."
        question = "Shall I go ahead with that now?" if first.caveat else "Shall I go ahead?"
        turn.reply.question = f"{doubt} {question}"
        turn.reply.passages.append(
            Passage("question", f"{doubt} I would do this:", understood(turn, shown), closing=question)
        )
        turn.talk.offer = Offer(kind="confirm", drafts=shown)


def understood(turn: Turn, drafts: list[Draft]) -> tuple[str, ...]:
    """A line for each step that a yes would propose. Working them out leaves the conversation as it was."""
    context, lines = turn.context, list[str]()
    trial = Context(context.lookup, Ledger(), context.focus.model_copy(deep=True), context.plan_run)
    for draft in drafts:
        steps, known = [], len(trial.earlier)
        with suppress(NotAllowed):
            trial.earlier += resolve(draft.model_copy(deep=True), trial)[0]
            steps = turn.gate.intake.rehearse(trial.earlier, turn.request)[known:]
        values = listed(
            quoted(words) for slot, said in draft.slots.items() if slot != "other" for words in said
        )
        as_read = ": ".join(filter(None, (ACTION_FOR[draft.intent].doing, values)))
        first = f", after a yes from {listed(draft.approvers)}" if draft.approvers else ""
        lines += [line + first for line in [step.summary for step in steps if step.preview] or [as_read]]
        lines += [line for step in steps for line in step.unabridged]
    return tuple(map(capitalised, lines))


def about_the_last_turn(turn: Turn, found: Arrangement) -> list[Clause]:
    """ "Make it 4 and add milk" starts a new request, which puts the last one out of reach."""
    waiting = [draft for draft in turn.talk.drafts if turn.open_steps(draft) and not draft.asking]
    return [
        clause
        for clause in found.talk
        if (clause.intent in ("amend", "more") and clause.slots)
        or (clause.intent == "retract" and waiting)
        or (clause.intent == "withhold" and any(holds_back(clause, draft) for draft in waiting))
    ]


def name_the_rest(turn: Turn, text: str, read: Callable[[str], list[Clause]]) -> None:
    """A fixed phrase is answered alone, though "and add milk" may follow it."""
    rest = "" if ":" in text else text.partition(" and ")[2]  # a rule's own words follow a colon
    if added := [quoted(one.text) for one in read(rest) if one.intent in ACTION_FOR and one.sure]:
        turn.reply.say(f"I haven't done anything about {listed(added)}. Ask again.")


def name_what_was_left(turn: Turn, unheeded: list[Clause]) -> None:
    if unheeded:
        turn.reply.say(f"I haven't changed anything for {listed(quoted(one.text) for one in unheeded)}.")
    if unasked := [draft.text for draft in turn.talk.drafts if draft.asking][1:]:
        turn.reply.say(f"I'll ask about {listed(map(quoted, unasked))} next.")
    for draft in turn.talk.drafts:
        if ACTION_FOR[draft.intent].reads and (unused := draft.every("other") + draft.every("except")):
            turn.reply.say(f"I couldn't narrow that by {listed(map(quoted, unused))}.")
