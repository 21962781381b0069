"""Someone who types under another's name, and says so: "I'm Jake"."""

import re

from homebase.agent.turns.answers import takes_any_words
from homebase.agent.turns.turn import Turn
from homebase.common.text import fold
from homebase.household.names import candidates

_INTRODUCTION = re.compile(
    r"(?:(?:hi|hey|hello|no|wait|oops|sorry|actually)\W+)*"
    r"(?:i'?m|i am|this is|my name is|switch to|(?:log|sign) (?:me )?in as) "
    r"(?P<denial>not )?(?P<name>\w[\w -]*?)(?: now| not \w+)?(?P<rest>\s*[,.!:].*| and .*)?",
    re.DOTALL,
)


def answer_introduction(turn: Turn, text: str) -> bool:
    """Answer an introduction, and do nothing under the wrong name. False if `text` is not one."""
    said, household, draft = _INTRODUCTION.fullmatch(fold(text)), turn.context.household, turn.talk.open_draft
    if not (said and turn.person) or (draft and takes_any_words(draft)):
        return False
    named = list(filter(household.member, candidates(household, said["name"], turn.person, typos=False)))
    if len(named) != 1 or (said["denial"] and named != [turn.person]):
        return False
    asks_for_more = bool(re.search(r"\w", said["rest"] or ""))
    if named == [turn.person] and not said["denial"]:
        if not asks_for_more:
            turn.reply.say(f"Yes, I'm talking to you, {turn.person}.")
        return not asks_for_more
    turn.talk.offer = None  # it was made to someone else
    others = tuple(person.name for person in household.people if person.name != turn.person)
    turn.reply.speakers = others if said["denial"] else (named[0],)
    may_be_an_adult = not set(turn.reply.speakers).isdisjoint(household.adults)
    turn.reply.unkept = asks_for_more and may_be_an_adult and turn.person not in household.adults
    turn.reply.say(
        f"Whatever is typed here counts as {turn.person}’s, so I haven't done anything. "
        f"Switch to {'your own name' if said['denial'] else named[0]} first."
    )
    return True
