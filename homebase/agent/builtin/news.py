"""The news that comes before a request: "Leo is ill, so tell the coach"."""

from collections.abc import Callable
from dataclasses import replace

from homebase.agent.builtin.backstop.cues import HARMLESS
from homebase.agent.builtin.backstop.speech import PERSON, Speech, Wording, wording
from homebase.agent.builtin.intents import MESSAGES
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.builtin.statements import OPENING
from homebase.agent.labels import CHANGES

_NEWS = wording(rf"{OPENING}(?:{PERSON}|(?:i|we|im|ive|weve|the|my|our) )")
_SUBJECT = wording(rf"{OPENING}(?P<who>{PERSON})")
_STATE = wording(rf"{OPENING}{PERSON}(?:is|are|was|were|has|have|got) (?!.*\b(?:know|told) )")
_LEAD_IN = frozenset({"join", "polite", "modal", "you"})
_SENDING = frozenset({"v.send", "v.tell", "v.draft"})
_PASSES_IT_ON = wording(rf"(?:let (?:\S+ ){{1,3}}know |(?:tell|text) {PERSON})(?:please )?$")
_ADDRESSING = wording(
    r"(?:(?:so|please|can you|could you) )*"
    rf"(?P<verb>(?:tell|text|email|message|ask|let(?=(?: \S+){{1,4}} know )) )"
    rf"(?:{PERSON}|the (?:\S+ @\S+|school|vet|dentist|doctor|office) )"
)
_FINITE = wording(
    r"(?:is|are|was|were|has|have|had|im|got|said|says|cant|wont|feels?|forgot|lost|left|ran|threw|fell|broke"
    r"|\w{2,}[^e\W]ed) "
)
# After these, "tell Sam" is somebody's words or plan: "Mia said tell Sam", "I saw Leo tell Sam".
_GOVERNS = frozenset({"not", "prep", "modal", "me", "them", "you", "the", "my", "v.say", "join", "maybe"})
_MISHAP = wording(
    rf"{OPENING}(?:{PERSON}|(?:the )?\S+ )(?:already |just )?"
    r"(?:spill?ed|spilt|dropped|burn(?:ed|t)|knocked|bought|(?<=already )got|got(?= .*already )) "
)
_INDISPOSED = wording(
    rf"{OPENING}{PERSON}(?:is|are|was|were|isnt|feels?|cant|cannot|wont|has an?) "
    r"(?!(?:\S+ )?(?:to|on|\S+ing) )"
)
_INCLUDED = wording(r"(?:both|together|help|helps|with|each) |(?:too|as well) $")
_RELAYED = wording(rf"^{PERSON}(?:(?:said|says|asked)(?: to)?|(?:told|asked|wants) (?:me|us|you) to) (?=\S)")


def as_relayed(reading: Reading, part: Part, understand: Callable[[range], Part]) -> Part:
    """ "Dad said to add cereal" may be a request or only news of one, so it is put to the speaker."""
    if part.intent != "remark":
        return part
    speech = Speech(reading.within(part.span))
    lead = speech.find(_RELAYED, speech.whole)
    if not lead or len(speech.phrases) > 1 or not speech.words[lead[0].span.stop].verb:
        return part
    request = understand(part.span[lead[0].span.stop :])
    return replace(request, span=part.span, sure=False) if request.intent in CHANGES else part


def after_news(reading: Reading, part: Part, understand: Callable[[range], Part]) -> Part:
    """The message in "Priya said no, tell Sam I'll drive", where the models heard only the news."""
    if part.intent not in (*MESSAGES, "remark", "withhold", "none") or reading.words[
        part.span.start
    ].verb in (_SENDING):
        return part
    speech = Speech(reading.within(part.span))
    found = next(iter(speech.find(_ADDRESSING, speech.whole)), None)
    if found is None:
        return part
    news, rest = part.span[: found.span.start], part.span[found.span.start :]
    if not _follows_news(speech, found.span.start):
        # In "I saw Leo tell Mia to be quiet", nobody is to be told anything.
        bystander = any(slot == "to" and span.start in news for slot, span in part.slots)
        return replace(part, sure=False) if bystander and _is_news(reading, news) else part
    if part.intent in MESSAGES and any(slot == "to" and span.start in rest for slot, span in part.slots):
        whole = all(span.start in rest for _, span in part.slots) and len(part.slots) > 1
        if whole or any(slot == "when" and span.start in news for slot, span in part.slots):
            return part
    command = understand(rest)
    if command.intent not in MESSAGES or all(slot != "to" for slot, _ in command.slots):
        return part
    return replace(with_news(reading, news, command), span=part.span)


def _follows_news(speech: Speech, start: int) -> bool:
    """Whether a whole statement ends where a command would start."""
    news, first = range(start), speech.words[start]
    if start < 2 or first.token.quoted or not speech.find(_FINITE, news):
        return False
    opener, last = speech.words[0], speech.words[start - 1]
    if opener.kind in ("wh", "be", "modal", "if", "not") or (opener.verb and "event" not in opener.kinds):
        return False
    if last.verb == "v.say" or any(word.kind in ("if", "wh", "maybe") for word in speech.words[:start]):
        return False
    if first.token.pause in (",", ".", "-") or first.form == "so":
        return True
    telling = set(news) - speech.covered(HARMLESS, news)  # less "is ill" and "doesn't feel well"
    negated = any(speech.words[at].kind == "not" for at in telling)
    governed = speech.is_person(start - 1) or (start - 1 in telling and _GOVERNS & set(last.kinds))
    return not (first.token.pause or negated or governed)


def without_mishap(reading: Reading, part: Part) -> Part:
    """In "Nora spilled juice, add cleaner" or "I bought milk, add eggs", only the second is wanted."""
    if part.intent not in ("shopping.add", "purchase.order") or len(part.slots) < 2:
        return part
    words = reading.words
    command = next((at for at in part.span[1:] if words[at].verb in ("v.add", "v.buy")), None)
    if command is None or not _found(reading, _MISHAP, range(part.span.start, command)):
        return part
    wanted = tuple((slot, span) for slot, span in part.slots if span.start > command)
    named = any(slot == "item" and words[span[-1]].kind not in ("it", "them", "any") for slot, span in wanted)
    as_well = any(word.form in ("too", "also", "well", "more") for word in words[command : part.span.stop])
    return replace(part, slots=wanted) if named and not as_well else part


def without_bystander(reading: Reading, part: Part) -> Part:
    """In "Leo is tired, let Mia feed the dog", the task is not Leo's."""
    people = [slot for slot in part.slots if slot[0] == "who"]
    if part.intent != "task.add" or len(people) < 2:
        return part
    for start in (span.start for _, span in people[1:]):
        news = range(part.span.start, start)
        if _found(reading, _INDISPOSED, news) and not _found(reading, _INCLUDED, part.span):
            return replace(part, slots=tuple(slot for slot in part.slots if slot[1].start >= start))
    return part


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
