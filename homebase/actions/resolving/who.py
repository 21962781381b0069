"""From "mom", "her" and "the Kims" to names."""

import re

from homebase.actions.resolving import times
from homebase.actions.resolving.context import ALSO_WORDS, Context, Gap, trimmed, which
from homebase.actions.resolving.conversation import Draft, Option
from homebase.authority.facts import Requirement
from homebase.common.text import fold, listed
from homebase.household.names import candidates, group_named

_PRONOUNS = {"her", "him", "them", "she", "he", "they"}
_OPENING = re.compile(r"(?i)[\w'’]+\b(?! (?:you|u|her|him)\b)")  # not "Will you…" or "Mark her…"
_ANY_ADULT = re.compile(r"\b(an? (adult|parent|grown.?up)|one of (us|my parents|the parents)|either)\b")


def _options(names: list[str], context: Context) -> list[Option]:
    entries = [entry for name in names if (entry := context.household.known(name))]
    return [
        Option(
            label=entry.name + (f" ({entry.aliases[0]})" if entry.aliases else ""),
            value=entry.name,
            hints=" ".join(entry.aliases),
        )
        for entry in entries
    ]


def lookup_names(words: str, context: Context) -> list[str]:
    """Whom one phrase names: empty if nobody, several only for a group or if it is ambiguous."""
    household, person = context.household, context.person
    if fold(words) in _PRONOUNS:
        return context.focus.people if fold(words) in ("them", "they") else context.focus.people[-1:]
    theirs = re.match(r"(?i)(?:his|her|their) (.+)", words)
    if theirs and set(context.focus.people) & set(household.children):  # "his dad", of the child just named
        return candidates(household, theirs[1], context.focus.people[-1])
    return group_named(household, words, person) or candidates(household, words, person)


def is_ambiguous(words: str, context: Context) -> bool:
    """Whether the words are for one person, and fit several."""
    several = fold(words) in _PRONOUNS or group_named(context.household, words, context.person)
    return not several and len(lookup_names(words, context)) > 1


def as_named(words: str, context: Context) -> str:
    """One other person's name; as typed if it fits nobody, or several. Empty for the asker or a group."""
    names = lookup_names(words, context)
    if not names or is_ambiguous(words, context):
        return words
    return "" if context.person in names or len(names) > 1 else names[0]


def _phrases(draft_words: list[str], context: Context) -> list[str]:
    phrases: list[str] = []
    for words in (trimmed(words, "to|with|for|and") for words in draft_words):
        split = re.split(r"\s*(?:,|&|\band\b|\bor\b)\s*", trimmed(words, "both|either"))
        phrases += [words] if lookup_names(words, context) else filter(None, split)
    return phrases


def people_in(
    draft: Draft, slot: str, said: list[str], context: Context, *, strangers: bool = False
) -> list[str]:
    """Everyone named in `said`. With `strangers`, those whom the household does not know are left out."""
    names: list[str] = []
    if {"her", "him"} & set(map(fold, said)) and (opening := _OPENING.match(draft.text)):
        subject = candidates(context.household, opening[0], context.person, typos=False)
        if len(subject) == 1 and subject != [context.person]:
            context.focus.people = subject  # "Mia has a cold. Tell her…"
    for words in _phrases(said, context):
        found = lookup_names(words, context)
        if is_ambiguous(words, context):
            found = choose_one(draft, slot, found, context)
        if not found and not strangers:
            draft.chosen[f"{slot}_known"] = [other for other in _phrases(said, context) if other != words]
            if fold(words) in _PRONOUNS:
                raise Gap(slot, f"Who do you mean by “{words}”?")
            raise Gap(slot, f"I don't know anyone called “{words}”. Who do you mean?", unknown=words)
        if found:
            context.ledger.note(
                f"“{words}”", listed(found), "earlier" if fold(words) in _PRONOUNS else "the household"
            )
        names += found
    return list(dict.fromkeys(names))


def less_exceptions(names: list[str], slot: str, draft: Draft, context: Context) -> list[str]:
    """ "Everyone but Sam". `slot` is asked for again if that leaves nobody."""
    left_out = people_in(draft, "except", draft.every("except"), context)
    if left_out:
        context.ledger.note("Left out", listed(left_out), "you said")
    if left_out and set(names) <= set(left_out):
        draft.slots.pop("except")
        raise Gap(slot, f"Who is it for, if not {listed(left_out, 'or')}?")
    return [name for name in names if name not in left_out]


def mentioned(text: str, context: Context) -> list[str]:
    """The contacts whose name or alias stands in `text`; failing that, those who share a word with it."""
    for date in times.dates_within(text):
        text = text.replace(date, " ")
    words = {fold(word) for word in re.findall(r"\w+", text) if word not in ALSO_WORDS}
    labels = [
        (entry.name, set(re.findall(r"\w+", fold(label))) - {"the", "of"})
        for entry in context.household.contacts
        for label in (entry.name, *entry.aliases)
    ]
    whole = [name for name, label in labels if label and label <= words]
    return list(dict.fromkeys(whole or [name for name, label in labels if label & words]))


def choose_one(draft: Draft, slot: str, names: list[str], context: Context) -> list[str]:
    picked = [name for name in names if name in draft.chosen.get(slot, [])] or names
    if len(picked) > 1:
        raise which(slot, _options(picked, context))
    return picked


def required_approval(draft: Draft, context: Context) -> list[Requirement]:
    """ "Check with my wife first", as a requirement that only she can meet."""
    if draft.approvers is None:
        return []
    household, said = context.household, " ".join(draft.approvers)
    if not said:
        raise Gap("approver", "Who should I check with first?")
    any_adult, alternatives = _ANY_ADULT.search(fold(said)), re.search(r"\bor\b", said)
    either = any_adult or alternatives
    if any_adult and not alternatives:
        names = list(household.adults)
    else:
        names = people_in(draft, "approver", draft.approvers, context)
    if outsiders := [name for name in names if not household.member(name)]:
        raise Gap(
            "approver",
            f"Only the household can approve here, not {listed(outsiders)}. Who should confirm it?",
        )
    who = listed(names, "or" if either else "and")
    because = f"{context.person or 'The request'} said to check with {who} first."
    return [Requirement(tuple(names), "any" if either or len(names) == 1 else "all", because)]
