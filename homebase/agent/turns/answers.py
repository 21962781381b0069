"""Taking a person's answer to the question that is open."""

import re

from homebase.actions.resolving import times
from homebase.actions.resolving.clauses import Clause, Read
from homebase.actions.resolving.context import Context, trimmed
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.items import money_in, number_in
from homebase.actions.resolving.who import lookup_names
from homebase.actions.routines import ADD_ROUTINE
from homebase.agent.arrange import HOLDING, holds_back
from homebase.catalogue import ACTION_FOR
from homebase.common.matching import closest, keywords, meant
from homebase.common.text import capitalised, clean, fold

# A yes can approve a step, so it is matched word for word and never left to a planner's reading.
_YES = re.compile(
    r"((y|yes|yeah|yep|yup|sure|ok|okay|please|do it|go ahead|go on|please do|approved?"
    r"|sounds good|confirm(ed)?|thanks|keep both|anyway|widen it|send it|archive (it|them))( |$))+"
)
_NO = re.compile(
    r"((n|no|nope|nah|deny|don't|dont|not now|never ?mind|cancel( that)?"
    r"|stop|forget it|leave it|thanks|thank you)( |$))+"
)
_NOW = re.compile(r"(no )?(just )?(send (it )?)?(right )?(now|anyway|now anyway)( please)?")
_LATER = re.compile(
    r"(yes )?(wait|later|hold it|(wait )?(until |till |in )?(the )?morning|tomorrow( morning)?)( please)?"
)
_PLACES = {
    "first": 0,
    "1": 0,
    "former": 0,
    "second": 1,
    "2": 1,
    "third": 2,
    "3": 2,
    "fourth": 3,
    "last": -1,
    "latter": -1,
}
_NEW_REQUEST = re.compile(
    r"\W*(?:(?:please|ok|also|actually|oh|and|now|can you|could you)\W+)*"
    r"(?:add|put|order|show|move|cancel|find|remind|tell|text|email"
    r"|what's|whats|what is|when is|do we|delete|archive)\b"
)
# These may be the words of a message or a reminder, but name no task, event, item or person.
_ANOTHER_MATTER = re.compile(
    r"\W*(?:(?:please|can you|could you)\W+)*(?:(?:add|buy|order|ask|set|who|what|when|where|how) \S+ \S"
    r"|buy \w|(?:is|are|do|does|did|can) (?:i|we|you|the|there) )"
)


def _bare(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", fold(text)))


def is_yes(text: str) -> bool:
    said = "" if "?" in text else _bare(text)
    return bool(_YES.fullmatch(said)) and said not in ("thanks", "ok thanks", "okay thanks")


def is_no(text: str) -> bool:
    return bool(_NO.fullmatch(_bare(text))) and _bare(text) not in ("thanks", "thank you")


def means_now(text: str) -> bool:
    return bool(_NOW.fullmatch(_bare(text)))


def means_later(text: str) -> bool:
    return bool(_LATER.fullmatch(_bare(text)))


def date_words(text: str, context: Context) -> str | None:
    """The answer, if it is a date or time and little else."""
    words = trimmed(text, "it's|its|it is|make it|say|oh|um|sorry|i meant|how about|let's do|send it|no|yes")
    return words if words and times.readable(words, context) else None


def _picked(text: str, options: list[Option]) -> Option | None:
    if len(options) == 1 and is_yes(text):  # "Do you mean…?"
        return options[0]
    place = _PLACES.get(
        " ".join(word for word in _bare(text).split() if word not in ("the", "one", "please"))
    )
    if place is not None and place < len(options):
        return options[place]
    found = meant(trimmed(text, "i mean|i meant|it's"), options, lambda one: f"{one.label} {one.hints}")
    return found[0] if len(found) == 1 else None


def takes_any_words(draft: Draft) -> bool:
    """Whether the open question is for words to write down, and not for a thing to be found."""
    return draft.asking in ("body", "text", "late") or (
        draft.asking == "title" and not ACTION_FOR[draft.intent].picks
    )


def take_answer(draft: Draft, text: str, clauses: list[Clause], context: Context, read: Read) -> bool:
    """Put the answer into the draft. False if the person has moved on to something else."""
    slot, intents = draft.asking or "", {clause.intent for clause in clauses}
    requesting = not intents.isdisjoint(ACTION_FOR)
    commanding = requesting and _NEW_REQUEST.match(fold(text))
    if not takes_any_words(draft) and intents & HOLDING and intents - HOLDING:  # "…but ask Sam first"
        text, intents = " ".join(one.text for one in clauses if one.intent not in HOLDING), intents - HOLDING
    if slot == "late":
        if _take_hour(draft, text, context):
            return True
        slot = "body"  # they gave the words first; the hour is raised again once the step is whole
    if draft.options and not commanding and (option := _picked(text, draft.options)):
        draft.chosen.setdefault(slot, []).append(option.value)
        return True
    if slot == "request" and requesting and ADD_ROUTINE.name not in intents:
        return _fill(draft, slot, text)  # it is for the routine to do, not for now
    if slot == "when" and (words := date_words(text, context)):
        draft.slots["when"] = [words]
        return True
    if slot in ("to", "who", "approver") and lookup_names(trimmed(text, "to|i mean|i meant"), context):
        return _fill(draft, slot, trimmed(text, "to|i mean|i meant"))
    if slot in ("count", "amount") and not commanding and (len(text.split()) <= 5 or not requesting):
        number = money_in(text) if slot == "amount" else number_in(text)
        return number is not None and _fill(draft, slot, text)
    # A bare answer is often read, doubtfully, as something else. Only what would stop a change is believed.
    intents &= {one.intent for one in clauses if one.sure} | {"undo", "retract", "withhold", "defer"}
    if commanding or is_yes(text) or intents & {"why", "undo", "help", "approvals"} or _bare(text) == "":
        return False
    if takes_any_words(draft):
        if any(clause.intent == "withhold" and holds_back(clause, draft) for clause in clauses):
            return False
        return not ("retract" in intents and len(text.split()) <= 5) and _fill(draft, slot, text)
    if slot == "title" and closest(text, context.tasks, lambda task: task.title, at_least=0.7):
        return not intents & {"retract", "withhold"} and _fill(draft, slot, text)
    if intents & HOLDING or (slot != "when" and _ANOTHER_MATTER.match(fold(text))):
        return False
    if slot == "item" and (goods := _goods_in(text, read)):
        draft.chosen.pop(slot, None)
        draft.slots |= goods
        return True
    if (requesting and len(text.split()) > 4) or any(_corrects_another(one, slot) for one in clauses):
        return False
    return _fill(draft, slot, " ".join(times.dates_within(text)) or text if slot == "when" else text)


def _goods_in(text: str, read: Read) -> dict[str, list[str]]:
    """ "2 dozen eggs and milk" is read as part of a request, since alone it could be taken for anything."""
    first, *others = read(f"add {text} to the shopping list")
    goods = {slot: words for slot in ("item", "quantity") if (words := first.every(slot))}
    placed = keywords(" ".join(words for said in goods.values() for words in said))
    return goods if "item" in goods and not others and set(keywords(text)) <= set(placed) else {}


def _corrects_another(clause: Clause, slot: str) -> bool:
    """ "Actually call it the checkup" does not say which day."""
    said = {name for name, words in clause.slots if words != trimmed(clause.text)}
    return slot == "when" and clause.intent == "amend" and bool(said) and not said & {"when", "quantity"}


def _fill(draft: Draft, slot: str, words: str) -> bool:
    others = draft.chosen.pop(f"{slot}_known", [])
    draft.chosen.pop(slot, None)
    if slot == "approver":
        draft.approvers = [*others, words]
    elif slot == "body":
        spoken = re.sub(
            r"(?i)^(?:just )?(?:say|tell (?:him|her|them))(?: that)?[ :,]+", "", clean(words).strip()
        )
        draft.chosen["body"] = [capitalised(spoken.strip('"“”')) or spoken]
    elif slot in ("item", "old"):
        draft.slots[slot] = re.split(r",\s*(?:and\s+)?", words) if "," in words else [words]
    else:
        draft.slots[slot] = [*others, words]
        for stale in {"event": ("from",), "count": ("less", "more")}.get(slot, ()):
            draft.slots.pop(stale, None)
    return True


def _take_hour(draft: Draft, text: str, context: Context) -> bool:
    hours = context.lookup.regretted_hours()
    if means_now(text):
        pass
    elif hours and (means_later(text) or is_yes(text)):
        draft.slots["when"] = [f"{hours.next_end(context.lookup.now):%Y-%m-%d at %I:%M%p}"]
    elif words := date_words(text, context):
        draft.slots["when"] = [words]
    else:
        return False
    draft.chosen["late"] = []
    return True
