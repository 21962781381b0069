"""Resolving a question about the past: what "who added this?" points to."""

from homebase.actions.resolving.context import Context, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.authority.steps import Proposal


def search_log(draft: Draft, context: Context) -> list[Proposal]:
    query, focus = trimmed(draft.get("query") or "", "the|our|a|an"), context.focus
    if points_back(query):
        spoken_of = (
            str(focus.event["event"]) if focus.event else None,
            *focus.items[-1:],
            focus.task,
            *focus.paths[-1:],
        )
        query = next(filter(None, spoken_of), query)
    return [context.propose("log.search", query=query or None)]
