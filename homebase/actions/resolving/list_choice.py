"""Which list some words mean: the main shopping list, or one for a shop or a trip."""

from contextlib import suppress

from homebase.actions.resolving.context import Context, points_back, which
from homebase.actions.resolving.conversation import Draft, Option
from homebase.common.errors import NotAllowed
from homebase.common.list_names import list_key, list_named
from homebase.common.matching import meant
from homebase.common.records import ShoppingItem


def every_item(context: Context) -> list[ShoppingItem]:
    """Of all the lists. Empty for someone who may not read them."""
    with suppress(NotAllowed):
        return context.lookup.every_list()
    return []


def list_names(context: Context) -> list[str]:
    return list(dict.fromkeys(item.list_name for item in every_item(context) if item.list_name))


def list_meant(words: str | None, draft: Draft, context: Context) -> str | None:
    """The list's name as the home spells it, or as it was said if it is new. None is the main list."""
    name = list_named(words)
    if name and points_back(name):
        return context.focus.list_name
    if name:
        known = list_names(context)
        found = [one for one in known if list_key(one) == list_key(name)] or meant(
            name, known, str, at_least=0.7
        )
        found = [one for one in found if one in draft.chosen.get("list", [])] or found
        if len(found) > 1:
            raise which("list", [Option(label=one, value=one) for one in found])
        name = found[0] if found else name
        context.ledger.note("List", name, "the lists" if found else "you said")
    context.focus.list_name = name
    return name
