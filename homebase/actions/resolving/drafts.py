"""From a person's words to values, each with a source; or to one question. Every planner shares this."""

from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import required_approval
from homebase.authority.steps import Proposal
from homebase.catalogue import ACTION_FOR


def resolve(draft: Draft, context: Context) -> tuple[list[Proposal], Gap | None]:
    """The draft's steps; or one incomplete step, with the gap that the draft now asks about."""
    context.args, gap, action = {}, None, ACTION_FOR[draft.intent]
    resolver = action.domain.load(action.intents[draft.intent].resolve)
    try:
        proposals: list[Proposal] = resolver(draft, context)
        named = required_approval(draft, context)
        proposals = [proposal.model_copy(update={"named": named}) for proposal in proposals]
        draft.asking, draft.question, draft.options = None, None, []
        context.focus.shown = next((one for one in proposals if one.declared.reads), None)
    except Gap as found:
        gap = found
        draft.asking, draft.question, draft.options = gap.slot, gap.question, gap.options
        context.ledger.missing.append(gap.question)
        unfinished = {"missing": gap.slot, "question": gap.question}
        proposals = [context.propose(action.name).model_copy(update=unfinished)]
    return proposals, gap
