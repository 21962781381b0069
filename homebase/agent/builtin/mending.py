"""Mending the outline's cuts: rejoining the pieces of one clause."""

from collections.abc import Iterable
from dataclasses import replace

from homebase.agent.builtin.features import gist
from homebase.agent.builtin.intents import MESSAGES
from homebase.agent.builtin.news import is_news_for, with_news
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.builtin.slots import Slots
from homebase.agent.labels import CHANGES, MOODS, SLOTS

_RESTOCKING = ("purchase.order", "shopping.add")
_RESERVING = frozenset({"consent", "consult", "first", "revise", "if"})
_OWN_THINGS = frozenset({"calendar", "list", "shoplist", "tasklist", "reminder", "setting", "v.remind"})


def mended(reading: Reading, parts: Iterable[Part]) -> list[Part]:
    whole: list[Part] = []
    for part in parts:
        if whole and (joined := _joined(reading, whole[-1], part)):
            whole[-1] = joined
        else:
            whole.append(part)
    return whole


def _joined(reading: Reading, first: Part, second: Part) -> Part | None:
    span = range(first.span.start, second.span.stop)
    if _is_body(reading, first, second):
        return replace(first, span=span, slots=(*first.slots, ("body", second.span)))
    if _is_what_not_to_do(reading, first, second):
        return replace(first, span=span, slots=(*first.slots, ("title", second.span[2:])))
    if _is_next_recipient(reading, first, second):
        return replace(second, span=span, intent=first.intent, slots=first.slots + second.slots)
    if _runs_on(reading, first, second) or _is_more_to_say(reading, first, second):
        *before, (_, body) = first.slots
        return replace(first, span=span, slots=(*before, ("body", range(body.start, span.stop))))
    if body := _said_next(reading, first, second):
        return replace(first, span=span, slots=(*first.slots, ("body", body)))
    if _completes_message(first, second):
        return replace(first, span=span, slots=first.slots + second.slots)
    if first.intent == "message.send" and second.intent in MESSAGES[1:] and not _named(reading, second):
        return replace(reading.part(first.span, second.intent), span=span)  # "... Only a draft, though."
    if is_news_for(reading, first, second):
        return replace(with_news(reading, first.span, second), span=span)
    if _is_heading(reading, first, second):
        return replace(second, span=span)
    if _is_background(reading, first, second):
        said = tuple(slot for slot in first.slots if slot[0] in SLOTS[second.intent])
        return replace(second, span=span, slots=said + _named(reading, second))
    return None


def _named(reading: Reading, part: Part) -> Slots:
    """The slots that do more than point back."""
    return tuple(
        (slot, span)
        for slot, span in part.slots
        if len(span) > 1 or reading.words[span.start].kind not in ("it", "them")
    )


def _is_body(reading: Reading, first: Part, second: Part) -> bool:
    """As in "text Sam | don't order anything": words that run straight on from the recipient."""
    opening = reading.words[second.span.start]
    return (
        first.intent in MESSAGES
        and second.intent != "defer"
        and {slot for slot, _ in first.slots} - {"when"} == {"to"}
        and first.slots[-1][1].stop >= first.span.stop - 1
        and opening.token.pause in ("", ":")
        and opening.kind not in ("join", "revise")
    )


def _is_what_not_to_do(reading: Reading, first: Part, second: Part) -> bool:
    """As in "remind Mia at 5 | not to leave her bike out"."""
    words = reading.within(second.span)
    untitled = first.intent == "task.add" and all(slot != "title" for slot, _ in first.slots)
    return untitled and len(words) > 2 and [word.form for word in words[:2]] == ["not", "to"]


def _runs_on(reading: Reading, first: Part, second: Part) -> bool:
    """As in "tell Sam I left a | message on the fridge": half a body must never be sent."""
    opening = reading.words[second.span.start]
    return (
        {first.intent, second.intent} <= {*MESSAGES, "message.list"}
        and any(slot == "body" and span.stop == first.span.stop for slot, span in first.slots[-1:])
        and not opening.token.pause
        and opening.kind not in ("join", "revise")
        and all(slot != "to" for slot, _ in second.slots)
    )


def _is_next_recipient(reading: Reading, first: Part, second: Part) -> bool:
    """As in "tell Sam | and the vet that we're late": the second has no verb of its own."""
    if not (first.intent in MESSAGES and second.intent in MESSAGES and second.slots):
        return False
    slot, names = second.slots[0]
    between = reading.within(range(second.span.start, names.start))
    return (
        {slot for slot, _ in first.slots} - {"when"} == {"to"}
        and first.slots[-1][1].stop == first.span.stop
        and slot == "to"
        and all(word.form in ("and", "also", "plus", "to", "the", "my", "our") for word in between)
    )


def _is_more_to_say(reading: Reading, first: Part, second: Part) -> bool:
    """As in "text Sam please feed the cat | and cancel piano": both errands are Sam's."""
    words = reading.within(second.span)
    if first.intent not in MESSAGES or not first.slots or len(words) < 2 or words[0].token.pause:
        return False
    slot, body = first.slots[-1]
    if slot != "body" or body.stop != first.span.stop or second.intent in MOODS or second.intent == "amend":
        return False
    if reading.words[body.stop - 1].token.quoted:
        return words[0].token.quoted
    if any(_RESERVING.intersection(word.kinds) for word in words):  # the backstop does not read bodies
        return False
    if words[0].kind in ("because", "prep", "day"):
        return True
    for_homebase = second.intent in MESSAGES or any(
        _OWN_THINGS.intersection(word.kinds) or word.form == "also" for word in words
    )
    if words[0].form != "and" or second.intent not in CHANGES or for_homebase:
        return False
    if words[1].verb or words[1].form == "please":
        return _is_errand(reading, body)
    states = words[1].kind in ("me", "them", "it") or gist(words[1]) == "PERSON" or words[1].form == "that"
    return states and not any(word.verb == "v.want" for word in words[:4])  # "and I need..." is a request


def _is_errand(reading: Reading, body: range) -> bool:
    """Whether the body asks its recipient to do something."""
    words = [word for word in reading.within(body) if word.verb != "v.say"]
    if not words:
        return False
    asks = words[0].kind == "modal" and any(word.form == "you" for word in words[1:2])
    orders = words[0].verb not in (None, "v.tell", "v.want") or words[0].form in ("to", "please", "dont")
    return asks or orders or reading.words[body.start - 1].form in ("to", "please")


def _said_next(reading: Reading, first: Part, second: Part) -> range:
    """The body in "email Sam | and say Friday works", or nothing."""
    opening = [word.form for word in reading.within(second.span)[:2]]
    unsaid = first.intent in MESSAGES and {slot for slot, _ in first.slots} == {"to"}
    return second.span[2:] if unsaid and opening == ["and", "say"] else range(0)


def _completes_message(first: Part, second: Part) -> bool:
    """As in "reply to Sam as me, | say that we're in"."""
    said = [{slot for slot, _ in part.slots} - {"when"} for part in (first, second)]
    return first.intent in MESSAGES and second.intent in MESSAGES and said == [{"to"}, {"body"}]


def _is_heading(reading: Reading, first: Part, second: Part) -> bool:
    """As in "shopping list: | take off the ham"."""
    return (
        first.intent == f"{second.intent.partition('.')[0]}.list"
        and not first.slots
        and len(first.span) <= 3
        and reading.words[second.span.start].token.pause in (":", "-", ",")
        and not any(word.verb or word.kind in ("wh", "any") for word in reading.within(first.span))
    )


def _is_background(reading: Reading, first: Part, second: Part) -> bool:
    """As in "The party is on Saturday. | Put that on the calendar" and "we're out of rice, | order more"."""
    if first.intent == "pantry.set" and second.intent in _RESTOCKING:
        return all(slot != "item" for slot, _ in second.slots)
    repeats = first.intent == second.intent and (first.intent in CHANGES or first.intent == "defer")
    # A second time for something that has one already is another request: "and again on Friday".
    missing = {"when", "location"} - {slot for slot, _ in first.slots}
    only_details = all(slot in missing for slot, _ in _named(reading, second))
    return repeats and only_details and first.intent not in MESSAGES
