"""From clauses to drafts: applying "but ask Sam first", "not yet" and "make it 4" to what they refer to."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.conversation import Draft
from homebase.agent.drafting import scope
from homebase.agent.drafting.taking_back import Thing, singled_out, take_out
from homebase.catalogue import ACTION_FOR, CATALOGUE, action_of
from homebase.common.text import fold

_HOLDING_WORDS = (
    "do don dont not no never yet just now but actually wait hold off it her him them let please out "
    "anything really though until later for i say so second thought sec need go ahead right away "
    "both either myself ill will can bother first third last one thing bit part"
)
_SHOW_ME = re.compile(
    r"\b(?:show (?:it to )?me|(?:me|i(?: \w+)? to|i can) (?:see|read|look|review|proofread))\b"
)
# Which slot of a draft a correction's slot means, when the draft has no slot of that name.
_STANDS_FOR = {
    "when": ("when", "quantity", "count", "value"),
    "quantity": ("quantity", "count", "value", "when"),
    "to": ("to", "who"),
    "who": ("who", "to"),
    "item": ("item", "title", "query", "event", "path", "to"),
    "title": ("title", "item", "query", "event", "path", "body"),
    "body": ("body", "text", "title"),
    "location": ("location",),
}
_SLOTS = {
    "calendar.list": "when query who",
    "calendar.add": "title when location who",
    "calendar.move": "event when",
    "calendar.cancel": "event",
    "message": "to body when",
    "file": "path text query",
    "config": "value",
    "pantry": "item count",
    "shopping": "item quantity",
    "purchase": "item quantity",
    "task": "title who when",
    "routine": "when",
}


@dataclass
class Arrangement:
    drafts: list[Draft] = field(default_factory=list)
    talk: list[Clause] = field(default_factory=list)  # not requests for steps, or about the turn before
    held_back: bool = False
    left_out: list[str] = field(default_factory=list)  # the words of what was asked for and taken back
    unplaced: list[Clause] = field(default_factory=list)  # corrections that fit nothing


def changes_things(draft: Draft) -> bool:
    return not CATALOGUE[action_of(draft.intent)].reads


def arrange(clauses: list[Clause]) -> Arrangement:
    result, conditions = Arrangement(), list[Clause]()
    drafts = result.drafts
    said = scope.Said()
    for position, clause in enumerate(clauses):
        if clause.intent in ACTION_FOR:
            new = [Draft.of(part) for part in _one_each(clause)]
            for draft, condition in product(new, conditions):
                defer(draft, condition)
            drafts += new
            said.add(new)
            if scope.ends_sentence(clause):
                conditions = []
        elif clause.intent == "defer":
            back, ahead = scope.direction(clauses, position)
            conditions += [clause] if ahead else []
            for draft in said.governed_by(clause, _changing(drafts) or drafts) if back else ():
                defer(draft, clause)
            if not (ahead or drafts):
                result.talk.append(clause)
        elif not drafts or clause.intent not in ("withhold", "retract", "amend", "more"):
            result.talk.append(clause)
        elif clause.intent == "amend":
            if not amend(drafts[-1], clause):
                result.unplaced.append(clause)
        elif clause.intent == "more":
            drafts.append(again(drafts[-1], clause))
            said.add(drafts[-1:], continuing=True)
        else:
            result.held_back = True
            result.left_out += _hold_back(drafts, clause, said)
        said.sentence_ended = scope.ends_sentence(clause)
    return result


def _changing(drafts: list[Draft]) -> list[Draft]:
    return [draft for draft in drafts if changes_things(draft)]


def _one_each(clause: Clause) -> list[Clause]:
    """ "Add soccer Monday at 4, piano Tuesday at 5" is two events, each with its own time."""
    names = [name for name, _ in clause.slots]
    starts = [at for at, name in enumerate(names) if name == names[0] and (at == 0 or names[at - 1] != name)]
    parts = [clause.slots[start:end] for start, end in pairwise([*starts, len(names)])]
    own = {"when", "who"} if clause.intent == "task.add" else {"when"}
    shared = set(names).intersection(*({name for name, _ in part} for part in parts))
    whole = "title" in shared and bool(own & shared)
    if clause.intent not in ("calendar.add", "task.add") or len(parts) < 2 or not whole:
        return [clause]
    lead = clause.text.partition(clause.slots[0][1])[0]  # "remind me to" says whose they all are
    return [replace(clause, slots=part, text=lead + " ".join(words for _, words in part)) for part in parts]


def defer(draft: Draft, clause: Clause) -> None:
    if condition := clause.get("condition"):
        draft.condition, draft.sure = condition, False
        return
    # In "ask Sam about the vitamins first", nobody is called Vitamins.
    asked = re.split(r"(?i) about ", clause.text)[0]
    who = [words for words in clause.every("who") if words in asked] or clause.every("who")
    if not who and draft.intent == "message.send" and _SHOW_ME.search(fold(clause.text)):
        draft.intent = "message.draft"
        return
    named = [words for words in who if fold(words) not in ("he", "she", "they", "him", "her", "them")]
    if not named and draft.approvers:  # "ask Mom, and if she agrees"
        return
    joined = [" or ".join(named)] if len(named) > 1 and re.search(r"\bor\b", fold(clause.text)) else named
    draft.approvers = [*(draft.approvers or []), *(joined or who)]


def holds_back(clause: Clause, draft: Draft) -> bool:
    """Whether "don't text her yet" is about this draft, and not about something else."""
    said = scope.roots(clause.text) - scope.roots(_HOLDING_WORDS)
    return said <= scope.verbs_of(draft) | scope.roots(draft.text)


def _hold_back(drafts: list[Draft], clause: Clause, said: scope.Said) -> list[str]:
    """Take out what the clause withdraws, and give its words. A withheld message stays as a draft."""
    if clause.intent == "retract":
        open_to_it = drafts
        named = scope.named_in(clause.text, drafts)[-1:]
    else:
        open_to_it, named = [draft for draft in _changing(drafts) if holds_back(clause, draft)], []
    meant = singled_out(clause, _changing(open_to_it))
    left_out = []
    for thing in meant or map(Thing, named or said.governed_by(clause, open_to_it)):
        if clause.intent == "withhold" and thing.draft.intent.startswith("message."):
            thing.draft.intent = "message.draft"
        else:
            left_out.append(thing.words)
            take_out(thing, drafts)
    return left_out


def amend(draft: Draft, clause: Clause) -> bool:
    """Put a correction's words in place of the draft's. False if none of them fits."""
    has, fitted = scope.for_intent(_SLOTS, draft.intent).split(), False
    for said in dict.fromkeys(name for name, _ in clause.slots):
        slot = next((name for name in _STANDS_FOR.get(said, ()) if name in has), None)
        if slot == "when" and draft.every("when"):  # both are still unread, and the later one wins
            draft.corrections += [" ".join(clause.every(said))]
        elif slot:
            draft.slots[slot] = clause.every(said)
            draft.chosen.pop(slot, None)
        fitted |= slot is not None
    return fitted


def again(draft: Draft, clause: Clause) -> Draft:
    """The same request for something else: "and bread", "what about Friday"."""
    twin = draft.model_copy(deep=True, update={"steps": [], "asking": None})
    twin.slots.pop("quantity", None)
    twin.chosen.pop("total", None)
    if not changes_things(twin):
        twin.when = None
    amend(twin, clause)
    return twin
