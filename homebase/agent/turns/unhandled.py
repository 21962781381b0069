"""The parts of a request that became no step. Each is named in the reply, so that none just vanishes."""

from collections.abc import Callable, Iterable

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import trimmed
from homebase.actions.resolving.conversation import Draft, Offer
from homebase.agent.drafting.arrange import Arrangement, holds_back
from homebase.agent.turns.turn import Turn
from homebase.catalogue import ACTION_FOR
from homebase.common.text import listed


def _quoted(parts: Iterable[str]) -> str:
    return listed(f"“{trimmed(words, 'and|also|then|oh|but')}”" for words in parts)


def confirm_doubts(turn: Turn, doubtful: list[Draft]) -> None:
    """Ask about one doubt, since a yes can settle only one, and name the others."""
    conditional = [draft for draft in doubtful if draft.condition]
    unsure = [draft for draft in doubtful if not draft.condition]
    if conditional:
        _leave_to_the_asker(turn, conditional)
    elif unsure and not turn.talk.open_draft:
        first = unsure.pop(0)
        turn.talk.offer = Offer(kind="confirm", drafts=[first])
        action = ACTION_FOR[first.intent]
        question = action.confirm or f"Are you asking me to {action.doing}?"
        turn.reply.ask(f"I'm not sure about “{first.text.strip()}”. {question}")
    if unsure:
        them = "it" if len(unsure) == 1 else "them"
        turn.reply.say(f"I wasn't sure about {_quoted(draft.text for draft in unsure)}, so I left {them}.")


def _leave_to_the_asker(turn: Turn, drafts: list[Draft]) -> None:
    """Only a person knows whether it is raining, so what depends on that waits for their yes."""
    condition = drafts[0].condition
    left = listed(f"“{draft.text.strip(' ,.')}”" for draft in drafts)
    turn.reply.say(f"I can't check “{condition}”, so I have left {left}.")
    # One yes must not stand for two conditions, nor for an answer to something else.
    if not (turn.talk.open_draft or turn.talk.offer) and all(one.condition == condition for one in drafts):
        turn.talk.offer = Offer(kind="confirm", drafts=drafts)
        turn.reply.ask("Shall I go ahead now anyway?")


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
    added = [one for one in read(rest) if one.intent in ACTION_FOR and one.sure] if rest else []
    if added:
        turn.reply.say(f"I haven't done anything about {_quoted(one.text for one in added)}. Ask again.")


def name_what_was_left(turn: Turn, left_out: list[str], unheeded: list[Clause]) -> None:
    if left_out:
        turn.reply.say(f"I've left out {_quoted(left_out)}.")
    if unheeded:
        turn.reply.say(f"I haven't changed anything for {_quoted(clause.text for clause in unheeded)}.")
    if unasked := [draft.text for draft in turn.talk.drafts if draft.asking][1:]:
        turn.reply.say(f"I'll ask about {_quoted(unasked)} next.")
