"""What a statement is about: one act, and the parts that narrow it."""

from dataclasses import dataclass, replace

from homebase.authority.rules.conditions import ALWAYS, Condition, Mentions, OwnTask, SharedEvent
from homebase.authority.rules.english.acts import Act, read_act
from homebase.authority.rules.english.coverage import covered
from homebase.authority.rules.english.roles import object_role, person_condition, person_role, thing_condition
from homebase.authority.rules.english.statements import HEAD, STANCE
from homebase.authority.rules.english.tokens import Token, Tokens, decline, has, spans, values, wording
from homebase.authority.rules.meaning import NotUnderstood
from homebase.household.model import Household

TIMES = frozenset({"days", "nights", "hours", "time", "loose", "dates", "either"})
# What may follow each small word. Anything else, or a kind that is in neither table, is not understood.
_FOLLOWERS = {
    "TO": "VERB|NOUN|PEOPLE|THING|BE|IT|THEY|THEIR|GET|GO|ANY|ONLY|SENDAS|OWN|SELF",
    "FOR": "VERB|NOUN|PEOPLE|THING|ANY|THEY|IT|ONLY|HOMEBASE|OWN|SELF|COND",
    "ON": "VERB|NOUN|THING|ANY|IT|ONLY|PEOPLE|COND",
    "IN": "NOUN|THING|IT|PEOPLE",
    "OF": "VERB|NOUN|THING|ANY|THEY|PEOPLE",
    "FROM": "VERB|NOUN|THING|PEOPLE|IT|THEY|ONLY|BE",
    "BY": "PEOPLE|ONLY|HOMEBASE",
    "WITH": "PEOPLE",
    "AS": "PEOPLE",
    "OFF": "NOUN|IT",
    "CALLED": "THING|PEOPLE",
    "TOPIC": "VERB|NOUN|THING|PEOPLE",
    "THAT": "COND|BE|GO|PEOPLE|VERB|NOUN|ANY|APPROVAL|CALLED|HOMEBASE|TO|MUST|THING|TRY",
    "IF": "_",
    "EXCEPT": "_",
    "HAVE": "NOT? VERB:use | NOT:ban",
}
_SELF_SUFFICIENT = (
    "NOT|MAY|MUST|APPROVAL|LIMIT|KEEP|ONLY|VERB|NOUN|PEOPLE|THING|COND|COMMA|BE|GET|GO|TRY|DOES|ANY|IT|THEY|POSS"
    "|HOMEBASE|SENDAS|PERIOD|APIECE|POOLED|EACH|BEYOND|ANYTIME|SHARED|OWN|SELF|THEIR|BEFORE|ELSE|EVEN|COST|ALSO"
)
_STRAY = (
    "EVEN (?!(FOR|TO)? PEOPLE) _? | (?<!ANY) ELSE _? | (?<!PEOPLE) (POSS|DOES)"
    "| GO TO (?!PEOPLE) _ | GET NOUN:event"  # going to an event is not adding one
    "| COMMA THEY GET THING"  # "Leo can't order, he gets books"
)


@dataclass(frozen=True)
class Part:
    role: str  # requester, recipient, thing, amount, days, hours...
    condition: Condition
    token: Token
    index: int  # in the statement; -1 for a part borrowed from an earlier one
    exception: int | None = None  # parts under the same "except" share a number
    fronted: bool = False  # "On Sundays, ...": it governs the statements that follow as well


@dataclass(frozen=True)
class Scope:
    act: Act
    parts: tuple[Part, ...]
    tokens: Tokens

    @property
    def narrowing(self) -> list[Part]:
        """The parts that rule something out, as "anyone" does not."""
        return [part for part in self.parts if part.condition != ALWAYS]


def read_scope(tokens: Tokens, household: Household, previous: Scope | None) -> Scope:
    _check_small_words(tokens)
    act = read_act(tokens, household, previous.act if previous else None)
    exceptions = _exceptions(tokens)
    opening = spans(tokens, f"^((?!{STANCE}|{HEAD}|COMMA) _)+ COMMA | ^COND+")
    parts: list[Part] = []
    unplaced: list[int] = []
    for index, token in enumerate(tokens):
        if (
            token.kind == "PEOPLE"
            and has(tokens[:index], "(EXCEPT (FOR|IT BE|THEY BE)?|EVEN (FOR|TO)?) $")
            and not has(tokens[index + 1 :], "^(POSS|DOES|VERB|NOUN)")
        ):
            unplaced.append(index)
        elif found := _part(tokens, index, act, household):
            fronted = bool(opening) and index < opening[0][1]
            parts.append(Part(*found, token, index, exceptions.get(index), fronted))
    for index in unplaced:
        if has(tokens[:index], "EVEN _? $"):
            _check_included(tokens[index], parts)
        else:
            role = _excepted_role(tokens, index, parts, act, household)
            condition = person_condition(role, tokens[index], household)
            parts.append(Part(role, condition, tokens[index], index, exceptions[index]))
    if set(exceptions.values()) != {part.exception for part in parts} - {None}:
        raise NotUnderstood.at(wording(tokens[min(exceptions.values()) :]))
    return Scope(act, tuple(_distinct(parts, act)), tokens)


def _part(tokens: Tokens, index: int, act: Act, household: Household) -> tuple[str, Condition] | None:
    before, token, after = tokens[:index], tokens[index], tokens[index + 1 :]
    match token.kind:
        case "PEOPLE" if token.tag == "else" and act.domain == "task" and has(before, "(FOR|TO) $"):
            return "assignee", OwnTask(inverted=True)
        case "PEOPLE":
            role = person_role(before, token, after, act, household)
            return role, person_condition(role, token, household)
        case "THING":
            return "thing", thing_condition(before, token, after, act)
        case "NOUN" if token.value:
            return "thing", Mentions("key", token.value)
        case "COND":
            _check_timing(before, token, after, act)
            return token.tag, token.value
        case "SHARED" if act.domain in {"event", "calendar"}:
            return "shared", SharedEvent()
        case "OWN" | "THEIR" | "SELF":
            return _possessive(before, token, after, act)
        case "SHARED":
            raise NotUnderstood.at(token.text)
    return None


def _possessive(before: Tokens, token: Token, after: Tokens, act: Act) -> tuple[str, Condition] | None:
    if act.domain == "task" and (token.kind == "SELF" or has(after, "^NOUN")):
        return "assignee", OwnTask(inverted=token.tag == "others")
    is_idle = token.kind != "SELF" and token.tag != "others" and has(after, "^NOUN:message/order/inbox")
    # Homebase cannot tell whose an event is, except by who adds it.
    is_idle |= (
        token.kind == "OWN" and not token.tag and act.only_adds_events and has(after, "^NOUN:event/calendar")
    )
    is_idle |= (
        token.kind == "THEIR"
        and has(before, "^(NOT MAY:let?)? PEOPLE:named")
        and has(after, "^THING")
        and act.domain == "event"
    )
    is_pronoun = token.kind == "THEIR" and object_role(act) == "recipient" and has(before, f"{HEAD} TO? $")
    if not is_idle and not is_pronoun:
        raise NotUnderstood.at(token.text)
    return None


def _check_timing(before: Tokens, token: Token, after: Tokens, act: Act) -> None:
    """Decline a time that describes something other than when the act, or the new booking, happens."""
    if act.domain in {"event", "calendar"}:  # "don't move Sunday events"
        misplaced = not act.actions & covered("event", "add") and has(after, "^THING? NOUN:event")
    elif act.domain == "setting":  # "don't move the briefing later than 5pm"
        misplaced = token.tag not in {"dates", "days"} and any(values(before, "NOUN"))
    elif act.domain == "file":  # "don't delete Sunday photos"
        misplaced = has(after, "^(THING|NOUN)") and has(before, "VERB")
    else:  # only an event ends
        misplaced = token.says("end", "done", "finish", "complete")
    if misplaced and token.tag != "amount":
        raise NotUnderstood.at(token.text)


def _check_small_words(tokens: Tokens) -> None:
    for index, token in enumerate(tokens):
        followers = _FOLLOWERS.get(token.kind)
        if not (has(tokens[index + 1 :], f"^({followers})") if followers else has([token], _SELF_SUFFICIENT)):
            raise NotUnderstood.at(wording(tokens[index : index + 2]))
    # "Before" can only tie an approval to its act.
    stray = _STRAY if has(tokens, "APPROVAL:need/waived") else f"{_STRAY} | BEFORE _?"
    if not has(tokens, "COND:amount|BEYOND"):
        stray += "| EACH"
    decline(tokens, stray)
    # "Don't text everyone" may well leave you free to text someone.
    for _, end in spans(tokens, f"NOT _* {HEAD} (ANY|PEOPLE)"):
        if tokens[end - 1].says("every", "both", "whole"):
            raise NotUnderstood.at(tokens[end - 1].text)


def _exceptions(tokens: Tokens) -> dict[int, int]:
    """For each token under an "except", the position of that word."""
    # "Nobody but Sam writes to the vet": an exception among the subjects ends with them.
    among_people = "(?<=PEOPLE) EXCEPT FOR? PEOPLE (?!POSS)"
    reach = f"{among_people} | EXCEPT ((?!COMMA|EXCEPT|{STANCE}) _)*"
    return {index: start for start, end in spans(tokens, reach) for index in range(start, end)}


def _excepted_role(tokens: Tokens, index: int, parts: list[Part], act: Act, household: Household) -> str:
    """Whoever is excepted plays the part of the group that they are taken out of."""
    person = tokens[index]
    groups = [p for p in parts if p.token.kind == "PEOPLE" and p.exception is None]
    # No group is an exception to itself: "nobody gives the adults chores except the adults".
    holders = [p for p in groups if p.token.value.covers(person.value) and p.token.value != person.value]
    if not person.value.members(household):
        holders = [p for p in holders if p.role != "requester"]
    beside = [p for p in holders if has(tokens[p.index + 1 : index], "^EXCEPT FOR? $")]
    if beside and beside[0].role != "requester" and beside[0].token.tag != "anyone" and len(holders) > 1:
        beside = []  # "nobody texts the kids except Mia": may she text, or be texted?
    if len(beside or holders) == 1:
        return (beside or holders)[0].role
    receiver, taken = object_role(act), {part.role for part in groups}
    if not holders and receiver and ("requester" in taken or not person.value.members(household)):
        return receiver
    # "No texts except for Sam" frees Sam to send them; "no chores except for Sam" may give them to him.
    frees_them = has(tokens[:index], "FOR $") == (receiver == "recipient")
    if not holders and "requester" not in taken and (not receiver or receiver in taken or frees_them):
        return "requester"
    raise NotUnderstood(f"I couldn’t tell what “{person.text}” is an exception to.")


def _check_included(person: Token, parts: list[Part]) -> None:
    """The words "not even Sam" add nothing, as long as the rule does take Sam in."""
    groups = [part.token.value for part in parts if part.token.kind == "PEOPLE"]
    if groups and not any(group.covers(person.value) for group in groups):
        raise NotUnderstood.at(f"even {person.text}")


def _distinct(parts: list[Part], act: Act) -> list[Part]:
    """One part for each role: two subjects or two amounts mean that the sentence was not followed."""
    kept: dict[object, Part] = {}
    for part in parts:
        if part.role == "voice":
            # Homebase would only ever speak as whoever asks, so "as Sam" narrows the rule to Sam.
            if any(other.role == "requester" and other.condition != ALWAYS for other in parts):
                continue
            part = replace(part, role="requester")
        stacks = part.role == "thing" and act.domain == "file"  # "photos from 2020"
        key = (part.role, part.exception, part.index if stacks else None)
        earlier = kept.get(key)
        if (
            earlier
            and ALWAYS not in (earlier.condition, part.condition)
            and earlier.condition != part.condition
        ):
            raise NotUnderstood(
                f"I couldn’t tell how “{earlier.token.text}” and “{part.token.text}” fit together."
            )
        if not earlier or earlier.condition == ALWAYS:
            kept[key] = part
    return list(kept.values())
