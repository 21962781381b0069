"""Sentences that only tell Homebase something, alone or as the news before a message."""

from collections.abc import Callable
from dataclasses import replace

from homebase.agent.builtin.backstop.speech import PERSON, Speech, Wording, wording
from homebase.agent.builtin.intents import CHANGES, MESSAGES
from homebase.agent.builtin.reading import Part, Reading

_OPENING = r"^(?:(?:oh|so|well|ok|fyi|btw|right now|since|because|as) )*"
_THING = r"(?:(?:the|my|our) )?(?:\S+ ){1,2}?"
_MEANWHILE = r"(?:(?:still|currently|just|busy|already|now|finally|upstairs|downstairs|outside|not) )*"
# "We're running low" and "I'm looking for the lease" do ask for something.
_ASKING = (
    r"need|want|go|look|search|try|wonder|ask|hop|miss|runn(?=ing (?:low|out|short))|gett|us|hav|think"
    r"|mov|cancel+|add|putt|schedul|book|plann|giv|assign"
)
_UNDER_WAY = wording(
    rf"{_OPENING}(?:{_THING}(?:is|are|am|was|were|has been|have been) |(?:im|were|hes|shes|theyre|@\S+s) )"
    rf"{_MEANWHILE}(?!(?:{_ASKING}|some|any|every|no)(?:th)?ing )[a-z]{{2,}}ing "
)
_HABIT = wording(
    rf"{_OPENING}{PERSON}(?:usually|always|often|never|sometimes|rarely|(?:really )?(?:loves|likes|hates"
    r"|enjoys|seems)) "
)
_OPINION = wording(
    rf"{_OPENING}{_THING}(?:is|are|was|were) (?:(?:really|so|very|pretty) )*"
    r"(?:great|fun|nice|lovely|boring|awful|terrible|amazing|delicious|tasty|(?:really|so|very|pretty) good) "
)
_PLANNED = frozenset({"day", "month", "clock", "span", "repeat", "holiday", "ordinal"})
_NOT_AHEAD = wording(r"yesterday |last \S+ |all (?:day|morning|afternoon|evening) |(?:this|the) minute ")
_FROM_NOW = wording(r"from now |instead |later |(?:add|put|mark|tick|note|remind|please) ")

_NEWS = wording(rf"{_OPENING}(?:{PERSON}|(?:i|we|im|ive|weve|the|my|our) )")
_SUBJECT = wording(rf"{_OPENING}(?P<who>{PERSON})")
_STATE = wording(rf"{_OPENING}{PERSON}(?:is|are|was|were|has|have|got) (?!.*\b(?:know|told) )")
_LEAD_IN = frozenset({"join", "polite", "modal", "you"})
_SENDING = frozenset({"v.send", "v.tell", "v.draft"})
_PASSES_IT_ON = wording(rf"(?:let (?:\S+ ){{1,3}}know|tell {PERSON})(?: ?please)? ?$")


def as_remark(reading: Reading, part: Part) -> Part:
    """That Leo is doing the dishes neither gives him a task nor ticks one off."""
    if part.intent not in (*CHANGES, "none"):
        return part
    speech = Speech(reading.within(part.span))
    about_family = speech.is_person(0) or speech.words[0].kind == "me"
    if (part.intent == "none" and not about_family) or _may_ask(speech):
        return part
    # What goes on in the pantry or at a set time is worth recording.
    recorded = part.intent.startswith(("pantry.", "shopping.")) or _is_planned(speech)
    telling = (_OPINION,) if recorded else (_OPINION, _UNDER_WAY, _HABIT)
    return Part(part.span, "remark") if any(speech.find(one, speech.whole) for one in telling) else part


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


def without_news(reading: Reading, part: Part, understand: Callable[[range], Part]) -> Part:
    """In "Mia has a cold. Tell the school she's at home", the message takes nothing from the news."""
    start = _command_after_news(reading, part.span) if part.intent in MESSAGES else None
    if start is None or not any(span.start < start for _, span in part.slots):
        return part
    command = understand(range(start, part.span.stop))
    if command.intent not in MESSAGES or all(slot != "to" for slot, _ in command.slots):
        return part
    told = with_news(reading, range(part.span.start, start), command)
    unexplained = any(slot == "to" and _is_pronoun(reading, span) for slot, span in told.slots)
    named = tuple(slot for slot in part.slots if slot[0] == "to" and slot[1].start < start)
    return part if unexplained and named else replace(told, span=part.span)


def with_news(reading: Reading, news: range, message: Part) -> Part:
    """The message, with "her" and a bare "let Sam know" taken to mean what the news says."""
    subject = next((_whole_name(reading, name) for name in _found(reading, _SUBJECT, news)), None)
    slots = [
        (slot, subject if subject and slot == "to" and _is_pronoun(reading, span) else span)
        for slot, span in message.slots
    ]
    if {slot for slot, _ in slots} == {"to"} and _found(reading, _PASSES_IT_ON, message.span):
        slots.append(("body", news))
    return replace(message, slots=tuple(slots))


def _found(reading: Reading, pattern: Wording, span: range) -> list[range]:
    """For each match within `span`, where the person that it names stands."""
    speech = Speech(reading.within(span))
    return [span[found.who.start : found.who.stop] for found in speech.find(pattern, speech.whole)]


def _whole_name(reading: Reading, name: range) -> range:
    """With the surname in "Coach Bell"."""
    surnames = sum(word.token.capital and not word.token.pause for word in reading.words[name.stop :][:1])
    return range(name.start, name.stop + surnames)


def _is_pronoun(reading: Reading, span: range) -> bool:
    return len(span) == 1 and reading.words[span.start].kind == "them"


def is_news_for(reading: Reading, first: Part, second: Part) -> bool:
    """As in "Tom is coming for dinner, | let Sam know", even where that was read as a message to Tom."""
    if second.intent not in MESSAGES or not _is_news(reading, first.span):
        return False
    if first.intent in MESSAGES:
        return bool(_found(reading, _STATE, first.span))
    return (
        first.intent in ("remark", "none", "calendar.list")
        and with_news(reading, first.span, second) != second
    )


def _is_news(reading: Reading, span: range) -> bool:
    """Whether the words open as a statement does, and say nothing of sending."""
    words = reading.within(span)
    sends = any(word.verb in _SENDING or "mail" in word.kinds for word in words)
    return len(words) > 1 and not sends and bool(_found(reading, _NEWS, span))


def _command_after_news(reading: Reading, span: range) -> int | None:
    """Where "tell", "so tell" or "can you tell" starts, if a statement comes before it."""
    words = reading.words
    verb = next((at for at in span if words[at].verb in _SENDING), span.start)
    start = verb
    while start > span.start and not words[start].token.pause and words[start - 1].kind in _LEAD_IN:
        start -= 1
    set_off = words[start].token.pause not in ("", "~", ":") or start < verb
    return (
        start
        if set_off and not words[verb].token.quoted and _is_news(reading, range(span.start, start))
        else None
    )
