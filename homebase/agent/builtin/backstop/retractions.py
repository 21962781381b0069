"""Wordings that take back what was just asked for."""

from collections.abc import Iterator

from homebase.agent.builtin.backstop.speech import Speech, wording
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.reading import Part, Reading

_LEAD = r"(?:(?:but|and|just|please|oh|wait|actually|no|nah|ah|hmm|on second thoughts?) ){0,4}"
_TURN = r"(?:actually|no|nah|wait|ah|on second thoughts?) "
_RETRACTION = wording(
    rf"{_LEAD}(?:never mind|nevermind|nvm|(?:scratch|disregard|ignore) that) (?!about |\S+ing |off |the )",
    rf"{_LEAD}{_TURN}forget (?:it|that) ",
    rf"{_LEAD}(?:forget (?:it|that)|forget i (?:said|asked)(?: \S+)?|(?:just|only|im) (?:kidding|joking)"
    r"|jk) $",
    rf"{_LEAD}{_TURN}(?:dont(?: bother| do (?:it|that))?|(?:leave|skip|cancel) (?:it|that)|no|nah"
    r"|lets not) $",
    rf"{_LEAD}(?:i take (?:it|that) back|(?:i |ive )?changed my mind) $",
)
_UNSENT = wording(
    rf"{_LEAD}(?:dont|do not|no need to|hold off(?: on)?|without|wait (?:to"
    r"|before)) (?:actually )?send(?:ing)? "
    r"(?:(?:it|that|this|anything|out|just|yet|now|for|though|please) )*$",
    r"but (?:let me (?:see|read|look at)|show me) (?:it |that )?(?:first|before(?: \S+){1,3}) $",
)
# In a message, "never mind" is as likely to be for its reader, unless one of these turns to Homebase.
_TURNS_ASIDE = frozenset({"actually", "wait", "no", "nah", "but", "on", "scratch", "oh"})


def retractions(speech: Speech, parts: list[Part]) -> Iterator[Part]:
    """A `retract` or `withhold` clause for each that lies unnoticed inside another clause."""
    for part in parts:
        if part.intent in ("defer", "withhold", "retract"):
            continue
        for found in speech.find(_RETRACTION, part.span):
            if not _is_content(speech, part, found.span):
                yield Part(found.span, "retract")
        if part.intent in ("message.send", "message.send_as"):
            for found in speech.find(_UNSENT, part.span):
                if found.span.start > part.span.start and not _is_content(
                    speech, part, found.span, plain=True
                ):
                    yield Part(found.span, "withhold")


def _is_content(speech: Speech, part: Part, cue: range, *, plain: bool = False) -> bool:
    opening = speech.words[cue.start]
    for slot, span in part.slots:
        if cue.start in span and slot in FREE_TEXT:
            turns = plain or opening.form in _TURNS_ASIDE or opening.token.pause == "."
            return opening.token.quoted or cue.start == span.start or not turns
    return opening.token.quoted


def keep_unsent(speech: Speech, reading: Reading, parts: list[Part]) -> list[Part]:
    """A message that is followed by "but don't send it" is a draft."""
    return [
        reading.part(part.span, "message.draft")
        if part.intent in ("message.send", "message.send_as")
        and after
        and after.intent == "withhold"
        and speech.find(_UNSENT, after.span)
        else part
        for part, after in zip(parts, [*parts[1:], None], strict=True)
    ]
