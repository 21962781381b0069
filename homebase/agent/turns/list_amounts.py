"""Changing how much of something the shopping list has: "3 more", "make it 12", "take 2 off"."""

import re
from dataclasses import replace

from homebase.actions.resolving.context import pantry_names, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.list_choice import every_item
from homebase.actions.shopping import ADD_ITEM, REMOVE_ITEM, SHOPPING
from homebase.agent.turns.follow_ups import undo_steps
from homebase.agent.turns.turn import Turn
from homebase.catalogue import domain_of
from homebase.common.amounts import Amount, read_amount
from homebase.common.matching import item_key
from homebase.common.records import ShoppingItem

_OPENING = r"(?:(?:ok|okay|oh|oops|no|sorry|wait|actually|and|please|can you|could you|let's|just)\b\W*)*"
_THE_LIST = re.compile(r"(?i) (?:(?:on|to|from|of) )?(?:the|my|our) (?:shopping |grocery )?list\b")
_IT = r"(?:it|that|them|those)"
_NO_AMOUNT = ("no", "none", "no more", "a", "an", "half")  # "no, no" is not nought, nor "make it half" 0.5
_PHRASES = (
    (
        "total",
        rf"(?:make {_IT}|(?:change|set|bring|bump|lower|reduce) {_IT}(?: up| down)? to) (?P<amount>.+)",
    ),
    (
        "total",
        r"(?:change|set|update|bump|lower|reduce|increase) (?P<item>.+?)(?: up| down)? to (?P<amount>.+)",
    ),
    ("total", r"make the (?P<item>.+?) (?P<amount>(?:\d|an? ).*|\w+)"),
    ("more", r"(?:add |put )?(?P<amount>.+ more(?: \w+)?|another(?: .+)?)"),
    ("less", r"(?:take(?: off)?|remove) (?P<amount>.+?)(?: of them)?(?: off)?"),
    ("less", r"(?P<amount>.+) (?:less|fewer)"),
    ("total", r"(?:we|i) only need (?P<amount>.+)"),
    ("instead", r"(?:actually|no|sorry|oops|wait|i meant?)\b\W*(?:only |just )?(?P<amount>.+?)(?: instead)?"),
)


def change_amount(turn: Turn, text: str) -> bool:
    """False unless all of `text` changes the amount of a listed item, or of the one just spoken of."""
    words, names_the_list = _THE_LIST.subn("", trimmed(text))
    for kind, pattern in _PHRASES:
        said = re.fullmatch(_OPENING + pattern, words, re.IGNORECASE)
        amount = said and read_amount(re.sub(r"(?i)^another(?: more)?$|^another(?= \D)", "a", said["amount"]))
        if not (said and amount) or said["amount"].lower() in _NO_AMOUNT:
            continue
        current, named = _just_spoken_of(turn), said.groupdict().get("item")
        if kind == "total" and not named and _listed(turn, amount.unit):  # "make it 12 eggs"
            named, amount = amount.unit, Amount(amount.number)
        item = _listed(turn, named or current or "")
        if item is None or not (amount.has_a_known_unit or amount.measure == _unit_of(item).measure):
            continue
        is_new = item_key(item.name) != item_key(current or "")
        if is_new and not names_the_list and item_key(item.name) in map(item_key, pantry_names(turn.context)):
            return False  # it could be the pantry's count
        if is_new:
            turn.talk.secret = turn.secret
        _carry_out(turn, kind, item, replace(amount, unit=amount.unit or _unit_of(item).unit), text)
        return True
    return False


def _just_spoken_of(turn: Turn) -> str | None:
    """A request that still waits is corrected instead, since the list does not have it yet."""
    last = turn.talk.drafts[-1] if turn.talk.drafts else None
    if last and domain_of(last.intent) is SHOPPING and last.every("item") and not turn.open_steps(last):
        return next(reversed(turn.talk.focus.items), None)
    return None


def _listed(turn: Turn, name: str) -> ShoppingItem | None:
    """On the list that was just spoken of, or else the main one, or else the only one that has it."""
    key = item_key(trimmed(name, "the|my|our"))
    found = {
        item.list_name: item
        for item in (every_item(turn.context) if key else ())
        if item_key(item.name) == key
    }
    latest = turn.talk.focus.list_name if _just_spoken_of(turn) else None
    return found.get(latest) or found.get(None) or (found.popitem()[1] if len(found) == 1 else None)


def _unit_of(item: ShoppingItem) -> Amount:
    """One of whatever the list measures the item in, if it is one thing."""
    amount = None if " + " in (item.quantity or "") else read_amount(item.quantity)
    return Amount(1, amount.unit if amount else "")


def _carry_out(turn: Turn, kind: str, item: ShoppingItem, amount: Amount, text: str) -> None:
    if kind == "instead":  # "actually 4" corrects what this person has just asked for, and nobody else's part
        own = [step for step in turn.steps_of(turn.talk.drafts[-1])[-1:] if step.can_undo]
        if not own or own[0].args.get("total") or (own[0].declared is ADD_ITEM and len(item.entries) == 1):
            kind = "total"
        elif not undo_steps(turn, own):
            return
        elif own[0].declared is REMOVE_ITEM:
            kind = "less"
    draft = Draft(
        intent=(REMOVE_ITEM if kind == "less" else ADD_ITEM).name,
        text=text,
        slots={"item": [item.name], "quantity": [str(amount)], "list": [item.list_name or ""]},
        chosen={"item": [item.name], "total": [kind == "total"]},
    )
    turn.talk.drafts, turn.talk.offer, turn.talk.focus.items = [draft], None, [item.name]
    turn.carry_out([draft])
