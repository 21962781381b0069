"""The part that each person or thing plays in an act, going by the words around it."""

from homebase.authority.rules.conditions import (
    ALWAYS,
    Assignee,
    Attendee,
    Condition,
    Field,
    Mentions,
    OwnTask,
    Recipient,
    Requester,
    all_of,
    any_of,
)
from homebase.authority.rules.english.acts import Act
from homebase.authority.rules.english.coverage import covered
from homebase.authority.rules.english.groups import ANYONE, People
from homebase.authority.rules.english.things import Thing
from homebase.authority.rules.english.tokens import Token, Tokens, has, of, spans
from homebase.authority.rules.meaning import NotUnderstood
from homebase.household.model import Household

_MESSAGING = {"message", "impersonation"}
_CALENDAR = {"event", "calendar"}
_AUXILIARY = "(NOT|MAY|MUST|BE|TO|ONLY|TRY)"
# For each domain: the field that a thing is found in, its word list, and the words that may introduce it.
_THINGS: dict[str, tuple[Field, str, str]] = {
    "order": ("item", "item", "ON|FOR|OF"),
    "shopping": ("item", "item", "OF"),
    "pantry": ("item", "item", "FOR|OF|ON"),
    "meal": ("item", "item", "CALLED"),
    "event": ("title", "event", "FOR|OF|CALLED"),
    "calendar": ("title", "event", "FOR|OF|CALLED"),
    "task": ("title", "task", "CALLED"),
    "file": ("path", "file", "IN|FROM|TO|OF|ON|CALLED"),
}


def object_role(act: Act) -> str | None:
    """What a person is to this act when they are on its receiving end."""
    if act.domain in _MESSAGING:
        return None if act.only_reads else "recipient"
    return "assignee" if act.domain == "task" else "attendee" if act.domain in _CALENDAR else None


def person_role(before: Tokens, person: Token, after: Tokens, act: Act, household: Household) -> str:
    role = _role(before, person, after, act, is_member=bool(person.value.members(household)))
    if role is None:
        raise NotUnderstood(f"I couldn’t tell what part “{person.text}” plays here.")
    return role


def _role(before: Tokens, person: Token, after: Tokens, act: Act, *, is_member: bool) -> str | None:
    receiver = object_role(act)
    if has(after, "^POSS"):
        return _owner(after, act)
    if person.tag == "else" and has(after, "^MAY? (VERB:send/write|NOUN:message)") and has(before, "^NOT$"):
        return "requester"
    if has(before, "MAY:let $") and has(after, "^GET NOUN:message/task"):
        return receiver
    if has(before, "(BY|MAY:let|MAY NOT?) ONLY? $") or has(after, "^DOES"):
        return "requester"
    if has(before, "NOUN:message _* IF $") and has(after, "^VERB:send/write (IT|THEY) ($|STOP|COMMA)"):
        return "requester"
    if has(before, "AS $"):
        return "voice"
    if has(before, "NOT:limits (TO|FOR) $ | MAY:fine FOR $") or (
        not receiver and has(before, "BE NOT:ban TO $")
    ):
        return "requester"
    if has(before, "FROM ONLY? $"):
        # Files, and messages that are read, come from people who made no request.
        made_by_them = act.domain in {"message", "order", "routine"} or has(
            before, "VERB:change/add NOUN:event/task? FROM $"
        )
        return "requester" if made_by_them and not act.only_reads else None
    if has(before, "(TO|WITH) ONLY? $"):
        fits = "WITH" if receiver == "attendee" else "TO" if receiver == "assignee" else "(TO|WITH)"
        return receiver if has(before, f"{fits} ONLY? $") else None
    if has(before, "(FOR|TOPIC) ONLY? $"):
        return _for(before, after, act, is_member=is_member)
    if has(before, "(ON|IN|OF|AT|CALLED) $"):
        return receiver if receiver == "attendee" and has(before, "CALLED $") else None
    if _is_object(before, after, act):
        return receiver if receiver != "attendee" else None
    if has(before, "(VERB|NOUN:order/spend) $") and not _is_subject_of_a_verb(after):
        return "attendee" if has(before, "VERB:book $") else None  # "don't buy the kids toys"
    passive = spans(after, f"^ (EXCEPT PEOPLE)? {_AUXILIARY}* (BE|GET) (VERB|NOUN)")
    if passive and after[passive[0][1] - 1].is_participle:
        return receiver if receiver != "attendee" else None
    if has(after, f"^ (EXCEPT PEOPLE)? {_AUXILIARY}* GET NOT? VERB:add? NOUN:message/task/event"):
        return receiver
    if receiver == "recipient" and not is_member:
        acts = has(after, f"^{_AUXILIARY}* (VERB:send/write|NOUN:message)")
        return None if acts else receiver
    if (
        receiver == "recipient"
        and has(after, "(NOUN:message|VERB:send/write) TO? (THEY|THEIR)")
        and not of(after, "PEOPLE")
    ):
        return receiver if has(after, "^COMMA") else "requester" if has(after, "^MAY NOT VERB:send") else None
    if has(after, "^(THING|NOUN:event/task/file)") and not has(before, "MAY $"):
        return None  # "kid events" could be by them or for them
    if act.verbs == ("-",) and (
        receiver == "assignee" or (receiver == "attendee" and not has(after, "^APPROVAL"))
    ):
        return None  # and so could "Leo: no chores on Sundays"
    return "requester"


def _is_object(before: Tokens, after: Tokens, act: Act) -> bool:
    if not has(before, "(VERB:send/write/draft/assign/give/touch|NOUN:message) ONLY? NOT:no? $"):
        return False
    # In "any message Mia sends", Mia is the sender.
    return not (has(before, "NOUN $") and has(after, "^(TRY|MAY|MUST)* VERB:send/write/draft"))


def _is_subject_of_a_verb(after: Tokens) -> bool:
    return has(after, "^(TRY|MAY|MUST)* (VERB|NOUN:order/spend|APPROVAL)")


def _owner(after: Tokens, act: Act) -> str | None:
    if has(after, "^POSS TO (VERB|NOUN:order/message)"):
        return "requester"  # "the settings aren't Mia's to change"
    if has(after, "^POSS NOUN:shopping/pantry/setting BE? NOT:ban"):
        return "requester"  # "Mia's shopping list privileges are revoked"
    if act.domain in {"message", "order"} and has(
        after, "^POSS (PERIOD|COND|THING)? (NOUN|LIMIT|VERB:draft)"
    ):
        return "requester" if not act.only_reads else None
    if has(after, "^POSS NOUN? VERB (?!NOUN|THING)"):
        return "requester"  # "Mia's calendar changes"
    if act.domain in _CALENDAR:
        # Leave for "Mia's events" is leave for Mia, not for whoever names her in a title.
        is_leave = has(after, "^POSS NOUN:event _* APPROVAL:waived/freely") and act.only_adds_events
        if is_leave or has(after, "^POSS VERB:add/book"):
            return "requester"
        return "host" if act.verbs == ("-",) else "attendee"
    if act.domain == "file":
        return "owner" if has(after, "^POSS (THING|NOUN:folder)") else None
    return "assignee" if act.domain == "task" else None


def _for(before: Tokens, after: Tokens, act: Act, *, is_member: bool) -> str | None:
    receiver = object_role(act)
    if not is_member:
        return receiver
    lead = before[: -2 if before[-1].kind == "ONLY" else -1]
    doing = [token for token in of(lead, "NOUN", "VERB") if token.text.lower().endswith("ing")]
    if has(after, "^TO (VERB|NOUN)") or has(lead, "(^|NOT:ban|MAY|LIMIT|BE|NOT|ONLY) $"):
        return "requester"
    if receiver in {"assignee", "attendee"}:
        return receiver if not has(lead, "APPROVAL $") else None
    # "No orders for Mia" is hers to obey; "don't order anything for Mia" is about a present.
    imperative = has(lead, "(NOT:never|MAY|MUST|TO|BEFORE|PEOPLE|HOMEBASE) (NOUN|VERB)") or any(
        token.kind == "NOT" and not token.tag for token in lead
    )
    if imperative or (receiver == "recipient" and not doing and not has(lead, "NOT:no|APPROVAL")):
        return None
    return "requester"


def person_condition(role: str, person: Token, household: Household) -> Condition:
    group: People = person.value
    members = group.members(household)
    if group == ANYONE or (role == "voice" and person.tag not in {"named", "and", "or"}):
        return ALWAYS
    if person.tag == "other" or (person.tag == "we" and role != "requester"):
        raise NotUnderstood.at(person.text)
    if role == "recipient":
        return Recipient(group.names, inverted=group.inverted)
    if role == "attendee":
        if group.inverted:
            raise NotUnderstood.at(person.text)
        return Attendee(group.names)
    if role == "owner":
        former = (old for old, name in household.former_names.items() if name in group.names)
        return Mentions("path", (*group.names, *former))  # a folder is not renamed with its owner
    if group.inverted or len(members) < len(group.names):
        raise NotUnderstood(
            f"“{person.text}” is not in the household, and house rules bind only those who are."
        )
    if role == "assignee":
        return all_of(
            [Assignee(members), *([OwnTask(inverted=True)] if person.tag in {"mutual", "siblings"} else [])]
        )
    if role == "host":
        return any_of([Requester(members), Attendee(members)])
    return ALWAYS if len(members) == len(household.people) else Requester(members)


def thing_condition(before: Tokens, token: Token, after: Tokens, act: Act) -> Condition:
    if act.domain not in _THINGS or (act.domain == "meal" and act.actions != covered("meal", "add")):
        raise NotUnderstood.at(token.text)
    field, topic, prepositions = _THINGS[act.domain]
    things: tuple[Thing, ...] = token.value
    sure = all(
        thing.quoted or topic in thing.topics or _is_a_name(thing, before, after, topic) for thing in things
    )
    if not sure or not _is_in_place(before, after, prepositions):
        raise NotUnderstood.at(token.text)
    is_a_place = has(before, "IN $") and not has(after, "^NOUN:file") and all(map(_could_be_a_folder, things))
    if topic == "file" and (has(after, "^NOUN:folder") or is_a_place):
        field = "folder"
    return Mentions(field, tuple(spelling for thing in things for spelling in thing.spellings))


def _could_be_a_folder(thing: Thing) -> bool:
    """True of "in receipts". What is "in the diary" or "in the packing list" is in a file."""
    if thing.quoted:
        return "." not in thing.phrase
    return thing.phrase.isalnum() and (not thing.definite or thing.phrase.endswith("s"))


def _is_in_place(before: Tokens, after: Tokens, prepositions: str) -> bool:
    if has(before, "ANY $") or has(after, "^POSS"):
        return False
    if has(before, "(ON|FOR|OF|IN|FROM|TO|AT|BY|WITH|CALLED) ONLY? $"):
        if has(before, "VERB:change TO $") and has(after, "^NOUN"):
            return True  # "changes to the diaper count"
        return has(before, f"({prepositions}|(EXCEPT|APPROVAL|NOT:ban|NOT MAY|LIMIT) (FOR|ON)) ONLY? $")
    # A thing cannot be the one who acts: "guests can't order" names no item.
    # "The lease stays as it is", "milk can't come off the list" and "soda is a banned purchase".
    undergoes = has(
        after, f"^(MUST? NOT:ban VERB:touch | BE NOT:ban NOUN | {_AUXILIARY}+ VERB:remove NOUN:shopping)"
    )
    return (
        (undergoes and not has(after, "^_* THING"))
        or _verb_after(after) != "active"
        or has(before, "VERB|NOUN|PEOPLE")
    )


def _verb_after(after: Tokens) -> str | None:
    for _, end in spans(after, f"^{_AUXILIARY}+ (VERB|NOUN)"):
        passive = after[end - 1].is_participle or has(after, "^(TO|BE NOT? (MAY|NOT)? TO)")
        return "passive" if passive else "active"
    return None


def _is_a_name(thing: Thing, before: Tokens, after: Tokens, topic: str) -> bool:
    """Whether an unfamiliar word stands where nothing but a name could."""
    if has(before, "CALLED $") or has(after, "^NOUN:folder"):
        return True
    if topic == "event" and has(after, "^BE NOT:ban FROM NOUN:calendar"):
        return True
    if thing.definite and has(after, "^NOUN:file/task"):
        return True
    is_object = has(before, "(VERB|NOUN:order) ONLY? NOT:no? $") and not has(after, "^NOUN")
    is_acted_on, is_plural = is_object or _verb_after(after) == "passive", thing.phrase.endswith("s")
    if topic == "item":
        is_listed = is_plural and not thing.proper and has(before, "(OF|EXCEPT|EXCEPT FOR|NOUN FOR) $")
        is_bought = has(before, "NOUN:spend _* ON $") or has(after, "^(ON|TO) NOUN:shopping/meal")
        return is_acted_on or is_listed or is_bought
    if topic == "file":
        return has(before, "IN $") or (is_acted_on and (thing.proper or thing.definite or is_plural))
    return (thing.proper or thing.definite) and (is_acted_on or has(after, "^NOUN"))
