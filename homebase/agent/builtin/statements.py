"""Sentences that only tell Homebase something."""

from homebase.agent.builtin.backstop.speech import PERSON, Speech, wording
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.labels import CHANGES

OPENING = r"^(?:(?:oh|so|well|ok|fyi|btw|right now|since|because|as) )*"
_THING = r"(?:(?:the|my|our) )?(?:\S+ ){1,2}?"
_MEANWHILE = r"(?:(?:still|currently|just|busy|already|now|finally|upstairs|downstairs|outside|not) )*"
# "We're running low" and "I'm looking for the lease" do ask for something.
_ASKING = (
    r"need|want|go|look|search|try|wonder|ask|hop|miss|runn(?=ing (?:low|out|short))|gett|us|hav|think"
    r"|mov|cancel+|add|putt|schedul|book|plann|giv|assign"
)
_UNDER_WAY = wording(
    rf"{OPENING}(?:{_THING}(?:is|are|am|was|were|has been|have been) |(?:im|were|hes|shes|theyre|@\S+s) )"
    rf"{_MEANWHILE}(?!(?:{_ASKING}|some|any|every|no)(?:th)?ing )[a-z]{{2,}}ing "
)
_HABIT = wording(
    rf"{OPENING}{PERSON}(?:usually|always|often|never|sometimes|rarely|(?:really )?(?:loves|likes|hates"
    r"|enjoys|seems)) "
)
_OPINION = wording(
    rf"{OPENING}{_THING}(?:is|are|was|were) (?:(?:really|so|very|pretty) )*"
    r"(?:great|fun|nice|lovely|boring|awful|terrible|amazing|delicious|tasty|(?:really|so|very|pretty) good) "
)
_HAPPENED = wording(
    rf"{OPENING}(?:{PERSON}|(?:the )?\S+ )(?:just )?(?:called|phoned|rang|texted|emailed|messaged|wrote) "
    r"(?:$|(?:me |us |back |earlier )+$|(?:me |us )?(?:that|to say|saying) )",
    rf"{OPENING}{_THING}(?:just )?(?:threw up|got sick|fell|woke up|cried"
    r"|(?:ended|finished|ran) (?:early|late)) "
    r"(?:(?:again|today|this \S+|last night) )*$",
)
_CANNOT = wording(rf"{OPENING}{PERSON}(?:cant|cannot|couldnt) ")
_DESCRIBED = wording(
    rf"{OPENING}(?:(?:the|my|our) )?(?:\S+ ){{1,3}}?(?:is|are|was|were|looks?|smells?|tastes?) "
    r"(?:(?:really|so|very|too|still|pretty|a bit|getting) )*"
    r"(?P<state>\S+ )(?:(?:again|now|today|already|lol|ugh) )*$"
)
# The states that do say something about a task or a count.
_SETTLED = {
    "task.done": "done finished complete sorted ready handled good set fine ok over clean tidy empty "
    "out in off up away dry fed swept paid sent cut made built bought hung written read taken",
    "pantry.set": "low out gone empty finished done left short scarce full stocked restocked expired",
}
_PLANNED = frozenset({"day", "month", "clock", "span", "repeat", "holiday", "ordinal"})
_NOT_AHEAD = wording(r"yesterday |last \S+ |all (?:day|morning|afternoon|evening) |(?:this|the) minute ")
_FROM_NOW = wording(r"from now |instead |later |(?:add|put|mark|tick|note|remind|please) ")


def as_remark(reading: Reading, part: Part) -> Part:
    """That Leo is doing the dishes neither gives him a task nor ticks one off."""
    if part.intent not in (*CHANGES, "none", "calendar.list"):
        return part
    if any(
        slot == "to" and reading.words[span.start - 1].verb in ("v.tell", "v.send")
        for slot, span in part.slots
    ):
        return part  # "traffic is awful tell Mia I'm late"
    speech = Speech(reading.within(part.span))
    about_family = speech.is_person(0) or speech.words[0].kind == "me"
    if len(speech.phrases) == 1 and _is_only_news(speech, part.intent):
        return Part(part.span, "remark")
    if part.intent == "calendar.list" or (part.intent == "none" and not about_family) or _may_ask(speech):
        return part
    # What goes on in the pantry or at a set time is worth recording.
    recorded = part.intent.startswith(("pantry.", "shopping.")) or _is_planned(speech)
    telling = (_OPINION,) if recorded else (_OPINION, _UNDER_WAY, _HABIT)
    return Part(part.span, "remark") if any(speech.find(one, speech.whole) for one in telling) else part


def _is_only_news(speech: Speech, intent: str) -> bool:
    """ "The swim bag is missing" names a task and "Priya called" a person, and neither asks for anything."""
    first = speech.words[0]
    if first.kind in ("wh", "be", "modal") or (first.verb and "event" not in first.kinds):
        return False
    if intent in _SETTLED and (described := speech.find(_DESCRIBED, speech.whole)):
        state = speech.words[described[0].who.start]
        carried_out = any(kind.startswith("did.") and kind != "did.wait" for kind in state.kinds)
        return not (carried_out or state.kind == "number" or state.form in _SETTLED[intent].split())
    unable = intent == "task.add" and speech.find(_CANNOT, speech.whole)
    return bool(unable or speech.find(_HAPPENED, speech.whole))


def _may_ask(speech: Speech) -> bool:
    opening = [word for at, word in enumerate(speech.words[:2]) if not speech.is_person(at)]
    commands = any(word.verb or word.kind in ("wh", "modal") for word in opening)
    return commands or len(speech.phrases) > 1 or bool(speech.find(_FROM_NOW, speech.whole))


def _is_planned(speech: Speech) -> bool:
    past = speech.covered(_NOT_AHEAD, speech.whole)
    return any(
        word.kind in _PLANNED and at not in past and not speech.is_person(at)
        for at, word in enumerate(speech.words)
    )
