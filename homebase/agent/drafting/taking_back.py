"""What a "never mind" takes out of a request. It may be one item of several, and the rest then stands."""

import re
from typing import NamedTuple

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.conversation import Draft
from homebase.agent.drafting import scope
from homebase.common.text import fold

_KEEPS = re.compile(r"\W*(?:(?:but|and|please|oh|wait|actually|no|hmm)\W+)*(?:just|only) (?:do )?(?:the )?")
_DROPS = re.compile(r"\b(?:mind|nevermind|nvm|forget|scratch|skip|leave|hold|don'?t|not|kidding|joking)\b")
_KINDS = {"task": "reminder task", "purchase": "order", "message": "text message email", "calendar": "event"}


class Thing(NamedTuple):
    """One item of a draft that has several, or else the whole draft."""

    draft: Draft
    item: str | None = None

    @property
    def words(self) -> str:
        said = self.item or self.draft.text
        return re.sub(r"(?i)^\W*(?:(?:and|also|then|oh)\W+)*|(?:\W+(?:and|but))?[ ,.;]*$", "", said)


def _things_in(drafts: list[Draft]) -> list[Thing]:
    several = [draft.every("item") if len(draft.every("item")) > 1 else [None] for draft in drafts]
    return [Thing(draft, item) for draft, items in zip(drafts, several, strict=True) for item in items]


def singled_out(clause: Clause, drafts: list[Draft]) -> list[Thing]:
    """What the clause drops by place or by name. Empty if it picks out nothing."""
    text, things = fold(clause.text), _things_in(drafts)
    keeps = _KEEPS.match(text) and not _DROPS.search(text)
    if scope.place_in(text) is not None:
        # After "add eggs and butter and order coffee", "the second one" may be either of two.
        requests = scope.at_place(text, drafts) if len(drafts) > 1 else []
        picked = [*(Thing(draft) for draft in requests), *scope.at_place(text, things)]
        named = [thing for thing in things if any(_covers(one, thing) for one in picked)]
        return [thing for thing in things if thing not in named] if keeps and named else named
    named = [thing for thing in things if _is_named(thing, text)]
    if keeps:
        return [one for one in things if one not in named and any(one.draft is kept.draft for kept in named)]
    if named and clause.intent == "retract":
        return named
    return named if any(thing.item for thing in named) else []


def _covers(one: Thing, other: Thing) -> bool:
    return one.draft is other.draft and one.item in (None, other.item)


def _is_named(thing: Thing, text: str) -> bool:
    if name := scope.roots(thing.item or thing.draft.get("item") or ""):
        return name <= scope.roots(text) or _is_its_kind(thing.draft, text)
    return _is_its_kind(thing.draft, text)


def _is_its_kind(draft: Draft, text: str) -> bool:
    return any(
        re.search(rf"\bthe {kind}\W*$", text) for kind in scope.for_intent(_KINDS, draft.intent).split()
    )


def take_out(thing: Thing, drafts: list[Draft]) -> None:
    draft, item = thing
    items = draft.every("item")
    if item not in items or len(items) == 1:
        drafts[:] = [one for one in drafts if one is not draft]
        return
    # An amount belongs to the item that follows it.
    lead = draft.text.partition(item)[0].rstrip().removesuffix(" of")
    if amount := next((words for words in draft.every("quantity") if lead.endswith(words)), None):
        draft.slots["quantity"].remove(amount)
    items.remove(item)
